// What the passes for kernels that wait share.
#pragma once

#include "Transforms/Passes.h"

namespace unwarp {

/// Appends the loop, with a wait point ahead of each iteration but the first.
void appendWaitLoop(Stmt Loop, bool WithinBlock, Kernel &K, Block &Out);

/// One call for all the threads of the fiber.
Stmt makeCollective(unsigned Origin, llvm::StringRef Function, llvm::ArrayRef<const Expr *> Args,
                    Kernel &K, const Variable *Target = nullptr);

struct Interleaving {
  /// Of the code that now runs in rounds, in tree nodes.
  uint64_t Size = 0;
  /// Lanes that a GPU lets poll as one now do so in turn. The first to get through could take away
  /// what the others have yet to see.
  bool SplitsWarps = false;
  /// A wait that this cannot make safe.
  std::optional<Remark> Refusal{};
};

/// Where a wait may depend on a thread that lock-step would hold back, lets the threads run on in
/// rounds, each from where it last had to wait.
Interleaving interleaveWaits(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);

} // namespace unwarp
