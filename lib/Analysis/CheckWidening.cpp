#include "Analysis/CheckWidening.h"

#include "Analysis/LinearForm.h"

namespace unwarp {
namespace {

/// Keeps every span far from wrapping around on itself.
constexpr uint64_t SpanLimit = 1 << 28;

class IntervalFinder {
public:
  explicit IntervalFinder(const CheckWidener &Setup)
      : Provided(Setup.Pool.truth(true)), Setup(Setup), Pool(Setup.Pool) {}

  /// An interval that does not wrap as long as `Provided` holds.
  std::optional<WrappedInterval> straight(const Expr *E) {
    const std::optional<WrappedInterval> Values = intervalOf(E);
    if (Values && !Setup.Bounds.canAdd(Values->Low, 0, static_cast<int64_t>(Values->MaxSpan)))
      Provided = Pool.both(Provided, Pool.binary(Op::Le, Values->Low, high(*Values)));
    return Values;
  }

  const Expr *high(const WrappedInterval &Values) { return Pool.add(Values.Low, Values.Span); }

  const Expr *Provided;

private:
  std::optional<WrappedInterval> intervalOf(const Expr *E) {
    if (Setup.IsFixed(E))
      return WrappedInterval{E, Pool.constant(E->Ty, 0), 0};
    if (!E->Ty->isInt() || E->Ty->Size < 4)
      return std::nullopt;
    std::optional<WrappedInterval> Values = Setup.Index(E);
    if (!Values)
      Values = linear(E);
    if (Values)
      return Values->MaxSpan <= SpanLimit ? Values : std::nullopt;
    const llvm::APInt Span = Setup.Bounds.max(E) - Setup.Bounds.min(E);
    if (Span.ugt(MaxThreads))
      return std::nullopt;
    return WrappedInterval{Pool.constant(E->Ty, Setup.Bounds.min(E).trunc(64).getZExtValue()),
                           Pool.constant(E->Ty, Span.getZExtValue()), Span.getZExtValue()};
  }

  std::optional<WrappedInterval> scaled(const Expr *E, int64_t Factor) {
    const std::optional<WrappedInterval> Values = intervalOf(E);
    if (!Values || Factor < -static_cast<int64_t>(SpanLimit) ||
        Factor > static_cast<int64_t>(SpanLimit))
      return std::nullopt;
    return WrappedInterval{Pool.binary(Op::Mul, Factor < 0 ? high(*Values) : Values->Low, Factor),
                           Pool.binary(Op::Mul, Values->Span, std::abs(Factor)),
                           Values->MaxSpan * std::abs(Factor)};
  }

  std::optional<WrappedInterval> linear(const Expr *E) {
    if (E->isIntCast()) {
      const std::optional<WrappedInterval> Inner =
          E->isWidening() ? straight(E->arg(0)) : intervalOf(E->arg(0));
      if (!Inner)
        return std::nullopt;
      return WrappedInterval{Pool.cast(Inner->Low, E->Ty), Pool.cast(Inner->Span, E->Ty),
                             Inner->MaxSpan};
    }
    const llvm::SmallVector<int64_t, 2> Factors = linearFactors(E);
    if (Factors.empty())
      return std::nullopt;
    if (Factors.size() == 1 || Factors[1] == 0)
      return scaled(E->arg(0), Factors[0]);
    const std::optional<WrappedInterval> Left = intervalOf(E->arg(0));
    const std::optional<WrappedInterval> Right = intervalOf(E->arg(1));
    if (!Left || !Right)
      return std::nullopt;
    return WrappedInterval{
        Pool.binary(E->Kind, Left->Low, E->Kind == Op::Add ? Right->Low : high(*Right)),
        Pool.add(Left->Span, Right->Span), Left->MaxSpan + Right->MaxSpan};
  }

  const CheckWidener &Setup;
  ExprPool &Pool;
};

} // namespace

const Expr *CheckWidener::alwaysHolds(const Expr *Comparison) const {
  const Op Kind = Comparison->Kind;
  if (Kind < Op::Lt || Kind > Op::Ge || !Comparison->arg(0)->Ty->isInt())
    return nullptr;
  IntervalFinder Finder(*this);
  const std::optional<WrappedInterval> Left = Finder.straight(Comparison->arg(0));
  const std::optional<WrappedInterval> Right = Finder.straight(Comparison->arg(1));
  if (!Left || !Right)
    return nullptr;
  const Expr *Closest = Kind <= Op::Le ? Pool.binary(Kind, Finder.high(*Left), Right->Low)
                                       : Pool.binary(Kind, Left->Low, Finder.high(*Right));
  return Pool.both(Finder.Provided, Closest);
}

WrappedInterval intervalBelow(const Expr *Count, const Type *Ty, ExprPool &Pool) {
  return {Pool.constant(Ty, 0), Pool.binary(Op::Sub, Pool.cast(Count, Ty), 1),
          Count->isConstant() ? Count->Bits - 1 : MaxThreads - 1};
}

} // namespace unwarp
