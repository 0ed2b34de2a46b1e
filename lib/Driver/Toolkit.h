// unwarp's own headers and libraries, laid out like a CUDA toolkit, and keeping real ones out.
#pragma once

#include "Driver/Options.h"

#include "llvm/Support/Error.h"

namespace unwarp {

struct Toolkit {
  std::string Root;
  /// What programs are built for.
  Processor Target = OwnProcessor;

  /// Finds the root from the program's own path, so that an installation can be moved.
  static llvm::Expected<Toolkit> locate(llvm::StringRef Executable);

  std::string includeDirectory() const { return Root + "/include"; }
  std::string libraryDirectory() const;
  bool hasLibrary(llvm::StringRef Name) const;
};

/// As target triples spell it.
llvm::StringRef nameOf(Processor Target);

/// The text of `--version`, which build systems search for nvcc's own lines.
std::string versionText();

/// `__CUDA_ARCH__` for the architecture that an 8.0 device would pick among those asked for.
unsigned cudaArchitecture(const LanguageOptions &Language);

/// The macros that nvcc defines for a file of this kind, apart from `__CUDA_ARCH__`.
std::vector<std::pair<std::string, unsigned>> nvccMacros(InputKind Kind, const Options &Opts);

/// Drops a real toolkit's folders from the search for headers. Makefiles often name them.
void dropForeignHeaders(LanguageOptions &Language);

/// The same for CPATH and its kin, in this process and its children.
void dropForeignHeadersFromEnvironment();

/// Makes a request for one of NVIDIA's libraries, by name or by path, mean ours. Where we have none
/// it is dropped with a warning, so that only a program that does call it fails to link.
void replaceForeignLibraries(Options &Opts, const Toolkit &Kit);

} // namespace unwarp
