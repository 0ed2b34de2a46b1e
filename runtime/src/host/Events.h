// Events: points in streams that the host and other streams can wait for.
#pragma once

#include "host/Scheduler.h"

#include <chrono>
#include <mutex>

namespace unwarp {

namespace ipc {
class SharedEvent;
}

struct Event {
  using Clock = std::chrono::steady_clock;

  /// One recording. A later one replaces it without disturbing those who wait for it.
  struct Record {
    Mark Point;
    /// Written when the stream gets there. Null if the event is not timed.
    std::shared_ptr<Clock::time_point> Time;
    /// Under capture, the point is a set of nodes.
    std::shared_ptr<Capture> Captured;
    std::vector<cudaGraphNode_t> Nodes;
    /// False for an event that was never recorded.
    bool Happened = false;
  };

  Event(Context &Owner, unsigned Flags) : Owner(Owner), Flags(Flags) {}

  Record last() const {
    std::lock_guard Lock(Mutex);
    return Last;
  }
  void replace(Record Newer) {
    std::lock_guard Lock(Mutex);
    std::swap(Last, Newer);
  }

  Context &Owner;
  const unsigned Flags;
  /// Null unless other processes may record it too.
  std::shared_ptr<ipc::SharedEvent> Shared;

private:
  mutable std::mutex Mutex;
  Record Last;
};

cudaError_t findEvent(cudaEvent_t Handle, std::shared_ptr<Event> &Found);
/// Null once it has been destroyed.
cudaEvent_t eventHandle(const Event &Known);

/// These two are for streams that are not under capture.
void recordEvent(Event &Recorded, Stream &Target);
void waitForEvent(Stream &Target, const Event &Awaited);

void destroyEventsOf(const Context &Owner);

} // namespace unwarp
