// Arithmetic on the values that an index can take in a block, with which generated code proves that
// two accesses lie apart. An interval is two 32-bit bounds in one integer.
#ifndef UNWARP_INTERVALS_H
#define UNWARP_INTERVALS_H

#include <unwarp/attributes.h>

namespace unwarp {
namespace lanes {
namespace interval {

constexpr long Largest = 0x7fffffff;
// No bounds are known. Whatever might wrap is this, and so is all that is computed from it.
constexpr long Any = Largest << 32 | (Largest + 1);

UNWARP_INLINE long low(long Of) { return static_cast<int>(Of); }
UNWARP_INLINE long high(long Of) { return Of >> 32; }
UNWARP_INLINE long lesser(long A, long B) { return A < B ? A : B; }
UNWARP_INLINE long greater(long A, long B) { return A < B ? B : A; }

UNWARP_INLINE long between(long Low, long High) {
  return Low < -Largest || High > Largest ? Any : High * (1L << 32) + static_cast<unsigned>(Low);
}

UNWARP_INLINE long exactly(long Value) { return between(Value, Value); }
UNWARP_INLINE long below(long Count) { return between(0, Count - 1); }
UNWARP_INLINE long natural(long A) { return low(A) < 0 ? Any : A; }

UNWARP_INLINE long from(long A, long B, long Low, long High) {
  return A == Any || B == Any ? Any : between(Low, High);
}

UNWARP_INLINE long hull(long A, long B) {
  return from(A, B, lesser(low(A), low(B)), greater(high(A), high(B)));
}
UNWARP_INLINE long sum(long A, long B) { return from(A, B, low(A) + low(B), high(A) + high(B)); }
UNWARP_INLINE long difference(long A, long B) {
  return from(A, B, low(A) - high(B), high(A) - low(B));
}
UNWARP_INLINE long least(long A, long B) {
  return from(A, B, lesser(low(A), low(B)), lesser(high(A), high(B)));
}
UNWARP_INLINE long greatest(long A, long B) {
  return from(A, B, greater(low(A), low(B)), greater(high(A), high(B)));
}

UNWARP_INLINE long product(long A, long B) {
  const long P = low(A) * low(B), Q = low(A) * high(B), R = high(A) * low(B), S = high(A) * high(B);
  return from(A, B, lesser(lesser(P, Q), lesser(R, S)), greater(greater(P, Q), greater(R, S)));
}

UNWARP_INLINE long quotient(long A, long B) {
  return low(B) <= 0 ? Any
                     : from(A, B, low(A) / (low(A) < 0 ? low(B) : high(B)),
                            high(A) / (high(A) < 0 ? high(B) : low(B)));
}

UNWARP_INLINE long remainder(long A, long B) {
  return low(B) <= 0 ? Any : from(A, B, low(A) < 0 ? 1 - high(B) : 0, high(B) - 1);
}

// A counter that rises from First for as long as it is at most Last, and by at most Step.
UNWARP_INLINE long rising(long First, long Last, long Step) {
  const long Values = from(First, Last, low(First), greater(low(First), high(Last)));
  return sum(hull(Values, First), Step) == Any ? Any : Values;
}

// The extremes of an index in bytes. For Any they lie beyond all addresses.
UNWARP_INLINE long lowest(long Of, long Size) { return Of == Any ? -(1L << 57) : low(Of) * Size; }
UNWARP_INLINE long highest(long Of, long Size) { return Of == Any ? 1L << 57 : high(Of) * Size; }

} // namespace interval

// Whether two ranges of addresses have no byte in common.
UNWARP_INLINE bool apart(long From, long To, long OtherFrom, long OtherTo) {
  return To <= OtherFrom || OtherTo <= From;
}

} // namespace lanes
} // namespace unwarp

#endif
