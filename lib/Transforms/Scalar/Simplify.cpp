#include "Transforms/Passes.h"

namespace unwarp {

void simplify(Block &Tree, Kernel &K, Unrolling Budget) {
  // Each round uncovers one more level of objects that hold references to others.
  constexpr unsigned MaxRounds = 40;
  bool Changed = true;
  for (unsigned Round = 0; Changed && Round < MaxRounds; ++Round) {
    Changed = promoteObjects(Tree, K);
    splitRegisters(Tree, K);
    removeDeadCode(Tree);
    inlineTemporaries(Tree, K);
    const uint64_t Before = sizeOf(Tree);
    Changed |= propagate(Tree, K, Budget);
    removeDeadCode(Tree);
    Changed |= simplifyBranches(Tree, K);
    Changed |= sizeOf(Tree) < Before;
  }
}

} // namespace unwarp
