// `if (threadIdx.x < k)` needs no mask: it is a shorter loop.
#include "Schedule/Scheduling.h"

namespace unwarp {

std::optional<ActiveLanes> boundsFor(const Expr *Comparison, const ActiveLanes &Active,
                                     Scheduling &State) {
  Kernel &K = State.K;
  const Ranges &Bounds = State.Bounds;
  Op Kind = Comparison->Kind;
  if (!isComparison(Kind) || Kind == Op::Ne || Comparison->HasLoad ||
      !Comparison->arg(0)->Ty->isInt())
    return std::nullopt;
  const Expr *Value = Comparison->arg(0);
  const Expr *Limit = Comparison->arg(1);
  if (State.Levels.varies(Limit)) {
    std::swap(Value, Limit);
    Kind = swapped(Kind);
  }
  const auto IsModest = [&](const Expr *E) {
    return Bounds.min(E).isSignedIntN(62) && Bounds.max(E).isSignedIntN(62);
  };
  const std::optional<Affine> Parts = State.Lanes.split(Value);
  if (!Parts || Parts->Stride == 0 || State.Levels.varies(Limit) || !IsModest(Value) ||
      !IsModest(Limit) || !Bounds.stepsWithoutWrap(Value, Parts->Stride))
    return std::nullopt;

  // Now `Stride * lane` is compared with Distance, in whole numbers.
  const int64_t Stride = std::abs(Parts->Stride);
  const Expr *Distance =
      K.binary(Op::Sub, K.cast(Limit, K.int64()), K.cast(Parts->Base, K.int64()));
  if (Parts->Stride < 0) {
    Distance = K.negate(Distance);
    Kind = swapped(Kind);
  }
  const auto Pick = [&](Op Extreme, const Expr *A, const Expr *B) {
    if (Bounds.max(A).sle(Bounds.min(B)) || Bounds.max(B).sle(Bounds.min(A)))
      return Bounds.max(A).sle(Bounds.min(B)) == (Extreme == Op::Min) ? A : B;
    return K.binary(Extreme, A, B);
  };
  // The first lane at which it reaches `Distance + Extra`.
  const auto FirstReaching = [&](int64_t Extra) {
    const Expr *Ahead = Pick(Op::Max, K.binary(Op::Add, Distance, Extra), K.constant(K.int64(), 0));
    const Expr *Lane = K.binary(Op::Div, K.binary(Op::Add, Ahead, Stride - 1), Stride);
    return K.cast(Pick(Op::Min, Lane, K.constant(K.int64(), State.Shape.maxLanes())), K.int32());
  };
  ActiveLanes Result = Active;
  if (Kind != Op::Gt && Kind != Op::Ge)
    Result.Last = Pick(Op::Min, Active.Last, FirstReaching(Kind == Op::Lt ? 0 : 1));
  if (Kind != Op::Lt && Kind != Op::Le)
    Result.First = Pick(Op::Max, Active.First, FirstReaching(Kind == Op::Gt ? 1 : 0));
  return Result;
}

} // namespace unwarp
