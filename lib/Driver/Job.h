// What every step of a build works with. Each step makes one output, completely or not at all.
#pragma once

#include "Driver/Toolkit.h"
#include "Driver/Workspace.h"

namespace unwarp {

struct Job {
  const Options &Opts;
  const Toolkit &Kit;
  Workspace &Work;

  /// Like `Workspace::produce`, for a file that the host compiler writes.
  llvm::Error produceWithHost(llvm::StringRef Output,
                              llvm::function_ref<llvm::Error(const std::string &)> Make) const;

  /// Runs the host compiler to write `Path`.
  llvm::Error runHost(const Arguments &Flags, const std::string &Path,
                      std::string *Diagnostics = nullptr) const;

  /// Both at once.
  llvm::Error makeWithHost(const Arguments &Flags, llvm::StringRef Output) const;
};

} // namespace unwarp
