// Loads and stores. A lane that is not in the mask touches no memory, and loads any value.
#ifndef UNWARP_SIMD_MEMORY_H
#define UNWARP_SIMD_MEMORY_H

#include <unwarp/simd/values.h>

namespace unwarp::simd {
namespace {

// Consecutive elements.

template <class T> UNWARP_SIMD Vector<T> load(const T *Address, Mask Active) {
  if constexpr (sizeof(T) < 4)
    return (Vector<T>)loadNarrow(Address, Active);
  else if constexpr (sizeof(T) == 4)
    return (Vector<T>)loadWords(Address, Active);
  else
    return as<Vector<T>>(loadWide(Address, Active));
}
template <class T> UNWARP_SIMD Vector<T> load(const T *Address) {
  using InMemory = typename RegisterOf<Lane<T>>::InMemory;
  if constexpr (sizeof(T) < 4)
    return load(Address, mask(true));
  else if constexpr (sizeof(T) == 4)
    return *(const InMemory *)Address;
  else
    return {((const InMemory *)Address)[0], ((const InMemory *)Address)[1]};
}

template <class T> UNWARP_SIMD void store(T *Address, Vector<T> Values, Mask Active) {
  if constexpr (sizeof(T) < 4)
    storeNarrow(Address, (Uints)Values, Active);
  else if constexpr (sizeof(T) == 4)
    storeWords(Address, (Uints)Values, Active);
  else
    storeWide(Address, as<Ulongs>(Values), Active);
}
template <class T> UNWARP_SIMD void store(T *Address, Vector<T> Values) {
  using InMemory = typename RegisterOf<Lane<T>>::InMemory;
  if constexpr (sizeof(T) < 4) {
    store(Address, Values, mask(true));
  } else if constexpr (sizeof(T) == 4) {
    *(InMemory *)Address = Values;
  } else {
    ((InMemory *)Address)[0] = Values.Low;
    ((InMemory *)Address)[1] = Values.High;
  }
}

// Elements anywhere. A narrow one is taken from the aligned word around it, which is on its page.

template <class T> UNWARP_SIMD Uints bytesIntoWord(Uints Address) {
  return min(Address & 3, uints(4 - sizeof(T)));
}

template <class T> UNWARP_SIMD Vector<T> gather(Ulongs Addresses, Mask Active = mask(true)) {
  if constexpr (sizeof(T) < 4) {
    const Uints Into = bytesIntoWord<T>(uints(Addresses));
    return narrowed<T>((Vector<T>)(gatherWords(Addresses - ulongs(Into), Active) >> 8 * Into));
  } else if constexpr (sizeof(T) == 4) {
    return (Vector<T>)gatherWords(Addresses, Active);
  } else {
    return as<Vector<T>>(gatherWide(Addresses, Active));
  }
}

// At `Indices * Scale` bytes from Base.
template <class T, int Scale = sizeof(T)>
UNWARP_SIMD Vector<T> gather(const void *Base, Ints Indices, Mask Active = mask(true)) {
  if constexpr (sizeof(T) < 4 && Scale == 1) {
    const Uints Into = bytesIntoWord<T>((Uints)Indices + unsigned((unsigned long)Base));
    return narrowed<T>((Vector<T>)(gatherWords<1>(Base, Indices - (Ints)Into, Active) >> 8 * Into));
  } else if constexpr (sizeof(T) < 4) {
    return gather<T>(ulongs(Indices) * Scale + (unsigned long)Base, Active);
  } else if constexpr (sizeof(T) == 4) {
    return (Vector<T>)gatherWords<Scale>(Base, Indices, Active);
  } else {
    return as<Vector<T>>(gatherWide<Scale>(Base, Indices, Active));
  }
}

// For lanes that all store to one address.
template <class T>
UNWARP_SIMD void storeLast(T *Address, Vector<T> Values, Mask Active = mask(true)) {
  if (any(Active))
    *Address = get<T>(&Values, 31 - __builtin_clz(bits(Active)));
}

// Where the CPU has a scatter, it is no faster than these.
template <class T>
UNWARP_SIMD void scatter(Ulongs Addresses, Vector<T> Values, Mask Active = mask(true)) {
  for (const int Place : each(Active))
    *get<T *>(&Addresses, Place) = get<T>(&Values, Place);
}
template <class T, int Scale = sizeof(T)>
UNWARP_SIMD void scatter(void *Base, Ints Indices, Vector<T> Values, Mask Active) {
  for (const int Place : each(Active))
    *(T *)((char *)Base + get<int>(&Indices, Place) * long{Scale}) = get<T>(&Values, Place);
}
template <class T, int Scale = sizeof(T)>
UNWARP_SIMD void scatter(void *Base, Ints Indices, Vector<T> Values) {
  for (int Place = 0; Place < Width; ++Place)
    *(T *)((char *)Base + get<int>(&Indices, Place) * long{Scale}) = get<T>(&Values, Place);
}

// Pieces of 8 or 16 bytes, side by side in a vector.

typedef unsigned long WordPair __attribute__((aligned(1), may_alias));

template <int Slot, class... Rest>
UNWARP_SIMD Uints withPieces(Uints Words, const char *First, Rest... Others) {
  if constexpr (sizeof...(Rest) == 0)
    return withPiece<Slot>(Words, First);
  else
    return withPieces<Slot + 1>(withPiece<Slot>(Words, First), Others...);
}

template <int Size, class... Pointers> UNWARP_SIMD Uints loadPieces(Pointers... From) {
  if constexpr (Size == 16)
    return withPieces<0>(Uints{}, From...);
  else
    return (Uints)Register<unsigned long>{*(const WordPair *)From...};
}

template <int Size> UNWARP_SIMD void storePiece(char *To, Uints Words, int Slot) {
  if constexpr (Size == 16)
    *(RegisterOf<unsigned, 16>::InMemory *)To = Register<unsigned, 16>{
        Words[4 * Slot], Words[4 * Slot + 1], Words[4 * Slot + 2], Words[4 * Slot + 3]};
  else
    *(WordPair *)To = ((Register<unsigned long>)Words)[Slot];
}

template <int Size, class... Pointers> UNWARP_SIMD void storePieces(Uints Words, Pointers... To) {
  int Slot = 0;
  (storePiece<Size>(To, Words, Slot++), ...);
}

template <class V> UNWARP_SIMD V fromHalves(Uints Low, Uints High) {
  return {(decltype(V::Low))Low, (decltype(V::Low))High};
}

// The narrow integers that start so many bits into these words.
template <class T> UNWARP_SIMD Vector<T> field(Uints Words, Uints Starts) {
  return narrowed<T>((Vector<T>)(Words >> Starts));
}

// The address of each lane's record. Idle lanes share a spare one.
class Records {
public:
  static constexpr int MaxSize = 256;

  UNWARP_SIMD explicit Records(Ulongs Addresses) : Addresses(Addresses) {}
  UNWARP_SIMD Records(Ulongs Addresses, Mask Active)
      : Addresses(select(Active, Addresses, ulongs((unsigned long)Spare))) {}
  UNWARP_SIMD char *operator[](int Place) const { return get<char *>(&Addresses, Place); }

private:
  Ulongs Addresses;
  char Spare[MaxSize];
};

// Idle lanes' bytes may be loaded too where they share a page with an active lane's. The others are
// loaded from a copy.

constexpr long PageBytes = 4096, MaxWindowBytes = 1024;

template <int Size>
UNWARP_SIMD_CALLED char *withinOwnPages(char *Start, Ints Firsts, Ints Ends, unsigned Bits) {
  static thread_local char Copy[Size];
  const int Border = int(PageBytes - (unsigned long)Start % PageBytes);
  const bool HasLow = Bits & bits(less(Firsts, ints(Border)));
  const bool HasHigh = Bits & bits(greater(Ends, ints(Border)));
  if (HasLow && HasHigh)
    return Start;
  if (HasLow)
    __builtin_memcpy(Copy, Start, Border);
  if (HasHigh)
    __builtin_memcpy(Copy + Border, Start + Border, Size - Border);
  return Copy;
}

// Where to load `Size` bytes from, of which each lane has those from its first up to its end.
template <int Size> UNWARP_SIMD char *window(char *Start, Ints Firsts, Ints Ends, Mask Active) {
  static_assert(Size <= MaxWindowBytes);
  const bool InOnePage = (unsigned long)Start % PageBytes <= PageBytes - Size;
  return __builtin_expect((bits(Active) == AllBits) | (InOnePage & any(Active)), true)
             ? Start
             : withinOwnPages<Size>(Start, Firsts, Ends, bits(Active));
}

// A mask for words in memory, from the lane that accesses each. `Width` stands for none.
template <int... Lanes> UNWARP_SIMD Mask maskOfWords(Mask Active) {
  const Uints Flags = permute<Lanes...>(select(Active, ~Uints{}, Uints{}), Uints{});
  return less((Ints)Flags, Ints{});
}

} // namespace
} // namespace unwarp::simd

#endif
