// Compilers do not vectorize a uniform load under a lane's condition, and they take an address that
// depends on any load in the loop for a gather.
#include "Transforms/Passes.h"

#include "Analysis/Pointers.h"
#include "Analysis/PrivateAccesses.h"
#include "Analysis/Ranges.h"

namespace unwarp {
namespace {

class Hoister {
public:
  Hoister(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Levels(analyzeUniformity(Tree)), Bounds(Tree, Shape), Memory(Tree, K) {
    const Definitions Defined = findDefinitions(Tree);
    for (const auto &Entry : Defined.Of)
      if (Defined.onlyValue(Entry.first))
        AssignedOnce.set(Entry.first->Id);
  }

  void run(Block &Stmts) {
    for (Stmt &S : std::exchange(Stmts, {}))
      visit(std::move(S), Stmts);
  }

private:
  void visit(Stmt S, Block &Out) {
    if (!S.PerThread) {
      run(S.Body);
      run(S.Else);
    }
    if (!S.PerThread && !S.isLoop() && Levels.of(S) == Level::Lane) {
      Origin = S.Origin;
      Hoisted.clear();
      for (const Expr *&Arg : S.Args)
        Arg = extract(Arg, Out);
      if (S.is(StmtKind::If))
        speculate(S, Out);
    }
    Out.push_back(std::move(S));
  }

  static bool isCostly(const Expr *Root) {
    return contains(Root, [](const Expr *E) {
      return E->Kind == Op::Load || (E->Kind == Op::Call && !E->Function->ParameterTypes.empty()) ||
             ((E->Kind == Op::Div || E->Kind == Op::Rem) && !E->arg(1)->isConstant());
    });
  }

  /// Whether it can be evaluated for lanes that would not have.
  bool isSafe(const Expr *Root) const {
    return !Root->HasVolatile && !contains(Root, [&](const Expr *E) {
      return E->Kind == Op::Load && !isInBounds(E->arg(0), Bounds);
    });
  }

  bool hasUnsafeUniform(const Expr *Root) const {
    return Root->HasLoad && contains(Root, [&](const Expr *E) {
             return E->Kind == Op::Load && !Levels.varies(E) && !isSafe(E) && !Hoisted.contains(E);
           });
  }

  const Variable *addRegister(const llvm::Twine &Name, const Expr *Value) {
    const Variable *Register = K.addTemporary(Name, Value->Ty);
    Levels.Levels[Register] = Levels.of(Value);
    return Register;
  }

  const Expr *extract(const Expr *E, Block &Out) {
    if (!Levels.varies(E)) {
      if (!isCostly(E))
        return E;
      const Variable *&Register = Hoisted[E];
      if (!Register) {
        Register =
            addRegister(E->Kind == Op::Load ? accessName(E->arg(0)) + "_value" : "uniform", E);
        AssignedOnce.set(Register->Id);
        Out.push_back(makeAssign(Origin, Register, E));
      }
      return K.read(Register);
    }

    if (E->chooses()) {
      // What the first operand loads, the others may use as well.
      llvm::SmallVector<const Expr *, 3> Args(E->Args);
      Args[0] = extract(Args[0], Out);
      if (llvm::any_of(E->Args.drop_front(), [&](auto *Arm) { return hasUnsafeUniform(Arm); }))
        return asBranch(K.rebuild(E, Args), Out);
      if (E->Kind == Op::Select && Levels.varies(E->arg(0)) &&
          callsScalar(E->arg(1)) != callsScalar(E->arg(2)))
        return asRareBranch(K.rebuild(E, Args), Out);
      for (const Expr *&Arm : llvm::drop_begin(Args))
        Arm = extract(Arm, Out);
      return K.rebuild(E, Args);
    }
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args)
      Args.push_back(extract(Arg, Out));
    return K.rebuild(E, Args);
  }

  bool callsScalar(const Expr *Root) const {
    return contains(Root, [&](const Expr *E) { return E->isScalarCall() && Levels.varies(E); });
  }

  /// The vector arm first, for all lanes if that is safe, and then the call for those that need it.
  const Expr *asRareBranch(const Expr *Choice, Block &Out) {
    const bool CallsIfTrue = callsScalar(Choice->arg(1));
    const Expr *Usual = Choice->arg(CallsIfTrue ? 2 : 1);
    if (!isSafe(Usual))
      return asBranch(Choice, Out);
    const Variable *Result = addRegister("choice", Choice);
    const Expr *Value = extract(Usual, Out);
    Out.push_back(makeAssign(Origin, Result, Value));
    auto Outer = std::move(Hoisted);
    visit(makeIf(Origin, CallsIfTrue ? Choice->arg(0) : K.logicalNot(Choice->arg(0)),
                 blockOf(makeAssign(Origin, Result, Choice->arg(CallsIfTrue ? 1 : 2)))),
          Out);
    Hoisted = std::move(Outer);
    return K.read(Result);
  }

  /// The load then happens only if some lane needs it.
  const Expr *asBranch(const Expr *Choice, Block &Out) {
    const Variable *Result = addRegister("choice", Choice);
    const Expr *IfTrue = Choice->Kind == Op::Or ? K.truth(true) : Choice->arg(1);
    const Expr *IfFalse = Choice->Kind == Op::And ? K.truth(false) : Choice->Args.back();
    auto Outer = std::move(Hoisted);
    visit(makeIf(Origin, Choice->arg(0), blockOf(makeAssign(Origin, Result, IfTrue)),
                 blockOf(makeAssign(Origin, Result, IfFalse))),
          Out);
    Hoisted = std::move(Outer);
    return K.read(Result);
  }

  /// Takes harmless uniform assignments out of a varying branch, which can then be a select.
  void speculate(Stmt &Branch, Block &Out) {
    VariableSet Inside = assignedIn(Branch);
    for (Block *Arm : {&Branch.Body, &Branch.Else}) {
      Effects Passed;
      for (Stmt &S : std::exchange(*Arm, {})) {
        const Effects Own = Memory.effectsOf(S);
        if (S.is(StmtKind::Assign) && Levels.of(S) != Level::Lane &&
            AssignedOnce.test(S.Target->Id) && isSafe(S.value()) && !Own.Reads.intersects(Inside) &&
            !Memory.conflict(Passed, Own)) {
          Inside.reset(S.Target->Id);
          Out.push_back(std::move(S));
        } else {
          Passed.add(Own);
          Arm->push_back(std::move(S));
        }
      }
    }
  }

  Kernel &K;
  Uniformity Levels;
  const Ranges Bounds;
  const Pointers Memory;
  VariableSet AssignedOnce;
  unsigned Origin = 0;
  /// For the current statement.
  llvm::DenseMap<const Expr *, const Variable *> Hoisted;
};

} // namespace

void hoistUniformWork(Block &Tree, Kernel &K, const BlockShape &Shape) {
  Hoister(Tree, K, Shape).run(Tree);
}

} // namespace unwarp
