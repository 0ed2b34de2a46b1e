// What --check needs of the host's text. The runtime finds the host's accesses by itself.
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Sema/Kernels.h"
#include "Host/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// The statements that are written directly in this one.
SmallVector<const Stmt *> substatementsOf(const Stmt &Outer) {
  if (isa<CompoundStmt, LabelStmt, AttributedStmt>(Outer))
    return SmallVector<const Stmt *>(Outer.children());
  if (const auto *If = dyn_cast<IfStmt>(&Outer))
    return {If->getThen(), If->getElse()};
  if (const auto *Case = dyn_cast<SwitchCase>(&Outer))
    return {Case->getSubStmt()};
  if (const auto *Loop = dyn_cast<DoStmt>(&Outer))
    return {Loop->getBody()};
  if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(Outer))
    return {*std::next(Outer.child_begin(), llvm::range_size(Outer.children()) - 1)};
  return {};
}

/// Whether the function is one of the API's, or only hands on the status of one.
bool givesStatusUnseen(const FunctionDecl &Function, const ParsedFile &File, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  if (File.isInRuntime(Function.getLocation()))
    return Function.getIdentifier() && !Function.getName().contains("LastError");
  const FunctionDecl *Definition = Function.getDefinition();
  bool HandsOn = Definition && Depth < MaxDepth, HasReturn = false;
  if (HandsOn)
    forEachStatement(*Definition, [&](const Stmt &Statement) {
      const auto *Return = dyn_cast<ReturnStmt>(&Statement);
      if (!Return || !Return->getRetValue())
        return;
      const FunctionDecl *Callee =
          calleeOf(*Return->getRetValue()->IgnoreImplicit()->IgnoreParens());
      HasReturn = true;
      HandsOn &= Callee && givesStatusUnseen(*Callee, File, Depth + 1);
    });
  return HandsOn && HasReturn;
}

void markIfIgnored(const Expr &Statement, const ParsedFile &File, Edits &Out) {
  const auto *Call = dyn_cast<CallExpr>(Statement.IgnoreImplicit()->IgnoreParens());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const EnumDecl *Status = Callee ? Callee->getReturnType()->getAsEnumDecl() : nullptr;
  if (!Status || !Callee->getIdentifier() || !givesStatusUnseen(*Callee, File))
    return;
  const NamedDecl *Named = Status->getIdentifier() ? static_cast<const NamedDecl *>(Status)
                                                   : Status->getTypedefNameForAnonDecl();
  const StringRef Type = Named ? Named->getName() : "";
  const std::optional<TokenRange> Range = File.tokensOf(Statement.getSourceRange());
  if (!Range || Range->Last + 1 >= File.tokens().size() || !File.tokens()[Range->Last + 1].is(";"))
    return;
  if (Type == "cudaError")
    Out.insertAfter(Range->Last, ", ::unwarp::check::IgnoredError()");
  else if (Type.contains("Status") || Type.contains_insensitive("result") ||
           Type.starts_with("cudaError"))
    Out.insertAfter(Range->Last, ", ::unwarp::check::IgnoredStatus{\"" + Callee->getName() + "\"}");
}

/// The device variable that the pointer is the address of, or of a part of.
const VarDecl *variableAt(const Expr &Pointer) {
  const Expr *Inner = &Pointer;
  for (bool IsAddress = true;;) {
    Inner = Inner->IgnoreParens();
    const auto *Cast = dyn_cast<CastExpr>(Inner);
    const auto *Unary = dyn_cast<UnaryOperator>(Inner);
    const auto *Sum = dyn_cast<BinaryOperator>(Inner);
    if (Cast && Cast->getCastKind() != CK_LValueToRValue) {
      IsAddress &= Cast->getCastKind() != CK_ArrayToPointerDecay;
      Inner = Cast->getSubExpr();
    } else if (Unary && Unary->getOpcode() == UO_AddrOf) {
      IsAddress = false;
      Inner = Unary->getSubExpr();
    } else if (Sum && Sum->isAdditiveOp()) {
      Inner = Sum->getLHS();
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Inner)) {
      Inner = Element->getBase();
    } else {
      const auto *Use = IsAddress ? nullptr : dyn_cast<DeclRefExpr>(Inner);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      const MemorySpace Space = Variable ? memorySpaceOf(*Variable) : MemorySpace::None;
      return Space == MemorySpace::Device || Space == MemorySpace::Constant ? Variable : nullptr;
    }
  }
}

/// Beside a GPU, such an address is that of a stand-in on the host.
void markHostsAddresses(const CallExpr &Call, const ParsedFile &File, Edits &Out) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const StringRef Name = Callee && Callee->getIdentifier() ? Callee->getName() : "";
  const bool IsTransfer = (Name.starts_with("cudaMemcpy") || Name.starts_with("cudaMemset")) &&
                          !Name.contains("Symbol") && File.isInRuntime(Callee->getLocation());
  if (!IsTransfer && (!Callee || executionSpaceOf(*Callee, File) != ExecutionSpace::Kernel))
    return;
  for (const Expr *Argument : Call.arguments())
    if (const VarDecl *Variable =
            Argument->getType()->isPointerType() ? variableAt(*Argument) : nullptr)
      if (const std::optional<TokenRange> Range = File.tokensOf(Argument->getSourceRange()))
        Out.wrap(*Range, "(::unwarp::check::passHostsAddress(\"" + Variable->getName() + "\"), ",
                 ")");
}

void markCalls(const FunctionDecl &Function, const ParsedFile &File, Edits &Out) {
  // The last statement of `({ ... })` is its value.
  llvm::SmallPtrSet<const Stmt *, 4> Values;
  forEachStatement(Function, [&](const Stmt &Outer) {
    if (const auto *Braced = dyn_cast<StmtExpr>(&Outer))
      Values.insert(Braced->getSubStmt()->body_back());
    if (const auto *Call = dyn_cast<CallExpr>(&Outer); Call && !File.environment().Emulation)
      markHostsAddresses(*Call, File, Out);
    for (const Stmt *Inner : substatementsOf(Outer))
      if (isa_and_nonnull<Expr>(Inner) && !Values.contains(Inner))
        markIfIgnored(*cast<Expr>(Inner), File, Out);
  });
}

/// Moves the variable to pages of its own. The host compiler places some kinds for itself.
void givePages(const DeviceVariable &Pair, size_t Number, const ParsedFile &File, Edits &Out) {
  const VarDecl &Variable = *Pair.OnHost;
  const MemorySpace Space = memorySpaceOf(Variable);
  const std::optional<unsigned> Name = File.tokenAt(Variable.getLocation());
  if (!Name || !Variable.isThisDeclarationADefinition() || Variable.isInline() ||
      Variable.isStaticDataMember() || Variable.getTemplateSpecializationKind() != TSK_Undeclared ||
      File.context().getBaseElementType(Variable.getType()).isConstQualified() ||
      Variable.hasAttr<SectionAttr>() || Space == MemorySpace::Texture ||
      Space == MemorySpace::Surface)
    return;
  // An attribute may follow any declarator.
  const ArrayRef<Token> Code = File.tokens();
  unsigned End = *Name + 1;
  if (const std::optional<unsigned> Last =
          File.tokenAt(Variable.getTypeSourceInfo()->getTypeLoc().getEndLoc()))
    End = std::max(End, *Last + 1);
  if (End >= Code.size() || !Code[End].isOneOf(";", ",", "=", "{"))
    return;
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Variable.getInit());
  const bool IsZeros = !Variable.hasInit() || (Construction && Construction->getNumArgs() == 0 &&
                                               Construction->getConstructor()->isTrivial());
  Out.insertAfter(End - 1,
                  llvm::formatv(" __attribute__((aligned(4096), section(\".{0}.unwarp.paged\")))",
                                IsZeros ? "bss" : "data"));
  Out.append(File.position(Variable.getLocation()),
             llvm::formatv("static const ::unwarp::check::OwnPages "
                           "unwarpOwnPages{0}(__builtin_addressof({1}));",
                           Number, Pair.Name));
}

} // namespace

void addHostChecks(const HostRequest &Request, Edits &Out) {
  const auto &[File, Declared] = Request.Host;
  for (const FunctionDecl *Function : Declared.Functions)
    if (const ExecutionSpace Space = executionSpaceOf(*Function, File);
        (Space == ExecutionSpace::Host || Space == ExecutionSpace::Caller) &&
        !Function->isConstexprSpecified())
      markCalls(*Function, File, Out);
  if (File.environment().Emulation)
    return Out.append({"<unwarp>", 1}, "static const bool unwarpEmulates __attribute__((unused)) = "
                                       "(::unwarp::check::allowHostAccesses(), true);");
  for (const auto [Number, Variable] : llvm::enumerate(Request.Variables))
    if (Variable.OnHost)
      givePages(Variable, Number, File, Out);
}

} // namespace unwarp
