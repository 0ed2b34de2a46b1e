// Gathers and scatters whose indices are computed from the lane, by a stride, a clamp, a butterfly
// or a remainder, and so tend to lie together. They look at the indices, so a wrong guess costs
// only time.
#ifndef UNWARP_SIMD_NEARBY_H
#define UNWARP_SIMD_NEARBY_H

#include <unwarp/simd/memory.h>

namespace unwarp::simd {
namespace {

// Consecutive elements, if that is what the active lanes turn out to have. With none active,
// the address is anywhere, and a masked access to an unmapped page takes hundreds of cycles.

template <class T> UNWARP_SIMD bool isRun(Ulongs Addresses, Mask Active) {
  return any(Active) &&
         !any(Active & notEqual(Addresses, ulongs(from(0)) * sizeof(T) + Addresses.Low[0]));
}
template <class T, int Scale> UNWARP_SIMD bool isRun(Ints Indices, Mask Active) {
  constexpr int Step = sizeof(T) / Scale;
  return any(Active) && !any(Active & notEqual(Indices, from(0) * Step + Indices[0])) &&
         Indices[0] <= __INT_MAX__ - Width * Step;
}

template <class T> UNWARP_SIMD Vector<T> gatherRun(Ulongs Addresses, Mask Active = mask(true)) {
  return isRun<T>(Addresses, Active) ? load((const T *)Addresses.Low[0], Active)
                                     : gather<T>(Addresses, Active);
}
template <class T, int Scale = sizeof(T)>
UNWARP_SIMD Vector<T> gatherRun(const void *Base, Ints Indices, Mask Active = mask(true)) {
  return isRun<T, Scale>(Indices, Active)
             ? load((const T *)((const char *)Base + Indices[0] * long{Scale}), Active)
             : gather<T, Scale>(Base, Indices, Active);
}

template <class T>
UNWARP_SIMD void scatterRun(Ulongs Addresses, Vector<T> Values, Mask Active = mask(true)) {
  if (isRun<T>(Addresses, Active))
    store((T *)Addresses.Low[0], Values, Active);
  else
    scatter<T>(Addresses, Values, Active);
}
template <class T, int Scale = sizeof(T)>
UNWARP_SIMD void scatterRun(void *Base, Ints Indices, Vector<T> Values, Mask Active = mask(true)) {
  if (isRun<T, Scale>(Indices, Active))
    store((T *)((char *)Base + Indices[0] * long{Scale}), Values, Active);
  else
    scatter<T, Scale>(Base, Indices, Values, Active);
}

// Words within two vectors.

#if UNWARP_SIMD_BYTES > 16

// Takes the aligned vector around the first active lane's word, and the next if it is on that page.
template <class T>
UNWARP_SIMD Vector<T> gatherNear(const void *Base, Ints Indices, Mask Active = mask(true)) {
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
