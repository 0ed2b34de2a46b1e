// Each family of cuBLAS routines in real and complex form, batched LU, mixed types, and scalars read in stream order.
// flags: -lcublas
// tolerance: 2e-4
#include "parts/helpers.h"
#include <cublas_v2.h>

static cublasHandle_t h;
const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
const auto lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
const auto unit = CUBLAS_DIAG_UNIT, full = CUBLAS_DIAG_NON_UNIT;

template <class Real> static void reset(Real *a, Real *b, Real *c) {
    cudaDeviceSynchronize();
    for (int i = 0; i < 128; i++) a[i] = (i * i * 5 + i) % 17 * 0.25 - 1.875, b[i] = i * 3 % 7 - 2, c[i] = i % 5 - 1;
}

// The routine writes to c, which has 128 numbers.
#define TRY(routine, ...)                                                       \
    do {                                                                        \
        reset((Real *)a, (Real *)b, (Real *)c);                                 \
        if (int status = cublas##routine(h, __VA_ARGS__)) printf("status %d ", status); \
        weigh(#routine, (Real *)c, 128);                                        \
    } while (0)

static void real_routines() {
    using Real = double;
    double *a = managed<double>(128), *b = managed<double>(128), *c = managed<double>(128), s = 1.5, t = -0.5, zero = 0;
    double matrix[5] = {-1, 2, 3, -4, 0.5};
    TRY(Dcopy, 5, a, -2, c, 3);
    TRY(Drot, 6, c, 1, c + 20, 2, &s, &t);
    TRY(Drotm, 6, c, 1, c + 20, 2, matrix);
    TRY(Dgbmv, T, 5, 6, 1, 2, &s, a, 5, b, 1, &t, c, 2);
    TRY(Dsymv, upper, 5, &s, a, 6, b, 2, &t, c, -1);
    TRY(Dsbmv, lower, 6, 2, &s, a, 4, b, 1, &t, c, 1);
    TRY(Dspr2, upper, 5, &s, a, 1, b, 2, c);
    TRY(Dtpsv, lower, T, unit, 5, a, c, 1);
    TRY(Dtbmv, upper, N, full, 6, 2, a, 3, c, 2);
    TRY(Dsymm, right, lower, 3, 4, &s, a, 5, b, 3, &t, c, 4);
    TRY(Dsyr2k, upper, C, 4, 3, &s, a, 3, b, 5, &t, c, 6);
    TRY(Dtrmm, left, upper, T, full, 4, 3, &s, a, 5, b, 4, c, 6);
    TRY(Dtrsm, right, lower, N, full, 3, 4, &s, a, 5, c, 3);
    TRY(Ddgmm, right, 3, 4, a, 4, b, -2, c, 5);
    TRY(Dgeam, N, N, 3, 4, &s, c, 5, &zero, b, 3, c, 5);
    TRY(Dgemm, N, N, 3, 4, 0, &s, a, 3, b, 1, &t, c, 3);
    TRY(DgemvStridedBatched, T, 3, 4, &s, a, 3, 12, b, 1, 5, &t, c, 1, 6, 4);
    double x = 3, y = -4, cosine, sine;
    cublasDrotg(h, &x, &y, &cosine, &sine);
    printf("rotg %.6f %.6f %.6f %.6f\n", x, y, cosine, sine);
}

static void complex_routines() {
    using Real = float;
    cuComplex *a = managed<cuComplex>(64), *b = managed<cuComplex>(64), *c = managed<cuComplex>(64), s = {1.5f, -1}, t = {0.5f, 2}, dot;
    float r = 0.75f;
    int index;
    TRY(Csscal, 9, &r, c, 2);
    TRY(Caxpy, 9, &s, a, 1, c, 2);
    TRY(Cgerc, 3, 4, &s, a, 1, b, 2, c, 4);
    TRY(Chemv, lower, 4, &s, a, 5, b, 1, &t, c, 1);
    TRY(Cher, upper, 4, &r, a, 2, c, 5);
    TRY(Ctrsv, upper, C, full, 4, a, 4, c, 1);
    TRY(Chemm, left, upper, 3, 4, &s, a, 4, b, 3, &t, c, 3);
    TRY(Csyrk, lower, T, 4, 3, &s, a, 3, &t, c, 4);
    TRY(Cherk, upper, C, 4, 3, &r, a, 3, &r, c, 4);
    TRY(Cher2k, lower, N, 4, 3, &s, a, 4, b, 4, &r, c, 5);
    TRY(Cgeam, C, T, 3, 4, &s, a, 4, &t, b, 5, c, 3);
    cublasCdotc(h, 7, a, 1, b, 2, &dot);
    cublasScnrm2(h, 7, a, 2, &r);
    cublasIcamin(h, 20, a, 1, &index);
    printf("dotc %.5f %.5f, norm %.5f, smallest at %d\n", dot.x, dot.y, r, index);
}

static void factorizations() {
    double *a = managed<double>(128), *b = managed<double>(128), *c = managed<double>(128), **list = managed<double *>(9);
    int *pivots = managed<int>(12), *info = managed<int>(3), checked = 9;
    for (int i = 0; i < 3; i++) list[i] = a + 20 * i, list[3 + i] = b + 20 * i, list[6 + i] = c + 20 * i;
    for (int *order : {pivots, (int *)nullptr}) {
        reset(a, b, c);
        for (int i = 0; i < 60; i++) a[i] += i * i % 13 * 0.01;
        cublasDmatinvBatched(h, 4, list, 5, list + 6, 4, info, 3);
        weigh("inverses", c, 60);
        cublasDgetrfBatched(h, 4, list, 5, order, info, 3);
        weigh("factors", a, 60), digest("  pivots", pivots, 12), digest("  info", info, 3);
        cublasDgetrsBatched(h, order ? T : N, 4, 2, list, 5, order, list + 3, 4, &checked, 3);
        weigh("solutions", b, 60);
        cublasDgetriBatched(h, 4, list, 5, order, list + 6, 5, info, 3);
        weigh("inverses from factors", c, 60);
    }
    for (int i = 0; i < 4; i++) a[20 + 2 * 5 + i] = 0;
    cublasDgetrfBatched(h, 4, list, 5, pivots, info, 3);
    digest("one is singular", info, 3);
}

template <class In, class Out, class Scale> static void mixed(const char *label, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    In *a = managed<In>(256), *b = managed<In>(256);
    Out *c = managed<Out>(128);
    Scale two = Scale(2), minus = Scale(-1);
    for (int i = 0; i < 256; i++) a[i] = In(i * 5 % 7 - 3), b[i] = In(i * i % 5 - 2), c[i / 2] = Out(i % 3);
    printf("status %d ", cublasGemmStridedBatchedEx(h, T, N, 8, 4, 16, &two, a, in, 16, 128, b, in, 16, 64, &minus, c, out, 8, 64, 2, compute, CUBLAS_GEMM_DEFAULT));
    weigh(label, c, 128);
}

__global__ void slow_store(float *place, float value) {
    for (long long start = clock64(); clock64() - start < 20000000;) {}
    *place = value;
}

int main() {
    cublasCreate(&h);
    real_routines();
    complex_routines();
    factorizations();
    mixed<__half, __half, __half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    mixed<__nv_bfloat16, float, float>("bfloat16 to float", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<signed char, int, int>("bytes", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    mixed<double, float, float>("refused", CUDA_R_64F, CUDA_R_32F, CUBLAS_COMPUTE_32F);

    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cublasSetStream(h, stream);
    float *x = managed<float>(3), factor = 3, sum;
    slow_store<<<1, 1, 0, stream>>>(x, 2);
    cublasSscal(h, 1, &factor, x, 1);
    factor = 100;
    slow_store<<<1, 1, 0, stream>>>(x + 1, 7);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    cublasSaxpy(h, 1, x + 1, x, 1, x + 2, 1);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
    cublasSasum(h, 3, x, 1, &sum);
    printf("in stream order %.1f, no handle %d\n", sum, cublasSscal(nullptr, 1, &factor, x, 1));
    return cublasDestroy(h);
}
