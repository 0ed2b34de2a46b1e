// Gathers and scatters of words whose indices are computed from the lane, by a clamp, a butterfly
// or a remainder, and so tend to lie together. They look at the indices, so a wrong guess costs
// only time.
#ifndef UNWARP_SIMD_NEARBY_H
#define UNWARP_SIMD_NEARBY_H

#include <unwarp/simd/memory.h>

namespace unwarp::simd {
namespace {

#if UNWARP_SIMD_BYTES > 16

// Takes the aligned vector around the first active lane's word, and the next if it is on that page.
template <class T>
UNWARP_SIMD Vector<T> gatherNear(const void *Base, Ints Indices, Mask Active = mask(true)) {
  constexpr unsigned long PageBytes = 4096;
  if (!any(Active))
    return Vector<T>{};
  const int Leader =
      bits(Active) & 1 ? Indices[0] : get<int>(&Indices, __builtin_ctz(bits(Active)));
  const auto Address = (unsigned long)((const T *)Base + Leader);
  const char *Window = (const char *)(Address - Address % Bytes / 4 * 4);
  const Uints Places = (Uints)Indices - unsigned(Leader - Address % Bytes / 4);
  const bool MayWrap = unsigned(Leader) - (__INT_MAX__ - 2 * Width) <= 3 * Width;
  if (any(Active & greaterEqual(Places, uints(2 * Width))) || MayWrap ||
      (unsigned long)Window % PageBytes > PageBytes - 2 * Bytes)
    return gather<T>(Base, Indices, Active);
  return (Vector<T>)pick(loadWords(Window), loadWords(Window + Bytes), Places);
}

template <class T>
UNWARP_SIMD void scatterNear(void *Base, Ints Indices, Vector<T> Values, Mask Active = mask(true)) {
  const int First = Indices[0];
  const auto Offsets = (Uints)(Indices - First), Crossed = (Uints)(from(0) ^ (First & (Width - 1)));
  if (First > __INT_MAX__ - 2 * Width)
    return scatter<T>(Base, Indices, Values, Active);
  if (!any(notEqual(Offsets, (Uints)from(0))))
    return storeWords((T *)Base + First, (Uints)Values, Active);
  if (!any(notEqual(Indices, from(0) ^ First))) {
    const Uints Flags = select(Active, ~Uints{}, Uints{});
    return storeWords((T *)Base + (First & -Width), pick((Uints)Values, (Uints)Values, Crossed),
                      less((Ints)pick(Flags, Flags, Crossed), Ints{}));
  }
#if UNWARP_SIMD_BYTES == 64
  if (storeRising((T *)Base + First, Offsets, (Uints)Values, Active))
    return;
#endif
  scatter<T>(Base, Indices, Values, Active);
}

#endif

} // namespace
} // namespace unwarp::simd

#endif
