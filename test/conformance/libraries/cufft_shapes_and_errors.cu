// cuFFT on large primes, real volumes, embedded 2D batches and long transforms, on a stream, and its refusals.
// flags: -lcufft
// tolerance: 1e-4
#include "parts/helpers.h"
#include <cufftXt.h>

const int size = 1 << 18;

template <class T> __global__ void fill(T *values) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = (i * i * 3 + i) % 29 * T(0.125) - T(1.75);
}

int main() {
    float *in = managed<float>(size), *out = managed<float>(size);
    double *wide = managed<double>(size);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cufftHandle plan;
    size_t work;
    for (int length : {1, 2 * 7 * 11, 1009, 3 * 211, 1 << 15}) {
        cufftPlan1d(&plan, length, CUFFT_C2C, 3);
        cufftSetStream(plan, stream);
        fill<<<size / 256, 256, 0, stream>>>(in);
        cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, length % 2 ? CUFFT_INVERSE : CUFFT_FORWARD);
        cufftDestroy(plan);
        weigh("complex", out, 6 * length, length);
    }

    for (int last : {6, 37}) {
        const int padded = 12 * 10 * 2 * (last / 2 + 1);
        fill<<<size / 256, 256>>>(wide);
        cufftPlan3d(&plan, 12, 10, last, CUFFT_D2Z);
        cufftExecD2Z(plan, wide, (cufftDoubleComplex *)wide);
        cufftDestroy(plan);
        weigh("real volume in place", wide, padded, 100);
        cufftPlan3d(&plan, 12, 10, last, CUFFT_Z2D);
        cufftExecZ2D(plan, (cufftDoubleComplex *)wide, wide + padded);
        cufftDestroy(plan);
        weigh("  and back", wide + padded, 12 * 10 * last, 120 * last);
    }

    long long sizes[] = {5, 6}, in_shape[] = {7, 9}, out_shape[] = {5, 6};
    cudaMemset(out, 0, size * sizeof(float));
    cufftCreate(&plan);
    printf("before planning %d\n", cufftExecR2C(plan, in, (cufftComplex *)out));
    printf("plan %d\n", cufftXtMakePlanMany(plan, 2, sizes, in_shape, 2, 130, CUDA_R_32F, out_shape, 3, 100, CUDA_C_32F, 4, &work, CUDA_C_32F));
    cufftXtExec(plan, in, out, CUFFT_FORWARD);
    weigh("embedded", out, 800, 30);
    cufftDestroy(plan);
    printf("destroyed %d\n", cufftExecR2C(plan, in, (cufftComplex *)out));
    printf("bad type %d\n", cufftPlan1d(&plan, 8, cufftType(0), 1));
    return 0;
}
