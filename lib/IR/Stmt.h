// Statements of the kernel tree. Until it is scheduled, the tree is the program of one thread.
#pragma once

#include "IR/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace unwarp {

enum class StmtKind {
  Assign, ///< Target = Args[0]
  Store,  ///< *Args[0] = Args[1]
  Call,   ///< Target = Function(Args...). Here and below, Target may be null.
  Atomic, ///< Target = the old *Args[0]. Args[1] is the operand; a swap has the new value last.
  If,
  While,

  Require, ///< Unless Args[0], the most general version runs the block instead.
  Fence,   ///< Marks a fence or a sleep. It ends a lane loop, and needs no code.

  /// A barrier of the grid or a numbered one, named by Function, until a version has its fibers.
  /// Without one, a call that only the fallback can make. Constants may yet make it dead.
  Unsupported,

  // Meetings of the block.
  Barrier,
  BarrierCount, ///< Target = how many threads have Args[0].

  // Meetings of a warp. Args[0] is the mask that the user named.
  WarpSync,
  Lockstep, ///< Stands around volatile accesses; it has no mask.
  Shuffle,  ///< Target = Args[1] of lane Args[2].
  Ballot,   ///< Target = the active lanes that have Args[1].
  Match,    ///< Target = the lanes, active or not, that have the same Args[1].

  // Only while the tree is built.
  Scope,
  Exit, ///< Leaves the Scope with the same Label.

  // Only once it is scheduled. Statements outside a LaneLoop run once for all of its lanes.
  RowLoop,
  LaneLoop, ///< From lane Args[0] up to Args[1].
  Any,      ///< Target = whether a lane from Args[1] up to Args[2] has Args[0].
  /// Target = Function(Args...), by its twin for the lanes between the last two Args. The one
  /// before those says which of them want a result.
  RowCall,
  /// One atomic on Args[0] for the Args[1] of the lanes from Args[2] to Args[3]. Target = what each
  /// would have found, had they taken turns.
  CombinedAtomic,
  /// In a vector loop: loads into registers, or stores of registers, that are made together. It
  /// means what its Body does.
  Group,
  /// Args are registers of words, and then a constant for each of Target's first lanes: the lane
  /// that it takes, counting on through those registers' rows, or -1 for any value.
  Permute,
};

/// In the order of the runtime's unwarp::AtomicOp, which lacks the last.
enum class AtomicKind { Add, Min, Max, And, Or, Xor, Exchange, Increment, Decrement, Swap };

enum class AtomicScope {
  Locked,
  /// No other core can contend for it.
  InBlock,
  /// An addition that each core may sum by itself until its blocks are done.
  Summed,
  /// One that each core may put off until then, in order.
  Queued,
};

struct Stmt;
using Block = std::vector<Stmt>;

struct Stmt {
  StmtKind Kind;
  /// An index into Kernel::Origins.
  unsigned Origin = 0;
  const Variable *Target = nullptr;
  llvm::SmallVector<const Expr *, 2> Args{};
  Block Body{};
  Block Else{};
  const Callee *Function = nullptr;
  AtomicKind Atomic = AtomicKind::Add;
  AtomicScope Scope = AtomicScope::Locked;
  /// An Atomic whose operands may be combined before they reach memory: integers, or fast math.
  bool AnyOrder = false;
  unsigned Label = 0;
  bool Volatile = false;
  /// An Assign that may also change the lanes which are masked off, as they will not look.
  bool Unmasked = false;
  /// A Fence that no plain store comes before, and that so tells other threads nothing.
  bool OnlyAcquires = false;
  /// A Barrier for some of the block's warps.
  bool OfTile = false;
  /// A LaneLoop whose lanes may run as one vector.
  bool Vector = false;
  /// A While that runs only the iterations that the loop before it left over.
  bool Remainder = false;
  /// A While that takes the lanes of a row a run at a time, or the If in it that admits them.
  bool OverLanes = false;
  /// A While that each row runs from start to end by itself, unless it holds a barrier; or
  /// an If that only one row takes.
  bool PerRow = false;
  /// Each thread runs it from start to end by itself, inside a scalar lane loop: a whole branch,
  /// the `if (true)` around the work of a single lane, or one step of a sum at which lanes take
  /// turns.
  bool PerThread = false;

  const Expr *condition() const { return Args[0]; }
  const Expr *address() const { return Args[0]; }
  const Expr *value() const { return Args[Kind == StmtKind::Assign ? 0 : 1]; }
  bool is(StmtKind Which) const { return Kind == Which; }
  bool isBranch() const { return is(StmtKind::If) || is(StmtKind::While); }
  bool isBarrier() const { return is(StmtKind::Barrier) || is(StmtKind::BarrierCount); }
  bool isWarpOperation() const { return Kind >= StmtKind::WarpSync && Kind <= StmtKind::Match; }
  /// No lane names the empty mask with which a Ballot asks for the active lanes.
  bool waitsForLanes() const {
    return isWarpOperation() && !is(StmtKind::Lockstep) && !Args[0]->isFalse();
  }
  bool isMeeting() const { return isBarrier() || isWarpOperation(); }
  /// Other threads may act before and after it.
  bool orders() const {
    return isMeeting() || is(StmtKind::Fence) || is(StmtKind::Require) || is(StmtKind::Unsupported);
  }
  /// A call with no effect and no result is a hint: to fetch Args[1] bytes from its address on.
  bool isPrefetch() const {
    return is(StmtKind::Call) && !Target && !Function->hasEffects() && Args.size() == 2;
  }
  bool isLoop() const { return is(StmtKind::While); }
};

Stmt makeAssign(unsigned Origin, const Variable *Target, const Expr *Value);
Stmt makeStore(unsigned Origin, const Expr *Address, const Expr *Value);
Stmt makeIf(unsigned Origin, const Expr *Condition, Block Then, Block Else = {});
Stmt makeWhile(unsigned Origin, const Expr *Condition, Block Body);
/// Moves a statement into a block; braces would copy it.
Block blockOf(Stmt Only);
void append(Block &To, Block From);

/// Visits statements in program order, each before those inside it.
void walk(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Stmt &)> Visit);
void walkMutable(llvm::MutableArrayRef<Stmt> Stmts, llvm::function_ref<void(Stmt &)> Visit);
void walk(const Expr *Root, llvm::function_ref<void(const Expr *)> Visit);
bool contains(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<bool(const Stmt &)> Matches);
bool contains(const Expr *Root, llvm::function_ref<bool(const Expr *)> Matches);
bool containsBarrier(llvm::ArrayRef<Stmt> Stmts);
bool containsMeeting(llvm::ArrayRef<Stmt> Stmts);
bool containsLoop(llvm::ArrayRef<Stmt> Stmts);
/// Visits every node of every expression.
void walkExprs(llvm::ArrayRef<Stmt> Stmts, llvm::function_ref<void(const Expr *)> Visit);
/// Visits the address of every load and store.
void walkAccesses(llvm::ArrayRef<Stmt> Stmts,
                  llvm::function_ref<void(const Expr *Address, bool Stores)> Visit);
/// Visits the loads of an expression that no condition in it can skip.
void walkCertainLoads(const Expr *Root, llvm::function_ref<void(const Expr *Load)> Visit);
/// Visits the address of every load and store outside branches and conditions.
void walkCertainAccesses(llvm::ArrayRef<Stmt> Stmts,
                         llvm::function_ref<void(const Expr *Address)> Visit);
void forEachRead(const Expr *Root, llvm::function_ref<void(const Variable *)> Visit);
/// Replaces each statement, innermost first, by what `Expand` appends to its second argument.
void expand(Block &Stmts, llvm::function_ref<void(Stmt, Block &)> Expand);
/// Statements and expression nodes, as a measure of the generated code.
uint64_t sizeOf(llvm::ArrayRef<Stmt> Stmts);

} // namespace unwarp
