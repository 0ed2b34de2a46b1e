#include "Rewrite/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp {
namespace {

bool isPlainInteger(QualType Type, const ASTContext &Context) {
  return Type->isBuiltinType() && Type->isIntegerType() && !Type->isBooleanType() &&
         Context.getTypeSize(Type) <= 64;
}

bool isPlainReal(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::Float) ||
         Type->isSpecificBuiltinType(BuiltinType::Double);
}

/// Whether a reference can bind to the object.
bool isAddressable(const Expr &Object) {
  const auto *Member = dyn_cast<MemberExpr>(Object.IgnoreParens());
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Object.isOrdinaryOrBitFieldObject() && !Object.refersToBitField() &&
         !(Field && (Field->hasAttr<PackedAttr>() || Field->getParent()->hasAttr<PackedAttr>()));
}

/// The text of a template serves all its instantiations, so the edits leave the choice of what to
/// do to overloads in <unwarp/operators.h>.
class ArithmeticEditor {
public:
  ArithmeticEditor(const ParsedFile &File, Edits &Out)
      : File(File), Context(File.context()), Out(Out) {}

  void visit(const FunctionDecl &Function) {
    IsInstance = Function.isTemplateInstantiation();
    Body = Function.getBody()->getBeginLoc();
    Instances[Body] += !Function.isDependentContext();
    forEachStatement(Function, [&](const Stmt &Statement) {
      if (const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&Statement)) {
        if (!Overloaded->isTypeDependent())
          Unsuitable.insert(Overloaded->getOperatorLoc());
      } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement)) {
        noteOperation(*Binary);
      }
      noteConversions(Statement, Function);
    });
  }

  void finish() {
    for (const auto &[Range, Seen] : Unspelled)
      if (Seen.Targets.size() == Instances[Seen.Body] && llvm::all_equal(Seen.Targets))
        Conversions.emplace(Range, Seen.Targets.front());
    for (const auto &[Range, Target] : Conversions)
      Out.wrap(Range, "::unwarp::gpu::to<" + Target + ">(", ")");
    for (const BinaryOperator *Binary : Operations) {
      const std::optional<TokenRange> Left = File.tokensOf(Binary->getLHS()->getSourceRange());
      const std::optional<TokenRange> Right = File.tokensOf(Binary->getRHS()->getSourceRange());
      // In a fold expression, the operands are not where they seem to be.
      if (Unsuitable.contains(Binary->getOperatorLoc()) || !Left || !Right ||
          Right->First != Left->Last + 2)
        continue;
      // A bit-field's promoted type depends on its width, which a function would not see.
      if (Binary->getLHS()->IgnoreImpCasts()->refersToBitField())
        Out.wrap(*Left, "(+", ")");
      if (Binary->getRHS()->IgnoreImpCasts()->refersToBitField())
        Out.wrap(*Right, "(+", ")");
      Out.wrap(*Right, "::unwarp::gpu::operand(", ")");
    }
  }

private:
  std::optional<llvm::APSInt> constantValue(const Expr &Value) const {
    Expr::EvalResult Result;
    if (Value.isValueDependent() || !Value.EvaluateAsInt(Result, Context))
      return std::nullopt;
    return Result.Val.getInt();
  }

  void noteOperation(const BinaryOperator &Binary) {
    if (Binary.isInstantiationDependent())
      return;
    const auto *Compound = dyn_cast<CompoundAssignOperator>(&Binary);
    const QualType Computed = Compound ? Compound->getComputationResultType() : Binary.getType();
    const BinaryOperatorKind Kind =
        Compound ? BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode())
                 : Binary.getOpcode();
    const bool Divides = Kind == BO_Div || Kind == BO_Rem;
    const bool Shifts = BinaryOperator::isShiftOp(Kind);
    if (!Compound && !Divides && !Shifts)
      return;
    const auto IsNumber = [](const Expr *Operand) {
      const QualType Type = Operand->IgnoreImpCasts()->getType();
      return Type->isIntegralOrUnscopedEnumerationType() || Type->isRealFloatingType();
    };
    if (!IsNumber(Binary.getLHS()) || !IsNumber(Binary.getRHS()) ||
        (Compound && !isAddressable(*Binary.getLHS()))) {
      Unsuitable.insert(Binary.getOperatorLoc());
      return;
    }
    bool Differs = isPlainReal(Computed) && isPlainInteger(Binary.getType(), Context);
    if ((Divides || Shifts) && isPlainInteger(Computed, Context)) {
      const std::optional<llvm::APSInt> Right = constantValue(*Binary.getRHS());
      Differs = !Right || (Divides ? Right->isZero() || (Right->isSigned() && Right->isAllOnes())
                                   : Right->uge(Context.getTypeSize(Computed)));
    }
    if (Differs)
      Operations.push_back(&Binary);
  }

  /// Finds the conversions among the statement's children, where their target can be spelled.
  void noteConversions(const Stmt &Parent, const FunctionDecl &Function) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Parent); Declarations && IsInstance) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          noteConversion(Variable->getInit(),
                         [&] { return ("decltype(" + Variable->getName() + ")").str(); });
      return;
    }
    for (const Stmt *Child : Parent.children())
      noteConversion(Child, [&]() -> std::string {
        if (!IsInstance)
          return typeName(*cast<Expr>(Child));
        if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Parent))
          return spell(Cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange());
        if (isa<ReturnStmt>(Parent) && !Function.getDeclaredReturnType()->getContainedAutoType())
          return spell(Function.getReturnTypeSourceRange());
        const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
        const std::string Left = Binary && Binary->getOpcode() == BO_Assign
                                     ? spell(Binary->getLHS()->getSourceRange())
                                     : "";
        return Left.empty() || Left.find('{') != std::string::npos ? "" : "decltype(" + Left + ")";
      });
  }

  void noteConversion(const Stmt *Statement, llvm::function_ref<std::string()> SpellTarget) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Statement);
    if (!Cast || Cast->getCastKind() != CK_FloatingToIntegral || Cast->isInstantiationDependent() ||
        !isPlainInteger(Cast->getType(), Context) || !isPlainReal(Cast->getSubExpr()->getType()) ||
        constantValue(*Cast))
      return;
    const auto *Binary = dyn_cast<BinaryOperator>(Cast->getSubExpr()->IgnoreImpCasts());
    const std::optional<TokenRange> Range = File.tokensOf(Cast->getSourceRange());
    if (!Range || (Binary && Binary->isCommaOp()) || Conversions.contains(*Range))
      return;
    if (std::string Target = SpellTarget(); !Target.empty()) {
      Conversions.emplace(*Range, std::move(Target));
      return;
    }
    Unspelled[*Range].Body = Body;
    Unspelled[*Range].Targets.push_back(typeName(*Cast));
  }

  static std::string typeName(const Expr &Value) {
    return Value.getType().getCanonicalType().getUnqualifiedType().getAsString();
  }

  std::string spell(SourceRange Range) const {
    const std::optional<TokenRange> Found = File.tokensOf(Range);
    return Found ? File.spell(*Found) : "";
  }

  const ParsedFile &File;
  const ASTContext &Context;
  Edits &Out;
  /// In an instantiation, a type that was not written may be another in the next.
  bool IsInstance = false;
  SourceLocation Body;
  llvm::DenseMap<SourceLocation, unsigned> Instances;
  std::map<TokenRange, std::string> Conversions;
  /// Conversions to a type that the template does not spell, such as a callee's parameter. They can
  /// be made only where every instantiation wants the same.
  struct Sightings {
    SourceLocation Body;
    std::vector<std::string> Targets;
  };
  std::map<TokenRange, Sightings> Unspelled;
  std::vector<const BinaryOperator *> Operations;
  /// Operators that, in some instantiation, are not built-in ones on numbers.
  llvm::DenseSet<SourceLocation> Unsuitable;
};

} // namespace

void useGpuArithmetic(const ParsedFile &File, const DeviceCode &Device, Edits &Out) {
  ArithmeticEditor Editor(File, Out);
  for (const FunctionDecl *Function : Device.Functions)
    Editor.visit(*Function);
  Editor.finish();
}

} // namespace unwarp
