// Runs passes, and skips, times, verifies and prints them on request.
#pragma once

#include "Pipeline/PassOptions.h"
#include "Pipeline/PassTable.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Timer.h"

namespace unwarp {

/// Prints to stderr: trees as it goes, and times when it is destroyed.
class PassRunner {
public:
  explicit PassRunner(PassOptions Options) : Options(std::move(Options)) {}

  /// Leaves out the passes that are disabled or not worth it, and stops at a refusal.
  void run(llvm::ArrayRef<Pass> Passes, Lowering &L);
  void runOne(const Pass &Step, Lowering &L);
  /// Verifies and prints a tree that the pass or the stage `Name` has made.
  void inspect(llvm::StringRef Name, const Lowering &L) const;
  /// For a TimeRegion around a stage. Null unless passes are timed.
  llvm::Timer *timer(llvm::StringRef Name);

private:
  const PassOptions Options;
  llvm::TimerGroup Times{"passes", "Time in each pass"};
  llvm::StringMap<llvm::Timer> Timers;
};

} // namespace unwarp
