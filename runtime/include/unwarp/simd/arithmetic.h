// The arithmetic of unwarp/arithmetic.h for vectors, and the math that CPUs have instructions for.
#ifndef UNWARP_SIMD_ARITHMETIC_H
#define UNWARP_SIMD_ARITHMETIC_H

#include <unwarp/simd/values.h>

namespace unwarp::simd {
namespace {

template <class V> inline constexpr unsigned BitsOf = 32 * sizeof(V) / Bytes;
template <class V> inline constexpr bool IsSigned = __is_same(V, Ints) || __is_same(V, Longs);

template <class V> UNWARP_SIMD V countsFor(Uints Amounts) {
  if constexpr (sizeof(V) == Bytes)
    return (V)Amounts;
  else
    return as<V>(widened(Amounts));
}

template <class V> UNWARP_SIMD V shiftLeft(V Values, Uints Amounts) {
  return select(less(Amounts, uints(BitsOf<V>)), Values << countsFor<V>(Amounts & (BitsOf<V> - 1)),
                V{});
}
template <class V> UNWARP_SIMD V shiftRight(V Values, Uints Amounts) {
  const V Shifted = Values >> countsFor<V>(min(Amounts, uints(BitsOf<V> - 1)));
  if constexpr (IsSigned<V>)
    return Shifted;
  else
    return select(less(Amounts, uints(BitsOf<V>)), Shifted, V{});
}

// Closely enough for 32-bit operands, and never too small. The reciprocal of a uniform divisor is
// taken only once.
UNWARP_SIMD Doubles quotient(Doubles A, Doubles B) { return A * (doubles(1 + 0x1p-50) / B); }
UNWARP_SIMD Ints divide(Ints A, Ints B) {
  const Ints Quotient = select(equal(B, ints(-1)), -A, truncated(quotient(doubles(A), doubles(B))));
  return select(equal(B, Ints{}), ints(-1), Quotient);
}
UNWARP_SIMD Uints divide(Uints A, Uints B) {
  const Doubles Quotient = quotient(doubles(A), doubles(B));
  const Doubles Whole{rounded<TowardZero>(Quotient.Low), rounded<TowardZero>(Quotient.High)};
  return select(equal(B, Uints{}), ~Uints{}, (Uints)truncated(Whole - 0x1p31) ^ 1U << 31);
}

// Most 64-bit operands are indices, which fit in far fewer bits.
template <class T> UNWARP_SIMD_CALLED Wide<T> divide(Wide<T> A, Wide<T> B, Mask Active) {
  Wide<T> Quotient = as<Wide<T>>(widened(divide(ints(A), ints(B))));
  for (const int Place : each(Active & notEqual((A | B) >> 31, Wide<T>{})))
    put<T>(&Quotient, Place, gpu::divide(get<T>(&A, Place), get<T>(&B, Place)));
  return Quotient;
}

template <class V> UNWARP_SIMD V remainder(V A, V B) {
  return select(equal(B, V{}), ~V{}, A - divide(A, B) * B);
}
template <class T> UNWARP_SIMD Wide<T> remainder(Wide<T> A, Wide<T> B, Mask Active) {
  return select(equal(B, Wide<T>{}), wide(~T()), A - divide(A, B, Active) * B);
}

UNWARP_SIMD Floats abs(Floats X) { return (Floats)((Uints)X & ~0U >> 1); }
UNWARP_SIMD Doubles abs(Doubles X) { return as<Doubles>(as<Ulongs>(X) & ~0UL >> 1); }

#define UNWARP_SIMD_REAL(name, function)                                                           \
  UNWARP_SIMD Floats name(Floats X) { return function(X); }                                        \
  UNWARP_SIMD Doubles name(Doubles X) { return {function(X.Low), function(X.High)}; }
UNWARP_SIMD_REAL(sqrt, squareRoot)
UNWARP_SIMD_REAL(rint, rounded<ToNearest>)
UNWARP_SIMD_REAL(floor, rounded<Downward>)
UNWARP_SIMD_REAL(ceil, rounded<Upward>)
UNWARP_SIMD_REAL(trunc, rounded<TowardZero>)
#undef UNWARP_SIMD_REAL

// Clang turns a fused operation with a trivial operand back into a plain one, which it then fuses
// with its neighbours.
template <class V> UNWARP_SIMD V unknown(V X) {
#if defined(__clang__) && defined(__x86_64__)
  __asm__("" : "+v"(X));
#elif defined(__clang__)
  __asm__("" : "+w"(X));
#endif
  return X;
}
UNWARP_SIMD Floats fma(Floats A, Floats B, Floats C) { return fused(A, unknown(B), unknown(C)); }
UNWARP_SIMD Doubles fma(Doubles A, Doubles B, Doubles C) {
  return {fused(A.Low, unknown(B.Low), unknown(C.Low)),
          fused(A.High, unknown(B.High), unknown(C.High))};
}

template <class V> UNWARP_SIMD Uints encodeHalf(V X) {
  return select(equal(X, X), nearestHalf(X), uints(0x7fff));
}

// Sum plus the products of the bytes of A and B.
template <class V> UNWARP_SIMD V dotOfBytes(V A, V B, V Sum) {
#ifdef UNWARP_SIMD_MIXED_DOT
  // The instruction takes one factor of each sign, so one is moved by 128.
  constexpr unsigned Signs = 0x80808080;
  if constexpr (UNWARP_SIMD_MIXED_DOT && IsSigned<V>)
    return mixedDot(Sum, (Uints)A ^ Signs, (Uints)B) - mixedDot(V{}, uints(Signs), (Uints)B);
  else if constexpr (UNWARP_SIMD_MIXED_DOT)
    return mixedDot(Sum, A, B ^ Signs) - mixedDot(V{}, A, uints(Signs));
#endif
  using Unsigned = Register<unsigned short>;
  using Shorts = Register<short>;
  const auto OddA = (Unsigned)A, OddB = (Unsigned)B, EvenA = OddA << 8, EvenB = OddB << 8;
  if constexpr (IsSigned<V>)
    return Sum + dotOfShorts((Uints)((Shorts)EvenA >> 8), (Uints)((Shorts)EvenB >> 8)) +
           dotOfShorts((Uints)((Shorts)OddA >> 8), (Uints)((Shorts)OddB >> 8));
  else
    return Sum + (V)dotOfShorts((Uints)(EvenA >> 8), (Uints)(EvenB >> 8)) +
           (V)dotOfShorts((Uints)(OddA >> 8), (Uints)(OddB >> 8));
}

// The same, where no byte of Small is over 63.
template <class V> UNWARP_SIMD V dotOfSmallBytes(V Small, V Other, V Sum) {
#ifdef __x86_64__
  const auto Unsigned = (Uints)(IsSigned<V> ? Small : Other);
  const auto Signed = (Uints)(IsSigned<V> ? Other : Small);
#ifdef UNWARP_SIMD_MIXED_DOT
  if constexpr (UNWARP_SIMD_MIXED_DOT)
    return mixedDot(Sum, Unsigned, Signed);
#endif
  return Sum + (V)dotOfShorts(mixedPairs(Unsigned, Signed), uints(0x10001));
#else
  return dotOfBytes(Small, Other, Sum);
#endif
}

} // namespace
} // namespace unwarp::simd

#endif
