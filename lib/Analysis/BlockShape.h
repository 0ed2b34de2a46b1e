// What one version of a kernel knows about its launches, and how its threads map to loops: a block
// is rows of lanes, and a thread's rank is `row * lanes + lane`.
#pragma once

#include "IR/ExprPool.h"
#include "Target/Target.h"

#include <array>
#include <cstdint>

namespace unwarp {

constexpr unsigned WarpSize = 32;
constexpr unsigned MaxThreads = 1024;

struct BlockShape {
  /// blockDim; 0 where it is known only at run time.
  std::array<unsigned, 3> Size{};
  /// The lanes in a row; 0 for blockDim.x, when that is not known.
  unsigned Lanes = 0;
  /// Lanes divides blockDim.x, so that a row has one threadIdx.y and consecutive threadIdx.x.
  bool WholeRows = true;
  /// The lanes run along threadIdx.y instead. Only with a known size, and Lanes equal to its y.
  bool Transposed = false;
  /// What runs on a fiber of its own, so that it can wait. A warp's tree has one row.
  enum FiberUnit { None, ForEachBlock, ForEachWarp } Fibers = None;
  /// A version for the launches that are expected, and so worth optimizing at length. Their
  /// gridDim.x is at most maxGridX, so that the usual index arithmetic cannot wrap.
  bool Likely = false;
  /// How many of the block's rows each row of the tree does the work of.
  unsigned JammedRows = 1;
  Target::Id Machine = Target::Portable;

  const Target &target() const { return targetOf(Machine); }

  /// These two are 0 if not known.
  unsigned threads() const { return Size[0] * Size[1] * Size[2]; }
  unsigned rows() const {
    if (Fibers == ForEachWarp)
      return 1;
    if (Lanes == 0)
      return Size[1] * Size[2];
    return (threads() + Lanes - 1) / Lanes / JammedRows;
  }

  unsigned maxSize(unsigned Axis) const { return Size[Axis] ? Size[Axis] : MaxThreads; }
  unsigned maxLanes() const { return Lanes ? Lanes : MaxThreads; }
  unsigned maxRows() const { return rows() ? rows() : MaxThreads / (Lanes ? Lanes : 1); }
  unsigned maxSlots() const { return Lanes ? Lanes * maxRows() : MaxThreads; }
  /// The same, with each row filling whole vectors.
  unsigned paddedLanes() const {
    return target().hasVectors() ? llvm::alignTo(maxLanes(), target().Lanes) : maxLanes();
  }
  unsigned paddedSlots() const {
    if (Lanes != 0)
      return paddedLanes() * maxRows();
    return mayLackSlots() ? MaxThreads * target().Lanes / 4 + MaxThreads : MaxThreads;
  }
  /// Whether that is too few for a block of very many very short rows.
  bool mayLackSlots() const { return target().hasVectors() && Lanes == 0 && rows() != 1; }
  uint32_t maxGridX() const { return Likely ? (1U << 30) / maxSize(0) : INT32_MAX; }
};

/// Such as "blocks of 16 x 16 x 1 threads, in rows of 16 lanes".
std::string describe(const BlockShape &Shape);

/// blockDim along an axis, as `unsigned`.
inline const Expr *blockSize(const BlockShape &Shape, unsigned Axis, ExprPool &Pool) {
  return Shape.Size[Axis] ? Pool.constant(Pool.uint32(), Shape.Size[Axis])
                          : Pool.builtin(alongAxis(Builtin::BlockDimX, Axis));
}

/// The lanes in a row, and the rows in a block, as `int`.
inline const Expr *laneCount(const BlockShape &Shape, ExprPool &Pool) {
  return Shape.Lanes ? Pool.intConstant(Shape.Lanes) : Pool.builtin(Builtin::Lanes);
}

inline const Expr *rowCount(const BlockShape &Shape, ExprPool &Pool) {
  return Shape.rows() ? Pool.intConstant(Shape.rows()) : Pool.builtin(Builtin::Rows);
}

} // namespace unwarp
