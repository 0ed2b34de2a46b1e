#include "Analysis/Extremes.h"

namespace unwarp {
namespace {

/// Keeps every span far from wrapping around on itself.
constexpr uint64_t SpanLimit = 1 << 28;

class Sweeper {
public:
  explicit Sweeper(const Extremes &Setup)
      : Provided(Setup.Pool.truth(true)), Setup(Setup), Pool(Setup.Pool) {}

  /// A sweep that does not wrap as long as `Provided` holds.
  std::optional<Sweep> straight(const Expr *E) {
    const std::optional<Sweep> Values = sweep(E);
    if (Values && !Setup.Bounds.canAdd(Values->Low, 0, static_cast<int64_t>(Values->MaxSpan)))
      Provided = Pool.both(Provided, Pool.binary(Op::Le, Values->Low, high(*Values)));
    return Values;
  }

  const Expr *high(const Sweep &Values) { return Pool.add(Values.Low, Values.Span); }

  const Expr *Provided;

private:
  std::optional<Sweep> sweep(const Expr *E) {
    if (Setup.IsFixed(E))
      return Sweep{E, Pool.constant(E->Ty, 0), 0};
    if (!E->Ty->isInt() || E->Ty->Size < 4)
      return std::nullopt;
    std::optional<Sweep> Values = Setup.Index(E);
    if (!Values)
      Values = linear(E);
    if (Values)
      return Values->MaxSpan <= SpanLimit ? Values : std::nullopt;
    const llvm::APInt Span = Setup.Bounds.max(E) - Setup.Bounds.min(E);
    if (Span.ugt(MaxThreads))
      return std::nullopt;
    return Sweep{Pool.constant(E->Ty, Setup.Bounds.min(E).trunc(64).getZExtValue()),
                 Pool.constant(E->Ty, Span.getZExtValue()), Span.getZExtValue()};
  }

  std::optional<Sweep> scaled(const Expr *E, int64_t Factor) {
    const std::optional<Sweep> Values = sweep(E);
    if (!Values || Factor < -static_cast<int64_t>(SpanLimit) ||
        Factor > static_cast<int64_t>(SpanLimit))
      return std::nullopt;
    return Sweep{Pool.binary(Op::Mul, Factor < 0 ? high(*Values) : Values->Low, Factor),
                 Pool.binary(Op::Mul, Values->Span, std::abs(Factor)),
                 Values->MaxSpan * std::abs(Factor)};
  }

  std::optional<Sweep> linear(const Expr *E) {
    if (E->isIntCast()) {
      const std::optional<Sweep> Inner = E->isWidening() ? straight(E->arg(0)) : sweep(E->arg(0));
      if (!Inner)
        return std::nullopt;
      return Sweep{Pool.cast(Inner->Low, E->Ty), Pool.cast(Inner->Span, E->Ty), Inner->MaxSpan};
    }
    if (E->Kind == Op::Negate)
      return scaled(E->arg(0), -1);
    if (E->Kind == Op::Mul && E->arg(1)->isConstant())
      return scaled(E->arg(0), E->arg(1)->asSigned());
    if (E->Kind == Op::Shl && E->arg(1)->isConstant() && E->arg(1)->Bits < 31)
      return scaled(E->arg(0), int64_t{1} << E->arg(1)->Bits);
    if (E->Kind != Op::Add && E->Kind != Op::Sub)
      return std::nullopt;
    const std::optional<Sweep> Left = sweep(E->arg(0));
    const std::optional<Sweep> Right = sweep(E->arg(1));
    if (!Left || !Right)
      return std::nullopt;
    return Sweep{Pool.binary(E->Kind, Left->Low, E->Kind == Op::Add ? Right->Low : high(*Right)),
                 Pool.add(Left->Span, Right->Span), Left->MaxSpan + Right->MaxSpan};
  }

  const Extremes &Setup;
  ExprPool &Pool;
};

} // namespace

const Expr *Extremes::alwaysHolds(const Expr *Comparison) const {
  const Op Kind = Comparison->Kind;
  if (Kind < Op::Lt || Kind > Op::Ge || !Comparison->arg(0)->Ty->isInt())
    return nullptr;
  Sweeper Walker(*this);
  const std::optional<Sweep> Left = Walker.straight(Comparison->arg(0));
  const std::optional<Sweep> Right = Walker.straight(Comparison->arg(1));
  if (!Left || !Right)
    return nullptr;
  const Expr *Closest = Kind <= Op::Le ? Pool.binary(Kind, Walker.high(*Left), Right->Low)
                                       : Pool.binary(Kind, Left->Low, Walker.high(*Right));
  return Pool.both(Walker.Provided, Closest);
}

Sweep sweepBelow(const Expr *Count, const Type *Ty, ExprPool &Pool) {
  return {Pool.constant(Ty, 0), Pool.binary(Op::Sub, Pool.cast(Count, Ty), 1),
          Count->isConstant() ? Count->Bits - 1 : MaxThreads - 1};
}

} // namespace unwarp
