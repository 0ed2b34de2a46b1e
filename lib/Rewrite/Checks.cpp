// Wraps the accesses and calls of device code in <unwarp/check.h>, for --check.
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Rewrite/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// Bits that stand for the header's constants of the same names.
enum AccessBits : unsigned { Reads = 1, Writes = 2, Atomic = 4, Swaps = 8, MayUseHost = 16 };

std::string spellAccess(unsigned How) {
  std::vector<std::string> Names;
  for (const auto &[Bit, Name] : {std::pair(Reads, "Reads"),
                                  {Writes, "Writes"},
                                  {Atomic, "Atomic"},
                                  {Swaps, "Swaps"},
                                  {MayUseHost, "MayUseHost"}})
    if (How & Bit)
      Names.push_back(std::string("::unwarp::check::") + Name);
  return Names.empty() ? "0" : llvm::join(Names, " | ");
}

StringRef plainName(const NamedDecl &Declared) {
  return Declared.getIdentifier() ? Declared.getName() : "";
}

bool isInNamespace(const Decl &Declared, StringRef Name) {
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      if (Namespace->getName() == Name)
        return true;
  return false;
}

/// A number, a vector or the like, which a library function that takes it can only copy.
bool isPlainData(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class ? Class->hasDefinition() && Class->hasSimpleCopyConstructor() &&
                     Class->hasTrivialCopyConstructor() && !Class->isEmpty()
               : Type->isScalarType();
}

/// The object that `Part` is a field or an element of, if no pointer or reference lies between.
const Expr *enclosingObject(const Expr &Part) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Part)) {
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() ? Base : nullptr;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&Part))
    return Member->isArrow() || Member->getMemberDecl()->getType()->isReferenceType()
               ? nullptr
               : Member->getBase()->IgnoreParenImpCasts();
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&Part);
  return Cast && Cast->isGLValue() ? Cast->getSubExpr()->IgnoreParenImpCasts() : nullptr;
}

/// Whether a reference can bind to the object, at the alignment of its type.
bool canBindTo(const Expr &Object) {
  for (const Expr *Part = &Object; Part; Part = enclosingObject(*Part))
    if (const auto *Member = dyn_cast<MemberExpr>(Part)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      if (!Field || Field->hasAttr<PackedAttr>() || Field->getParent()->hasAttr<PackedAttr>() ||
          Field->getParent()->hasAttr<MaxFieldAlignmentAttr>())
        return false;
    }
  return Object.getObjectKind() == OK_Ordinary;
}

/// What a call does that the checker must know of.
class CallEffects {
public:
  enum Effect : unsigned { Meets = 1, Orders = 2 };

  unsigned of(const FunctionDecl &Function) {
    const FunctionDecl *Key = Function.getCanonicalDecl();
    if (const auto [Entry, IsNew] = Known.try_emplace(Key, 0); !IsNew)
      return Entry->second;
    unsigned Found = 0;
    const FunctionDecl *Definition = nullptr;
    const StringRef Name = plainName(Function);
    if (isInNamespace(Function, "primitive"))
      Found = Name.contains_insensitive("barrier") ||
                      llvm::is_contained({"warpSync", "shuffle", "ballot", "match"}, Name)
                  ? Meets
                  : Orders;
    else if (Function.getBody(Definition))
      forEachStatement(*Definition, [&](const Stmt &Statement) {
        if (isa<AtomicExpr>(Statement))
          Found |= Orders;
        else if (const FunctionDecl *Callee = calleeOf(Statement))
          Found |= of(*Callee);
      });
    return Known[Key] = Found;
  }

private:
  llvm::DenseMap<const FunctionDecl *, unsigned> Known;
};

/// The text of a template serves all its instantiations, so edits are gathered first, and made only
/// where they suit every one.
class CheckEditor {
public:
  CheckEditor(const ParsedFile &File, bool Emulation, Edits &Out)
      : File(File), Always(Emulation ? MayUseHost : 0U), Out(Out) {}

  void visit(const FunctionDecl &Function) {
    forEachStatement(Function, [&](const Stmt &Statement) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&Statement))
        markReturn(*Return, Function);
      else if (const auto *Value = dyn_cast<Expr>(&Statement))
        visit(*Value);
    });
  }

  void finish() {
    // Later wraps go around earlier ones.
    for (const TokenRange Range : Statics)
      Out.wrap(Range, "::unwarp::check::known(", ")");
    for (const auto &[Range, How] : Objects)
      if (!Unsuitable.contains(Range))
        wrapWithSite(Range, "object<" + spellAccess(How | Always) + ">");
    for (const auto &[Range, How] : Pointers)
      wrapWithSite(Range, "pointee<" + spellAccess(How | Always) + ">");
    for (const auto &[Range, Array] : Indices)
      if (Array.Length)
        Out.wrap(Range, "::unwarp::check::index((",
                 llvm::formatv("), {0}, {1}, {2})", Array.Length, stringLiteral(Array.Name),
                               site(Range.First)));
    for (const auto &[Keyword, IsSuitable] : Allocations)
      if (IsSuitable)
        Out.replace(Keyword, "new (::unwarp::check::Site" + site(Keyword) + ")");
    for (const TokenRange Range : Deletions)
      wrapWithSite(Range, "deleting", ".Address");
    for (const auto &[Range, Kind] : Calls)
      Out.wrap(Range,
               llvm::formatv("(::unwarp::check::Call(::unwarp::check::Call::{0}, {1}, {2}), ", Kind,
                             Range.Last, site(Range.First)),
               ")");
  }

private:
  struct IndexedArray {
    /// 0 if it differs between instantiations.
    uint64_t Length;
    StringRef Name;
  };

  std::optional<TokenRange> rangeOf(const Stmt &Statement) const {
    return File.tokensOf(Statement.getSourceRange());
  }

  std::string site(unsigned Index) const {
    const Token &At = File.tokens()[Index];
    return "{" + stringLiteral(At.File) + ", " + std::to_string(At.Line) + "}";
  }

  void wrapWithSite(TokenRange Range, const Twine &Function, StringRef After = "") {
    Out.wrap(Range, "::unwarp::check::" + Function + "(", ", " + site(Range.First) + ")" + After);
  }

  void visit(const Expr &Value) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Value)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        noteAccess(*Cast->getSubExpr(), Reads);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Value)) {
      if (Binary->isAssignmentOp())
        noteAccess(*Binary->getLHS(), Binary->isCompoundAssignmentOp() ? Reads | Writes : Writes);
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Value)) {
      if (Unary->isIncrementDecrementOp())
        noteAccess(*Unary->getSubExpr(), Reads | Writes);
    } else if (const auto *Call = dyn_cast<CallExpr>(&Value)) {
      visitCall(*Call);
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Value)) {
      visitConstruction(*Construction);
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Value)) {
      visitElsewhere(Member->getExpr());
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Value)) {
      visitElsewhere(Argument->getExpr());
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(&Value)) {
      noteStatic(*Name);
    } else if (const auto *New = dyn_cast<CXXNewExpr>(&Value)) {
      noteAllocation(*New);
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Value)) {
      if (const auto Range = rangeOf(*Delete->getArgument()))
        if (Delete->getArgument()->IgnoreUnlessSpelledInSource()->getType()->isPointerType())
          Deletions.insert(*Range);
    }
  }

  /// For text that runs as part of a function, but is written outside it.
  void visitElsewhere(const Expr *Root) {
    forEachStatement(Root, [&](const Stmt &Statement) {
      if (const auto *Value = dyn_cast<Expr>(&Statement))
        visit(*Value);
    });
  }

  void visitConstruction(const CXXConstructExpr &Construction) {
    const CXXConstructorDecl &Constructor = *Construction.getConstructor();
    if (!isUnseen(Constructor))
      return;
    noteCopies(Constructor, {Construction.getArgs(), Construction.getNumArgs()});
    // An implicit constructor has no text, but the initializers of its members do.
    if (Constructor.isDefaultConstructor())
      for (const CXXCtorInitializer *Initializer : Constructor.inits())
        if (isa<CXXDefaultInitExpr, CXXConstructExpr>(Initializer->getInit()))
          visit(*Initializer->getInit());
  }

  /// Whether the function's own accesses go unchecked.
  bool isUnseen(const FunctionDecl &Function) const {
    return !File.isUserText(Function.getLocation()) || Function.isImplicit() ||
           Function.isDefaulted();
  }

  const VarDecl *usersVariable(const Expr &Object) const {
    const auto *Name = dyn_cast<DeclRefExpr>(&Object);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && File.isUserText(Variable->getLocation()) ? Variable : nullptr;
  }

  /// False for a thread's own variables and for constants, which no other thread can change.
  bool mayBeSharedOrStray(const Expr &Whole) const {
    // The runtime keeps some of a thread's registers, such as PTX's carry flag.
    if (const FunctionDecl *Callee = calleeOf(Whole); Callee && isInNamespace(*Callee, "unwarp") &&
                                                      Callee->param_empty() &&
                                                      !isa<CXXMethodDecl>(Callee))
      return false;
    if (!isa<DeclRefExpr>(Whole))
      return Whole.isLValue() &&
             (isa<ArraySubscriptExpr, MemberExpr, CallExpr>(Whole) ||
              (isa<UnaryOperator>(Whole) && cast<UnaryOperator>(Whole).getOpcode() == UO_Deref));
    const VarDecl *Variable = usersVariable(Whole);
    return Variable && !cast<DeclRefExpr>(Whole).isNonOdrUse() &&
           (Variable->getType()->isReferenceType() ||
            (Variable->hasGlobalStorage() && !Variable->getType().isConstant(File.context())));
  }

  void noteAccess(const Expr &Written, unsigned How) {
    const Expr &Object = *Written.IgnoreParenImpCasts();
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&Object)) {
      noteAccess(*Choice->getTrueExpr(), How);
      noteAccess(*Choice->getFalseExpr(), How);
      return;
    }
    const std::optional<TokenRange> Range = rangeOf(Object);
    if (!Range || !Object.isLValue())
      return;
    const Expr *Whole = &Object;
    for (; const Expr *Outer = enclosingObject(*Whole); Whole = Outer)
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Whole))
        noteIndex(*Element, *Outer);
    if (!canBindTo(Object))
      Unsuitable.insert(*Range);
    else if (mayBeSharedOrStray(*Whole) && !isImplicitCall(Object))
      Objects[*Range] |= How;
  }

  /// A conversion function's call has the text of its operand.
  static bool isImplicitCall(const Expr &Value) {
    return isa<CXXMemberCallExpr>(Value) && Value.IgnoreUnlessSpelledInSource() != &Value;
  }

  /// Only the first index of a named array is checked, since programs run across rows on purpose.
  void noteIndex(const ArraySubscriptExpr &Element, const Expr &Array) {
    const VarDecl *Variable = usersVariable(Array);
    const ConstantArrayType *Type = File.context().getAsConstantArrayType(Array.getType());
    const std::optional<TokenRange> Range = rangeOf(*Element.getIdx());
    if (!Variable || !Type || !Range || Variable->getType()->isReferenceType())
      return;
    IndexedArray &Known =
        Indices.try_emplace(*Range, Type->getZExtSize(), Variable->getName()).first->second;
    if (Known.Length != Type->getZExtSize())
      Known.Length = 0;
  }

  void noteStatic(const DeclRefExpr &Name) {
    const VarDecl *Variable = usersVariable(Name);
    const std::optional<TokenRange> Range = Variable ? rangeOf(Name) : std::nullopt;
    if (Range && Variable->hasGlobalStorage() && mayBeSharedOrStray(Name) &&
        !Variable->getType()->isIncompleteType() &&
        (memorySpaceOf(*Variable) == MemorySpace::None ||
         (memorySpaceOf(*Variable) != MemorySpace::Shared &&
          (Variable->isStaticLocal() || isa<VarTemplateSpecializationDecl>(Variable)))))
      Statics.insert(*Range);
  }

  void noteAllocation(const CXXNewExpr &New) {
    const std::optional<unsigned> First = File.tokenAt(New.getBeginLoc());
    if (First && File.tokens()[*First + New.isGlobalNew()].is("new"))
      Allocations.try_emplace(*First + New.isGlobalNew(), true).first->second &=
          New.getNumPlacementArgs() == 0 && !isa<CXXMethodDecl>(New.getOperatorNew());
  }

  void noteCopies(const FunctionDecl &Callee, ArrayRef<const Expr *> Arguments) {
    for (const auto &[Parameter, Argument] : llvm::zip(Callee.parameters(), Arguments))
      if (const auto *Reference = Parameter->getType()->getAs<LValueReferenceType>())
        if (Reference->getPointeeType().isConstQualified() && !Callee.getBuiltinID() &&
            isPlainData(Reference->getPointeeType()))
          noteAccess(*Argument, Reads);
  }

  void visitCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const std::optional<TokenRange> Range = rangeOf(Call);
    if (!Callee || !Range || executionSpaceOf(*Callee, File) == ExecutionSpace::Kernel)
      return;
    if (isUnseen(*Callee))
      visitLibraryCall(Call, *Callee);

    // The calls that the compiler adds have no text of their own.
    if (isImplicitCall(Call) || !File.tokens()[Range->Last].is(")"))
      return;
    const unsigned Found = Effects.of(*Callee);
    if (Found & CallEffects::Meets)
      Calls.try_emplace(*Range, isUnseen(*Callee) ? "Meets" : "Inner");
    else if (Found && isUnseen(*Callee) && isInNamespace(*Callee, "cuda") && !Callee->isConstexpr())
      Calls.try_emplace(*Range, "Orders");
  }

  void visitLibraryCall(const CallExpr &Call, const FunctionDecl &Callee) {
    ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call)) {
      if (Operator->isAssignmentOp() && isPlainData(Arguments[0]->getType()))
        noteAccess(*Arguments[0], Operator->getOperator() == OO_Equal ? Writes : Reads | Writes);
      Arguments = Arguments.drop_front(isa<CXXMethodDecl>(Callee));
    } else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call)) {
      const Expr *Object = Method->getImplicitObjectArgument();
      if (isa<CXXConversionDecl>(Callee) && Object->getType()->isRecordType() &&
          isPlainData(Object->getType()))
        noteAccess(*Object, Reads);
    }
    noteCopies(Callee, Arguments);

    if (Arguments.empty() || !Callee.getDeclContext()->getRedeclContext()->isTranslationUnit())
      return;
    const StringRef Name = plainName(Callee);
    if (Name == "malloc" || Name == "free")
      redirect(Call, Name, "");
    else if (Name == "memcpy" || Name == "memset")
      redirect(Call, Name, spellAccess(Always) + ", ");
    else if (const unsigned How = accessThroughPointer(Name))
      if (const auto Range = rangeOf(*Arguments[0]);
          Range && Arguments[0]->getType()->isPointerType())
        Pointers[*Range] |= How;
  }

  static unsigned accessThroughPointer(StringRef Name) {
    if (Name.starts_with("atomicExch"))
      return Writes | Atomic | Swaps;
    if (Name.starts_with("atomic"))
      return Reads | Writes | Atomic | (Name.starts_with("atomicCAS") ? Swaps : 0U);
    if (llvm::is_contained({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"}, Name))
      return Reads;
    return llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, Name) ? Writes : 0U;
  }

  void redirect(const CallExpr &Call, StringRef Name, StringRef MoreArguments) {
    const std::optional<TokenRange> Callee = rangeOf(*Call.getCallee());
    if (!Callee || !File.tokens()[Callee->Last].is(Name) ||
        !File.tokens()[Callee->Last + 1].is("("))
      return;
    for (unsigned Qualifier = Callee->First; Qualifier < Callee->Last; ++Qualifier)
      Out.replace(Qualifier, "");
    Out.replace(Callee->Last, "::unwarp::check::" + Name);
    Out.replace(Callee->Last + 1, "(" + site(Callee->Last) + ", " + MoreArguments);
  }

  void markReturn(const ReturnStmt &Return, const FunctionDecl &Function) {
    const std::optional<TokenRange> Range = rangeOf(Return);
    if (!Range || !File.tokens()[Range->First].is("return") ||
        isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
      return;
    if (!Return.getRetValue())
      Out.replace(Range->First, "return ::unwarp::check::returning()");
    else if (executionSpaceOf(Function, File) == ExecutionSpace::Kernel)
      Out.insertAfter(Range->Last, ", ::unwarp::check::returning()");
  }

  const ParsedFile &File;
  unsigned Always;
  Edits &Out;
  CallEffects Effects;
  std::map<TokenRange, unsigned> Objects, Pointers;
  std::map<TokenRange, IndexedArray> Indices;
  std::map<TokenRange, StringRef> Calls;
  std::map<unsigned, bool> Allocations;
  std::set<TokenRange> Statics, Deletions, Unsuitable;
};

} // namespace

void addChecks(const ParsedFile &File, const DeviceCode &Device, bool Emulation, Edits &Out) {
  Token Include;
  Include.Text = "#include <unwarp/check.h>";
  Include.File = "<unwarp>";
  Include.Line = 1;
  Include.Kind = TokenKind::Lines;
  Out.splice(0, Include);

  CheckEditor Editor(File, Emulation, Out);
  for (const FunctionDecl *Function : Device.Functions)
    if (!Function->isDependentContext())
      Editor.visit(*Function);
  Editor.finish();
}

} // namespace unwarp
