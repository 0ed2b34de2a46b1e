// Vectors of 4 lanes, for AArch64. See types.h.
#ifndef UNWARP_SIMD_NEON_H
#define UNWARP_SIMD_NEON_H

#define UNWARP_SIMD_BYTES 16
#include <arm_neon.h>
#include <unwarp/simd/by_lane.h>

namespace unwarp::simd {
namespace {

UNWARP_SIMD unsigned bits(Mask M) {
  return vaddvq_u32((uint32x4_t)(M.Lanes & bitOfEach(EachLane())));
}

UNWARP_SIMD Longs widened(Ints X) {
  return {(Register<long>)vmovl_s32(vget_low_s32((int32x4_t)X)),
          (Register<long>)vmovl_high_s32((int32x4_t)X)};
}
UNWARP_SIMD Longs widened(Uints X) {
  return {(Register<long>)vmovl_u32(vget_low_u32((uint32x4_t)X)),
          (Register<long>)vmovl_high_u32((uint32x4_t)X)};
}
UNWARP_SIMD Doubles doubles(Floats X) {
  return {(Register<double>)vcvt_f64_f32(vget_low_f32((float32x4_t)X)),
          (Register<double>)vcvt_high_f64_f32((float32x4_t)X)};
}
UNWARP_SIMD Doubles doubles(Ints X) {
  const Longs Both = widened(X);
  return {__builtin_convertvector(Both.Low, Register<double>),
          __builtin_convertvector(Both.High, Register<double>)};
}
UNWARP_SIMD Floats floats(Doubles X) {
  return (Floats)vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t)X.Low), (float64x2_t)X.High);
}
UNWARP_SIMD Ints truncated(Floats X) { return (Ints)vcvtq_s32_f32((float32x4_t)X); }
UNWARP_SIMD Ints truncated(Doubles X) {
  return (Ints)vqmovn_high_s64(vqmovn_s64(vcvtq_s64_f64((float64x2_t)X.Low)),
                               vcvtq_s64_f64((float64x2_t)X.High));
}

UNWARP_SIMD Floats decodeHalf(Uints Codes) {
  return (Floats)vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32((uint32x4_t)Codes)));
}
UNWARP_SIMD Floats roundedToHalf(Floats X) { return vcvt_f32_f16(vcvt_f16_f32(X)); }
UNWARP_SIMD Uints nearestHalf(Floats X) {
  return (Uints)vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)X)));
}

UNWARP_SIMD Floats squareRoot(Floats X) { return (Floats)vsqrtq_f32((float32x4_t)X); }
UNWARP_SIMD Register<double> squareRoot(Register<double> X) {
  return (Register<double>)vsqrtq_f64((float64x2_t)X);
}
template <Rounding Mode> UNWARP_SIMD Floats rounded(Floats Value) {
  const auto X = (float32x4_t)Value;
  return (Floats)(Mode == ToNearest  ? vrndnq_f32(X)
                  : Mode == Downward ? vrndmq_f32(X)
                  : Mode == Upward   ? vrndpq_f32(X)
                                     : vrndq_f32(X));
}
template <Rounding Mode> UNWARP_SIMD Register<double> rounded(Register<double> Value) {
  const auto X = (float64x2_t)Value;
  return (Register<double>)(Mode == ToNearest  ? vrndnq_f64(X)
                            : Mode == Downward ? vrndmq_f64(X)
                            : Mode == Upward   ? vrndpq_f64(X)
                                               : vrndq_f64(X));
}
UNWARP_SIMD Floats fused(Floats A, Floats B, Floats C) {
  return (Floats)vfmaq_f32((float32x4_t)C, (float32x4_t)A, (float32x4_t)B);
}
UNWARP_SIMD Register<double> fused(Register<double> A, Register<double> B, Register<double> C) {
  return (Register<double>)vfmaq_f64((float64x2_t)C, (float64x2_t)A, (float64x2_t)B);
}
UNWARP_SIMD Floats rsqrt(Floats X) { return 1.0f / squareRoot(X); }

UNWARP_SIMD Ints dotOfShorts(Uints First, Uints Second) {
  const auto A = (int16x8_t)First, B = (int16x8_t)Second;
  return (Ints)vpaddq_s32(vmull_s16(vget_low_s16(A), vget_low_s16(B)), vmull_high_s16(A, B));
}

UNWARP_SIMD uint8x8_t fourBytes(const void *Address) {
  unsigned Word;
  __builtin_memcpy(&Word, Address, sizeof Word);
  return vcreate_u8(Word);
}
UNWARP_SIMD Uints widenedNarrow(const signed char *Address) {
  return (Uints)vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(fourBytes(Address)))));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned char *Address) {
  return (Uints)vmovl_u16(vget_low_u16(vmovl_u8(fourBytes(Address))));
}
UNWARP_SIMD Uints widenedNarrow(const short *Address) {
  return (Uints)vmovl_s16(vld1_s16(Address));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned short *Address) {
  return (Uints)vmovl_u16(vld1_u16(Address));
}

} // namespace
} // namespace unwarp::simd

#include <unwarp/simd/operations.h>

#endif
