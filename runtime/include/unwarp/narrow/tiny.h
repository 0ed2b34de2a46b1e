// What cuda_fp8.h, cuda_fp6.h and cuda_fp4.h make their types and conversions from.
#ifndef UNWARP_NARROW_TINY_H
#define UNWARP_NARROW_TINY_H

#include <cuda_bf16.h>

namespace unwarp::narrow {

static_assert(cudaRoundZero == rounding::TowardZero && cudaRoundPosInf == rounding::Upward);

template <class T> UNWARP_INLINE unsigned packOne(T X, int Format, bool Saturate, int Mode) {
  // Only a double's NaN keeps its sign.
  if constexpr (__is_same(T, double))
    if ((Format == E4M3 || Format == E5M2) && X != X)
      return (Format == E4M3 ? 0x7f : 0x7e) | unsigned(toBits(X) >> 63) << 7;
  if constexpr (__is_class(T))
    return encodeTiny(float(X), Format, Saturate, Mode);
  else
    return encodeTiny(forNarrowing(X), Format, Saturate, Mode);
}
template <class Pair> UNWARP_INLINE unsigned packTwo(Pair V, int Format, bool Saturate, int Mode) {
  return packOne(V.x, Format, Saturate, Mode) | packOne(V.y, Format, Saturate, Mode)
                                                    << packedBits(Format);
}

// Constructors saturate.
template <int Format, class Storage> struct Codes {
  Storage __x;

protected:
  template <class T> static UNWARP_INLINE unsigned pack(T X, int Position) {
    return packOne(X, Format, true, Format == E8M0 ? cudaRoundPosInf : cudaRoundNearest)
           << Position * packedBits(Format);
  }
  UNWARP_INLINE float unpack(int Position) const {
    return decodeTiny(unsigned(__x) >> Position * packedBits(Format), Format);
  }
};

} // namespace unwarp::narrow

// These are structs of their own, since programs declare them ahead.
#define UNWARP_TINY_TYPES(family, format, Format)                                                  \
  struct __nv_##family##_##format                                                                  \
      : unwarp::narrow::Codes<unwarp::narrow::Format, __nv_##family##_storage_t> {                 \
    __nv_##family##_##format() = default;                                                          \
    template <class T, class = decltype(float(T()))>                                               \
    UNWARP_INLINE explicit __nv_##family##_##format(T X) {                                         \
      __x = decltype(__x)(pack(X, 0));                                                             \
    }                                                                                              \
    UNWARP_INLINE explicit operator float() const { return unpack(0); }                            \
    UNWARP_INLINE explicit operator double() const { return unpack(0); }                           \
    UNWARP_INLINE explicit operator __half() const { return __half(unpack(0)); }                   \
    UNWARP_INLINE explicit operator __nv_bfloat16() const { return __nv_bfloat16(unpack(0)); }     \
    UNWARP_INLINE explicit operator bool() const {                                                 \
      return unwarp::narrow::toBits(unpack(0)) << 1 != 0;                                          \
    }                                                                                              \
    template <class Integer, class = decltype(Integer() % 1)>                                      \
    UNWARP_INLINE explicit operator Integer() const {                                              \
      return unwarp::rounding::toInteger<Integer>(unpack(0), unwarp::rounding::TowardZero);        \
    }                                                                                              \
  };                                                                                               \
  struct __nv_##family##x2_##format                                                                \
      : unwarp::narrow::Codes<unwarp::narrow::Format, __nv_##family##x2_storage_t> {               \
    __nv_##family##x2_##format() = default;                                                        \
    template <class Pair, class = decltype(Pair().y)>                                              \
    UNWARP_INLINE explicit __nv_##family##x2_##format(Pair V) {                                    \
      __x = decltype(__x)(pack(V.x, 0) | pack(V.y, 1));                                            \
    }                                                                                              \
    UNWARP_INLINE explicit operator float2() const { return {unpack(0), unpack(1)}; }              \
    UNWARP_INLINE explicit operator __half2() const {                                              \
      return __floats2half2_rn(unpack(0), unpack(1));                                              \
    }                                                                                              \
    UNWARP_INLINE explicit operator __nv_bfloat162() const {                                       \
      return __floats2bfloat162_rn(unpack(0), unpack(1));                                          \
    }                                                                                              \
  };                                                                                               \
  struct __nv_##family##x4_##format                                                                \
      : unwarp::narrow::Codes<unwarp::narrow::Format, __nv_##family##x4_storage_t> {               \
    __nv_##family##x4_##format() = default;                                                        \
    template <class Pair> UNWARP_INLINE explicit __nv_##family##x4_##format(Pair Low, Pair High) { \
      __x = decltype(__x)(pack(Low.x, 0) | pack(Low.y, 1) | pack(High.x, 2) | pack(High.y, 3));    \
    }                                                                                              \
    template <class Quad, class = decltype(Quad().w)>                                              \
    UNWARP_INLINE explicit __nv_##family##x4_##format(Quad V) {                                    \
      __x = decltype(__x)(pack(V.x, 0) | pack(V.y, 1) | pack(V.z, 2) | pack(V.w, 3));              \
    }                                                                                              \
    UNWARP_INLINE explicit operator float4() const {                                               \
      return {unpack(0), unpack(1), unpack(2), unpack(3)};                                         \
    }                                                                                              \
  };

// `how` is the format, whether to saturate and the rounding mode, in terms of the last parameters.
#define UNWARP_TINY_ENCODERS(to, family, bfloats, how, ...)                                        \
  UNWARP_TINY_ENCODER(float_to_##to, family, One, float, float, how, __VA_ARGS__)                  \
  UNWARP_TINY_ENCODER(double_to_##to, family, One, double, double, how, __VA_ARGS__)               \
  UNWARP_TINY_ENCODER(halfraw_to_##to, family, One, __half_raw, __half, how, __VA_ARGS__)          \
  UNWARP_TINY_ENCODER(bfloat16raw_to_##to, family, One, __nv_bfloat16_raw, __nv_bfloat16, how,     \
                      __VA_ARGS__)                                                                 \
  UNWARP_TINY_ENCODER(float2_to_##to##x2, family##x2, Two, float2, float2, how, __VA_ARGS__)       \
  UNWARP_TINY_ENCODER(double2_to_##to##x2, family##x2, Two, double2, double2, how, __VA_ARGS__)    \
  UNWARP_TINY_ENCODER(halfraw2_to_##to##x2, family##x2, Two, __half2_raw, __half2, how,            \
                      __VA_ARGS__)                                                                 \
  UNWARP_TINY_ENCODER(bfloats##_to_##to##x2, family##x2, Two, __nv_bfloat162_raw, __nv_bfloat162,  \
                      how, __VA_ARGS__)
#define UNWARP_TINY_ENCODER(name, family, count, Argument, Value, how, ...)                        \
  UNWARP_INLINE __nv_##family##_storage_t __nv_cvt_##name(Argument X, __VA_ARGS__) {               \
    return __nv_##family##_storage_t(unwarp::narrow::pack##count(Value(X), UNWARP_TINY_LIST how)); \
  }
#define UNWARP_TINY_LIST(...) __VA_ARGS__

#define UNWARP_TINY_DECODERS(family, format)                                                       \
  UNWARP_INLINE __half_raw __nv_cvt_##family##_to_halfraw(                                         \
      __nv_##family##_storage_t X, __nv_##family##_interpretation_t Format) {                      \
    return __half(unwarp::narrow::decodeTiny(X, format));                                          \
  }                                                                                                \
  UNWARP_INLINE __half2_raw __nv_cvt_##family##x2_to_halfraw2(                                     \
      __nv_##family##x2_storage_t X, __nv_##family##_interpretation_t Format) {                    \
    using namespace unwarp::narrow;                                                                \
    return __floats2half2_rn(decodeTiny(X, format), decodeTiny(X >> packedBits(format), format));  \
  }

#endif
