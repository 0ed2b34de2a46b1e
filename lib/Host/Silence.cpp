#include "Frontend/Sema/ExecutionSpaces.h"
#include "Host/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace unwarp {
namespace {

void silence(SourceRange Range, const ParsedFile &File, Edits &Out) {
  const std::optional<unsigned> First = File.tokenAt(Range.getBegin());
  const std::optional<unsigned> Last = File.tokenAt(Range.getEnd());
  if (!First || !Last)
    return;
  const ArrayRef<Token> Code = File.tokens();
  const bool EndsNext = *Last + 1 < Code.size() && Code[*Last + 1].is(";");
  Out.silence({declarationStart(Code, *First), *Last + EndsNext});
}

bool isDeclaredAround(const NamedDecl &Member) {
  for (const DeclContext *Scope = Member.getDeclContext()->getParent(); Scope;
       Scope = Scope->getParent())
    if ((Scope->isFileContext() || Scope->isRecord()) &&
        !Scope->lookup(Member.getDeclName()).empty())
      return true;
  return false;
}

/// g++ objects that `using Array = Array<T, N>` changes the meaning of a name, unless nvcc has
/// respelled it.
void silenceReusedNames(const DeclContext &Scope, const ParsedFile &File, Edits &Out) {
  for (const Decl *Inner : Scope.decls()) {
    if (Inner->isImplicit() || !File.isUserText(Inner->getLocation()))
      continue;
    if (const auto *Member = dyn_cast<NamedDecl>(Inner);
        Member && Member->getIdentifier() && Scope.isRecord() && isDeclaredAround(*Member))
      if (const std::optional<unsigned> Name = File.tokenAt(Member->getLocation()))
        Out.silence({*Name, *Name});
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(Inner))
      Inner = Template->getTemplatedDecl();
    if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Inner))
      silenceReusedNames(*cast<DeclContext>(Inner), File, Out);
  }
}

} // namespace

void silenceDeviceCode(View Host, Edits &Out) {
  const auto &[File, Declared] = Host;
  silenceReusedNames(*File.context().getTranslationUnitDecl(), File, Out);
  for (const VarDecl *Variable : Declared.Variables)
    if (Variable->isFileVarDecl())
      silence(Variable->getSourceRange(), File, Out);
  for (const FunctionDecl *Function : llvm::concat<const FunctionDecl *const>(
           Declared.Functions, Declared.Skipped, Declared.Kernels)) {
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    if (Space == ExecutionSpace::Host || Space == ExecutionSpace::Caller ||
        Function->isTemplateInstantiation())
      continue;
    // The warning that initializers are out of order points at the fields.
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        if (Initializer->isWritten() && Initializer->isMemberInitializer() &&
            Space == ExecutionSpace::Device)
          silence(Initializer->getMember()->getSourceRange(), File, Out);
    if (const std::optional<TokenRange> Body = bodyOf(*Function, File);
        Body && !Function->getBody())
      Out.silence(*Body);
    if (!isLambdaCallOperator(Function))
      silence(Function->getSourceRange(), File, Out);
    else if (const std::optional<TokenRange> Lambda =
                 File.tokensOf({Function->getLocation(), Function->getEndLoc()}))
      Out.silence(*Lambda);
  }
}

} // namespace unwarp
