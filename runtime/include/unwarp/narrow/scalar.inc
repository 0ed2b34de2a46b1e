// A 16-bit floating-point type and its functions; included once for half and once for bfloat16.
// Arithmetic is done in float, which is wide enough for the second rounding to do no harm.
//
//   UNWARP_TYPE, UNWARP_RAW      the type, and the plain struct of its bits
//   UNWARP_NAME(before, after)   a name with the format's own in the middle
//   UNWARP_FORMAT(function)      this format's version of a function in encoding.h
//   UNWARP_IS_HALF               true or false
//   UNWARP_COMPUTES              the mark of its arithmetic, from attributes.h
//   UNWARP_EXPLICIT              `explicit` if the program turned conversions off
//   UNWARP_EXPLICIT_INTEGERS     the same, or only those of integers
//   UNWARP_OPERATORS             defined unless it turned the operators off

struct UNWARP_TYPE {
  // Public, unlike CUDA's, so that lane loops can reach it.
  unsigned short __x;
  using __sixteen_bits = void;

  UNWARP_TYPE() = default;
  constexpr UNWARP_TYPE(const UNWARP_RAW &Raw) : __x(Raw.x) {}
  UNWARP_INLINE operator UNWARP_RAW() const { return {__x}; }
  UNWARP_INLINE operator UNWARP_RAW() const volatile { return {__x}; }
  UNWARP_INLINE UNWARP_TYPE &operator=(const UNWARP_RAW &Raw) { return __x = Raw.x, *this; }
  UNWARP_INLINE void operator=(const UNWARP_RAW &Raw) volatile { __x = Raw.x; }

  UNWARP_INLINE UNWARP_EXPLICIT operator float() const { return UNWARP_FORMAT(widen)(__x); }
  UNWARP_INLINE UNWARP_EXPLICIT_INTEGERS constexpr operator bool() const {
    return (__x & 0x7fff) != 0;
  }
  // From the other format.
  template <class Other, class = typename Other::__sixteen_bits>
  UNWARP_INLINE explicit UNWARP_TYPE(const Other &Value) : UNWARP_TYPE(float(Value)) {}

#define UNWARP_FROM(Explicit, T)                                                                   \
  UNWARP_UNFLUSHED UNWARP_INLINE Explicit UNWARP_TYPE(T Value)                                     \
      : __x(static_cast<unsigned short>(UNWARP_FORMAT(encode)(unwarp::narrow::forNarrowing(Value), \
                                                              unwarp::rounding::ToNearest))) {}
#define UNWARP_TO(T)                                                                               \
  UNWARP_INLINE UNWARP_EXPLICIT_INTEGERS operator T() const {                                      \
    return unwarp::rounding::toInteger<T>(UNWARP_FORMAT(decode)(__x),                              \
                                          unwarp::rounding::TowardZero);                           \
  }
#define UNWARP_INTEGERS(T)                                                                         \
  UNWARP_FROM(UNWARP_EXPLICIT_INTEGERS, T)                                                         \
  UNWARP_FROM(UNWARP_EXPLICIT_INTEGERS, unsigned T) UNWARP_TO(T) UNWARP_TO(unsigned T)
  UNWARP_FROM(UNWARP_EXPLICIT, float)
  UNWARP_FROM(UNWARP_EXPLICIT, double)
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
#define UNWARP_VALUE(A) UNWARP_FORMAT(decode)(A.__x)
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
  UNWARP_COMPUTES UNWARP_INLINE T UNWARP_NAME(__, 2##name##_##suffix)(UNWARP_TYPE A) {             \
    return unwarp::rounding::toInteger<T>(UNWARP_VALUE(A), Mode);                                         \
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
UNWARP_OVERRIDABLE UNWARP_TYPE __hneg(UNWARP_TYPE A) {
  return UNWARP_FROM_BITS(UNWARP_FORMAT(withSign)(A.__x, ~unsigned(A.__x)));
}
UNWARP_OVERRIDABLE UNWARP_TYPE __habs(UNWARP_TYPE A) {
  return UNWARP_FROM_BITS(UNWARP_FORMAT(withSign)(A.__x, 0));
}
UNWARP_OVERRIDABLE bool __hisnan(UNWARP_TYPE A) { return unwarp::math::isnan(UNWARP_VALUE(A)); }
UNWARP_OVERRIDABLE int __hisinf(UNWARP_TYPE A) {
  return unwarp::math::isinf(UNWARP_VALUE(A)) ? 1 - 2 * (A.__x >> 15) : 0;
}

#define UNWARP_OPERATION template <int = 0> UNWARP_COMPUTES UNWARP_INLINE
#define UNWARP_UNARY(name, value)                                                                  \
  UNWARP_OPERATION UNWARP_TYPE h##name(UNWARP_TYPE A) {                                            \
    const float X = UNWARP_VALUE(A);                                                               \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_BINARY(name, tail, value)                                                           \
  UNWARP_OPERATION UNWARP_TYPE __h##name##tail(UNWARP_TYPE A, UNWARP_TYPE B) {                     \
    const float X = UNWARP_VALUE(A), Y = UNWARP_VALUE(B);                                          \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_FUSED(tail, value)                                                                  \
  UNWARP_OPERATION UNWARP_TYPE __hfma##tail(UNWARP_TYPE A, UNWARP_TYPE B, UNWARP_TYPE C) {         \
    const float X = UNWARP_FORMAT(multiplyAdd)(UNWARP_VALUE(A), UNWARP_VALUE(B), UNWARP_VALUE(C)); \
    return UNWARP_TYPE(value);                                                                     \
  }
#define UNWARP_COMPARISON(name, value)                                                             \
  UNWARP_OPERATION bool __h##name(UNWARP_TYPE A, UNWARP_TYPE B) {                                  \
    const float X = UNWARP_VALUE(A), Y = UNWARP_VALUE(B);                                          \
    return value;                                                                                  \
  }
#include <unwarp/narrow/operations.def>
#undef UNWARP_OPERATION

#ifdef UNWARP_OPERATORS
#define UNWARP_OPERAND UNWARP_TYPE
#define UNWARP_APPLY(name) __h##name
#define UNWARP_TEST(name) __h##name
#define UNWARP_ONE UNWARP_TYPE(1.0f)
#include <unwarp/narrow/operators.inc>
#endif

#ifdef __CUDACC__
template <int = 0>
UNWARP_COMPUTES UNWARP_INLINE UNWARP_TYPE atomicAdd(UNWARP_TYPE *Address, UNWARP_TYPE Value) {
  return UNWARP_FROM_BITS(
      unwarp::narrow::atomicAddCode(&Address->__x, float(Value), UNWARP_IS_HALF));
}
#endif
#undef UNWARP_VALUE
#undef UNWARP_FROM_BITS
