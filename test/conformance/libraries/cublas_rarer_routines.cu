// Long and strided vectors, routines by type, complex symmetric matrices, batched QR, the 64-bit forms and cuBLASXt.
// flags: -lcublas
// tolerance: 1e-4
#include "parts/numbers.h"
#include <cmath>
#include <cublasXt.h>

int main() {
    cublasHandle_t h;
    cublasCreate(&h);
    const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
    const auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
    const auto F = CUDA_R_32F, H = CUDA_R_16F, CF = CUDA_C_32F;
    const float two = 2, half = 0.5f, zero = 0;
    const cuComplex alpha = {1, 2}, beta = {-1, 0.5f};

    const int many = 1 << 24;
    float *tenths = managed<float>(many), r;
    for (int i = 0; i < many; i++) tenths[i] = 0.1f;
    cublasSdot(h, many, tenths, 1, tenths, 1, &r), printf("long dot %.1f\n", r);
    cublasDotEx(h, many / 2, tenths, F, 2, tenths, F, -2, &r, F, F), printf("strided dot %.1f\n", r);
    cublasSasum_64(h, many, tenths, 1, &r), printf("long sum %.1f\n", r);
    cublasSnrm2(h, many, tenths, 1, &r), printf("long norm %.3f\n", r);
    tenths[5000] = 3e30f, tenths[9000] = -4e30f, tenths[70000] = 4e30f;
    cublasSnrm2(h, 10000, tenths, 1, &r), printf("large norm %.4f\n", r / 1e30);
    int64_t place;
    cublasIsamax_64(h, many, tenths, 1, &place), printf("largest %d\n", int(place));
    tenths[0] = 3e-30f, tenths[1] = 4e-30f;
    cublasSnrm2(h, 2, tenths, 1, &r), printf("small norm %.4f\n", r * 1e30);
    tenths[0] = NAN;
    cublasSscal(h, 2, &zero, tenths, 1), cudaDeviceSynchronize(), printf("NaN times zero is NaN: %d\n", std::isnan(tenths[0]));

    __half *hx = numbers<__half>(9000), *hy = numbers<__half>(9000), hr = 0.f, turn[5] = {-1.f, 2.f, 1.f, -1.f, 0.5f};
    int index;
    printf("IaminEx %d", cublasIaminEx(h, 3000, hx, H, 3, &index)), printf(" %d\n", index);
    show("AsumEx", cublasAsumEx(h, 300, hx, H, 2, &hr, H, F), &hr, 1);
    show("AxpyEx", cublasAxpyEx_64(h, 3000, &two, F, hx, H, -3, hy, H, 2, F), hy, 9000);
    show("SwapEx", cublasSwapEx(h, 2500, hx, H, 1, hy, H, -1), hx, 9000);
    show("CopyEx", cublasCopyEx(h, 2500, hx, H, 2, hy, H, -3), hy, 9000);
    show("RotEx", cublasRotEx(h, 50, hx, H, 1, hy, H, 2, turn + 1, turn + 4, H, F), hy, 100);
    show("RotmEx", cublasRotmEx(h, 50, hx, H, 1, hy, H, 2, turn, H, F), hx, 100);
    float g[4] = {3, -4}, m[9] = {2, 3, 1, 4};
    show("RotgEx", cublasRotgEx(h, g, g + 1, F, g + 2, g + 3, F, F), g, 4);
    show("RotmgEx", cublasRotmgEx(h, m, F, m + 1, F, m + 2, F, m + 3, F, m + 4, F, F), m, 5);
    cuComplex cg[3] = {{1, 2}, {3, -1}};
    show("Crotg", cublasCrotg(h, cg, cg + 1, &r, cg + 2), cg, 3), printf("cosine %.5f\n", r);

    cuComplex *a = numbers<cuComplex>(1200), *x = numbers<cuComplex>(1200), *y = numbers<cuComplex>(40), *c = numbers<cuComplex>(140 * 140);
    show("Crot", cublasCrot(h, 5, x, 1, y, -2, &half, &alpha), y, 10);
    show("Csymv", cublasCsymv(h, upper, 5, &alpha, a, 6, x, -2, &beta, y, 3), y, 15);
    show("Csyr", cublasCsyr(h, lower, 5, &alpha, x, 2, c, 6), c, 30);
    show("Csyr2", cublasCsyr2_64(h, upper, 5, &alpha, x, -1, y, 2, c, 6), c, 30);
    show("Csyrkx", cublasCsyrkx(h, lower, T, 135, 7, &alpha, a, 8, a, 8, &beta, c, 140), c, 140 * 140, 100);
    show("Cherkx", cublasCherkx(h, upper, N, 135, 7, &alpha, a, 140, x, 136, &two, c, 140), c, 140 * 140, 100);
    signed char *bytes = numbers<signed char>(512);
    c = numbers<cuComplex>(64);
    show("CgemmEx", cublasCgemmEx(h, N, C, 8, 8, 8, &alpha, bytes, CUDA_C_8I, 8, bytes + 128, CUDA_C_8I, 8, &beta, c, CF, 8), c, 64);
    show("CsyrkEx", cublasCsyrkEx(h, upper, N, 8, 4, &alpha, bytes, CUDA_C_8I, 8, &beta, c, CF, 8), c, 64);
    show("Cherk3mEx", cublasCherk3mEx(h, lower, C, 8, 4, &two, a, CF, 5, &half, c, CF, 8), c, 64);
    show("Cgemm3m", cublasCgemm3mStridedBatched(h, T, N, 4, 4, 3, &alpha, a, 3, 12, x, 3, 0, &beta, c, 4, 16, 2), c, 32);
    show("Ctrttp", cublasCtrttp(h, upper, 6, a, 7, c), c, 21);
    show("Ctpttr", cublasCtpttr(h, lower, 6, x, c, 8), c, 48);

    float *f = numbers<float>(64);
    __nv_bfloat16 *b = numbers<__nv_bfloat16>(64), *by = numbers<__nv_bfloat16>(32);
    hx = numbers<__half>(128);
    show("HSS", cublasHSSgemvStridedBatched(h, T, 5, 4, &two, hx, 6, 24, hx + 64, 2, 10, &half, f, 3, 12, 2), f, 24);
    show("TST", cublasTSTgemvBatched(h, N, 5, 4, &two, listed(b, b + 20), 5, listed(b + 40, b + 50), 1, &half, listed(by, by + 16), 2, 2), by, 32);
    const cublasOperation_t ops[] = {N, T};
    const int64_t sizes[] = {8, 4}, lds[] = {8, 8}, ones[] = {1, 1};
    const float scales[] = {2, -1};
    hy = numbers<__half>(128);
    show("grouped", cublasGemmGroupedBatchedEx_64(h, ops, ops, sizes, sizes, sizes, scales, listed<void>(hx, hx + 64), H, lds, listed<void>(hx + 64, hx), H, lds,
                                                  scales, listed<void>(hy, hy + 64), H, lds, 2, ones, CUBLAS_COMPUTE_32F), hy, 128);

    cuDoubleComplex *z = numbers<cuDoubleComplex>(40), *tau = numbers<cuDoubleComplex>(24);
    int info, *singular = managed<int>(2);
    show("geqrf", cublasZgeqrfBatched(h, 5, 3, listed(z, z + 20), 6, listed(tau, tau + 3), &info, 2), z, 40), show("tau", info, tau, 6);
    z = numbers<cuDoubleComplex>(40);
    show("gels", cublasZgelsBatched(h, N, 5, 3, 2, listed(z, z + 20), 6, listed(tau, tau + 12), 6, &info, singular, 2), tau + 18, 3);
    printf("wide gels %d", cublasZgelsBatched(h, N, 2, 3, 1, listed(z, z), 6, listed(tau, tau), 6, &info, singular, 1)), printf(" %d\n", info);
    printf("bad geqrf %d", cublasZgeqrfBatched(h, 5, 3, listed(z, z), 4, listed(tau, tau), &info, 1)), printf(" %d\n", info);

    unsigned char *u = numbers<unsigned char>(48);
    for (int i = 0; i < 32; i++) u[i] = i * 37 % 101;
    show("bytes", cublasUint8gemmBias(h, N, T, N, 4, 4, 4, u, 3, 4, u + 16, 5, 4, u + 32, 7, 4, 3, 8), u + 32, 16);

    int target, device = 0;
    printf("target %d %d", cublasSetSmCountTarget(h, -1), cublasSetSmCountTarget(h, 1)), cublasGetSmCountTarget(h, &target), printf(" %d\n", target);
    cublasXtHandle_t xt;
    cublasXtCreate(&xt), cublasXtDeviceSelect(xt, 1, &device);
    float left[] = {1, 2, 3, 4}, product[4] = {};
    printf("Xt %d", cublasXtSgemm(xt, N, T, 2, 2, 2, &two, left, 2, left, 2, &zero, product, 2)), printf(" %g %g\n", product[1], product[3]);
    return cublasXtDestroy(xt);
}
