// Accesses that go one lane at a time, for instruction sets that have no better way.
#ifndef UNWARP_SIMD_BY_LANE_H
#define UNWARP_SIMD_BY_LANE_H

#include <unwarp/simd/vector_masks.h>

namespace unwarp::simd {
namespace {

template <class T> UNWARP_SIMD_CALLED Vector<T> loadByLane(const void *Address, unsigned Bits) {
  Vector<T> Values{};
  for (const int Place : SetBits{Bits})
    ((Lane<T> *)&Values)[Place] = static_cast<const T *>(Address)[Place];
  return Values;
}

template <class T>
UNWARP_SIMD_CALLED void storeByLane(void *Address, Vector<T> Values, unsigned Bits) {
  for (const int Place : SetBits{Bits})
    static_cast<T *>(Address)[Place] = T(((const Lane<T> *)&Values)[Place]);
}

template <class T> using Packed = typename RegisterOf<T, Width * sizeof(T)>::InMemory;

UNWARP_SIMD Uints widenedNarrow(const signed char *Address);
UNWARP_SIMD Uints widenedNarrow(const unsigned char *Address);
UNWARP_SIMD Uints widenedNarrow(const short *Address);
UNWARP_SIMD Uints widenedNarrow(const unsigned short *Address);

template <class T> UNWARP_SIMD Uints loadNarrow(const T *Address, Mask M) {
  return bits(M) == AllBits ? widenedNarrow(Address) : (Uints)loadByLane<T>(Address, bits(M));
}

template <class T> UNWARP_SIMD void storeNarrow(T *Address, Uints Values, Mask M) {
  using Shorts = Register<unsigned short, Bytes / 2>;
  if (bits(M) == AllBits)
    *(Packed<T> *)Address = __builtin_convertvector(__builtin_convertvector(Values, Shorts),
                                                    Register<T, Width * sizeof(T)>);
  else
    storeByLane<T>(Address, (Vector<T>)Values, bits(M));
}

#if UNWARP_SIMD_BYTES == 16

UNWARP_SIMD Uints loadWords(const void *Address, Mask M) {
  return bits(M) == AllBits ? loadWords(Address) : loadByLane<unsigned>(Address, bits(M));
}
UNWARP_SIMD void storeWords(void *Address, Uints Words, Mask M) {
  if (bits(M) == AllBits)
    storeWords(Address, Words);
  else
    storeByLane<unsigned>(Address, Words, bits(M));
}

// An idle lane loads zero from elsewhere, which needs no branch.
template <class T> UNWARP_SIMD T loadIf(int Active, unsigned long Address) {
  static constexpr T Nothing = 0;
  T Value;
  __builtin_memcpy(&Value, Active ? (const void *)Address : &Nothing, sizeof(T));
  return Value;
}

UNWARP_SIMD Uints gatherWords(Ulongs At, Mask M) {
  using T = unsigned;
  return Uints{loadIf<T>(M.Lanes[0], At.Low[0]), loadIf<T>(M.Lanes[1], At.Low[1]),
               loadIf<T>(M.Lanes[2], At.High[0]), loadIf<T>(M.Lanes[3], At.High[1])};
}
UNWARP_SIMD Ulongs gatherWide(Ulongs At, Mask M) {
  using T = unsigned long;
  return {Register<T>{loadIf<T>(M.Lanes[0], At.Low[0]), loadIf<T>(M.Lanes[1], At.Low[1])},
          Register<T>{loadIf<T>(M.Lanes[2], At.High[0]), loadIf<T>(M.Lanes[3], At.High[1])}};
}

template <int Scale> UNWARP_SIMD Ulongs indexed(const void *Base, Ints Indices) {
  const Longs Both = widened(Indices);
  return {(Register<unsigned long>)(Both.Low * Scale + (long)Base),
          (Register<unsigned long>)(Both.High * Scale + (long)Base)};
}
template <int Scale> UNWARP_SIMD Uints gatherWords(const void *Base, Ints Indices, Mask M) {
  return gatherWords(indexed<Scale>(Base, Indices), M);
}
template <int Scale> UNWARP_SIMD Ulongs gatherWide(const void *Base, Ints Indices, Mask M) {
  return gatherWide(indexed<Scale>(Base, Indices), M);
}

template <int Slot> UNWARP_SIMD Uints withPiece(Uints, const void *Address) {
  return loadWords(Address);
}

UNWARP_SIMD Uints lookUp(const Uints *Words, Uints Places) {
  const auto *Each = (const unsigned *)Words;
  Places &= 31;
  return Uints{Each[Places[0]], Each[Places[1]], Each[Places[2]], Each[Places[3]]};
}

#endif

UNWARP_SIMD Uints loadWords(const void *Address, Mask M);
UNWARP_SIMD void storeWords(void *Address, Uints Words, Mask M);

UNWARP_SIMD Ulongs loadWide(const void *Address, Mask M) {
  using Half = Register<unsigned long>;
  const Longs Both = widened(M.Lanes);
  return {(Half)loadWords(Address, {(Ints)Both.Low}),
          (Half)loadWords(static_cast<const char *>(Address) + Bytes, {(Ints)Both.High})};
}
UNWARP_SIMD void storeWide(void *Address, Ulongs Values, Mask M) {
  const Longs Both = widened(M.Lanes);
  storeWords(Address, (Uints)Values.Low, {(Ints)Both.Low});
  storeWords(static_cast<char *>(Address) + Bytes, (Uints)Values.High, {(Ints)Both.High});
}

} // namespace
} // namespace unwarp::simd

#endif
