#include "Analysis/StrideEstimates.h"

namespace unwarp {

/// A step that grows past this, as in a loop that doubles it, is given up.
constexpr int64_t MaxEstimatedStep = 64;
/// Divisors that are not constants tend to be the widths of images.
constexpr int64_t UsualDivisor = 32;

static StrideEstimate faster(const StrideEstimate &A, const StrideEstimate &B) {
  return {std::abs(B.Step) > std::abs(A.Step) ? B.Step : A.Step, std::min(A.Period, B.Period)};
}

static std::optional<StrideEstimate> scaled(const StrideEstimate &Value,
                                            std::optional<int64_t> Factor) {
  constexpr int64_t MinRun = 8;
  constexpr int64_t MaxSlope = 2;
  if (!Factor || *Factor < -MaxEstimatedStep || *Factor > MaxEstimatedStep)
    return Value.Step == 0 && Value.Period >= MinRun ? std::optional(Value) : std::nullopt;
  if (Value.Period < MinRun && std::abs(*Factor) > MaxSlope * Value.Period)
    return std::nullopt;
  return StrideEstimate{Value.Step * *Factor, Value.Period};
}

static StrideEstimate divided(const StrideEstimate &Value, uint64_t Divisor, bool IsQuotient) {
  if (Value.Step == 0)
    return Value;
  const auto Unit = static_cast<int64_t>(Divisor ? std::min<uint64_t>(Divisor, INT32_MAX)
                                                 : uint64_t{UsualDivisor});
  const int64_t Period = std::max<int64_t>(Unit / std::abs(Value.Step), 1);
  return {IsQuotient ? Value.Step / Unit : Value.Step, std::min(Period, Value.Period)};
}

StrideEstimator::StrideEstimator(const Block &Tree, const AffineAxis &Lanes) : Lanes(Lanes) {
  while (update(Tree, false))
    ;
}

bool StrideEstimator::update(const Block &Stmts, bool PartedByData) {
  bool Changed = false;
  for (const Stmt &S : Stmts) {
    const bool Parts = PartedByData || (S.isBranch() && !of(S.condition()));
    Changed |= update(S.Body, Parts);
    Changed |= update(S.Else, Parts);
    if (!S.Target || Lanes.Levels.of(S.Target) != Level::Lane)
      continue;
    const bool ShowsPath = PartedByData && Lanes.Levels.FromControl.lookup(S.Target) == Level::Lane;
    const std::optional<StrideEstimate> Value =
        S.is(StmtKind::Assign) && !ShowsPath ? of(S.value()) : std::nullopt;
    std::optional<StrideEstimate> &Known =
        Registers.try_emplace(S.Target, StrideEstimate{}).first->second;
    const auto Joined = Known && Value ? std::optional(faster(*Known, *Value)) : std::nullopt;
    Changed |= std::exchange(Known, Joined) != Joined;
    if (!S.is(StmtKind::Assign) || !followsFromIndex(S.value()))
      Changed |= FromData.test_and_set(S.Target->Id);
  }
  return Changed;
}

bool StrideEstimator::followsFromIndex(const Expr *E) const {
  return !contains(E, [&](const Expr *Part) {
    return Part->Kind == Op::Read
               ? FromData.test(Part->Var->Id)
               : (Part->Kind == Op::Load || Part->Ty->isFloat()) && Lanes.Levels.varies(Part);
  });
}

std::optional<StrideEstimate> StrideEstimator::of(const Expr *E) const {
  if (E->is(Builtin::Lane))
    return StrideEstimate{1};
  if (E->Kind == Op::Read) {
    if (const auto Found = Registers.find(E->Var); Found != Registers.end())
      return Found->second;
  }
  if (!Lanes.Levels.varies(E) || E->Kind == Op::Read)
    return StrideEstimate{};
  if (const std::optional<StrideEstimate> Found = ofOperation(E);
      Found && std::abs(Found->Step) <= MaxEstimatedStep)
    return Found;
  // Whatever it depends on, it cannot go far.
  if (E->Ty->isInt() && (E->Kind == Op::Call || E->Kind == Op::BitAnd || E->Kind == Op::Rem) &&
      !Lanes.Bounds.of(E).isSizeLargerThan(WarpSize + 1))
    return StrideEstimate{1, 1};
  return std::nullopt;
}

std::optional<StrideEstimate> StrideEstimator::ofOperation(const Expr *E) const {
  if (E->Kind < Op::Cast || E->Kind == Op::Call || E->Ty->isFloat())
    return std::nullopt;
  llvm::SmallVector<StrideEstimate, 3> Args;
  for (const Expr *Arg : E->Args) {
    const std::optional<StrideEstimate> Part = of(Arg);
    if (!Part)
      return std::nullopt;
    Args.push_back(*Part);
  }
  if (E->Ty->isBool())
    return StrideEstimate{};
  if (Args.size() == 1)
    return scaled(Args[0], E->Kind == Op::Negate ? -1 : 1);

  const Expr *Right = E->arg(1);
  const int64_t Period = std::min(Args[0].Period, Args[1].Period);
  const StrideEstimate Either = faster(Args[0], Args[1]);
  switch (E->Kind) {
  case Op::Sub:
    return StrideEstimate{Args[0].Step - Args[1].Step, Period};
  case Op::Mul:
    return scaled(Either, Right->isConstant() ? std::optional(Right->asSigned()) : std::nullopt);
  case Op::Shl:
    return scaled(Either, Right->isConstant() && Right->Bits < 32
                              ? std::optional(int64_t{1} << Right->Bits)
                              : std::nullopt);
  case Op::BitAnd:
    if (Right->isConstant() && Right->Bits % 2 == 0)
      return divided(Either, Right->Bits & -Right->Bits, true);
    [[fallthrough]];
  case Op::Div:
  case Op::Rem:
  case Op::Shr:
    return divided(Either, constantDivisor(E), E->Kind == Op::Div || E->Kind == Op::Shr);
  case Op::Min:
  case Op::Max:
    return Either;
  case Op::Select:
    return faster(Args[1], Args[2]);
  default:
    return StrideEstimate{Args[0].Step + Args[1].Step, Period};
  }
}

} // namespace unwarp
