// Loads and stores for a row whose indices tend to lie together. They look at the indices a vector
// at a time, and go lane by lane where those do not.
#ifndef UNWARP_NEAR_H
#define UNWARP_NEAR_H

#include <unwarp/row_loads.h>

namespace unwarp {
namespace lanes {
namespace {

// The index of a lane that loads nothing.
constexpr int NoIndex = -__INT_MAX__ - 1;

#define UNWARP_NEAR UNWARP_KERNEL_TARGET UNWARP_INLINE

// One vector of `T`, with a lane's index or flag in an integer of the same size.
template <class T> struct Near {
  static constexpr int Count = VectorBytes / sizeof(T);
  static constexpr unsigned All = (1U << Count) - 1;
  using Word = typename gpu::detail::Integer<sizeof(T), true>::Type;
  typedef Word Vector __attribute__((vector_size(VectorBytes)));
  using InMemory = typename Words<Word, Count>::Vector;

  static UNWARP_NEAR void widen(Vector &To, const int *From) {
    To = __builtin_convertvector(*(const typename Words<int, Count>::Vector *)From, Vector);
  }

  // A bit for each place where `A` is below `B`, as unsigned numbers.
  static UNWARP_NEAR unsigned below(const Vector &A, Word B) {
    using Wide = decltype(Word() + 0LL);
    typedef Wide Longs __attribute__((vector_size(VectorBytes)));
    typedef typename WordOf<sizeof(T)>::Type Signs __attribute__((vector_size(VectorBytes)));
    if constexpr (Count == 16)
      return __builtin_ia32_ucmpd512_mask(A, Vector{} + B, 1, All);
    else if constexpr (VectorBytes == 64)
      return __builtin_ia32_ucmpq512_mask((Longs)A, Longs{} + B, 1, All);
    else if constexpr (Count == 8)
      return __builtin_ia32_movmskps256((Signs)((A >= 0) & (A < B)));
    else
      return __builtin_ia32_movmskpd256((Signs)((A >= 0) & (A < B)));
  }

  static UNWARP_NEAR unsigned zeros(const Vector &A) { return below(A, 1); }

  static UNWARP_NEAR void pick(Vector &To, const Vector &Low, const Vector &High,
                               const Vector &Places) {
#ifdef __clang__
    To = (Places & Count) == 0 ? __builtin_shufflevector(Low, Places)
                               : __builtin_shufflevector(High, Places);
#else
    To = __builtin_shuffle(Low, High, Places);
#endif
  }

  // Loads the lanes whose elements are in the aligned vector of the first one's, or in the next
  // within the page, and returns the others.
  static UNWARP_NEAR unsigned loadWindow(const int *Indices, const Vector &Index, const T *From,
                                         unsigned Left, Vector &Found, Vector &Places) {
    constexpr unsigned PageBytes = 4096;
    const int Leader = Indices[__builtin_ctz(Left)];
    const auto Address = (__UINTPTR_TYPE__)(From + Leader);
    const InMemory *Window = (const InMemory *)(Address - Address % VectorBytes);
    Places = Index - (Leader - int(Address % VectorBytes / sizeof(T)));
    if (__builtin_expect((Address + VectorBytes) % PageBytes < VectorBytes, 0)) {
      pick(Found, Window[0], Window[0], Places);
      return Left & ~below(Places, Count);
    }
    pick(Found, Window[0], Window[1], Places);
    return Left & ~below(Places, 2 * Count);
  }

  static UNWARP_NEAR void gather(const int *Indices, const T *From, T *To) {
    constexpr int MaxWindows = 3;
    Vector Index, Places, Result{};
    widen(Index, Indices);
    unsigned Left = zeros(Index - NoIndex) ^ All;
    if (Left)
      Left = loadWindow(Indices, Index, From, Left, Result, Places);
    for (int Window = 1; Left && Window < MaxWindows; ++Window) {
      Vector Found, Bits;
      for (int Place = 0; Place < Count; ++Place)
        Bits[Place] = 1 << Place;
      Bits &= Word(Left);
      Left = loadWindow(Indices, Index, From, Left, Found, Places);
      Result = Bits != 0 ? Found : Result;
    }
    *(InMemory *)To = Result;
    for (; Left; Left &= Left - 1)
      To[__builtin_ctz(Left)] = From[Indices[__builtin_ctz(Left)]];
  }

  // Where the lanes of a vector store, from the first one's index. It tends to repeat along a row.
  struct Pattern {
    Vector Offsets{};
    int Lowest = 0;
    // The lane that stores to each element from the lowest on, and a bit for those that have one.
    Vector Sources[2]{};
    unsigned Covered = 0;

    UNWARP_NEAR Pattern() {
      for (int Place = 0; Place < Count; ++Place)
        Offsets[Place] = Sources[0][Place] = Place;
      Covered = All;
    }

    // Fails if two lanes collide, or if they span more than two vectors.
    UNWARP_NEAR bool learn(const int *Indices, const Vector &Wanted) {
      int Least = Indices[0];
      for (int Lane = 1; Lane < Count; ++Lane)
        Least = Indices[Lane] < Least ? Indices[Lane] : Least;
      if (below(Wanted + (Word(Indices[0]) - Least), 2 * Count) != All)
        return false;
      Word Lanes[2 * Count] = {};
      unsigned Bits = 0;
      for (int Lane = 0; Lane < Count; ++Lane) {
        Lanes[Indices[Lane] - Least] = Lane;
        Bits |= 1U << (Indices[Lane] - Least);
      }
      if (__builtin_popcount(Bits) != Count)
        return false;
      __builtin_memcpy(Sources, Lanes, sizeof Lanes);
      Offsets = Wanted;
      Lowest = Least - Indices[0];
      Covered = Bits;
      return true;
    }

    UNWARP_NEAR void store(int Half, T *First, const Vector &Values, const Vector &Flags) const {
      using Wide = decltype(Word() + 0LL);
      typedef Wide Longs __attribute__((vector_size(VectorBytes)));
      Vector Moved, Active;
      pick(Moved, Values, Values, Sources[Half]);
      pick(Active, Flags, Flags, Sources[Half]);
      const unsigned Mask = Covered >> Half * Count & All & ~zeros(Active);
      T *const Start = First + Lowest + Half * Count;
      if constexpr (Count == 16)
        __builtin_ia32_storedqusi512_mask((int *)Start, Moved, Mask);
      else
        __builtin_ia32_storedqudi512_mask((Wide *)Start, (Longs)Moved, Mask);
    }
  };

  // Does the lanes from `Lane` on, while they fill a vector.
  static UNWARP_NEAR void scatter(const int *Indices, const int *Flags, T *To, int &Lane, int Last,
                                  const T *From) {
    Pattern Known;
    for (; Last - Lane >= Count; Lane += Count) {
      const int *Own = Indices + Lane;
      Vector Index, Next, Active = Vector{} + 1;
      if (Flags)
        widen(Active, Flags + Lane);
      unsigned Left = zeros(Active) ^ All;
      if (!Left)
        continue;
      widen(Index, Own);
      int First = Own[__builtin_ctz(Left)] - int(Known.Offsets[__builtin_ctz(Left)]);
      bool Fits = (Left & ~zeros(Index - First - Known.Offsets)) == 0;
      if (!Fits && Last - Lane >= 3 * Count) {
        First = Own[0];
        widen(Next, Own + Count);
        Fits = zeros(Next - Own[Count] - (Index - First)) == All && Known.learn(Own, Index - First);
      }
      if (Fits) {
        const Vector Values = *(const InMemory *)(From + Lane);
        Known.store(0, To + First, Values, Active);
        if (Known.Covered > All)
          Known.store(1, To + First, Values, Active);
      } else {
        for (; Left; Left &= Left - 1)
          To[Own[__builtin_ctz(Left)]] = From[Lane + __builtin_ctz(Left)];
      }
    }
  }
};

#undef UNWARP_NEAR

// Sets `To[lane]` to `From[Index[lane]]`, unless that is NoIndex.
template <class T>
UNWARP_KERNEL_TARGET __attribute__((noinline)) void gatherNear(const int *Index, const T *From,
                                                               int Lane, int Last, T *To) {
  if constexpr (hasFeature("avx2"))
    for (; Last - Lane >= Near<T>::Count; Lane += Near<T>::Count)
      Near<T>::gather(Index + Lane, From, To + Lane);
  for (; Lane < Last; ++Lane)
    To[Lane] = Index[Lane] == NoIndex ? T() : From[Index[Lane]];
}

// Sets `To[Index[lane]]` to `From[lane]`, for the lanes that have their flags, or for all.
template <class T>
UNWARP_KERNEL_TARGET __attribute__((noinline)) void scatterNear(const int *Index, T *To, int Lane,
                                                                int Last, const T *From,
                                                                const int *Flags = nullptr) {
  if constexpr (hasFeature("avx512f"))
    Near<T>::scatter(Index, Flags, To, Lane, Last, From);
  for (; Lane < Last; ++Lane)
    if (!Flags || Flags[Lane])
      To[Index[Lane]] = From[Lane];
}

} // namespace
} // namespace lanes
} // namespace unwarp

#endif
