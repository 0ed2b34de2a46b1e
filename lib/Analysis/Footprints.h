// The bytes that a block's accesses can touch, in terms of what is known when the block starts. A
// pointer alone proves nothing: programs offset one out of its allocation, and index back into it.
#pragma once

#include "Analysis/Prologue.h"
#include "Analysis/Ranges.h"
#include "IR/Kernel.h"

#include "llvm/ADT/StringMap.h"

namespace unwarp {

/// Two addresses as `long`, to evaluate at the end of the Prologue. To is past the end.
struct Footprint {
  const Expr *From, *To;
};

class Footprints {
public:
  /// The tree must be in rows and lanes. It may change afterwards.
  Footprints(Block Tree, const BlockShape &Shape, Kernel &K);

  /// Cover all that any thread accesses at the addresses; nothing if an index is beyond knowing.
  std::optional<llvm::SmallVector<Footprint>> of(llvm::ArrayRef<const Expr *> Addresses);
  /// The argument or the variable that an address always comes from, or null.
  const Expr *sourceOf(const Expr *Address) const;

private:
  void findCounter(const Stmt &Loop, const Expr *Test, const Liveness &Live);
  std::optional<Footprint> startsOf(const Expr *Address);
  /// An interval of unwarp/intervals.h that holds the value, modulo its type's size; or null.
  const Expr *intervalOf(const Expr *Value);
  const Expr *computeInterval(const Expr *Value);
  /// The same, for the value as its type's sign has it.
  const Expr *valuesOf(const Expr *Value);
  /// Null if an operand is.
  const Expr *call(llvm::StringRef Name, llvm::ArrayRef<const Expr *> Args);

  const Block Tree;
  Kernel &K;
  const Definitions Defined;
  const Uniformity Levels;
  const Prologue Start;
  const Ranges Bounds;
  llvm::DenseMap<const Expr *, const Expr *> Intervals;
  llvm::StringMap<const Callee *> Callees;
};

} // namespace unwarp
