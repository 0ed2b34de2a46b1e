#include "IR/Syntax.h"

namespace unwarp {
namespace {

using enum StmtSyntax::Part;

constexpr Arity AnyNumber{0, Arity::Unlimited};

constexpr StmtSyntax StmtKindTable[] = {
    {StmtKind::Assign, "assign", Phase::Any, {1}, Target},
    {StmtKind::Store, "store", Phase::Any, {2}},
    {StmtKind::Call, "call", Phase::Any, AnyNumber, Target | Function},
    {StmtKind::Atomic, "atomic", Phase::Any, {2, 3}, Target},
    {StmtKind::If, "if", Phase::Any, {1}, Body | Else},
    {StmtKind::While, "while", Phase::Any, {1}, Body},
    {StmtKind::Require, "require", Phase::Any, {1}},
    {StmtKind::Fence, "fence", Phase::Any},
    {StmtKind::Unsupported, "unsupported", Phase::Unscheduled, AnyNumber, Target | Function},

    {StmtKind::Barrier, "barrier", Phase::Any},
    {StmtKind::BarrierCount, "barrier_count", Phase::Any, {1}, Target, Arity{1, 3}},
    {StmtKind::WarpSync, "warp_sync", Phase::Any, {1}, 0, Arity{0, 1}},
    {StmtKind::Lockstep, "lockstep", Phase::Any},
    {StmtKind::Shuffle, "shuffle", Phase::Any, {3}, Target, AnyNumber},
    {StmtKind::Ballot, "ballot", Phase::Any, {2}, Target, AnyNumber},
    {StmtKind::Match, "match", Phase::Any, {2}, Target, AnyNumber},

    {StmtKind::Scope, "scope", Phase::None, {}, Body},
    {StmtKind::Exit, "exit", Phase::None},

    {StmtKind::RowLoop, "row_loop", Phase::Block, {}, Body},
    {StmtKind::LaneLoop, "lane_loop", Phase::Block, {2}, Body},
    {StmtKind::Any, "any", Phase::Block, {3}, Target},
    {StmtKind::RowCall, "row_call", Phase::Block, AnyNumber, Target | Function},
    {StmtKind::CombinedAtomic, "combined_atomic", Phase::Block, {4}, Target},
    {StmtKind::Group, "group", Phase::Block, {}, Body},
    {StmtKind::Permute, "permute", Phase::Block, AnyNumber, Target},
};

constexpr Spelling<bool Stmt::*> StmtFlagTable[] = {
    {&Stmt::AnyOrder, "any_order"},  {&Stmt::Volatile, "volatile"},
    {&Stmt::OfTile, "of_tile"},      {&Stmt::Vector, "vector"},
    {&Stmt::Remainder, "remainder"}, {&Stmt::OverLanes, "over_lanes"},
    {&Stmt::PerRow, "per_row"},      {&Stmt::PerThread, "per_thread"},
    {&Stmt::Unmasked, "unmasked"},   {&Stmt::OnlyAcquires, "only_acquires"},
};

// Leaves, elements, fields and calls have forms of their own, and these names only in messages.
constexpr OpSyntax OpTable[] = {
    {Op::Constant, "constant", {0}},
    {Op::String, "string", {0}},
    {Op::Builtin, "builtin", {0}},
    {Op::Read, "read", {0}},
    {Op::AddressOf, "address", {0}},
    {Op::Element, "element", {2}},
    {Op::Field, "field", {1}, true},
    {Op::Call, "call", AnyNumber, true},

    {Op::Load, "load", {1}},
    {Op::Cast, "cast", {1}, true},
    {Op::BitCast, "bitcast", {1}, true},
    {Op::Negate, "neg", {1}},
    {Op::Not, "not", {1}},
    {Op::Min, "min", {2}},
    {Op::Max, "max", {2}},
    {Op::Select, "select", {3}},

    {Op::Add, "+", {2}},
    {Op::Sub, "-", {2}},
    {Op::Mul, "*", {2}},
    {Op::Div, "/", {2}},
    {Op::Rem, "%", {2}},
    {Op::Shl, "<<", {2}},
    {Op::Shr, ">>", {2}},
    {Op::BitAnd, "&", {2}},
    {Op::BitOr, "|", {2}},
    {Op::BitXor, "^", {2}},
    {Op::Eq, "==", {2}},
    {Op::Ne, "!=", {2}},
    {Op::Lt, "<", {2}},
    {Op::Le, "<=", {2}},
    {Op::Gt, ">", {2}},
    {Op::Ge, ">=", {2}},
    {Op::And, "&&", {2}},
    {Op::Or, "||", {2}},
};

constexpr Spelling<AtomicKind> AtomicKindTable[] = {
    {AtomicKind::Add, "add"},
    {AtomicKind::Min, "min"},
    {AtomicKind::Max, "max"},
    {AtomicKind::And, "and"},
    {AtomicKind::Or, "or"},
    {AtomicKind::Xor, "xor"},
    {AtomicKind::Exchange, "exchange"},
    {AtomicKind::Increment, "increment"},
    {AtomicKind::Decrement, "decrement"},
    {AtomicKind::Swap, "swap"},
};

constexpr Spelling<AtomicScope> AtomicScopeTable[] = {
    {AtomicScope::Locked, "locked"},
    {AtomicScope::InBlock, "in_block"},
    {AtomicScope::Summed, "summed"},
    {AtomicScope::Queued, "queued"},
};

constexpr Spelling<bool Variable::*> VariableFlagTable[] = {
    {&Variable::Temporary, "temporary"},
    {&Variable::Restrict, "restrict"},
};

constexpr Spelling<Builtin> BuiltinTable[] = {
    {Builtin::ThreadX, "threadIdx.x"},
    {Builtin::ThreadY, "threadIdx.y"},
    {Builtin::ThreadZ, "threadIdx.z"},
    {Builtin::BlockX, "blockIdx.x"},
    {Builtin::BlockY, "blockIdx.y"},
    {Builtin::BlockZ, "blockIdx.z"},
    {Builtin::BlockDimX, "blockDim.x"},
    {Builtin::BlockDimY, "blockDim.y"},
    {Builtin::BlockDimZ, "blockDim.z"},
    {Builtin::GridDimX, "gridDim.x"},
    {Builtin::GridDimY, "gridDim.y"},
    {Builtin::GridDimZ, "gridDim.z"},
    {Builtin::DynamicSharedSize, "dynamic_shared_size"},
    {Builtin::Rank, "rank"},
    {Builtin::Row, "row"},
    {Builtin::Lane, "lane"},
    {Builtin::Rows, "rows"},
    {Builtin::Lanes, "lanes"},
};

constexpr Spelling<Space> SpaceTable[] = {
    {Space::Register, "register"},
    {Space::Private, "private"},
    {Space::Interleaved, "interleaved"},
    {Space::Shared, "shared"},
    {Space::DynamicShared, "dynamic_shared"},
    {Space::Global, "global"},
    {Space::Constant, "constant"},
    {Space::Argument, "argument"},
};

constexpr Spelling<Callee::Class> CalleeClassTable[] = {
    {Callee::Vector, "vector"},
    {Callee::Pure, "pure"},
    {Callee::Collective, "collective"},
    {Callee::Opaque, "opaque"},
};

constexpr Spelling<Level> LevelTable[] = {
    {Level::Block, "uniform"},
    {Level::Row, "by_row"},
    {Level::Lane, "varying"},
};

constexpr Spelling<Phase> PhaseTable[] = {
    {Phase::Thread, "thread"},
    {Phase::Lane, "lane"},
    {Phase::Block, "block"},
};

} // namespace

const llvm::ArrayRef<StmtSyntax> StmtKinds = StmtKindTable;
const llvm::ArrayRef<OpSyntax> Ops = OpTable;
const llvm::ArrayRef<Spelling<AtomicKind>> AtomicKinds = AtomicKindTable;
const llvm::ArrayRef<Spelling<AtomicScope>> AtomicScopes = AtomicScopeTable;
const llvm::ArrayRef<Spelling<bool Stmt::*>> StmtFlags = StmtFlagTable;
const llvm::ArrayRef<Spelling<bool Variable::*>> VariableFlags = VariableFlagTable;
const llvm::ArrayRef<Spelling<Builtin>> Builtins = BuiltinTable;
const llvm::ArrayRef<Spelling<Space>> Spaces = SpaceTable;
const llvm::ArrayRef<Spelling<Callee::Class>> CalleeClasses = CalleeClassTable;
const llvm::ArrayRef<Spelling<Level>> LevelNames = LevelTable;
const llvm::ArrayRef<Spelling<Phase>> PhaseNames = PhaseTable;

} // namespace unwarp
