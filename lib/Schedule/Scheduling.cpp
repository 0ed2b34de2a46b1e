#include "Schedule/Scheduling.h"

namespace unwarp {

Scheduling::Scheduling(const Block &Tree, Kernel &K, const BlockShape &Shape)
    : LaneAnalysis(Tree, Shape, K), K(K), Shape(Shape), Memory(Tree, K) {}

const Variable *Scheduling::addRegister(const llvm::Twine &Name, const Type *Ty, Level At) {
  const Variable *Register = K.addTemporary(Name, Ty);
  Levels.Levels[Register] = At;
  return Register;
}

const Expr *Scheduling::any(const Expr *Mask, const Expr *First, const Expr *Last, Level At,
                            unsigned Origin, Block &Out) {
  const Variable *Result = addRegister("any", K.boolean(), At);
  Out.push_back(
      {.Kind = StmtKind::Any, .Origin = Origin, .Target = Result, .Args = {Mask, First, Last}});
  return K.read(Result);
}

void LoopGatherer::addInside(Stmt S) {
  InsideEffects.add(Memory.effectsOf(S));
  Inside.push_back(std::move(S));
}

void LoopGatherer::addOutside(Stmt S) {
  if (!Inside.empty() && Memory.conflict(InsideEffects, Memory.effectsOf(S)))
    finish();
  Done.push_back(std::move(S));
}

Block &LoopGatherer::finish() {
  if (!Inside.empty())
    Close(std::exchange(Inside, {}), Done);
  InsideEffects = {};
  return Done;
}

llvm::SmallVector<std::pair<Block *, const Expr *>, 2> armsInOrder(Stmt &Branch, const Expr *Then,
                                                                   const Expr *Else) {
  if (Branch.Else.empty())
    return {{&Branch.Body, Then}};
  const auto Strength = [](const Block &Arm) {
    return containsBarrier(Arm) ? 3
           : contains(Arm, [](const Stmt &S) { return S.is(StmtKind::WarpSync); })
               ? 2
               : static_cast<int>(containsMeeting(Arm));
  };
  if (Strength(Branch.Body) > Strength(Branch.Else))
    return {{&Branch.Else, Else}, {&Branch.Body, Then}};
  return {{&Branch.Body, Then}, {&Branch.Else, Else}};
}

} // namespace unwarp
