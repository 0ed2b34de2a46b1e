// What the two halves of scheduling share: ScheduleBlock.cpp puts loops over rows around what has
// no barrier, and ScheduleRow.cpp puts loops over lanes inside those.
#pragma once

#include "Analysis/Pointers.h"
#include "Analysis/VectorCost.h"
#include "Transforms/Passes.h"

namespace unwarp {

struct Scheduling : LaneAnalysis {
  Scheduling(const Block &Tree, Kernel &K, const BlockShape &Shape);

  const Variable *addRegister(const llvm::Twine &Name, const Type *Ty, Level At);
  /// Appends a test of whether any of `Mask` is set, and returns its result.
  const Expr *any(const Expr *Mask, const Expr *First, const Expr *Last, Level At, unsigned Origin,
                  Block &Out);

  Kernel &K;
  const BlockShape &Shape;
  const Pointers Memory;
};

/// The lanes of a row that take part: those from First up to Last that have Mask. Code is scheduled
/// only where at least one does, so that its uniform statements may simply run.
struct ActiveLanes {
  const Expr *First;
  const Expr *Last;
  const Expr *Mask;
};

Block scheduleRow(Block Stmts, const ActiveLanes &Active, Scheduling &State);

/// Gathers the statements of one loop. A statement that belongs outside the loop moves ahead of it
/// where it may, and ends the loop where it may not.
class LoopGatherer {
public:
  using Wrap = std::function<void(Block Inside, Block &Out)>;

  LoopGatherer(const Pointers &Memory, Wrap Close) : Memory(Memory), Close(std::move(Close)) {}

  void addInside(Stmt S);
  void addOutside(Stmt S);
  /// Ends the loop, and returns everything so far.
  Block &finish();

private:
  const Pointers &Memory;
  Wrap Close;
  Block Done, Inside;
  Effects InsideEffects;
};

/// The arms of a divergent branch with their masks, in the order to run them. Threads that skip a
/// meeting may be on their way out, and the others must see what they stored.
llvm::SmallVector<std::pair<Block *, const Expr *>, 2> armsInOrder(Stmt &Branch, const Expr *Then,
                                                                   const Expr *Else);

/// The bounds within `Active` between which a comparison holds, if it is that simple.
std::optional<ActiveLanes> boundsFor(const Expr *Comparison, const ActiveLanes &Active,
                                     Scheduling &State);

} // namespace unwarp
