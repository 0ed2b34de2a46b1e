// The things that a stream or a graph can run.
#pragma once

#include "check/Hooks.h"
#include "exec/Grid.h"
#include "exec/LaunchRecord.h"
#include "host/Context.h"

#include <functional>
#include <variant>

namespace unwarp {

/// Where a piece of work runs.
struct WorkSite {
  Context &Owner;
  uint64_t StreamId;
  /// Under --check.
  const check::Ticket *Turn = nullptr;
};

struct KernelWork {
  LaunchRecord Record;
  bool Cooperative;
  /// What the launching thread's OpenMP settings allowed.
  unsigned Workers;
};

struct Pitched {
  char *Base;
  size_t Pitch = 0, SlicePitch = 0;

  bool operator==(const Pitched &) const = default;
};

struct Box {
  size_t RowBytes, Rows = 1, Slices = 1;

  bool operator==(const Box &) const = default;
  size_t bytes() const { return RowBytes * Rows * Slices; }
  bool empty() const { return !RowBytes || !Rows || !Slices; }
};

struct CopyWork {
  Pitched To, From;
  Box Size;
  cudaMemcpyKind Direction = cudaMemcpyDefault;
  /// Owns `From` where the caller's memory had to be read at once.
  std::shared_ptr<char> Staging = nullptr;
};

struct FillWork {
  Pitched To;
  Box Size;
  uint32_t Value;
  /// 1, 2 or 4.
  unsigned ElementSize = 1;
};

struct HostWork {
  cudaHostFn_t Function;
  void *UserData;
};

struct Task {
  enum Nature : unsigned char {
    Computes,
    Waits,    ///< Computes, and may wait for other streams or the host
    Callback, ///< The program's own code; it runs after a fault too
    Records,  ///< Takes no time to speak of, and runs after a fault too
  };
  std::function<void(const WorkSite &)> Run;
  Nature Kind = Computes;
};

using Work = std::variant<std::monostate, KernelWork, CopyWork, FillWork, HostWork, Task>;

/// Work that does nothing but hold `Object` until its stream gets there.
inline Task keepAlive(std::shared_ptr<const void> Object) {
  return {[Object = std::move(Object)](const WorkSite &) {}, Task::Records};
}

/// Whether it may wait for something that the host or another stream has yet to do.
bool mayWait(const Work &Described);
/// Whether it is host code of the program's, which never runs on the program's own threads.
bool isCallback(const Work &Described);
/// Whether doing it costs less than handing it to another thread.
bool isBrief(const Work &Described);

void run(const Work &Described, const WorkSite &Site);
void runKernel(const Kernel &Launched, const LaunchConfiguration &Configuration,
               const void *const *Arguments, const WorkSite &Site);

/// Whether the caller is a kernel.
inline bool calledByKernel() { return runningGridContext() != nullptr; }
/// Queues work from device code. It runs once the calling grid has ended; a tail launch runs after
/// all the other work that the grid queued.
void submitFromDevice(Work Submitted, bool IsTail);
/// Runs what the calling grid has queued so far, tail launches aside.
void synchronizeOnDevice();

} // namespace unwarp
