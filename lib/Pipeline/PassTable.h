// The passes of the back end, by name and in order.
#pragma once

#include "IR/Listing.h"
#include "Pipeline/Plan.h"

namespace unwarp {

/// A version in the making: all that a pass may read and change.
struct Lowering : Version {
  Lowering(Kernel &K, std::string Name, Block Imported);
  /// Fails on a setting that it does not know.
  static llvm::Expected<Lowering> fromListing(Listing Listed, Kernel &K);
  Listing toListing() const;
  bool isTuned() const { return MayTune && Shape.Likely; }

  Kernel &K;
  /// The kernel's.
  std::string Name;
  Phase At = Phase::Thread;
  /// A block that fails a Require can be handed to the general version.
  bool MayRequire = false;
  /// See Effort.
  bool MayTune = true;
  /// The registers that one thread could read before it assigns them, once it is scheduled.
  VariableSet MaybeUnset;
  std::vector<Remark> Notes;
  /// Why there can be no such version. No pass runs once this is set.
  std::optional<Remark> Refusal;
};

struct Pass {
  enum Need {
    Required,
    Optional,
    /// Optional, and worth its time only in the version for a likely shape.
    IfLikely,
    /// The same, and it lengthens the code, which a large file cannot afford.
    Tuning,
  };

  llvm::StringLiteral Name;
  /// The phases whose trees it takes.
  Phase Takes;
  Need Kind;
  void (*Run)(Lowering &);
};

/// These run once, and then the others on a copy for each version. A pass may be listed again.
llvm::ArrayRef<Pass> kernelPasses();
llvm::ArrayRef<Pass> versionPasses();

/// The error lists the names that there are.
llvm::Expected<const Pass &> findPass(llvm::StringRef Name);

} // namespace unwarp
