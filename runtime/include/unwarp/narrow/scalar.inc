// A 16-bit floating-point type and its functions; included once for half and once for bfloat16.
// Arithmetic is done in float, which is wide enough for the second rounding to do no harm.
//
//   UNWARP_TYPE, UNWARP_RAW      the type, and the plain struct of its bits
//   UNWARP_NAME(before, after)   a name with the format's own in the middle
//   UNWARP_FORMAT(function)      this format's version of a function in encoding.h
//   UNWARP_IS_HALF               true or false
//   UNWARP_EXPLICIT              `explicit` if the program turned conversions off
//   UNWARP_OPERATORS             defined unless it turned the operators off

struct UNWARP_TYPE {
  // Public, unlike CUDA's, so that lane loops can reach it.
  unsigned short __x;

  UNWARP_TYPE() = default;
  constexpr UNWARP_TYPE(const UNWARP_RAW &Raw) : __x(Raw.x) {}
  UNWARP_INLINE operator UNWARP_RAW() const { return {__x}; }
  UNWARP_INLINE operator UNWARP_RAW() const volatile { return {__x}; }
  UNWARP_INLINE UNWARP_TYPE &operator=(const UNWARP_RAW &Raw) { return __x = Raw.x, *this; }
  UNWARP_INLINE void operator=(const UNWARP_RAW &Raw) volatile { __x = Raw.x; }

  UNWARP_INLINE UNWARP_EXPLICIT operator float() const { return UNWARP_FORMAT(decode)(__x); }
  UNWARP_INLINE explicit operator bool() const { return (__x & 0x7fff) != 0; }

#define UNWARP_FROM(T)                                                                             \
  UNWARP_INLINE UNWARP_EXPLICIT UNWARP_TYPE(T Value)                                               \
      : __x(static_cast<unsigned short>(UNWARP_FORMAT(encode)(unwarp::narrow::forNarrowing(Value), \
                                                              unwarp::rounding::ToNearest))) {}
#define UNWARP_TO(T)                                                                               \
  UNWARP_INLINE explicit operator T() const {                                                      \
    return unwarp::rounding::toInteger<T>(operator float(), unwarp::rounding::TowardZero);         \
  }
#define UNWARP_INTEGERS(T) UNWARP_FROM(T) UNWARP_FROM(unsigned T) UNWARP_TO(T) UNWARP_TO(unsigned T)
  UNWARP_FROM(float)
  UNWARP_FROM(double)
  UNWARP_INTEGERS(short)
  UNWARP_INTEGERS(int)
  UNWARP_INTEGERS(long)
  UNWARP_INTEGERS(long long)
  UNWARP_TO(char)
  UNWARP_TO(signed char)
  UNWARP_TO(unsigned char)
#undef UNWARP_INTEGERS
#undef UNWARP_TO
#undef UNWARP_FROM
};

#define UNWARP_FROM_BITS UNWARP_NAME(__ushort_as_, )
UNWARP_INLINE UNWARP_TYPE UNWARP_FROM_BITS(unsigned short Bits) { return UNWARP_RAW{Bits}; }
UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__short_as_, )(short Bits) { return UNWARP_FROM_BITS(Bits); }
UNWARP_INLINE unsigned short UNWARP_NAME(__, _as_ushort)(UNWARP_TYPE A) { return A.__x; }
UNWARP_INLINE short UNWARP_NAME(__, _as_short)(UNWARP_TYPE A) { return short(A.__x); }
UNWARP_INLINE float UNWARP_NAME(__, 2float)(UNWARP_TYPE A) { return float(A); }
UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__float2, )(float X) { return UNWARP_TYPE(X); }
UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__double2, )(double X) { return UNWARP_TYPE(X); }
UNWARP_INLINE signed char UNWARP_NAME(__, 2char_rz)(UNWARP_TYPE A) {
  return static_cast<signed char>(A);
}
UNWARP_INLINE unsigned char UNWARP_NAME(__, 2uchar_rz)(UNWARP_TYPE A) {
  return static_cast<unsigned char>(A);
}

#define UNWARP_NARROWING(suffix, Mode, name, T)                                                    \
  UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__##name##2, _##suffix)(T X) {                             \
    return UNWARP_FROM_BITS(UNWARP_FORMAT(encode)(unwarp::narrow::forNarrowing(X), Mode));         \
  }
#define UNWARP_INTEGER(suffix, Mode, name, T)                                                      \
  UNWARP_NARROWING(suffix, Mode, name, T)                                                          \
  UNWARP_INLINE T UNWARP_NAME(__, 2##name##_##suffix)(UNWARP_TYPE A) {                             \
    return unwarp::rounding::toInteger<T>(float(A), Mode);                                         \
  }
UNWARP_ROUNDING_MODES(UNWARP_NARROWING, float, float)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, short, short)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, ushort, unsigned short)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, int, int)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, uint, unsigned)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, ll, long long)
UNWARP_ROUNDING_MODES(UNWARP_INTEGER, ull, unsigned long long)
#undef UNWARP_INTEGER
#undef UNWARP_NARROWING

// Programs supply the arithmetic that their GPU lacks.
UNWARP_OVERRIDABLE UNWARP_TYPE __hneg(UNWARP_TYPE A) { return UNWARP_FROM_BITS(A.__x ^ 0x8000); }
UNWARP_OVERRIDABLE UNWARP_TYPE __habs(UNWARP_TYPE A) { return UNWARP_FROM_BITS(A.__x & 0x7fff); }
UNWARP_OVERRIDABLE bool __hisnan(UNWARP_TYPE A) { return unwarp::math::isnan(float(A)); }
UNWARP_OVERRIDABLE int __hisinf(UNWARP_TYPE A) {
  return unwarp::math::isinf(float(A)) ? 1 - 2 * (A.__x >> 15) : 0;
}

#define UNWARP_UNARY(name, value)                                                                  \
  UNWARP_OVERRIDABLE UNWARP_TYPE h##name(UNWARP_TYPE A) {                                               \
    const float X = float(A);                                                                      \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_BINARY(name, tail, value)                                                           \
  UNWARP_OVERRIDABLE UNWARP_TYPE __h##name##tail(UNWARP_TYPE A, UNWARP_TYPE B) {                        \
    const float X = float(A), Y = float(B);                                                        \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_FUSED(tail, value)                                                                  \
  UNWARP_OVERRIDABLE UNWARP_TYPE __hfma##tail(UNWARP_TYPE A, UNWARP_TYPE B, UNWARP_TYPE C) {            \
    const float X = UNWARP_FORMAT(multiplyAdd)(float(A), float(B), float(C));                      \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_COMPARISON(name, value)                                                             \
  UNWARP_OVERRIDABLE bool __h##name(UNWARP_TYPE A, UNWARP_TYPE B) {                                     \
    const float X = float(A), Y = float(B);                                                        \
    return value;                                                                                  \
  }
#include <unwarp/narrow/operations.def>

#ifdef UNWARP_OPERATORS
#define UNWARP_OPERAND UNWARP_TYPE
#define UNWARP_APPLY(name) __h##name
#define UNWARP_TEST(name) __h##name
#define UNWARP_ONE UNWARP_TYPE(1.0f)
#include <unwarp/narrow/operators.inc>
#endif

#ifdef __CUDACC__
UNWARP_OVERRIDABLE UNWARP_TYPE atomicAdd(UNWARP_TYPE *Address, UNWARP_TYPE Value) {
  return UNWARP_FROM_BITS(
      unwarp::narrow::atomicAddCode(&Address->__x, float(Value), UNWARP_IS_HALF));
}
#endif
#undef UNWARP_FROM_BITS
