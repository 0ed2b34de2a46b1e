// The driver's effects on the world: temporary files, outputs and other programs.
#pragma once

#include "Driver/Interrupts.h"
#include "Driver/Options.h"

#include "llvm/Support/Error.h"

#include <mutex>

namespace unwarp {

/// A failure whose diagnostics are already on stderr.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  explicit ReportedError(int Status = 1) : Status(Status) {}
  int status() const { return Status; }

  void log(llvm::raw_ostream &OS) const override { OS << "exit status " << Status; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
  static char ID;

private:
  int Status;
};

llvm::Expected<std::string> readFile(llvm::StringRef Path);

class Workspace {
public:
  explicit Workspace(const Options &Opts) : Verbose(Opts.Verbose), DryRun(Opts.DryRun) {}

  /// A path that ends in `Name`, alone in a folder that lasts as long as the workspace.
  llvm::Expected<std::string> temporary(const llvm::Twine &Name);

  /// Has `Make` write a file beside `Output`, which takes its place only if `Make` succeeds.
  llvm::Error produce(llvm::StringRef Output,
                      llvm::function_ref<llvm::Error(const std::string &)> Make) const;

  /// Writes all of `Text` or nothing. `-` is stdout.
  llvm::Error write(llvm::StringRef Output, llvm::StringRef Text) const;

  /// Runs a program. If `Diagnostics` is given, it receives the program's stderr.
  llvm::Error run(const Arguments &Command, std::string *Diagnostics = nullptr);

  /// What a program prints on stdout. Empty under `--dryrun`.
  llvm::Expected<std::string> ask(const Arguments &Command);

  /// Prints a line as `nvcc -v` does, under `-v` and `--dryrun`.
  void trace(const llvm::Twine &Line) const;

private:
  /// `Captured` receives what the program writes to the `Stream`, unless it is null.
  llvm::Error execute(const Arguments &Command, int Stream, std::string *Captured);

  bool Verbose;
  bool DryRun;
  std::mutex FolderLock;
  std::optional<Disposable> Folder;
  unsigned Temporaries = 0;
};

} // namespace unwarp
