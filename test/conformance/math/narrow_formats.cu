// Conversions of the 8-, 6- and 4-bit formats and of E8M0, and the corners of half and bfloat16.
// flags: -arch=sm_80
#include "../rows.h"
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

template <class T> __device__ T coded(unsigned code) {
  T value;
  value.__x = code;
  return value;
}
template <class To, class From> __device__ To implicitly(From x) { return x; }
__device__ unsigned code(half x) { return __half_as_ushort(x); }
__device__ unsigned code(nv_bfloat16 x) { return __bfloat16_as_ushort(x); }

#define ROWS(X)                                                                                    \
  X(__nv_cvt_float_to_fp4(a, __NV_E2M1, cudaRoundNearest)) X(__nv_cvt_float2_to_fp4x2({a, b}, __NV_E2M1, cudaRoundZero)) \
  X(__nv_cvt_double_to_fp6(d, __NV_E2M3, cudaRoundNearest)) X(__nv_cvt_float_to_fp6(a, __NV_E3M2, cudaRoundZero)) \
  X(__nv_cvt_halfraw2_to_fp6x2(half2(h, a), __NV_E3M2, cudaRoundNearest))                          \
  X(__nv_cvt_fp4x2_to_halfraw2(i, __NV_E2M1).y) X(__nv_cvt_fp6_to_halfraw(i, __NV_E2M3).x)         \
  X(__nv_cvt_fp4_to_halfraw(i, __NV_E2M1).x) X(__nv_cvt_fp6x2_to_halfraw2(i << 8, __NV_E3M2).y)    \
  X(__nv_fp4x4_e2m1(float4{a, b, -b, 1}).__x) X(__nv_fp6x4_e3m2(half2(h, b), half2(a, 2)).__x)     \
  X(float4(coded<__nv_fp4x4_e2m1>(u)).z) X(float2(coded<__nv_fp6x2_e2m3>(u & 0x3f3f)).y)           \
  X(__nv_fp6_e2m3(int(u) >> 27).__x) X(int(coded<__nv_fp4_e2m1>(i % 16))) X(bool(coded<__nv_fp6_e3m2>(i % 64))) \
  X(__nv_cvt_float_to_e8m0(a, __NV_NOSAT, cudaRoundZero)) X(__nv_cvt_float_to_e8m0(b, __NV_NOSAT, cudaRoundPosInf)) \
  X(__nv_cvt_double_to_e8m0(d * d, __NV_SATFINITE, cudaRoundPosInf)) X(__nv_cvt_float2_to_e8m0x2({a, b}, __NV_SATFINITE, cudaRoundZero)) \
  X(__nv_cvt_bfloat16raw_to_e8m0(__ushort_as_bfloat16(i), __NV_SATFINITE, cudaRoundPosInf))        \
  X(__nv_cvt_e8m0_to_bf16raw(i).x) X(__nv_fp8_e8m0(a).__x) X(__nv_fp8_e8m0(int(u) >> i % 32).__x)  \
  X(float(coded<__nv_fp8_e8m0>(i))) X(code(half(coded<__nv_fp8_e8m0>(i)))) X(short(coded<__nv_fp8_e8m0>(i))) \
  X((long long)coded<__nv_fp8_e8m0>(i)) X(bool(coded<__nv_fp8_e8m0>(i))) X(__nv_fp8x4_e8m0(float4{a, b, 3, 0}).__x) \
  X(code(nv_bfloat162(coded<__nv_fp8x2_e8m0>(u)).y))                                               \
  X(__nv_fp8_e4m3(h).__x) X(__nv_cvt_float_to_fp8(a, __NV_NOSAT, __NV_E5M2)) X(__nv_cvt_double_to_fp8(d, __NV_NOSAT, __NV_E4M3)) \
  X(__nv_cvt_fp8_to_halfraw(i, __NV_E5M2).x) X(unsigned(coded<__nv_fp8_e4m3>(i))) X(__nv_fp8x2_e5m2(double2{d, b}).__x) \
  X(implicitly<signed char>(h)) X(implicitly<unsigned short>(g)) X(implicitly<unsigned long>(h)) X(implicitly<bool>(g)) \
  X(implicitly<char>(g)) X(code(__hneg(h))) X(code(__habs(g))) X(code(-g)) X(code(__habs2(half2(h, h)).y)) \
  X(code(half(g))) X(code(nv_bfloat16(h))) X(__float_as_uint(__half2float(h))) X(__float_as_uint(__bfloat162float(g)))

__global__ void evaluate(Word *rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
  const float a = random_float(2 * i), b = random_float(2 * i + 1);
  const double d = a * (1 + (i % 3 - 1) * 0x1p-40);
  const unsigned u = scramble(i), edge = i % 8 ? 0 : 0x7f80;
  const half h = __ushort_as_half(u | edge);
  const nv_bfloat16 g = __ushort_as_bfloat16(u >> 16 | edge);
  ROWS(EVALUATE)
}

int main(int, char **argv) { RUN_ROWS(evaluate, ROWS) }
