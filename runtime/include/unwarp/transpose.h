// Makes a transposed copy of an array.
#ifndef UNWARP_TRANSPOSE_H
#define UNWARP_TRANSPOSE_H

#include <unwarp/arithmetic.h>
#include <unwarp/target.h>

namespace unwarp {
namespace lanes {
namespace {

constexpr unsigned VectorBytes = hasFeature("avx512f") ? 64 : 32;

// Vectors go by reference here: functions that lack the kernels' instructions may not pass them.
template <class Word, unsigned Count> struct Words {
  typedef Word Vector __attribute__((vector_size(Count * sizeof(Word)), aligned(1), may_alias));

  // The words at every `Width`th address, side by side.
  template <unsigned Width, unsigned... Places, class Addresses>
  static UNWARP_INLINE void load(Vector &To, Addresses From, int First) {
    if constexpr (Count == Width) {
      To = *(const Vector *)From[First];
    } else if constexpr (sizeof...(Places) < Count) {
      load<Width, Places..., sizeof...(Places)>(To, From, First);
    } else {
      using Half = Words<Word, Count / 2>;
      typename Half::Vector Low, High;
      Half::template load<Width>(Low, From, First);
      Half::template load<Width>(High, From, First + Count / 2);
#if __has_builtin(__builtin_shufflevector)
      To = __builtin_shufflevector(Low, High, Places...);
#else
      To = Vector{(Places < Count / 2 ? Low : High)[Places % (Count / 2)]...};
#endif
    }
  }

  // Trades the first vector's words whose places have `Bit` for the second's whose places lack it.
  template <unsigned Bit, unsigned... Places>
  static UNWARP_INLINE void exchange(Vector &First, Vector &Second) {
    if constexpr (sizeof...(Places) < Count) {
      exchange<Bit, Places..., sizeof...(Places)>(First, Second);
    } else {
      const Vector A = First, B = Second;
      pick<(Places & Bit ? Count + Places - Bit : Places)...>(First, A, B);
      pick<(Places & Bit ? Count + Places : Places + Bit)...>(Second, A, B);
    }
  }

  template <unsigned... Places>
  static UNWARP_INLINE void pick(Vector &To, const Vector &A, const Vector &B) {
#if __has_builtin(__builtin_shufflevector)
    To = __builtin_shufflevector(A, B, Places...);
#else
    To = __builtin_shuffle(A, B, decltype(A == B){Places...});
#endif
  }

  // Does the lanes from `Lane` on, while they fill a vector.
  template <unsigned... Index, class Addresses, class... Column>
  static UNWARP_INLINE void transpose(int &Lane, int Last, Addresses From, Column *...To) {
    constexpr unsigned Width = sizeof...(To);
    if constexpr (sizeof...(Index) < Width) {
      transpose<Index..., sizeof...(Index)>(Lane, Last, From, To...);
    } else {
      for (; Last - Lane >= int(Count); Lane += Count) {
        Vector Tile[Width];
        (load<Width>(Tile[Index], From, Lane + Index), ...);
        ((Index & 1 ? exchange<1>(Tile[Index & ~1U], Tile[Index]) : void()), ...);
        ((Index & 2 ? exchange<2 % Width>(Tile[Index & ~2U], Tile[Index]) : void()), ...);
        ((Index & 4 ? exchange<4 % Width>(Tile[Index & ~4U], Tile[Index]) : void()), ...);
        ((*(Vector *)(To + Lane) = Tile[Index]), ...);
      }
    }
  }
};

template <unsigned Size> struct WordOf {
  using Type = float;
};
template <> struct WordOf<8> {
  using Type = double;
};

// Sets `To[lane]` in each column to the next word at `From[lane]`. They take at most 32 bytes.
template <class Addresses, class... Column>
UNWARP_INLINE void transpose(Addresses From, int Lane, int Last, Column *...To) {
  constexpr unsigned Size = (sizeof(Column) + ...) / sizeof...(Column);
  using Word = typename WordOf<Size>::Type;
  if constexpr (VectorBytes > 32)
    Words<Word, VectorBytes / Size>::transpose(Lane, Last, From, To...);
  Words<Word, 32 / Size>::transpose(Lane, Last, From, To...);
  for (; Lane < Last; ++Lane) {
    const char *Next = (const char *)From[Lane];
    ((__builtin_memcpy(To + Lane, Next, Size), Next += Size), ...);
  }
}

// Takes `From` as rows of `Stride` words, the last of which may be short.
template <int Size, int Stride, unsigned... Columns, class T>
UNWARP_INLINE void copyTransposed(T *To, const T *From) {
  constexpr int Rows = (Size + Stride - 1) / Stride, WholeRows = Size / Stride;
  constexpr int Width = sizeof...(Columns);
  if constexpr (Width * sizeof(T) < 32 && Width < (Stride >= 8 ? 8 : Stride >= 4 ? 4 : 2)) {
    copyTransposed<Size, Stride, Columns..., Width>(To, From);
  } else {
    constexpr int WholeColumns = Stride - Stride % Width;
    for (int Column = 0; Column < WholeColumns; Column += Width) {
      struct {
        const T *First;
        UNWARP_INLINE const T *operator[](int Row) const { return First + Row * Stride; }
      } const Starts{From + Column};
      transpose(Starts, 0, WholeRows, To + (Column + Columns) * Rows...);
    }
    for (int Column = WholeColumns; Column < Stride; ++Column)
      for (int Row = 0; Row < WholeRows; ++Row)
        To[Column * Rows + Row] = From[Row * Stride + Column];
    for (int Column = 0; Column < Size % Stride; ++Column)
      To[Column * Rows + WholeRows] = From[WholeRows * Stride + Column];
  }
}

} // namespace
} // namespace lanes
} // namespace unwarp

#endif
