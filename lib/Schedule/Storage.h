// Where each variable of a scheduled tree is kept.
#pragma once

#include "Analysis/Liveness.h"
#include "Analysis/Uniformity.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

/// How many copies must exist at once.
enum class Copies { One, PerLane, PerRow, PerThread };

struct Home {
  Copies Count = Copies::One;
  /// It is declared just ahead of this statement, or by it. Null for the top of the function.
  const Stmt *Before = nullptr;
  unsigned Assignments = 0;
  /// A thread may read it before it has assigned it.
  bool MaybeUnset = false;
};

/// In the order of first mention. The statements must stay where they are.
using Storage = llvm::MapVector<const Variable *, Home>;

/// `MaybeUnset` are the registers that one thread could read before it assigns them.
Storage assignStorage(const Block &Tree, const Uniformity &Levels, const VariableSet &MaybeUnset);

} // namespace unwarp
