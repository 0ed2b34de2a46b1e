// Stable sorts of a matrix's indices.
#include "Operations.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace unwarp::sparse {
namespace {

void sortEachRow(Index Rows, Index Count, Indices Offsets, int *Minor, int *Order) {
  parallel::forRanges(Rows, grainFor(Rows, 8 * Count), [=](Index First, Index Last) {
    // An index above its place in the row, which makes the sort stable.
    std::vector<Index> Keys;
    std::vector<int> Before;
    for (Index I = First; I < Last; ++I) {
      const Index Start = Offsets[I], Length = Offsets[I + 1] - Start;
      Keys.clear();
      for (Index K = 0; K < Length; ++K)
        Keys.push_back(Index(Minor[Start + K]) << 32 | K);
      std::sort(Keys.begin(), Keys.end());
      if (Order)
        Before.assign(Order + Start, Order + Start + Length);
      for (Index K = 0; K < Length; ++K) {
        Minor[Start + K] = Keys[K] >> 32;
        if (Order)
          Order[Start + K] = Before[uint32_t(Keys[K])];
      }
    }
  });
}

/// Moves each value from its origin, or back to it.
void permute(Values Array, Index Count, const int *Origins, bool Back) {
  const auto *Bytes = static_cast<const char *>(Array.Data);
  const std::vector<char> Copy(Bytes, Bytes + Count * bytesOf(Array.Type));
  const Values Before(Copy.data(), Array.Type);
  parallel::forEach(Count, 16384, [=](Index K) {
    Array.copy(Back ? Origins[K] : K, Before, Back ? K : Origins[K]);
  });
}

} // namespace

Status sortRows(Context Handle, const Sparse &A, int *Order) {
  UNWARP_TRY(havePatterns(A));
  return run(Handle, [=] {
    sortEachRow(A.Count ? A.Rows : 0, A.Count, A.Major, static_cast<int *>(A.Minor.Data), Order);
  });
}

Status sortPairs(Context Handle, Index Count, int *Major, int *Minor, int *Order) {
  if (Count == 0)
    return Success;
  UNWARP_TRY(given(Major, Minor));
  return run(Handle, [=] {
    const auto [Least, Most] = std::ranges::minmax(std::span(Major, Count));
    const Index Rows = Index(Most) - Least + 1;
    std::vector<int> Offsets(Rows + 1), Origins(Count);
    for (Index K = 0; K < Count; ++K)
      ++Offsets[Major[K] - Least];
    std::partial_sum(Offsets.begin(), Offsets.end(), Offsets.begin());
    for (Index K = Count; K-- > 0;)
      Origins[--Offsets[Major[K] - Least]] = K;
    for (int *Array : {Major, Minor, Order})
      if (Array)
        permute({Array, CUDA_R_32I}, Count, Origins.data(), /*Back=*/false);
    sortEachRow(Rows, Count, {Offsets.data(), 0}, Minor, Order);
  });
}

Status sortWithValues(Context Handle, const Sparse &A, const std::shared_ptr<int[]> &Origins) {
  UNWARP_TRY(haveData(A));
  UNWARP_TRY(run(Handle, [=] { std::iota(Origins.get(), Origins.get() + A.Count, 0); }));
  UNWARP_TRY(sortRows(Handle, A, Origins.get()));
  return run(Handle, [=] { permute(A.Elements, A.Count, Origins.get(), /*Back=*/false); });
}

Status undoSort(Context Handle, const Sparse &A, const std::shared_ptr<int[]> &Origins) {
  UNWARP_TRY(haveData(A));
  return run(Handle, [=] {
    for (Values Array : {A.Elements, Values(A.Minor.Data, CUDA_R_32I)})
      permute(Array, A.Count, Origins.get(), /*Back=*/true);
  });
}

} // namespace unwarp::sparse
