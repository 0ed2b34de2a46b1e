// Loops that may wait for another thread.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

struct SpinWait {
  /// It polls only shared memory.
  bool WithinBlock;
};

/// The loops whose end depends on what other threads write, less those that are proved not to wait
/// for them. Adds to `Provided` what the proofs ask of the launch.
llvm::DenseMap<const Stmt *, SpinWait> findSpinWaits(const Block &Tree, Kernel &Owner,
                                                     const Expr *&Provided);

/// A wait point is a call to this, at which a loop gives way between two iterations. Its operand is
/// SpinWait::WithinBlock.
constexpr llvm::StringLiteral GiveWay = "lanes::giveWay";

inline bool isWaitPoint(const Stmt &S) {
  return S.is(StmtKind::Call) && S.Function->Name == GiveWay;
}

} // namespace unwarp
