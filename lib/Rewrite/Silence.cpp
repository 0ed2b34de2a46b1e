#include "Frontend/Sema/ExecutionSpaces.h"
#include "Rewrite/Passes.h"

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

} // namespace

void silenceDeviceCode(const ParsedFile &File, const Inventory &Declared, Edits &Out) {
  for (const VarDecl *Variable : Declared.Variables)
    if (Variable->isFileVarDecl())
      silence(Variable->getSourceRange(), File, Out);
  for (const FunctionDecl *Function : Declared.Functions) {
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
    if (!isLambdaCallOperator(Function))
      silence(Function->getSourceRange(), File, Out);
    else if (const std::optional<TokenRange> Lambda =
                 File.tokensOf({Function->getLocation(), Function->getEndLoc()}))
      Out.silence(*Lambda);
  }
}

} // namespace unwarp
