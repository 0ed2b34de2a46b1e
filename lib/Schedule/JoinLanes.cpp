#include "Schedule/JoinLanes.h"

namespace unwarp {

bool canCombine(const Stmt &S, const Uniformity &Levels) {
  if (!S.is(StmtKind::Atomic) || S.Atomic > AtomicKind::Xor || Levels.varies(S.address()) ||
      S.value()->Ty->Size < 4 || S.PerThread)
    return false;
  const bool Adds = S.Atomic == AtomicKind::Add;
  return S.Target ? Adds && S.value()->Ty->isInt() && S.Scope == AtomicScope::Locked
                  : Adds || S.value()->Ty->isInt();
}

bool isBlockWide(const Stmt &S, const Uniformity &Levels) {
  // Each turn at a counter moves its cache line to another core.
  const size_t Common = Levels.callsByRow(S)                ? S.Function->SharedByRow
                        : S.Target && canCombine(S, Levels) ? 1
                                                            : 0;
  return Common != 0 &&
         llvm::all_of(llvm::ArrayRef(S.Args).take_front(Common),
                      [&](const Expr *Arg) { return Levels.of(Arg) == Level::Block; });
}

static const Expr *identity(AtomicKind Kind, const Type *Ty, Kernel &K) {
  const uint64_t SignBit = Ty->Signed ? uint64_t{1} << (Ty->bits() - 1) : 0;
  if (Ty->isFloat() || Kind == AtomicKind::Max)
    return K.constant(Ty, SignBit);
  if (Kind == AtomicKind::Min)
    return K.constant(Ty, ~SignBit);
  return K.constant(Ty, Kind == AtomicKind::And ? UINT64_MAX : 0);
}

JointOperation joinLanes(Stmt S, const ActiveLanes &Active, MakeOperand Operand,
                         Scheduling &State) {
  Kernel &K = State.K;
  if (S.is(StmtKind::Atomic)) {
    S.Kind = StmtKind::CombinedAtomic;
    S.Args[1] = Operand("share", S.value(), identity(S.Atomic, S.value()->Ty, K));
  } else {
    S.Kind = StmtKind::RowCall;
    for (const Expr *&Arg : llvm::drop_begin(S.Args, S.Function->SharedByRow))
      Arg = Operand("argument", Arg, K.constant(Arg->Ty, 0));
    S.Args.push_back(Operand("wanted", K.intConstant(1), K.intConstant(0)));
  }
  S.Args.append({Active.First, Active.Last});
  if (!S.Target || Active.Mask->isTrue())
    return {std::move(S)};
  const Variable *Result = State.addRegister("result", S.Target->Ty, Level::Lane);
  Stmt ForEach = makeAssign(S.Origin, std::exchange(S.Target, Result), K.read(Result));
  return {std::move(S), std::move(ForEach)};
}

} // namespace unwarp
