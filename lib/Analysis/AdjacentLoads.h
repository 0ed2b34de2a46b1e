// Loads that would be gathers, but that each lane makes from neighbouring addresses: the fields of
// a record, or the next elements of a row of its own.
#pragma once

#include "Analysis/Affine.h"
#include "Analysis/Pointers.h"

namespace unwarp {

struct AdjacentLoad {
  /// The index of its statement.
  size_t Position;
  const Expr *Load;
  unsigned Column;
};

/// A few consecutive words that each lane may load at once.
struct LoadWindow {
  /// The index of the first statement that needs it. `Start` has its value from there on.
  size_t Position;
  const Expr *Start;
  /// In words, and a power of two.
  unsigned Width;
  /// See Displacement.
  bool MayWrap;
  llvm::SmallVector<AdjacentLoad, 8> Loads;
};

/// Looks at the statements themselves, not at those inside them. `Masked` says that only some
/// lanes may run them.
std::vector<LoadWindow> findLoadWindows(llvm::ArrayRef<Stmt> Stmts, bool Masked,
                                        const AffineAxis &Lanes, const Pointers &Memory);

} // namespace unwarp
