// Drops the small entries of a matrix.
#include "Formats.h"
#include "Operations.h"

namespace unwarp::sparse {
namespace {

Matrix matrixOf(const Prunable &A) {
  return std::visit([](const Matrix &Either) { return Either; }, A);
}

Status haveEntries(const Prunable &A) {
  return std::visit([](const auto &Either) { return haveData(Either); }, A);
}

/// Calls `Visit(Column, Position)` for each entry of a row that stays.
template <class Function>
void forKept(const Prunable &A, Index I, double Threshold, Function Visit) {
  const auto Try = [&, Entries = matrixOf(A).Elements](Index J, Index K) {
    if (std::abs(Entries.load(K)) > Threshold)
      Visit(J, K);
  };
  if (const auto *Listed = std::get_if<Sparse>(&A))
    for (Index K = Listed->Major[I]; K < Listed->Major[I + 1]; ++K)
      Try(Listed->Minor.Data ? Listed->Minor[K] : 0, K);
  else if (const auto *Full = std::get_if<Dense>(&A))
    for (Index J = 0; J < Full->Columns; ++J)
      Try(J, Full->at(I, J));
}

constexpr Index RowsForCore = 256;

void writeLengths(const Prunable &A, double Threshold, Indices Lengths) {
  parallel::forEach(matrixOf(A).Rows, RowsForCore, [&](Index I) {
    Index Length = 0;
    forKept(A, I, Threshold, [&](Index, Index) { ++Length; });
    Lengths.set(I, Length);
  });
}

Index writeOffsets(const Prunable &A, double Threshold, Indices Offsets) {
  writeLengths(A, Threshold, Offsets.from(1));
  return sumLengths(Offsets, matrixOf(A).Rows);
}

} // namespace

Status countKept(Context Handle, const Prunable &A, Scalar Threshold, Indices Result,
                 bool AsOffsets, int *Total) {
  UNWARP_TRY(given(Result.Data, Total));
  UNWARP_TRY(haveEntries(A));
  return runForResult(Handle, [=] {
    if (AsOffsets) {
      *Total = writeOffsets(A, Threshold.get<double>(), Result);
      return;
    }
    writeLengths(A, Threshold.get<double>(), Result);
    *Total = 0;
    for (Index I = 0; I < matrixOf(A).Rows; ++I)
      *Total += Result[I];
  });
}

Status prune(Context Handle, const Prunable &A, Scalar Threshold, const Sparse &B) {
  UNWARP_TRY(haveEntries(A));
  UNWARP_TRY(haveData(B));
  UNWARP_TRY(given(B.Major.Data));
  return run(Handle, [=] {
    writeOffsets(A, Threshold.get<double>(), B.Major);
    parallel::forEach(B.Rows, RowsForCore, [&](Index I) {
      const Values Entries = matrixOf(A).Elements;
      Index At = B.Major[I];
      forKept(A, I, Threshold.get<double>(), [&](Index J, Index K) {
        B.Minor.set(At, J);
        B.Elements.copy(At++, Entries, K);
      });
    });
  });
}

} // namespace unwarp::sparse
