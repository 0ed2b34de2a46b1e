#include "Fallback/Generator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace unwarp {

/// The generator finds the functions that are defined in a class by itself, and naming each one in
/// the standard library would take a while.
static bool needsIntroduction(const clang::Decl &Defined) {
  const auto *Function = dyn_cast<clang::FunctionDecl>(&Defined);
  if (Defined.isTemplated() || !Function)
    return !Defined.isTemplated();
  return Function->doesThisDeclarationHaveABody() &&
         (!Function->getLexicalDeclContext()->isRecord() ||
          Function->getASTContext().DeclMustBeEmitted(Function));
}

Generator::Generator(const ParsedFile &File, const clang::CodeGenOptions &Options,
                     LLVMContext &Context, function_ref<bool(const clang::Decl &)> Knows)
    : File(File) {
  clang::CompilerInstance &Compiler = File.compiler();
  Clang = clang::CreateLLVMCodeGen(
      Compiler.getDiagnostics(), Options.MainFileName, Compiler.getVirtualFileSystemPtr(),
      Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(), Options, Context);
  Clang->Initialize(File.context());
  for (clang::Decl *Defined : File.definitions()) {
    if (!needsIntroduction(*Defined) || !Knows(*Defined))
      continue;
    if (auto *Class = dyn_cast<clang::CXXRecordDecl>(Defined))
      Clang->HandleVTable(Class);
    else
      Clang->HandleTopLevelDecl(clang::DeclGroupRef(Defined));
  }
}

GlobalValue &Generator::require(const clang::ValueDecl &Declared) {
  const auto *Function = dyn_cast<clang::FunctionDecl>(&Declared);
  const clang::GlobalDecl Global =
      Function ? clang::GlobalDecl(Function) : clang::GlobalDecl(cast<clang::VarDecl>(&Declared));
  return *cast<GlobalValue>(
      Clang->GetAddrOfGlobal(Global, /*isForDefinition=*/false)->stripPointerCasts());
}

std::unique_ptr<Module> Generator::finish() {
  Clang->HandleTranslationUnit(File.context());
  return Clang->ReleaseModule();
}

} // namespace unwarp
