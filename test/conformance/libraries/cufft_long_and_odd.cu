// Long, prime and odd lengths in each type and rank, in place and not, and half precision.
// flags: -lcufft
// tolerance: 2e-3
#include "parts/numbers.h"
#include <cmath>
#include <cuda_fp16.h>
#include <cufftXt.h>
#include <vector>

template <class Real, class Pair> static void transforms(std::vector<int> sizes, int batch, cufftType complex, cufftType forward, cufftType back) {
    size_t rows = batch, length = sizes.back();
    for (size_t i = 0; i + 1 < sizes.size(); i++) rows *= sizes[i];
    const size_t all = rows * length, kept = rows * (length / 2 + 1), one = all / batch;
    const double unit = std::sqrt(double(all) * one);
    Pair *in = numbers<Pair>(all), *out = managed<Pair>(all);
    const auto run = [&](cufftType type, void *from, void *to, int direction) {
        cufftHandle plan;
        cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
        const int status = cufftXtExec(plan, from, to, direction);
        cudaDeviceSynchronize(), cufftDestroy(plan);
        return status;
    };
    printf("%zu dimensions, %zu rows of %zu\n", sizes.size(), rows, length);
    show("  forward", run(complex, in, out, CUFFT_FORWARD), out, all, unit);
    show("  inverse in place", run(complex, in, in, CUFFT_INVERSE), in, all, unit);
    Real *reals = numbers<Real>(2 * kept);
    show("  real", run(forward, reals, out, CUFFT_FORWARD), out, kept, unit);
    show("  and back", run(back, out, in, CUFFT_INVERSE), (Real *)in, all, one * std::sqrt(all));
    show("  real in place", run(forward, reals, reals, CUFFT_FORWARD), (Pair *)reals, kept, unit);
    show("  and back", run(back, reals, reals, CUFFT_INVERSE), reals + 2 * kept - 2 * (length / 2 + 1), length, one * std::sqrt(length));
    cudaFree(in), cudaFree(out), cudaFree(reals);
}

int main() {
    const struct { std::vector<int> sizes; int batch; } shapes[] = {
        {{2}, 19}, {{3}, 1}, {{256}, 1}, {{1000}, 21}, {{1 << 16}, 1}, {{3 * 5 * 7 * 11 * 13}, 2}, {{10007}, 1}, {{2 * 4099}, 3}, {{6000}, 9},
        {{33, 50}, 2}, {{64, 27}, 1}, {{5000, 3}, 1}, {{3, 4100}, 1}, {{6, 17, 20}, 3}, {{16, 16, 16}, 1}};
    for (const auto &shape : shapes) {
        transforms<float, float2>(shape.sizes, shape.batch, CUFFT_C2C, CUFFT_R2C, CUFFT_C2R);
        transforms<double, double2>(shape.sizes, shape.batch, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D);
    }

    cufftHandle plan;
    long long length = 16;
    size_t bytes;
    __half *halves = numbers<__half>(2 * 16 * 3), *spectrum = managed<__half>(2 * 16 * 3);
    cufftCreate(&plan);
    printf("half %d\n", cufftXtMakePlanMany(plan, 1, &length, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1, CUDA_C_16F, 3, &bytes, CUDA_C_16F));
    show("  forward", cufftXtExec(plan, halves, spectrum, CUFFT_FORWARD), spectrum, 2 * 16 * 3, 100);
    length = 12, cufftCreate(&plan);
    printf("half of 12 %d\n", cufftXtMakePlanMany(plan, 1, &length, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1, CUDA_C_16F, 3, &bytes, CUDA_C_16F));
}
