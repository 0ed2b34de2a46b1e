// `-p`: a file's includes and macros, as its own build system gives them.
#pragma once

#include "Driver/Options.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace unwarp {

class CompilationDatabase {
public:
  /// `Path` is a compile_commands.json or its folder.
  static llvm::Expected<CompilationDatabase> load(llvm::StringRef Path);

  /// The database's `.cu` files, sorted.
  Arguments cudaFiles() const;

  /// `Given`, preceded by what the database says of `File`.
  llvm::Expected<Options> optionsFor(llvm::StringRef File, const Options &Given) const;

private:
  std::shared_ptr<clang::tooling::CompilationDatabase> Entries;
};

} // namespace unwarp
