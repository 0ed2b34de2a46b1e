// The operations that both interfaces offer. Each takes operands whose sizes agree, and puts its
// work on the handle's stream.
#pragma once

#include "Call.h"

#include <optional>
#include <variant>
#include <vector>

namespace unwarp::sparse {

using Prunable = std::variant<Sparse, Dense>;

// Vectors.cpp
Status axpby(Context Handle, Scalar Alpha, const SparseVector &X, Scalar Beta, const Dense &Y);
Status dot(Context Handle, bool Conjugates, const SparseVector &X, Values Y, Values Result);
Status gather(Context Handle, Values Y, const SparseVector &X, bool Clears);
Status scatter(Context Handle, const SparseVector &X, Values Y);
Status rotate(Context Handle, Scalar Cosine, Scalar Sine, const SparseVector &X, Values Y);
/// Y = alpha A X + beta Y.
Status multiplyVector(Context Handle, Scalar Alpha, const Dense &A, const SparseVector &X,
                      Scalar Beta, Values Y);

// Products.cpp
/// C = alpha Op(A) B + beta C.
Status multiply(Context Handle, cudaDataType Type, Operation Op, Scalar Alpha, const Sparse &A,
                const Dense &B, Scalar Beta, const Dense &C);
/// The same for a vector, in the `Chosen` rows of blocks only. Those end at `Ends`.
Status multiplyChosen(Context Handle, Scalar Alpha, const Sparse &A, Indices Ends, Indices Chosen,
                      Index Count, Values X, Scalar Beta, Values Y);

// SparseProducts.cpp. The first of each pair writes C's offsets, and the second the rest.
Status countProduct(Context Handle, const Sparse &A, const Sparse &B, Indices Offsets, int *Total);
Status multiplySparse(Context Handle, const Sparse &A, const Sparse &B, const Sparse &C);
Status countSum(Context Handle, const Sparse &A, const Sparse &B, Indices Offsets, int *Total);
Status add(Context Handle, Scalar Alpha, const Sparse &A, Scalar Beta, const Sparse &B,
           const Sparse &C);

/// Behind the typed solvers' and factorizations' handles.
struct Pivots {
  struct Boost {
    Scalar Tolerance, Replacement;
  };

  bool IsAnalysed = false;
  Index Count = 0;
  std::optional<Boost> Boosted;
  /// The first row, or row of blocks, with a zero pivot, in the matrix's base; or -1. Work in the
  /// stream shares it.
  std::shared_ptr<int> FirstZero = std::make_shared<int>(-1);
};

// Triangles.cpp
/// Solves A Y = alpha X, with the triangle of A that its shape names.
Status solve(Context Handle, Scalar Alpha, const Sparse &A, const Dense &X, const Dense &Y,
             const Pivots &Info);

// Factors.cpp. The matrices are CSR or BSR, with sorted rows.
/// The first row whose diagonal entry is missing, or if values count, zero. See `FirstZero`.
int findZeroPivot(const Sparse &A, bool ValuesCount);
Status incompleteLu(Context Handle, const Sparse &A, const Pivots &Info);
/// Factors the triangle that A's shape names, and leaves the other alone.
Status incompleteCholesky(Context Handle, const Sparse &A, const Pivots &Info);

// Bands.cpp
/// Banded systems. In each array, a system's elements lie `Step` apart, and systems `Stride` apart.
struct Bands {
  /// Three or five diagonals from the lowest up, each indexed by row.
  std::vector<const void *> Diagonals;
  Index Systems = 1, Step = 1, Stride = 0;
};
/// X holds the right sides of the first system, and then its solutions.
Status solveBands(Context Handle, const Bands &A, const Dense &X);

// Conversions.cpp
Status toDense(Context Handle, const Sparse &A, const Dense &B);
Status toSparse(Context Handle, const Dense &A, const Sparse &B);
Status countNonzeros(Context Handle, const Dense &A, int *OfRows, int *Total);
Status countBlocks(Context Handle, const Sparse &A, const Sparse &B, int *Total);
Status toBlocks(Context Handle, const Sparse &Source, const Sparse &B);
/// Each entry of these CSR matrices stands for a block, which moves as it is.
Status transposeBlocks(Context Handle, const Sparse &A, const Sparse &B, Index BlockSize);

// Pruning.cpp. An entry of a CSR or a dense matrix stays if its magnitude exceeds the threshold.
/// Writes the length of each row, or else offsets.
Status countKept(Context Handle, const Prunable &A, Scalar Threshold, Indices Result,
                 bool AsOffsets, int *Total);
Status prune(Context Handle, const Prunable &A, Scalar Threshold, const Sparse &B);

// Sorts.cpp. `Order` moves along with the entries, unless it is null.
Status sortRows(Context Handle, const Sparse &A, int *Order);
Status sortPairs(Context Handle, Index Count, int *Major, int *Minor, int *Order);
/// Sorts the values too, and keeps where each came from, so that it can be undone.
Status sortWithValues(Context Handle, const Sparse &A, const std::shared_ptr<int[]> &Origins);
Status undoSort(Context Handle, const Sparse &A, const std::shared_ptr<int[]> &Origins);

} // namespace unwarp::sparse
