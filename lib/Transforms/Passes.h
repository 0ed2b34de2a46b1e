// The tree-to-tree passes, by kind; Pipeline/PassTable.cpp has their order. Each leaves a
// tree that means what the one before it meant.
#pragma once

#include "Analysis/BlockShape.h"
#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"

namespace unwarp {

using Remarks = std::vector<Remark>;

// Scalar clean-up.

struct Unrolling {
  /// The most code, in tree nodes, that one loop may become.
  uint64_t Plain = 0;
  /// The same for a loop that indexes a private array, which unrolling turns into registers.
  uint64_t Private = 0;
  /// Bounds the trips of loops that start from the lane or the row.
  BlockShape Shape{};
};

/// Runs the clean-up passes below until they find nothing more.
void simplify(Block &Tree, Kernel &K, Unrolling Budget = {});
/// Gives each set of assignments that reach common reads a register of its own.
void splitRegisters(Block &Tree, Kernel &K);
/// Spreads constants, copies and addresses, folds branches, and unrolls loops of constant length.
/// Returns whether it removed a branch or a loop.
bool propagate(Block &Tree, Kernel &K, Unrolling Budget);
void removeDeadCode(Block &Tree);
/// Moves a temporary's value to its only use.
void inlineTemporaries(Block &Tree, Kernel &K);
/// Turns small branches into selects and leading breaks into loop conditions, takes a loop's
/// steps out from under its breaks, and merges arms that do the same. Returns whether anything
/// changed.
bool simplifyBranches(Block &Tree, Kernel &K);
/// Splits private objects into registers, but for the parts that a variable index may reach.
/// Returns whether there were any.
bool promoteObjects(Block &Tree, Kernel &K);
/// Turns the loads from a small private array, where nothing else has a variable index, into
/// selects. Returns whether there were any.
bool selectElements(Block &Tree, Kernel &K);

// Memory.

/// Gives shared memory a start, if the kernel asks for one. This must come before any other pass.
void bindSharedBase(Block &Tree, Kernel &K);
/// Returns the one object that then holds all shared memory, the dynamic part last.
Variable *mergeSharedVariables(Block &Tree, Kernel &K);
/// Answers `__isShared` and its kin, or says where it cannot.
std::optional<Remark> answerAddressSpaces(Block &Tree, Kernel &K);
/// Gives each thread its own copy of the class arguments that it may change, and reads the fields
/// of the others once.
void bindArguments(Block &Tree, Kernel &K);
/// Lays the elements of private arrays side by side with those of the other lanes, where no
/// pointer can tell.
void interleaveArrays(Block &Tree, Kernel &K, Remarks &Notes);
/// Drops locks and `volatile` from accesses to shared memory: a block lives on one core.
void relaxSharedAccesses(Block &Tree, Kernel &K);
/// Puts a Fence where a lane may load from shared memory what another has just stored.
void orderExchanges(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Lets each core collect its atomic additions by itself, where the kernel cannot tell.
void deferAtomics(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);
/// Keeps what a loop stores at one address in a register until it ends. `MayRequire` allows a
/// Require that the loop's other accesses lie elsewhere. Returns whether it found any.
bool promoteInLoops(Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire,
                    Remarks &Notes);
/// Where a shared array is loaded at a stride many times between two barriers, loads from a
/// transposed copy instead.
void transposeTiles(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);

// Narrow integers.

/// Accesses the narrow fields of a record through the word that holds them.
void packNarrowFields(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Marks the dot products of bytes in which one factor is known to be small.
void narrowDotProducts(Block &Tree, Kernel &K);
/// Keeps the results of arithmetic on halves as floats.
void widenHalves(Block &Tree, Kernel &K, const BlockShape &Shape);

// Versions.

void bindBlockSize(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Assumes that the bounds checks hold for the whole block, after a Require that tests it.
void assumeInterior(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);
/// Puts threadIdx and the rank in terms of Row and Lane.
void mapThreadsToLanes(Block &Tree, Kernel &K, const BlockShape &Shape);

// Meetings.

/// Lets the threads that skip a barrier finish before it. Returns why lock-step will not do, unless
/// all others are then proved to meet at the same statements. Adds to `Provided` what that asks of
/// the launch. The tree must be in rows and lanes.
std::optional<Remark> ensureConvergence(Block &Tree, Kernel &K, const BlockShape &Shape,
                                        const Expr *&Provided, Remarks &Notes);
/// Makes a bounds check the same for all threads of a block or a row. Returns the condition on the
/// launch under which it is, or null if there is none.
const Expr *assumeWholeGroups(Block &Tree, Kernel &K, const BlockShape &Shape, const Expr *Term,
                              Level Group);
/// Makes the result of a reduction over the whole warp uniform.
void broadcastReductions(Block &Tree, Kernel &K, const BlockShape &Shape);

// Waiting.

/// Gives a wait point to each loop that may wait for another thread. Adds to `Provided` what the
/// other loops ask of the launch.
void markWaits(Block &Tree, Kernel &K, const Expr *&Provided);
/// Does ensureConvergence, and makes sure that every wait can end. Chooses `Shape.Fibers` for that.
std::optional<Remark> ensureProgress(Block &Tree, Kernel &K, BlockShape &Shape,
                                     const Expr *&Provided, Remarks &Notes);
/// With a fiber for each warp, moves shared memory out of the function. Later passes take it for
/// global memory.
void shareAmongWarps(Block &Tree, Kernel &K, const BlockShape &Shape);

// Affine values.

/// Keeps registers that step from lane to lane, or from row to row, as their value at the first.
/// Returns whether there were any.
bool splitAffineRegisters(Block &Tree, Kernel &K, const BlockShape &Shape, Level Along);
/// Does that for lanes and rows, folds and simplifies, until nothing more is affine.
void splitAffineValues(Block &Tree, Kernel &K, const BlockShape &Shape, Unrolling Budget);
/// The same for any other constant of each lane.
bool splitPatternRegisters(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Folds comparisons, quotients and remainders that the ranges of their operands decide.
void foldByRanges(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Takes rows in runs of lanes that share the quotient of an index, so that it is uniform and the
/// remainder affine. `MayRequire` allows a Require for long runs. Returns whether it found any.
bool splitRowsAtQuotients(Block &Tree, Kernel &K, const BlockShape &Shape, bool MayRequire,
                          Remarks &Notes);
/// Keeps a varying pointer into one array as an index.
void separatePointerIndices(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Lets the arms of a branch use what its condition has loaded.
void reuseTestedLoads(Block &Tree, Kernel &K);
/// Moves the uniform part of a 64-bit index into the pointer, where a 32-bit one is left.
void exposeNarrowIndices(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Makes indices a 64-bit base plus a small offset. Returns the size of the smallest element for
/// which that relies on there being no allocation of 2^31 of them, or UINT64_MAX.
uint64_t widenIndices(Block &Tree, Kernel &K, const BlockShape &Shape);

// Loops.

/// Runs the iterations in which every lane takes part in a loop of their own, without a mask.
void peelFullIterations(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);
/// Marks the loops and large switches that do better one thread at a time than in lock-step.
void markPerThreadLoops(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Lets the loops that a thread runs by itself step pointers in place of indices. The result is
/// like that of widenIndices.
uint64_t stepPointers(Block &Tree, Kernel &K);
/// Puts several iterations of a uniform loop in each lane loop, so that sums stay in registers.
void unrollAndJam(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);
/// Where there are too many sums for that, puts the updates of a few at a time together.
void chainSums(Block &Tree);
/// Lets each row do the work of several, if they share loads, and says so in `Shape`.
void jamRows(Block &Tree, Kernel &K, BlockShape &Shape, Remarks &Notes);
/// Marks the assignments that need no mask. No pass may move one afterwards.
void unmaskAssignments(Block &Tree);
/// Moves uniform loads and other costly uniform work out of the statements that vary.
void hoistUniformWork(Block &Tree, Kernel &K, const BlockShape &Shape);

/// Fetches what a later block will access, where the hardware would not foresee it.
void prefetchBlocks(Block &Tree, Kernel &K, const BlockShape &Shape);
/// Fetches ahead in loops that jump from one contiguous run to the next, as grid-stride loops do.
void prefetchLoops(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes);
/// Fetches the ends of the lists that the threads are about to walk in lock-step.
void prefetchLists(Block &Tree, Kernel &K, const BlockShape &Shape);

// Steps that several passes take.

/// Hands the block to the general version unless all `Tests` hold at the end of its Prologue.
void insertRequire(Block &Tree, size_t Position, llvm::ArrayRef<const Expr *> Tests, Kernel &K);
/// Inserts a statement, after a temporary for each call that its operands make more than once.
void insertSharingCalls(Block &Tree, size_t Position, Stmt Made, Kernel &K);
/// Gives the branch registers of its own for those it assigns below level `To`, so that it can run
/// once for each row or lane. None of them may be live after it. Appends the result to `Out`.
void localizeRegisters(Stmt Branch, Level To, Uniformity &Levels, Kernel &K, Block &Out);

} // namespace unwarp
