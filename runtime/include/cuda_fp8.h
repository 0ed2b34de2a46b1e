// The 8-bit floating-point formats E4M3 and E5M2, singly and in twos and fours.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include <unwarp/api/enter.h>

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef UNWARP_CXX11
#define __CUDA_FP8_TYPES_EXIST__

namespace unwarp::narrow {

// E4M3 has no infinity, and only its last code is NaN. E5M2 is the upper byte of a half.
UNWARP_VECTOR unsigned encodeByte(float X, bool Saturate, bool E5M2) {
  const float Size = __builtin_fabsf(X);
  const unsigned Unbounded = E5M2 ? encodeSize(Size, 2, 15) : encodeSize(Size, 3, 7);
  const unsigned Limit = (E5M2 ? 0x7c : 0x7f) - unsigned(Saturate);
  const unsigned Code = (Unbounded < Limit ? Unbounded : Limit) | (toBits(X) >> 24 & 0x80);
  return X != X ? 0x7f : Code;
}

// Reads the low byte of Code.
UNWARP_VECTOR float decodeByte(unsigned Code, bool E5M2) {
  if (E5M2)
    return decodeHalf(Code << 8);
  const float Size = (Code & 0x7f) == 0x7f ? __builtin_nanf("") : decodeSize(Code & 0x7f, 3, 7);
  return math::detail::flipSign(Size, Code << 24);
}

template <class T> UNWARP_INLINE unsigned toByte(T X, bool Saturate, bool E5M2) {
  if constexpr (__is_class(T))
    return encodeByte(float(X), Saturate, E5M2);
  else
    return encodeByte(forNarrowing(X), Saturate, E5M2);
}
template <class Pair> UNWARP_INLINE unsigned toBytes(Pair V, bool Saturate, bool E5M2) {
  return toByte(V.x, Saturate, E5M2) | toByte(V.y, Saturate, E5M2) << 8;
}

template <bool E5M2> struct Byte {
  __nv_fp8_storage_t __x;

  Byte() = default;
  template <class T, class = decltype(float(T()))>
  UNWARP_INLINE explicit Byte(T X) : __x(toByte(X, true, E5M2)) {}

  UNWARP_INLINE explicit operator float() const { return decodeByte(__x, E5M2); }
  UNWARP_INLINE explicit operator double() const { return operator float(); }
  UNWARP_INLINE explicit operator __half() const { return __half(operator float()); }
  UNWARP_INLINE explicit operator __nv_bfloat16() const { return __nv_bfloat16(operator float()); }
  UNWARP_INLINE explicit operator bool() const { return (__x & 0x7f) != 0; }
  template <class Integer, class = decltype(Integer() % 1)>
  UNWARP_INLINE explicit operator Integer() const {
    return rounding::toInteger<Integer>(operator float(), rounding::TowardZero);
  }
};

template <bool E5M2> struct TwoBytes {
  __nv_fp8x2_storage_t __x;

  TwoBytes() = default;
  template <class Pair, class = decltype(Pair().y)>
  UNWARP_INLINE explicit TwoBytes(Pair V) : __x(toBytes(V, true, E5M2)) {}

  UNWARP_INLINE explicit operator float2() const {
    return {decodeByte(__x, E5M2), decodeByte(__x >> 8, E5M2)};
  }
  UNWARP_INLINE explicit operator __half2() const { return __float22half2_rn(operator float2()); }
};

template <bool E5M2> struct FourBytes {
  __nv_fp8x4_storage_t __x;

  FourBytes() = default;
  template <class Pair>
  UNWARP_INLINE explicit FourBytes(Pair Low, Pair High)
      : __x(toBytes(Low, true, E5M2) | toBytes(High, true, E5M2) << 16) {}
  template <class Quad, class = decltype(Quad().w)>
  UNWARP_INLINE explicit FourBytes(Quad V)
      : __x(toBytes(V, true, E5M2) | toByte(V.z, true, E5M2) << 16 |
            toByte(V.w, true, E5M2) << 24) {}

  UNWARP_INLINE explicit operator float4() const {
    return {decodeByte(__x, E5M2), decodeByte(__x >> 8, E5M2), decodeByte(__x >> 16, E5M2),
            decodeByte(__x >> 24, E5M2)};
  }
};

} // namespace unwarp::narrow

typedef unwarp::narrow::Byte<false> __nv_fp8_e4m3;
typedef unwarp::narrow::Byte<true> __nv_fp8_e5m2;
typedef unwarp::narrow::TwoBytes<false> __nv_fp8x2_e4m3;
typedef unwarp::narrow::TwoBytes<true> __nv_fp8x2_e5m2;
typedef unwarp::narrow::FourBytes<false> __nv_fp8x4_e4m3;
typedef unwarp::narrow::FourBytes<true> __nv_fp8x4_e5m2;

#define UNWARP_TO_FP8(name, Result, Argument, Value, convert)                                      \
  UNWARP_INLINE Result name(Argument X, __nv_saturation_t Saturation,                              \
                            __nv_fp8_interpretation_t Format) {                                    \
    return Result(                                                                                 \
        unwarp::narrow::convert(Value(X), Saturation == __NV_SATFINITE, Format == __NV_E5M2));     \
  }
#define UNWARP_TO_FP8_BOTH(one, two, One, Two, OneValue, TwoValue)                                 \
  UNWARP_TO_FP8(__nv_cvt_##one##_to_fp8, __nv_fp8_storage_t, One, OneValue, toByte)                \
  UNWARP_TO_FP8(__nv_cvt_##two##_to_fp8x2, __nv_fp8x2_storage_t, Two, TwoValue, toBytes)
UNWARP_TO_FP8_BOTH(float, float2, float, float2, float, float2)
UNWARP_TO_FP8_BOTH(double, double2, double, double2, double, double2)
UNWARP_TO_FP8_BOTH(halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2)
UNWARP_TO_FP8_BOTH(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16,
                   __nv_bfloat162)
#undef UNWARP_TO_FP8_BOTH
#undef UNWARP_TO_FP8

UNWARP_INLINE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t X,
                                                 __nv_fp8_interpretation_t Format) {
  return __half(unwarp::narrow::decodeByte(X, Format == __NV_E5M2));
}
UNWARP_INLINE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t X,
                                                     __nv_fp8_interpretation_t Format) {
  return {__nv_cvt_fp8_to_halfraw(X, Format).x, __nv_cvt_fp8_to_halfraw(X >> 8, Format).x};
}
#endif

#include <unwarp/api/leave.h>

#endif
