// Exactly defined intrinsics and narrow formats on random and special operands, bit for bit.
#include "../rows.h"
#include <cuda_fp8.h>

#define DIRECTED(X, name, ...) X(name##_rz(__VA_ARGS__)) X(name##_ru(__VA_ARGS__)) X(name##_rd(__VA_ARGS__))
#define ROUNDING(X)                                                                                     \
    DIRECTED(X, __fadd, a, b) DIRECTED(X, __fsub, a, a) DIRECTED(X, __fmul, a, b) DIRECTED(X, __fmaf, a, b, c) \
    DIRECTED(X, __fdiv, a, b) DIRECTED(X, __fsqrt, a) DIRECTED(X, __dmul, d, d) DIRECTED(X, __dadd, d, -a) \
    DIRECTED(X, __ll2float, w) DIRECTED(X, __ull2double, w) DIRECTED(X, __double2float, d)              \
    X(__fadd_rn(__fmul_rn(a, b), c)) X(__frsqrt_rn(a)) X(__float2uint_ru(a)) X(__float2ll_rd(a))        \
    X(__double2int_rn(d)) X(fmodf(a, b)) X(ldexpf(a, int(w % 400) - 200)) X(roundf(a))

__global__ void rounding(Word *rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    float a = random_float(3 * i), b = random_float(3 * i + 1), c = random_float(3 * i + 2);
    double d = __dmul_rn(a, b);
    Word w = scramble(i) >> i % 48;
    ROUNDING(EVALUATE)
}

#define INTEGERS(X)                                                                                     \
    X(__clz(u)) X(__clzll(w)) X(__ffs(v)) X(__ffsll(w << i % 64)) X(__brevll(w)) X(__byte_perm(u, v, w)) \
    X(__funnelshift_l(u, v, i)) X(__funnelshift_rc(u, v, i % 40)) X(__mul24(u, v)) X(__umul24(u, v))    \
    X(__mulhi(u, v)) X(__mul64hi(w, scramble(w))) X(__hadd(int(u), int(v))) X(__rhadd(u, v))            \
    X(__urhadd(u, v)) X(__sad(u, v, 9)) X(__fns(u, i % 32, i / 32 % 9 - 4)) X(min(int(u), v))           \
    X(__vavgs4(u, v)) X(__vabsss2(u)) X(__viaddmax_s16x2_relu(u & 0xe00fe00f, v & 0x0fff0fff, 5))       \
    X(__vimin3_u16x2(u, v, w)) X(__dp2a_hi(u, v, 3u))

__global__ void integers(Word *rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    Word w = scramble(i) >> i % 64;
    unsigned u = unsigned(scramble(i + 5000)) >> i / 2 % 32 * (i % 2), v = unsigned(scramble(i + 9000)) << i % 32;
    INTEGERS(EVALUATE)
}

__device__ Word bits(__half x) { return bits(float(x)); }
__device__ Word bits(__nv_bfloat16 x) { return bits(float(x)); }
__device__ Word bits(__half2 x) { return bits(x.x) << 32 | bits(x.y); }

#define NARROW(X)                                                                                       \
    X(h) X(f) DIRECTED(X, __float2half, a) DIRECTED(X, __float2bfloat16, a) X(__double2half(d))          \
    X(__double2bfloat16(d)) X(__ll2bfloat16_ru(w)) X(__int2bfloat16_rn(w)) X(__uint2half_rz(w))         \
    X(__half2ushort_rn(h)) X(__half2ll_rz(h)) X(__bfloat162short_rd(f)) X((unsigned char)h) X(int(f))   \
    X(__hfma(h, k, __half(c))) X(__hfma(f, g, __nv_bfloat16(c))) X(h / k) X(f * g) X(__hmax(h, -h))     \
    X(__hmin_nan(f, g)) X(__hfma_relu(h, k, k)) X(__hsub_sat(h, k)) X(h != k) X(__hne(h, k))            \
    X(p != q) X(__hgeu2_mask(p, q)) X(__hcmadd(p, q, q))                                                \
    X(float(__nv_fp8_e4m3(a))) X(float(__nv_fp8_e5m2(a))) X(float(__nv_fp8_e4m3(d)))                    \
    X(__half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(a, __NV_NOSAT, __NV_E4M3), __NV_E4M3)))      \
    X(__half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(a, __NV_NOSAT, __NV_E5M2), __NV_E5M2)))      \
    X(__nv_fp8x4_e4m3(make_float4(i, -i, 0.01f * i, 1e-4f * i)).__x) X(__shfl_xor_sync(~0u, p, 3))

__global__ void narrow(Word *rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    float a = random_float(3 * i), b = random_float(3 * i + 1), c = random_float(3 * i + 2);
    double d = a * (1 + 0x1p-40);
    Word w = scramble(i) >> i % 64;
    __half h = a, k = b;
    __nv_bfloat16 f = a, g = b;
    __half2 p(h, k), q(h, __half(c));
    NARROW(EVALUATE)
}

int main(int, char **argv) {
    RUN_ROWS(rounding, ROUNDING)
    RUN_ROWS(integers, INTEGERS)
    RUN_ROWS(narrow, NARROW)
}
