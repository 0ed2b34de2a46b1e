// From any format to CSR, on which everything is computed.
#pragma once

#include "Operands.h"

#include <functional>
#include <vector>

namespace unwarp::sparse {

/// Writes `From` into the arrays of the CSR matrix `To`, with the half that a symmetric matrix
/// leaves out, and the values if `To` has a place for them. Each row keeps its order.
void compress(const Sparse &From, const Sparse &To);

/// Returns the values to the general matrix that `From` was compressed from.
void copyBack(const Sparse &From, const Sparse &To);
/// Takes the values at the places that `To` names already.
void fillPattern(const Dense &From, const Sparse &To);

/// Finds where each row begins among the sorted rows of `Count` entries.
void findOffsets(Indices Sorted, Index Count, Index Rows, Indices Offsets);

/// Turns the length of each row I, held at I + 1, into offsets. Returns the total.
Index sumLengths(Indices Offsets, Index Rows);

/// A matrix in CSR form with nothing left out, which owns whichever arrays had to be made.
class Csr : public Sparse {
public:
  Csr() = default;
  explicit Csr(const Sparse &Source, bool MustCopy = false);
  Csr(Csr &&) = default;
  Csr &operator=(Csr &&) = default;

  /// Appends a row's columns, in any order and any number of times.
  using ColumnLister = std::function<void(Index Row, std::vector<Index> &Columns)>;
  /// Only a pattern, with sorted rows.
  Csr(Index RowCount, Index ColumnCount, const ColumnLister &List);

  void allocateValues(cudaDataType Type);
  void writeOffsets(Indices To) const;
  void writeColumns(Indices To) const;

private:
  enum Array { OfOffsets, OfColumns, OfValues };

  void *allocate(Array Which, size_t Bytes);
  Indices allocateIndices(Array Which, Index Size, Indices Like);

  std::unique_ptr<char[]> Owned[3];
};

/// Calls `Visit(First, Last)` on a few ranges of rows for each core, for work that begins by
/// setting up an array as long as a row.
void forLargeRanges(Index Rows, const std::function<void(Index, Index)> &Visit);

} // namespace unwarp::sparse
