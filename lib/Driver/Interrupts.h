// Leaves no temporary file and no child process behind after Ctrl-C, a kill or a crash.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace unwarp {

/// Call once, before any other thread starts.
void handleInterrupts();

/// Removes a file or folder when it goes out of scope, or when the process is interrupted.
class Disposable {
public:
  explicit Disposable(std::string Path);
  ~Disposable();
  Disposable(const Disposable &) = delete;
  Disposable &operator=(const Disposable &) = delete;

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// Calls `Start`, which returns a process id, and then `Wait`. An interrupt in between is passed
/// on to that process, and then this call never returns.
void superviseChild(llvm::function_ref<int()> Start, llvm::function_ref<void()> Wait);

} // namespace unwarp
