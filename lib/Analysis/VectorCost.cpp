#include "Analysis/VectorCost.h"

#include "Analysis/Displacement.h"
#include "Analysis/LanePatterns.h"

namespace unwarp {

/// Records of up to this size lie densely enough for whole vectors and permutations.
static constexpr int64_t MaxDenseStride = 128;

bool hasNoVectorForm(const Expr *E) {
  return E->isScalarCall() || (E->Kind == Op::Load && E->HasVolatile);
}

static int64_t netWork(const Expr *E, const AffineAxis &Lanes) {
  constexpr int64_t MathWork = 6;
  if (!Lanes.Levels.varies(E) || Lanes.split(E))
    return 0;
  int64_t Work = E->Kind >= Op::Negate ? 1 : 0;
  if (E->Ty->isFloat() && (E->Kind == Op::Call || E->Kind == Op::Div))
    Work = MathWork;
  else if (E->Kind == Op::Load && classifyAccess(E->arg(0), Lanes) != Access::Contiguous)
    Work = -1;
  for (const Expr *Arg : E->Args)
    Work += netWork(Arg, Lanes);
  return Work;
}

uint64_t vectorWork(const Expr *E, const AffineAxis &Lanes) {
  return std::max<int64_t>(netWork(E, Lanes), 0);
}

static bool isQueuedInVectors(const Stmt &Atomic, const AffineAxis &Lanes) {
  return Atomic.Scope == AtomicScope::Queued && Lanes.Bounds.Shape.target().hasVectors();
}

bool isScalar(const Stmt &S, const AffineAxis &Lanes) {
  return contains(S, [&](const Stmt &Inner) {
    const bool Scatters = Inner.is(StmtKind::Store) && !Lanes.Bounds.Shape.target().hasVectors() &&
                          classifyAccess(Inner.address(), Lanes) != Access::Contiguous;
    return Scatters || Inner.PerThread || Inner.Volatile || Inner.is(StmtKind::Call) ||
           (Inner.is(StmtKind::Atomic) && !isQueuedInVectors(Inner, Lanes)) ||
           llvm::any_of(Inner.Args, [](const Expr *Arg) { return contains(Arg, hasNoVectorForm); });
  });
}

bool mostlyStrides(llvm::ArrayRef<Stmt> Stmts, const AffineAxis &Lanes) {
  constexpr int64_t MinLoads = 2, MinWholeBytes = 12, FarStoreWork = 4;
  const bool MasksStores = Lanes.Bounds.Shape.target().MasksStores;
  llvm::DenseSet<const Expr *> Loaded, Stored;
  // For each record that is stored to: its stride, and how much of it.
  llvm::DenseMap<const Expr *, std::pair<int64_t, int64_t>> Records;
  int64_t Work = 0;
  walkAccesses(Stmts, [&](const Expr *Address, bool Stores) {
    const std::optional<Affine> Parts = Lanes.split(Address);
    const auto Size = static_cast<int64_t>(Address->Ty->Element->Size);
    if (!Parts || std::abs(Parts->Stride) <= (MasksStores ? 2 : 1) * Size ||
        !(Stores ? Stored : Loaded).insert(Address).second || !Stores)
      return;
    auto &[Stride, Bytes] = Records[splitDisplacement(Address, Lanes.Pool).Base];
    Stride = std::abs(Parts->Stride);
    Bytes += Size;
  });
  const bool FillsRecords = llvm::all_of(llvm::make_second_range(Records), [&](const auto &Record) {
    return Record.second >= std::min(Record.first, MinWholeBytes);
  });
  if (FillsRecords || Loaded.size() < MinLoads || containsLoop(Stmts))
    return false;
  walk(Stmts, [&](const Stmt &S) {
    for (const Expr *Arg : S.Args)
      Work += netWork(Arg, Lanes);
  });
  // Such a store is made lane by lane even in a vector loop.
  const int64_t Far = llvm::count_if(llvm::make_second_range(Records), [](const auto &Record) {
    return Record.first >= MaxDenseStride;
  });
  return Work < static_cast<int64_t>(Loaded.size() + Stored.size()) + FarStoreWork * Far;
}

/// An addition that comes free with its product.
static bool fuses(const Expr *E) {
  return (E->Kind == Op::Add || E->Kind == Op::Sub) &&
         llvm::any_of(E->Args, [](const Expr *Arg) { return Arg->Kind == Op::Mul; });
}

namespace {

/// In scalar operations for each lane.
struct Balance {
  int64_t Gain = 0;
  int64_t Costs = 0;

  int64_t forLoop(const Stmt &Loop, const Uniformity &Levels) const {
    constexpr int64_t DivergenceCost = 4;
    const bool Diverges = Levels.varies(Loop.condition()) && !Loop.Remainder;
    return Gain - Costs * (Diverges ? DivergenceCost : 1) - (Costs != 0 ? 1 : 0);
  }
};

} // namespace

/// Whether the lanes of a vector access constant places within a few vectors, or within few pieces.
static bool isDense(const Expr *Address, LanePatterns &Patterns, const Target &Machine) {
  const std::optional<LanePattern> Parts = Patterns.split(Address);
  if (!Parts)
    return false;
  llvm::SmallDenseSet<int64_t, 16> Pieces;
  const llvm::ArrayRef<int64_t> Offsets = Patterns.values(Parts->Offset).take_front(Machine.Lanes);
  for (const int64_t Offset : Offsets)
    Pieces.insert(Offset >> 6);
  const auto [Least, Most] = std::ranges::minmax(Offsets);
  return 2 * Pieces.size() <= Machine.Lanes ||
         static_cast<uint64_t>(Most) - Least <= MaxDenseStride * Machine.Lanes;
}

static Balance balanceOf(llvm::ArrayRef<Stmt> Stmts, const AffineAxis &Lanes,
                         LanePatterns &Patterns, const llvm::DenseSet<const Expr *> &Transposed) {
  constexpr int64_t CallCost = 2;
  // Much of a gather's time does not depend on its width.
  const int64_t GatherCost = Lanes.Bounds.Shape.maxLanes() < WarpSize / 2 ? 5 : 3;
  constexpr int64_t CallGain = 8;
  constexpr int64_t RowCallGain = 40;
  constexpr int64_t InnerLoopWeight = 8;
  int64_t Gain = 0;
  int64_t Costs = 0;
  // The fields of one are accessed together.
  llvm::DenseSet<const Expr *> Records;
  const auto Accesses = [&](const Expr *Address, bool Stores) {
    const Access Kind = classifyAccess(Address, Lanes);
    if (Kind == Access::Uniform || (!Stores && Transposed.contains(Address)))
      return;
    if (Kind == Access::Contiguous)
      Gain += 2;
    else if (isDense(Address, Patterns, Lanes.Bounds.Shape.target()))
      Gain += 1;
    else if (Records.insert(splitDisplacement(Address, Lanes.Pool).Base).second)
      Costs += GatherCost;
  };
  const auto Computes = [&](const Expr *E) {
    if (E->Kind == Op::Load)
      Accesses(E->arg(0), false);
    if (E->isScalarCall())
      Costs += CallCost;
    else if ((E->Kind == Op::Call || E->Kind == Op::Div) && E->Ty->isFloat())
      Gain += CallGain;
    else if (E->Kind >= Op::Add && Lanes.Levels.varies(E) && !fuses(E) &&
             (E->Ty->isFloat() || E->Kind >= Op::Shl))
      ++Gain;
  };
  for (const Stmt &S : Stmts) {
    for (const Expr *Arg : S.Args)
      walk(Arg, Computes);
    if (S.is(StmtKind::Store))
      Accesses(S.address(), true);
    else if (Lanes.Levels.callsByRow(S))
      Gain += RowCallGain;
    else if (S.is(StmtKind::Call) || (S.is(StmtKind::Atomic) && !isQueuedInVectors(S, Lanes)))
      Costs += CallCost;
    for (const Block *Arm : {&S.Body, &S.Else}) {
      Balance Inside = balanceOf(*Arm, Lanes, Patterns, Transposed);
      // Each thread runs such a loop by itself either way.
      if (S.isLoop() && Lanes.Levels.varies(S.condition()) && Inside.forLoop(S, Lanes.Levels) < 0)
        Inside = {0, 1};
      const int64_t Weight =
          S.isLoop() && !Lanes.Levels.varies(S.condition()) ? InnerLoopWeight : 1;
      Gain += std::min<int64_t>(Inside.Gain, INT32_MAX) * Weight;
      Costs += std::min<int64_t>(Inside.Costs, INT32_MAX) * Weight;
    }
  }
  return {Gain, Costs};
}

int64_t gainFromLockstep(const Stmt &Loop, const AffineAxis &Lanes,
                         const llvm::DenseSet<const Expr *> &Transposed) {
  LanePatterns Patterns(Lanes);
  Patterns.SplitsPrivate = true;
  return balanceOf(Loop, Lanes, Patterns, Transposed).forLoop(Loop, Lanes.Levels);
}

} // namespace unwarp
