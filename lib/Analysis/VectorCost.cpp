#include "Analysis/VectorCost.h"

namespace unwarp {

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
  if (S.is(StmtKind::Store)) {
    const Access Kind = classifyAccess(S.address(), Lanes);
    return Kind != Access::Contiguous && (Kind != Access::Strided || Masked);
  }
  const auto InArm = [&](const Stmt &Inner) { return isScalar(Inner, true, Lanes); };
  return llvm::any_of(S.Body, InArm) || llvm::any_of(S.Else, InArm);
}

/// An addition that comes free with its product.
static bool fuses(const Expr *E) {
  return (E->Kind == Op::Add || E->Kind == Op::Sub) &&
         llvm::any_of(E->Args, [](const Expr *Arg) { return Arg->Kind == Op::Mul; });
}

int64_t gainFromLockstep(const Stmt &Loop, const AffineAxis &Lanes) {
  constexpr int64_t CallCost = 2;
  // Much of a gather's time does not depend on its width.
  const int64_t GatherCost = Lanes.Bounds.Shape.maxLanes() < WarpSize / 2 ? 5 : 3;
  constexpr int64_t CallGain = 8;
  constexpr int64_t RowCallGain = 40;
  constexpr int64_t DivergenceCost = 4;
  const bool Diverges = Lanes.Levels.varies(Loop.condition()) && !Loop.Remainder;
  int64_t Gain = 0;
  int64_t Costs = 0;
  walkAccesses(Loop, [&](const Expr *Address, bool) {
    const Access Kind = classifyAccess(Address, Lanes);
    const Variable *Object = rootObject(Address);
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (Kind == Access::Uniform)
      return;
    if (Kind == Access::Contiguous)
      Gain += 2;
    else if (Kind == Access::Scattered || (Parts && std::abs(Parts->Stride) > 64))
      Costs += GatherCost;
    else if (Object && Object->Where != Space::Global)
      Costs += 1;
  });
  walkExprs(Loop, [&](const Expr *E) {
    if (E->isScalarCall())
      Costs += CallCost;
    else if ((E->Kind == Op::Call || E->Kind == Op::Div) && E->Ty->isFloat())
      Gain += CallGain;
    else if (E->Kind >= Op::Add && Lanes.Levels.varies(E) && !fuses(E) &&
             (E->Ty->isFloat() || E->Kind >= Op::Shl))
      ++Gain;
  });
  walk(Loop, [&](const Stmt &S) {
    if (Lanes.Levels.callsByRow(S))
      Gain += RowCallGain;
    else if (S.is(StmtKind::Call) || S.is(StmtKind::Atomic))
      Costs += CallCost;
  });
  return Gain - Costs * (Diverges ? DivergenceCost : 1) - (Costs != 0 ? 1 : 0);
}

} // namespace unwarp
