#include "Analysis/VectorCost.h"

namespace unwarp {

bool needsGather(int64_t Stride, uint64_t Size, bool Masked) {
  constexpr int64_t MaxInterleavedStride = 32;
  const auto Step = static_cast<int64_t>(Size);
  const bool Short = Stride >= -Step && Stride <= MaxInterleavedStride;
  return Stride != Step && Stride != 0 && (Masked || !Short);
}

bool gapIsCostly(int64_t Stride, int64_t Span, const BlockShape &Shape) {
  return Span < Stride && Shape.maxLanes() <= WarpSize;
}

bool underfillsVectors(const Expr *Address, const AffineAxis &Lanes) {
  const Type *Ty = Address->Ty->Element;
  const BlockShape &Shape = Lanes.Bounds.Shape;
  if (!Ty->isInt() || Ty->Size >= 4 || !Shape.Likely || Shape.maxLanes() < 8 ||
      Shape.Lanes * Ty->Size >= MaxVectorBytes)
    return false;
  const std::optional<Affine> Parts = Lanes.split(Address);
  return Parts && Parts->Stride == static_cast<int64_t>(Ty->Size);
}

bool hasNoVectorForm(const Expr *E, const AffineAxis &Lanes) {
  if (E->isScalarCall())
    return true;
  if (E->Kind == Op::Load)
    return E->HasVolatile ||
           (E->Ty->Size < 4 && classifyAccess(E->arg(0), Lanes) == Access::Scattered);
  return (E->Kind == Op::Div || E->Kind == Op::Rem) && E->Ty->isInt() && E->Ty->Size == 8 &&
         !(E->arg(1)->isConstant() && llvm::isPowerOf2_64(E->arg(1)->Bits)) &&
         Lanes.Levels.varies(E);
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

bool isScalar(const Stmt &S, bool Masked, const AffineAxis &Lanes) {
  const auto NeedsScalar = [&](const Expr *E) { return hasNoVectorForm(E, Lanes); };
  if (S.PerThread || S.Volatile || S.is(StmtKind::Call) || S.is(StmtKind::Atomic) ||
      llvm::any_of(S.Args, [&](const Expr *Arg) { return contains(Arg, NeedsScalar); }))
    return true;
  if (S.is(StmtKind::Store) && !S.Near) {
    const Access Kind = classifyAccess(S.address(), Lanes);
    return Kind != Access::Contiguous && (Kind != Access::Strided || Masked);
  }
  const auto InArm = [&](const Stmt &Inner) { return isScalar(Inner, true, Lanes); };
  return llvm::any_of(S.Body, InArm) || llvm::any_of(S.Else, InArm);
}

bool mostlyStrides(llvm::ArrayRef<Stmt> Stmts, const AffineAxis &Lanes) {
  constexpr int64_t MinLoads = 2;
  llvm::DenseSet<const Expr *> Loaded, Stored;
  int64_t Work = 0;
  walkAccesses(Stmts, [&](const Expr *Address, bool Stores) {
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (Parts && needsGather(Parts->Stride, Address->Ty->Element->Size, false))
      (Stores ? Stored : Loaded).insert(Address);
  });
  if (Stored.empty() || Loaded.size() < MinLoads || containsLoop(Stmts))
    return false;
  walk(Stmts, [&](const Stmt &S) {
    for (const Expr *Arg : S.Args)
      Work += netWork(Arg, Lanes);
  });
  return Work < static_cast<int64_t>(Loaded.size()) + Stored.size();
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

static Balance balanceOf(llvm::ArrayRef<Stmt> Stmts, const AffineAxis &Lanes,
                         const llvm::DenseSet<const Expr *> &Transposed) {
  constexpr int64_t CallCost = 2;
  // Much of a gather's time does not depend on its width.
  const int64_t GatherCost = Lanes.Bounds.Shape.maxLanes() < WarpSize / 2 ? 5 : 3;
  constexpr int64_t CallGain = 8;
  constexpr int64_t RowCallGain = 40;
  constexpr int64_t InnerLoopWeight = 8;
  int64_t Gain = 0;
  int64_t Costs = 0;
  const auto Accesses = [&](const Expr *Address, bool Stores) {
    const Access Kind = classifyAccess(Address, Lanes);
    const Variable *Object = rootObject(Address);
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (Kind == Access::Uniform || (!Stores && Transposed.contains(Address)))
      return;
    if (Kind == Access::Contiguous)
      Gain += 2;
    else if (Kind == Access::Scattered || (Parts && std::abs(Parts->Stride) > 64))
      Costs += GatherCost;
    else if (Object && Object->Where != Space::Global)
      Costs += 1;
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
    else if (S.is(StmtKind::Call) || S.is(StmtKind::Atomic))
      Costs += CallCost;
    for (const Block *Arm : {&S.Body, &S.Else}) {
      Balance Inside = balanceOf(*Arm, Lanes, Transposed);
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
  return balanceOf(Loop, Lanes, Transposed).forLoop(Loop, Lanes.Levels);
}

} // namespace unwarp
