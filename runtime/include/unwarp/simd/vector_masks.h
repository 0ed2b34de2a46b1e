// Masks for instruction sets that keep them in vector registers, with all of a lane's bits alike.
#ifndef UNWARP_SIMD_VECTOR_MASKS_H
#define UNWARP_SIMD_VECTOR_MASKS_H

#include <unwarp/simd/types.h>

namespace unwarp::simd {
namespace {

struct Mask {
  Ints Lanes;
};

UNWARP_SIMD unsigned bits(Mask M);
UNWARP_SIMD Longs widened(Ints X);

template <int... Places> UNWARP_SIMD Ints bitOfEach(Sequence<Places...>) {
  return Ints{1 << Places...};
}
UNWARP_SIMD Mask fromBits(unsigned long Bits) {
  return {(bitOfEach(EachLane()) & int(Bits)) == bitOfEach(EachLane())};
}
UNWARP_SIMD Mask operator&(Mask A, Mask B) { return {A.Lanes & B.Lanes}; }
UNWARP_SIMD Mask operator|(Mask A, Mask B) { return {A.Lanes | B.Lanes}; }
UNWARP_SIMD Mask operator^(Mask A, Mask B) { return {A.Lanes ^ B.Lanes}; }
UNWARP_SIMD Mask operator!(Mask M) { return {~M.Lanes}; }

UNWARP_SIMD bool test(const Mask *Masks, long Lane) { return ((const int *)Masks)[Lane] != 0; }
UNWARP_SIMD void set(Mask *Masks, long Lane, bool Value) { ((int *)Masks)[Lane] = -int(Value); }

template <Comparison Kind, class V> UNWARP_SIMD auto holds(V A, V B) {
  if constexpr (Kind == Equal)
    return A == B;
  else if constexpr (Kind == NotEqual)
    return A != B;
  else if constexpr (Kind == Less)
    return A < B;
  else if constexpr (Kind == LessEqual)
    return A <= B;
  else if constexpr (Kind == Greater)
    return A > B;
  else
    return A >= B;
}

template <Comparison Kind, class V> UNWARP_SIMD Mask compare(V A, V B) {
  if constexpr (sizeof(V) == Bytes)
    return {holds<Kind>(A, B)};
  else
    return {(Ints)lowWords(Longs{(Register<long>)holds<Kind>(A.Low, B.Low),
                                 (Register<long>)holds<Kind>(A.High, B.High)},
                           EachLane())};
}

// A test of the sign is what x86's blends do.
template <class V> UNWARP_SIMD V select(Mask M, V IfSet, V Otherwise) {
  if constexpr (sizeof(V) == Bytes) {
    return M.Lanes < 0 ? IfSet : Otherwise;
  } else {
    const Longs Both = widened(M.Lanes);
    return {Both.Low < 0 ? IfSet.Low : Otherwise.Low, Both.High < 0 ? IfSet.High : Otherwise.High};
  }
}

} // namespace
} // namespace unwarp::simd

#endif
