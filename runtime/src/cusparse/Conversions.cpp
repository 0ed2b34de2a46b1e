// Between dense, sparse and blocked matrices.
#include "Formats.h"
#include "Operations.h"

#include <algorithm>
#include <numeric>

namespace unwarp::sparse {
namespace {

template <class Function> void forDenseRows(const Dense &A, Function Visit) {
  parallel::forEach(A.Rows, grainFor(A.Rows, A.Rows * A.Columns), Visit);
}

void countInRows(const Dense &A, Indices Lengths) {
  forDenseRows(A, [=](Index I) {
    Index Length = 0;
    for (Index J = 0; J < A.Columns; ++J)
      Length += !A.Elements.isZero(A.at(I, J));
    Lengths.set(I, Length);
  });
}

/// Where each row of a dense matrix would begin in `B`, which gets them too if it has offsets.
std::vector<Index> findRowStarts(const Dense &A, const Sparse &B) {
  std::vector<Index> Starts(A.Rows + 1);
  countInRows(A, {Starts.data() + 1, 0, CUSPARSE_INDEX_64I});
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  if (B.Format != CUSPARSE_FORMAT_COO && B.Major.Data)
    for (Index I = 0; I <= A.Rows; ++I)
      B.Major.set(I, Starts[I]);
  return Starts;
}

/// CSC is the CSR of the transpose.
template <class View> View alongMajor(const Sparse &Layout, const View &Operand) {
  return Layout.Format == CUSPARSE_FORMAT_CSC ? Operand.transposed() : Operand;
}

Csr blockPattern(const Csr &A, Index Height, Index Width) {
  return {(A.Rows + Height - 1) / Height, (A.Columns + Width - 1) / Width,
          [&](Index I, std::vector<Index> &Columns) {
            for (Index K = A.Major[I * Height]; K < A.Major[std::min((I + 1) * Height, A.Rows)];
                 ++K)
              Columns.push_back(A.Minor[K] / Width);
          }};
}

Status checkConversion(const cusparseContext *Handle, const Sparse *A, const Dense *B,
                       unsigned Algorithm) {
  UNWARP_TRY(given(Handle, A, B));
  UNWARP_TRY(knownChoice(Algorithm, 0));
  UNWARP_TRY(sizesAgree(A->Rows == B->Rows && A->Columns == B->Columns));
  UNWARP_TRY(supportedFormat(A->isUnblocked() || A->Format == CUSPARSE_FORMAT_BLOCKED_ELL));
  UNWARP_TRY(checkIndices(A->Minor));
  return supportedTypes(A->type() == B->type());
}

} // namespace

Status toDense(Context Handle, const Sparse &A, const Dense &B) {
  UNWARP_TRY(haveData(A, B));
  use("A", Operand::Read, A);
  use("B", Operand::Written, B);
  return run(Handle, [=] {
    const Dense Lines = B.ColumnStep == 1 && B.RowStep >= B.Columns ? B : B.transposed();
    forDenseRows(Lines, [=](Index I) {
      std::memset(Lines.Elements.from(Lines.at(I, 0)).Data, 0, Lines.Columns * bytesOf(B.type()));
    });
    const Csr From(alongMajor(A, A));
    const Dense To = alongMajor(A, B);
    parallel::forEach(From.Rows, grainFor(From.Rows, From.Count), [&](Index I) {
      for (Index K = From.Major[I]; K < From.Major[I + 1]; ++K)
        To.Elements.copy(To.at(I, From.Minor[K]), From.Elements, K);
    });
  });
}

Status toSparse(Context Handle, const Dense &A, const Sparse &B) {
  UNWARP_TRY(haveData(A, B));
  use("A", Operand::Read, A);
  use("B", Operand::Written, B);
  if (B.Format == CUSPARSE_FORMAT_BLOCKED_ELL)
    return run(Handle, [=] { fillPattern(A, B); });
  return run(Handle, [B, From = alongMajor(B, A)] {
    const std::vector<Index> Starts = findRowStarts(From, B);
    forDenseRows(From, [&](Index I) {
      for (Index J = 0, K = Starts[I]; J < From.Columns && K < B.Count; ++J) {
        if (From.Elements.isZero(From.at(I, J)))
          continue;
        if (B.Format == CUSPARSE_FORMAT_COO)
          B.Major.set(K, I);
        B.Minor.set(K, J);
        B.Elements.copy(K++, From.Elements, From.at(I, J));
      }
    });
  });
}

Status countNonzeros(Context Handle, const Dense &A, int *OfRows, int *Total) {
  UNWARP_TRY(haveData(A));
  return runForResult(Handle, [=] {
    countInRows(A, {OfRows, 0});
    *Total = std::accumulate(OfRows, OfRows + A.Rows, 0);
  });
}

Status countBlocks(Context Handle, const Sparse &A, const Sparse &B, int *Total) {
  return runForResult(Handle, [=] {
    const Csr Pattern = blockPattern(Csr(A), B.BlockRows, B.BlockColumns);
    Pattern.writeOffsets(B.Major);
    if (Total)
      *Total = Pattern.Count;
  });
}

Status toBlocks(Context Handle, const Sparse &Source, const Sparse &B) {
  return run(Handle, [=] {
    const Csr A(Source);
    const Dense Block = B.block();
    const Index Height = Block.Rows, Width = Block.Columns;
    const Csr Pattern = blockPattern(A, Height, Width);
    Pattern.writeOffsets(B.Major);
    Pattern.writeColumns(B.Minor);
    std::fill_n(static_cast<char *>(B.Elements.Data),
                Pattern.Count * Height * Width * bytesOf(B.type()), 0);
    const auto *Columns = static_cast<const Index *>(Pattern.Minor.Data);
    parallel::forEach(A.Rows, grainFor(A.Rows, Pattern.Count * Height), [&](Index I) {
      for (Index K = A.Major[I]; K < A.Major[I + 1]; ++K) {
        const Index At =
            std::lower_bound(Columns + Pattern.Major[I / Height],
                             Columns + Pattern.Major[I / Height + 1], A.Minor[K] / Width) -
            Columns;
        B.Elements.copy(At * Height * Width + Block.at(I % Height, A.Minor[K] % Width), A.Elements,
                        K);
      }
    });
  });
}

Status transposeBlocks(Context Handle, const Sparse &A, const Sparse &B, Index BlockSize) {
  return run(Handle, [=] {
    std::vector<int> Places(A.Count), Origins(A.Count);
    std::iota(Places.begin(), Places.end(), 0);
    Sparse From = A.transposed(), To = B;
    From.Elements = {Places.data(), CUDA_R_32I};
    To.Elements = {Origins.data(), CUDA_R_32I};
    compress(From, To);
    for (Index K = 0; K < A.Count && B.Elements.Data; ++K)
      std::memcpy(B.Elements.from(K * BlockSize).Data, A.Elements.from(Origins[K] * BlockSize).Data,
                  BlockSize * bytesOf(A.type()));
  });
}

} // namespace unwarp::sparse

using namespace unwarp::sparse;

Status cusparseSparseToDense_bufferSize(UNWARP_CUSPARSE_TO_DENSE, size_t *Bytes) {
  UNWARP_TRY(checkConversion(Handle, A, B, Algorithm));
  UNWARP_TRY(supportedFormat(A->isUnblocked()));
  return giveBufferSize(Bytes);
}

Status cusparseSparseToDense(UNWARP_CUSPARSE_TO_DENSE, void * /*Buffer*/) {
  UNWARP_TRY(checkConversion(Handle, A, B, Algorithm));
  UNWARP_TRY(supportedFormat(A->isUnblocked()));
  return toDense(*Handle, *A, *B);
}

Status cusparseDenseToSparse_bufferSize(UNWARP_CUSPARSE_TO_SPARSE, size_t *Bytes) {
  UNWARP_TRY(checkConversion(Handle, B, A, Algorithm));
  return giveBufferSize(Bytes);
}

Status cusparseDenseToSparse_analysis(UNWARP_CUSPARSE_TO_SPARSE, void * /*Buffer*/) {
  UNWARP_TRY(checkConversion(Handle, B, A, Algorithm));
  UNWARP_TRY(haveData(*A));
  // The program chooses the blocks of blocked ELL.
  if (B->Format == CUSPARSE_FORMAT_BLOCKED_ELL)
    return Success;
  return runAndWait(*Handle,
                    [=] { B->Count = findRowStarts(alongMajor<Dense>(*B, *A), *B).back(); });
}

Status cusparseDenseToSparse_convert(UNWARP_CUSPARSE_TO_SPARSE, void * /*Buffer*/) {
  UNWARP_TRY(checkConversion(Handle, B, A, Algorithm));
  return toSparse(*Handle, *A, *B);
}
