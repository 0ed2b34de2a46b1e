// Clang's code generator, run over a finished AST for only what is asked of it.
#pragma once

#include "Fallback/Fallback.h"

#include "clang/Basic/CodeGenOptions.h"
#include "clang/CodeGen/ModuleBuilder.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace unwarp {

class Generator {
public:
  /// The definitions that it `Knows` are generated once something needs them. The others stay
  /// declarations.
  Generator(const ParsedFile &File, const clang::CodeGenOptions &Options,
            llvm::LLVMContext &Context, llvm::function_ref<bool(const clang::Decl &)> Knows);

  /// Until `finish`, a declaration of the function or the variable.
  llvm::GlobalValue &require(const clang::ValueDecl &Declared);
  /// Null after an error, which is among the file's complaints.
  std::unique_ptr<llvm::Module> finish();

  clang::CodeGenerator &clang() const { return *Clang; }

private:
  const ParsedFile &File;
  std::unique_ptr<clang::CodeGenerator> Clang;
};

} // namespace unwarp
