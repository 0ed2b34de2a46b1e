// What the fallback needs when it is printed as C++. Most of it stands for LLVM's intrinsics.
#ifndef UNWARP_TEXT_H
#define UNWARP_TEXT_H

#include <unwarp/target.h>
#include <unwarp/units.h>

#define UNWARP_TEXT_PRAGMA(text) _Pragma(#text)
#define UNWARP_TEXT_IGNORES(warning) UNWARP_TEXT_PRAGMA(GCC diagnostic ignored warning)

// The user's own text has had its warnings already.
// clang-format off
#ifdef __clang__
#define UNWARP_BEGIN_TEXT _Pragma("GCC diagnostic push") UNWARP_TEXT_IGNORES("-Weverything")
#else
#define UNWARP_BEGIN_TEXT _Pragma("GCC diagnostic push") \
  UNWARP_TEXT_IGNORES("-Wmaybe-uninitialized") UNWARP_TEXT_IGNORES("-Wuninitialized") \
  UNWARP_TEXT_IGNORES("-Warray-bounds") UNWARP_TEXT_IGNORES("-Wstringop-overflow") \
  UNWARP_TEXT_IGNORES("-Wstringop-overread") UNWARP_TEXT_IGNORES("-Wunused-parameter") \
  UNWARP_TEXT_IGNORES("-Wunused-variable") UNWARP_TEXT_IGNORES("-Wunused-but-set-variable") \
  UNWARP_TEXT_IGNORES("-Wunused-value") UNWARP_TEXT_IGNORES("-Wunused-function") \
  UNWARP_TEXT_IGNORES("-Wtype-limits") UNWARP_TEXT_IGNORES("-Wsign-compare") \
  UNWARP_TEXT_IGNORES("-Waddress") UNWARP_TEXT_IGNORES("-Wnonnull") \
  UNWARP_TEXT_IGNORES("-Wshadow") UNWARP_TEXT_IGNORES("-Wparentheses") \
  UNWARP_TEXT_IGNORES("-Wold-style-cast") UNWARP_TEXT_IGNORES("-Wcast-qual") \
  UNWARP_TEXT_IGNORES("-Wconversion") UNWARP_TEXT_IGNORES("-Wsign-conversion") \
  UNWARP_TEXT_IGNORES("-Wpedantic") UNWARP_TEXT_IGNORES("-Wpsabi") \
  UNWARP_TEXT_IGNORES("-Wdangling-pointer") UNWARP_TEXT_IGNORES("-Wreturn-local-addr") \
  UNWARP_TEXT_IGNORES("-Wmisleading-indentation") UNWARP_TEXT_IGNORES("-Wswitch-bool") \
  UNWARP_TEXT_IGNORES("-Wint-in-bool-context") UNWARP_TEXT_IGNORES("-Wnarrowing") \
  UNWARP_TEXT_IGNORES("-Wtautological-compare") UNWARP_TEXT_IGNORES("-Winfinite-recursion")
#endif
// clang-format on
#define UNWARP_END_TEXT _Pragma("GCC diagnostic pop")

// Coverage is of the user's own functions.
#define UNWARP_LIBRARY_CODE UNWARP_KERNEL_TARGET __attribute__((no_profile_instrument_function))

#define UNWARP_EXPORT(symbol, function)                                                            \
  UNWARP_BETWEEN_UNITS(UNWARP_LIBRARY_CODE void symbol(const void *const *Addresses) {             \
    function((char *)Addresses);                                                                   \
  })

namespace unwarp_fallback {

using ptr = char *;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long;
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

} // namespace unwarp_fallback

namespace unwarp::text {

// For integers of 3, 5, 6 and 7 bytes.
template <class T> UNWARP_INLINE T load(const void *Address, size_t Size) {
  T Value = 0;
  __builtin_memcpy(&Value, Address, Size);
  return Value;
}
template <class T> UNWARP_INLINE void store(void *Address, T Value, size_t Size) {
  __builtin_memcpy(Address, &Value, Size);
}

template <class T> UNWARP_INLINE T loadAtomic(T *Address, int Order) {
  T Value;
  __atomic_load(Address, &Value, Order);
  return Value;
}
template <class T> UNWARP_INLINE void storeAtomic(T *Address, T Value, int Order) {
  __atomic_store(Address, &Value, Order);
}
template <class Pair, class T> UNWARP_INLINE Pair compareAndSwap(T *Address, T Old, T New) {
  const bool Swapped =
      __atomic_compare_exchange(Address, &Old, &New, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return {Old, Swapped};
}

template <class T> UNWARP_INLINE T opaque(T Value) {
  __asm__ volatile("" : "+m"(Value));
  return Value;
}

template <class T> inline constexpr int Bits = 8 * sizeof(T);
template <class T> inline constexpr T Sign = T(1) << (Bits<T> - 1);

template <class T> UNWARP_INLINE T abs(T X) { return X & Sign<T> ? T(0 - X) : X; }
template <class T> UNWARP_INLINE T ctpop(T X) { return T(__builtin_popcountll(X)); }
template <class T> UNWARP_INLINE T cttz(T X) { return T(X ? __builtin_ctzll(X) : Bits<T>); }
template <class T> UNWARP_INLINE T ctlz(T X) {
  return T(Bits<T> - (X ? 64 - __builtin_clzll(X) : 0));
}
template <class T> UNWARP_INLINE T bswap(T X) { return T(__builtin_bswap64(X) >> (64 - Bits<T>)); }
template <class T> UNWARP_INLINE T bitreverse(T X) {
  T Reversed = 0;
  for (int Bit = 0; Bit < Bits<T>; ++Bit)
    Reversed = T(Reversed << 1 | (X >> Bit & 1));
  return Reversed;
}
template <class T> UNWARP_INLINE T fshl(T High, T Low, T Amount) {
  Amount %= Bits<T>;
  return Amount ? T(High << Amount | Low >> (Bits<T> - Amount)) : High;
}
template <class T> UNWARP_INLINE T fshr(T High, T Low, T Amount) {
  Amount %= Bits<T>;
  return Amount ? T(High << (Bits<T> - Amount) | Low >> Amount) : Low;
}
template <class T> UNWARP_INLINE T umin(T X, T Y) { return X < Y ? X : Y; }
template <class T> UNWARP_INLINE T umax(T X, T Y) { return X < Y ? Y : X; }
template <class T> UNWARP_INLINE T smin(T X, T Y) {
  return umin<T>(X ^ Sign<T>, Y ^ Sign<T>) ^ Sign<T>;
}
template <class T> UNWARP_INLINE T smax(T X, T Y) {
  return umax<T>(X ^ Sign<T>, Y ^ Sign<T>) ^ Sign<T>;
}

// From the lowest, the classes' bits are two kinds of NaN and then -infinity up to +infinity.
template <class T> UNWARP_INLINE bool isOfClass(T X, unsigned Classes) {
  const int Magnitude = __builtin_fpclassify(-1, 3, 2, 1, 0, X);
  return Classes & (Magnitude < 0 ? 3 : __builtin_signbit(X) ? 32 >> Magnitude : 64 << Magnitude);
}

// Clang turns a fused operation with a trivial operand back into a plain one, which it must not
// then fuse with its neighbours.
template <class T> UNWARP_INLINE T fused(T A, T B, T C) {
#ifdef __clang__
#pragma clang fp contract(off)
#if __clang_major__ < 22
  // Older releases do not apply the pragma to a builtin.
  __asm__("" : "+m"(A), "+m"(B), "+m"(C));
#endif
#endif
  if constexpr (sizeof(T) == 4)
    return __builtin_fmaf(A, B, C);
  else if constexpr (sizeof(T) == 8)
    return __builtin_fma(A, B, C);
  else
    return __builtin_fmal(A, B, C);
}

// A long double holds each of the others exactly.
template <class Pair, class T> UNWARP_INLINE Pair frexp(T X) {
  int Exponent = 0;
  const T Mantissa = T(__builtin_frexpl(X, &Exponent));
  return {Mantissa, unsigned(Exponent)};
}
template <class Pair, class T> UNWARP_INLINE Pair modf(T X) {
  long double Whole = 0;
  const T Fraction = T(__builtin_modfl(X, &Whole));
  return {Fraction, T(Whole)};
}
template <class Pair, class T> UNWARP_INLINE Pair sincos(T X) {
  return {T(__builtin_sinl(X)), T(__builtin_cosl(X))};
}

} // namespace unwarp::text

#endif
