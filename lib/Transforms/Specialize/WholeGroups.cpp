// `if (i < n)` around a barrier is valid where `n` is a multiple of the block's size, and around a
// full-mask shuffle where it is a multiple of 32. The launch can test that.
#include "Transforms/Passes.h"

#include "Analysis/Divisibility.h"

namespace unwarp {

static void collectTerms(const Expr *Sum, llvm::SmallVectorImpl<const Expr *> &Terms) {
  if (Sum->Kind != Op::Add &&
      !(Sum->isIntCast() && Sum->Ty->Size >= 4 && Sum->arg(0)->Ty->Size >= 4)) {
    Terms.push_back(Sum);
    return;
  }
  for (const Expr *Arg : Sum->Args)
    collectTerms(Arg, Terms);
}

/// The length of the range in which the threads' offsets lie, from zero; null if it is not known.
static const Expr *groupSize(const Expr *Offset, const Ranges &Bounds, Kernel &K) {
  const BlockShape &Shape = Bounds.Shape;
  const Expr *Lane = K.builtin(Builtin::Lane);
  const Expr *RowStart = K.binary(Op::Mul, K.builtin(Builtin::Row), Shape.Lanes);
  const bool IsRank = Offset == K.add(RowStart, Lane) || Offset == K.add(Lane, RowStart);
  if (Shape.Size[0] == 0 &&
      (Shape.Lanes == 0 ? Offset == Lane
                        : IsRank && Shape.WholeRows && Shape.Size[1] == 1 && Shape.Size[2] == 1))
    return K.builtin(Builtin::BlockDimX);
  if (!Bounds.isNonNegative(Offset) || Bounds.zeros(Offset) >= 16)
    return nullptr;
  return K.constant(K.uint32(), Bounds.max(Offset).getZExtValue() + (1 << Bounds.zeros(Offset)));
}

/// An index as `int`, with the casts inside it, so that equal indices look alike.
static const Expr *asInt(const Expr *Term, Kernel &K) {
  if (Term->Kind == Op::Mul)
    return K.binary(Op::Mul, asInt(Term->arg(0), K), asInt(Term->arg(1), K));
  return K.cast(Term, K.int32());
}

const Expr *assumeWholeGroups(Block &Tree, Kernel &K, const BlockShape &Shape, const Expr *Term,
                              Level Group) {
  const Definitions Defined = findDefinitions(Tree);
  const Uniformity Levels = analyzeUniformity(Tree);
  const Ranges Bounds(Tree, Shape);
  const Expr *Test = Term->Kind == Op::Not ? Term->arg(0) : Term;
  if (Test->Kind == Op::Read)
    Test = Defined.onlyValue(Test->Var);
  if (!Test || Test->Kind < Op::Lt || Test->Kind > Op::Ge || !Test->arg(0)->Ty->isInt())
    return nullptr;
  const unsigned Side = Test->Kind == Op::Lt || Test->Kind == Op::Ge ? 0 : 1;
  const Expr *Limit = Test->arg(1 - Side);
  const auto Moves = [&](const Expr *E) {
    return E->is(Builtin::Lane) || (E->is(Builtin::Row) && Group == Level::Block);
  };
  const Expr *First = K.replace(
      Test->arg(Side), [&](const Expr *E) { return Moves(E) ? K.intConstant(0) : nullptr; });
  // A bound on the place in the group alone is there to split it.
  if (First->isConstant() || std::max(Levels.of(First), Levels.of(Limit)) > Group)
    return nullptr;

  llvm::SmallVector<const Expr *> Terms;
  collectTerms(Test->arg(Side), Terms);
  const Expr *Offset = K.intConstant(0);
  for (const Expr *Part : Terms)
    if (contains(Part, Moves)) {
      if (!contains(Part, [](const Expr *E) { return E->Kind == Op::Read; }) &&
          K.replace(Part, [&](const Expr *E) {
             return Moves(E) ? K.intConstant(0) : nullptr;
           })->isFalse())
        Offset = K.add(Offset, asInt(Part, K));
      else
        return nullptr;
    }
  const Expr *Size = groupSize(Offset, Bounds, K);
  if (!Size || Offset->isConstant())
    return nullptr;
  Divisibility OfSize(Size, Defined, Bounds, K);
  const Expr *Provided = K.both(OfSize.condition(First), OfSize.condition(Limit));
  if (Provided->isFalse())
    return nullptr;
  const Expr *ForAll = K.rebuild(Test, {Side == 0 ? First : Limit, Side == 0 ? Limit : First});
  K.replaceAll(Tree, [&](const Expr *E) {
    return E == Test ? ForAll : E == K.logicalNot(Test) ? K.logicalNot(ForAll) : nullptr;
  });
  return Provided;
}

} // namespace unwarp
