#include "Formats.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <ranges>
#include <utility>

namespace unwarp::sparse {
namespace {

/// Calls `Visit(Column, Position)` along a row of BSR or ELL. A negative column is padding.
template <class Function> void forBlockedRow(const Sparse &A, Index I, Function Visit) {
  if (A.Format == CUSPARSE_FORMAT_BSR) {
    const Dense Block = A.block();
    for (Index K = A.Major[I / Block.Rows]; K < A.Major[I / Block.Rows + 1]; ++K)
      for (Index J = 0; J < Block.Columns; ++J)
        Visit(A.Minor[K] * Block.Columns + J,
              K * Block.Rows * Block.Columns + Block.at(I % Block.Rows, J));
  } else if (A.Format == CUSPARSE_FORMAT_BLOCKED_ELL) {
    const Index Side = A.BlockRows, Width = A.ellWidth();
    for (Index J = 0; J < Width; ++J)
      Visit(A.Minor[I / Side * (Width / Side) + J / Side] * Side + J % Side, I * Width + J);
  } else {
    const Index Slice = I / A.SliceRows;
    for (Index K = A.Major[Slice] + I % A.SliceRows; K < A.Major[Slice + 1]; K += A.SliceRows)
      Visit(A.Minor[K], K);
  }
}

/// Calls `Visit(Row, Column, Position)` for each stored value.
template <class Function> void forStoredEntries(const Sparse &A, Function Visit) {
  if (A.Format == CUSPARSE_FORMAT_COO) {
    for (Index K = 0; K < A.Count; ++K)
      Visit(A.Major[K], A.Minor[K], K);
  } else if (!A.isUnblocked()) {
    const Sparse Stored = A.IsTransposed ? A.transposed() : A;
    for (Index I = 0; I < Stored.Rows; ++I)
      forBlockedRow(Stored, I, [&](Index J, Index K) {
        if (J >= 0)
          Visit(A.IsTransposed ? J : I, A.IsTransposed ? I : J, K);
      });
  } else {
    const bool ByRows = A.Format == CUSPARSE_FORMAT_CSR;
    for (Index I = 0; I < (ByRows ? A.Rows : A.Columns); ++I)
      for (Index K = A.Major[I], Last = A.Major[I + 1]; K < Last; ++K)
        Visit(ByRows ? I : A.Minor[K], ByRows ? A.Minor[K] : I, K);
  }
}

bool isMirrored(const Shape &A) {
  return A.Kind == CUSPARSE_MATRIX_TYPE_SYMMETRIC || A.Kind == CUSPARSE_MATRIX_TYPE_HERMITIAN;
}

/// Calls `Visit(Row, Column, Position, IsMirror)` for each entry that the shape stands for.
template <class Function> void forEntries(const Sparse &A, Function Visit) {
  if (A.Count == 0)
    return;
  forStoredEntries(A, [&](Index I, Index J, Index K) {
    if (A.Kind != CUSPARSE_MATRIX_TYPE_GENERAL &&
        (A.Fill == CUSPARSE_FILL_MODE_LOWER ? J > I : J < I))
      return;
    Visit(I, J, K, false);
    if (I != J && isMirrored(A))
      Visit(J, I, K, true);
  });
}

bool isSorted(Indices Listed, Index Count) {
  std::atomic<bool> Sorted = true;
  parallel::forRanges(Count - 1, 65536, [&](Index First, Index Last) {
    bool Ascends = Sorted;
    for (Index K = First; K < Last && Ascends; ++K)
      Ascends = Listed[K] <= Listed[K + 1];
    if (!Ascends)
      Sorted = false;
  });
  return Sorted;
}

void copyIndices(Indices From, Index Count, Indices To) {
  parallel::forEach(Count, 65536, [=](Index K) { To.set(K, From[K]); });
}

} // namespace

void compress(const Sparse &From, const Sparse &To) {
  std::vector<Index> Next(From.Rows + 1);
  forEntries(From, [&](Index I, Index, Index, bool) { ++Next[I + 1]; });
  const Indices Offsets(Next.data(), 0, CUSPARSE_INDEX_64I);
  sumLengths(Offsets, From.Rows);
  copyIndices(Offsets, From.Rows + 1, To.Major);
  forEntries(From, [&](Index I, Index J, Index K, bool IsMirror) {
    const Index At = Next[I]++;
    To.Minor.set(At, J);
    if (IsMirror && From.Kind == CUSPARSE_MATRIX_TYPE_HERMITIAN)
      To.Elements.store(At, std::conj(From.Elements.load(K)));
    else if (To.Elements.Data)
      To.Elements.copy(At, From.Elements, K);
  });
}

void copyBack(const Sparse &From, const Sparse &To) {
  std::vector<Index> Taken(From.Rows);
  forEntries(To, [&](Index I, Index, Index K, bool) {
    To.Elements.copy(K, From.Elements, From.Major[I] + Taken[I]++);
  });
}

void fillPattern(const Dense &From, const Sparse &To) {
  std::fill_n(static_cast<char *>(To.Elements.Data), To.Count * bytesOf(To.type()), 0);
  forEntries(To, [&](Index I, Index J, Index K, bool) {
    To.Elements.copy(K, From.Elements, From.at(I, J));
  });
}

void findOffsets(Indices Sorted, Index Count, Index Rows, Indices Offsets) {
  parallel::forRanges(Rows + 1, grainFor(Rows, Count), [=](Index First, Index Last) {
    const auto Entries = std::views::iota(size_t(0), size_t(Count));
    Index K = std::ranges::partition_point(Entries, [&](Index At) { return Sorted[At] < First; }) -
              Entries.begin();
    for (Index I = First; I < Last; ++I) {
      while (K < Count && Sorted[K] < I)
        ++K;
      Offsets.set(I, K);
    }
  });
}

Index sumLengths(Indices Offsets, Index Rows) {
  Index Total = 0;
  Offsets.set(0, 0);
  for (Index I = 1; I <= Rows; ++I)
    Offsets.set(I, Total += Offsets[I]);
  return Total;
}

void forLargeRanges(Index Rows, const std::function<void(Index, Index)> &Visit) {
  parallel::forRanges(Rows, Rows / (4 * workerCount()) + 64, std::cref(Visit));
}

void *Csr::allocate(Array Which, size_t Bytes) {
  Owned[Which] = std::make_unique_for_overwrite<char[]>(Bytes);
  return Owned[Which].get();
}

Indices Csr::allocateIndices(Array Which, Index Size, Indices Like) {
  return {allocate(Which, Size * (Like.isWide() ? 8 : 4)), Like.Base, Like.Type};
}

void Csr::allocateValues(cudaDataType Type) {
  Elements = {allocate(OfValues, Count * bytesOf(Type)), Type};
}

Csr::Csr(const Sparse &Source, bool MustCopy) : Sparse(Source) {
  Format = CUSPARSE_FORMAT_CSR;
  Kind = CUSPARSE_MATRIX_TYPE_GENERAL;
  const bool CanShare = !MustCopy && Source.Kind == Kind && Count > 0;
  if (CanShare && Source.Format == Format)
    return;
  if (CanShare && Source.Format == CUSPARSE_FORMAT_COO && isSorted(Source.Major, Count)) {
    Major = allocateIndices(OfOffsets, Rows + 1, Minor);
    findOffsets(Source.Major, Count, Rows, Major);
    return;
  }
  Count <<= isMirrored(Source);
  const Indices Like(nullptr, 0, Count > INT_MAX ? CUSPARSE_INDEX_64I : Minor.Type);
  Major = allocateIndices(OfOffsets, Rows + 1, Like);
  Minor = allocateIndices(OfColumns, Count, Like);
  if (Elements.Data)
    allocateValues(type());
  compress(Source, *this);
  Count = Major[Rows];
}

Csr::Csr(Index RowCount, Index ColumnCount, const ColumnLister &List) {
  Rows = RowCount;
  Columns = ColumnCount;
  const Indices Wide(nullptr, 0, CUSPARSE_INDEX_64I);
  Major = allocateIndices(OfOffsets, Rows + 1, Wide);
  std::mutex Mutex;
  std::map<Index, std::vector<Index>> ColumnsFromRow;
  forLargeRanges(Rows, [&](Index First, Index Last) {
    std::vector<Index> Kept, Listed, LastRowOf(Columns, -1);
    for (Index I = First; I < Last; ++I) {
      const Index Start = Kept.size();
      Listed.clear();
      List(I, Listed);
      for (Index J : Listed)
        if (std::exchange(LastRowOf[J], I) != I)
          Kept.push_back(J);
      std::sort(Kept.begin() + Start, Kept.end());
      Major.set(I + 1, Kept.size() - Start);
    }
    const std::lock_guard Lock(Mutex);
    ColumnsFromRow[First] = std::move(Kept);
  });
  Count = sumLengths(Major, Rows);
  Minor = allocateIndices(OfColumns, Count, Wide);
  for (const auto &[First, Kept] : ColumnsFromRow)
    std::ranges::copy(Kept, static_cast<Index *>(Minor.Data) + Major[First]);
}

void Csr::writeOffsets(Indices To) const { copyIndices(Major, Rows + 1, To); }
void Csr::writeColumns(Indices To) const { copyIndices(Minor, Count, To); }

} // namespace unwarp::sparse
