#include "IR/Verifier.h"

#include "IR/Listing.h"
#include "IR/Syntax.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

static llvm::StringRef require(bool Holds, llvm::StringRef Rule) { return Holds ? "" : Rule; }

static bool pointsToScalar(const Expr *E) {
  return E->Ty->isPointer() && E->Ty->Element->isScalar();
}

llvm::StringRef checkOperands(const Expr &E) {
  if (!entryOf(Ops, E.Kind).Operands.admits(E.Args.size()))
    return "wrong number of operands";
  if (!llvm::all_of(E.Args, [](const Expr *Arg) { return Arg->Ty->isScalar(); }))
    return "an operand must be a scalar";
  const Type *First = E.Args.empty() ? nullptr : E.arg(0)->Ty;
  const Type *Last = E.Args.empty() ? nullptr : E.Args.back()->Ty;
  switch (E.Kind) {
  case Op::Read:
    return require(E.Var->Where == Space::Register, "only a register is read by its name");
  case Op::AddressOf:
    return require(E.Var->Where != Space::Register, "a register has no address");
  case Op::Load:
    return require(pointsToScalar(E.arg(0)), "a load needs a pointer to a scalar");
  case Op::Element:
    return require(First->isPointer() && Last->isInt(), "an element needs a pointer and an index");
  case Op::Field:
    return require(First->isPointer(), "a field needs a pointer");
  case Op::Cast:
    return require(E.Ty->isScalar(), "a cast gives a scalar");
  case Op::BitCast:
    return require(E.Ty->isScalar() && E.Ty->Size == First->Size, "a bitcast keeps the size");
  case Op::Negate:
    return require(First->isInt() || First->isFloat(), "the operand must be a number");
  case Op::Not:
  case Op::And:
  case Op::Or:
    return require(First->isBool() && Last->isBool(), "a logical operand must be bool");
  case Op::Shl:
  case Op::Shr:
    return require(First->isInt() && Last->isInt() && Last->Size == 4 && !Last->Signed,
                   "a shift needs an integer and a u32");
  case Op::Select:
    return require(First->isBool() && E.arg(1)->Ty == Last,
                   "a select needs a bool and two values of one type");
  case Op::Call:
    return require(!E.Function->hasEffects(), "an expression has no effects");
  default:
    return require(E.Args.size() != 2 || First == Last, "the operands must have one type");
  }
}

namespace {

Phase phasesOf(Builtin Which) {
  if (Which <= Builtin::ThreadZ || Which == Builtin::Rank)
    return Phase::Thread;
  return Which >= Builtin::Row ? Phase::Mapped : Phase::Any;
}

class TreeVerifier {
public:
  TreeVerifier(Phase At, const Kernel &K) : At(At), K(K) {}

  llvm::Error run(const Block &Stmts) {
    for (const Stmt &S : Stmts) {
      if (const std::string Fault = faultOf(S); !Fault.empty()) {
        const SourcePosition Where = K.position(S.Origin);
        return llvm::createStringError(llvm::formatv("{0}:{1}: '{2}': {3}", Where.File, Where.Line,
                                                     entryOf(StmtKinds, S.Kind).Name, Fault));
      }
      const llvm::SaveAndRestore Rows(InRowLoop, InRowLoop || S.is(StmtKind::RowLoop));
      const llvm::SaveAndRestore Lanes(InLaneLoop, InLaneLoop || S.is(StmtKind::LaneLoop));
      for (const Block *Arm : {&S.Body, &S.Else})
        if (llvm::Error Fault = run(*Arm))
          return Fault;
    }
    return llvm::Error::success();
  }

private:
  std::string outOfPhase() const {
    return "it does not belong to the phase '" + entryOf(PhaseNames, At).Name.str() + "'";
  }

  std::string faultOf(const Expr *E) {
    if (!Checked.insert(E).second)
      return "";
    for (const Expr *Arg : E->Args)
      if (std::string Fault = faultOf(Arg); !Fault.empty())
        return Fault;
    const std::string Fault = E->Kind == Op::Builtin && !includes(phasesOf(E->builtin()), At)
                                  ? outOfPhase()
                                  : checkOperands(*E).str();
    return Fault.empty() ? "" : "'" + toString(E) + "': " + Fault;
  }

  std::string faultOf(const Stmt &S) {
    const StmtSyntax &Syntax = entryOf(StmtKinds, S.Kind);
    if (!includes(Syntax.Phases, At))
      return outOfPhase();
    if (!(At == Phase::Block ? Syntax.Scheduled.value_or(Syntax.Operands) : Syntax.Operands)
             .admits(S.Args.size()))
      return "wrong number of operands";
    const auto Lacks = [&](StmtSyntax::Part Part) { return !(Syntax.Parts & Part); };
    if ((S.Target && Lacks(StmtSyntax::Target)) || (S.Function && Lacks(StmtSyntax::Function)) ||
        (!S.Body.empty() && Lacks(StmtSyntax::Body)) ||
        (!S.Else.empty() && Lacks(StmtSyntax::Else)))
      return "it has a part that its kind lacks";
    if (S.Target && S.Target->Where != Space::Register)
      return "only a register is assigned";
    for (const Expr *Arg : S.Args)
      if (std::string Fault = faultOf(Arg); !Fault.empty())
        return Fault;
    return faultOfKind(S).str();
  }

  llvm::StringRef faultOfKind(const Stmt &S) const {
    switch (S.Kind) {
    case StmtKind::Assign:
      return require(S.Target && S.Target->Ty == S.value()->Ty,
                     "the value must have its register's type");
    case StmtKind::Atomic:
      if (S.Args.size() != (S.Atomic == AtomicKind::Swap ? 3 : 2))
        return "wrong number of operands";
      [[fallthrough]];
    case StmtKind::Store:
      return require(pointsToScalar(S.address()) && S.address()->Ty->Element == S.value()->Ty,
                     "the address must point to the value's type");
    case StmtKind::Call:
      return require(S.Function, "it needs a callee");
    case StmtKind::If:
    case StmtKind::While:
    case StmtKind::Require:
      return require(S.condition()->Ty->isBool(), "the condition must be bool");
    case StmtKind::Barrier:
    case StmtKind::BarrierCount:
    case StmtKind::RowLoop:
      return require(!InRowLoop && !InLaneLoop, "it cannot stand in a loop over rows or lanes");
    case StmtKind::LaneLoop:
      return require(!InLaneLoop, "it cannot stand in a loop over lanes");
    default:
      return "";
    }
  }

  const Phase At;
  const Kernel &K;
  llvm::DenseSet<const Expr *> Checked;
  bool InRowLoop = false, InLaneLoop = false;
};

} // namespace

llvm::Error verify(const Block &Tree, Phase At, const Kernel &K) {
  return TreeVerifier(At, K).run(Tree);
}

} // namespace unwarp
