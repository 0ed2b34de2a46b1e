#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace unwarp {
namespace {

bool hasEmptyValue(QualType Type, const ASTContext &Context) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isScalarType();
  return Type.isTrivialType(Context) ||
         llvm::any_of(Class->ctors(), [](const CXXConstructorDecl *Made) {
           return Made->isDefaultConstructor() && Made->isUserProvided() && !Made->isExplicit() &&
                  Made->getAccess() == AS_public;
         });
}

/// Something that the function is sure to be able to return, or else nothing.
StringRef harmlessResult(const FunctionDecl &Function) {
  const QualType Result = Function.getReturnType();
  if (Function.getDeclaredReturnType()->getContainedDeducedType())
    return "";
  if (!Result->isLValueReferenceType())
    return hasEmptyValue(Result, Function.getASTContext()) ? "{}" : "";
  // It is what `operator=` forgot, and what unoptimized code happens to return.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const bool MeansItself = Method && Method->isImplicitObjectMemberFunction() &&
                           !Method->getMethodQualifiers() &&
                           Result->getPointeeCXXRecordDecl() == Method->getParent();
  return MeansItself ? "*this" : "::unwarp::AnyReference()";
}

} // namespace

void addMissingReturns(const RepairRound &Round) {
  const ParsedFile &File = Round.File;
  // By closing brace. The instantiations of a template must agree.
  std::map<unsigned, StringRef> Results;
  for (const FunctionDecl *Function : Round.Declared.Functions) {
    const SourceLocation End = Function->getBody()->getEndLoc();
    if (Function->isDependentContext() || !File.lacksReturnAt(End))
      continue;
    const std::optional<unsigned> Brace = File.tokenAt(End);
    if (!Brace)
      continue;
    const StringRef Result = harmlessResult(*Function);
    if (StringRef &Known = Results.try_emplace(*Brace, Result).first->second; Known != Result)
      Known = "";
  }
  for (const auto &[Brace, Result] : Results)
    if (!Result.empty())
      Round.Out.insertBefore(Brace, {"return", Result, ";"});
}

} // namespace unwarp
