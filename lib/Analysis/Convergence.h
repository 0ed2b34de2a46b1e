// Lock-step runs a barrier or a warp operation for the threads that are at it, and counts the
// others as gone. That is right only if each thread that it waits for is there, or does nothing
// more.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"

namespace unwarp {

/// Threads that miss the meetings in one arm of a branch, and still store before they exit.
struct Departure {
  const Stmt *Branch;
  bool MeetsInElse;
  /// The arm needs this and the Term of each way out.
  const Expr *OtherTerms;

  struct Way {
    const Expr *Term;
    /// All that is left to do for the threads that find the term false.
    Block Rest;
  };
  std::vector<Way> Ways{};
};

/// Threads may meet at different statements or iterations, unless each group agrees on the term.
struct Crossing {
  Remark Reason;
  const Expr *Term;
  Level Group;
};

struct Convergence {
  std::optional<Crossing> Doubt;
  /// These must be done before the meetings that they miss.
  std::vector<Departure> Departures;
};

/// The tree must be in rows and lanes.
Convergence analyzeConvergence(const Block &Tree, const BlockShape &Shape, Kernel &K);

} // namespace unwarp
