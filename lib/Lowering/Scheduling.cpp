#include "Lowering/Scheduling.h"

namespace unwarp {

Scheduling::Scheduling(const Block &Tree, Kernel &K, const BlockShape &Shape)
    : K(K), Shape(Shape), Levels(analyzeUniformity(Tree)), Bounds(Tree, Shape), Memory(Tree, K),
      Lanes{Level::Lane, Levels, Bounds, K} {}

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
  if (containsBarrier(Branch.Body) ||
      (containsMeeting(Branch.Body) && !containsMeeting(Branch.Else)))
    return {{&Branch.Else, Else}, {&Branch.Body, Then}};
  return {{&Branch.Body, Then}, {&Branch.Else, Else}};
}

bool hasNoVectorForm(const Expr *E, const AffineAxis &Lanes) {
  if (E->Kind == Op::Call)
    return E->Function->Kind == Callee::Pure;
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

/// The same for addresses that are a constant distance apart.
static const Expr *withoutConstants(const Expr *Address, Kernel &K) {
  if (!Address->isOffset())
    return Address;
  const Expr *Base = withoutConstants(Address->arg(0), K);
  if (Address->Kind != Op::Element || Address->arg(1)->isConstant())
    return Base;
  const Expr *Index = Address->arg(1);
  const bool AddsConstant = Index->Kind == Op::Add && Index->arg(1)->isConstant();
  return K.element(K.cast(Base, Address->Ty), AddsConstant ? Index->arg(0) : Index);
}

bool regroupingIsUnsafe(const Block &Body, const Scheduling &State) {
  struct Family {
    bool Stored = false;
    bool Strided = false;
  };
  llvm::DenseMap<const Expr *, Family> Families;
  const auto Add = [&](const Expr *Address, bool Stores) {
    Family &Kin = Families[withoutConstants(Address, State.K)];
    Kin.Stored |= Stores;
    Kin.Strided |= classifyAccess(Address, State.Lanes) == Access::Strided;
  };
  walkExprs(Body, [&](const Expr *E) {
    if (E->Kind == Op::Load)
      Add(E->arg(0), false);
  });
  walk(Body, [&](const Stmt &S) {
    if (S.is(StmtKind::Store))
      Add(S.address(), true);
  });
  for (const auto &[First, A] : Families)
    for (const auto &[Second, B] : Families)
      if (First != Second && A.Strided && (A.Stored || B.Stored) &&
          State.Memory.mayOverlap(State.Memory.of(First), State.Memory.of(Second)))
        return true;
  return false;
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

} // namespace unwarp
