// A grid that is the only work on any device may update memory with plain instructions in place of
// atomic ones, one worker at a time.
#pragma once

#include <chrono>

namespace unwarp {

/// Work that may make atomic updates is running while this lives.
class RunningWork {
public:
  RunningWork();
  RunningWork(const RunningWork &) = delete;
  RunningWork &operator=(const RunningWork &) = delete;
  ~RunningWork();
};

/// Each worker of such a grid holds one for each of its updates, plain or not. It must not fault.
class UpdateLock {
public:
  UpdateLock();
  UpdateLock(const UpdateLock &) = delete;
  UpdateLock &operator=(const UpdateLock &) = delete;
  ~UpdateLock();

  /// No other worker holds one, and no other work runs or can start.
  bool isExclusive() const { return Exclusive; }

private:
  bool Exclusive;
  std::chrono::steady_clock::time_point Start;
};

} // namespace unwarp
