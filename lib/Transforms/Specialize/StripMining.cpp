#include "Transforms/Specialize/StripMining.h"

namespace unwarp {

Block stripMine(LaneSpan Span, Block &&Body, StartStrip Start, Kernel &K) {
  const unsigned Origin = Body.front().Origin;
  const Expr *Lane = K.builtin(Builtin::Lane);
  const Expr *First = K.read(K.addVariable("run_first", K.int32()));
  const Expr *Last = K.read(K.addVariable("run_last", K.int32()));

  Block Run;
  const Expr *Length = Start(First, Run);
  Run.push_back(makeAssign(Origin, Last->Var, K.add(First, Length)));
  const Expr *InRun = K.both(K.binary(Op::Ge, Lane, First), K.binary(Op::Lt, Lane, Last));
  Run.push_back(makeIf(Origin, InRun, std::move(Body)));
  Run.back().OverLanes = true;
  Run.push_back(makeAssign(Origin, First->Var, Last));

  Block Result = blockOf(makeAssign(Origin, First->Var, Span.First));
  Result.push_back(makeWhile(Origin, K.binary(Op::Lt, First, Span.Last), std::move(Run)));
  Result.back().OverLanes = true;
  return Result;
}

std::optional<LaneSpan> stripOf(const Stmt &S) {
  if (!S.OverLanes || !S.is(StmtKind::If) || !S.Else.empty())
    return std::nullopt;
  // Later passes may have folded the condition.
  const auto Terms = operandsOf(Op::And, S.condition());
  const auto IsBound = [](const Expr *Term, Op Kind) {
    return Term->Kind == Kind && Term->arg(0)->is(Builtin::Lane);
  };
  if (Terms.size() != 2 || !IsBound(Terms[0], Op::Ge) || !IsBound(Terms[1], Op::Lt))
    return std::nullopt;
  return LaneSpan{Terms[0]->arg(1), Terms[1]->arg(1)};
}

} // namespace unwarp
