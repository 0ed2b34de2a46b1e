#include "Lowering/Runs.h"

#include "Analysis/Liveness.h"

namespace unwarp {

Block forEachRun(LaneSpan Span, Block &&Body, StartRun Start, Kernel &K) {
  const unsigned Origin = Body.front().Origin;
  const Expr *Lane = K.builtin(Builtin::Lane);
  const Expr *First = K.read(K.addVariable("run_first", K.int32()));
  const Expr *Last = K.read(K.addVariable("run_last", K.int32()));

  Block Run;
  const Expr *Length = Start(First, Run);
  Run.push_back(makeAssign(Origin, Last->Var, K.add(First, Length)));
  const Expr *InRun = K.both(K.binary(Op::Ge, Lane, First), K.binary(Op::Lt, Lane, Last));
  Run.push_back(makeIf(Origin, InRun, std::move(Body)));
  Run.push_back(makeAssign(Origin, First->Var, Last));

  Block Result = blockOf(makeAssign(Origin, First->Var, Span.First));
  Result.push_back(makeWhile(Origin, K.binary(Op::Lt, First, Span.Last), std::move(Run)));
  Result.back().OverLanes = true;
  return Result;
}

LaneSpan spanUnder(const Stmt &Branch, LaneSpan Outer, const Uniformity &Levels) {
  const auto Terms = operandsOf(Op::And, Branch.condition());
  const auto IsBound = [&](const Expr *Term, Op Kind) {
    return Term->Kind == Kind && Term->arg(0)->is(Builtin::Lane) &&
           Term->arg(1)->Kind == Op::Read && !Levels.varies(Term->arg(1)) &&
           !readsAny(Term, assignedIn(Branch));
  };
  if (Branch.isLoop() || Terms.size() != 2 || !IsBound(Terms[0], Op::Ge) ||
      !IsBound(Terms[1], Op::Lt))
    return Outer;
  return {Terms[0]->arg(1), Terms[1]->arg(1)};
}

} // namespace unwarp
