// From the tree of one thread to the loops of a block, in a version for each kind of launch.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/IndexedPointers.h"
#include "IR/Kernel.h"
#include "Schedule/Storage.h"
#include "Support/BlockSize.h"

namespace unwarp {

class PassRunner;
struct Lowering;

struct Version {
  BlockShape Shape;
  /// A condition on the arguments and the sizes, without which a launch needs another version.
  const Expr *Provided = nullptr;
  Block Tree{};
  Uniformity Levels{};
  /// Points into Tree.
  Storage Homes = Storage();
  /// See widenIndices.
  uint64_t SmallestIndexedElement = UINT64_MAX;
};

struct Plan {
  /// The first that fits a launch runs it. Empty if the kernel needs the fallback.
  std::vector<Version> Versions{};
  /// Why it does.
  std::optional<Remark> Reason{};
  /// These describe the first version.
  std::vector<Remark> Details{};
  unsigned Barriers = 0;
  /// If these are known, other allocations may be as large as they like.
  std::optional<std::vector<IndexedPointer>> Indexed{};
};

/// How much code a kernel's speed is worth.
struct Effort {
  unsigned MaxVersions = 4;
  /// Otherwise each version is made as briefly as the general one.
  bool Tunes = true;
};

/// `LikelySizes` are guesses, which are checked at each launch.
Plan makePlan(Lowering Common, llvm::ArrayRef<BlockSize> LikelySizes, size_t KernelsInFile,
              Effort Spent, PassRunner &Passes);

} // namespace unwarp
