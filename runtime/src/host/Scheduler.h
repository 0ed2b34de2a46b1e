// Runs each stream's work in order, and independent streams side by side.
//
// Work runs on the thread that submits it whenever nobody could tell the difference, and on a
// thread that waits for it if no other has begun. Everything else goes to a pool of threads.
#pragma once

#include "host/Work.h"

#include <condition_variable>
#include <deque>
#include <vector>

namespace unwarp {

struct Capture;

/// A point in a stream: after its first `Count` pieces of work. Without a stream it lies in the
/// past.
struct Mark {
  std::shared_ptr<Stream> On;
  uint64_t Count = 0;
  /// Under --check, what lies before it, also once that is past.
  check::SharedTicket Turn = nullptr;
};

/// The scheduler's record of one stream, guarded by its lock.
struct StreamQueue {
  enum class Phase : unsigned char { Idle, Ready, Running, Blocked };
  struct Entry {
    Work Described;
    std::vector<Mark> After;
    check::SharedTicket Turn;
  };

  Phase Now = Phase::Idle;
  std::deque<Entry> Pending;
  uint64_t Submitted = 0, Completed = 0;
  /// Streams whose next entry waits for this one.
  std::vector<Stream *> Dependents;
  std::condition_variable Progressed;
  /// The lowest count that a sleeping thread waits for.
  uint64_t WakeAt = UINT64_MAX;
  size_t IndexInBusy = 0;
  /// Keeps a destroyed stream alive until its work is done.
  std::shared_ptr<Stream> KeepAlive;
};

struct Stream : std::enable_shared_from_this<Stream> {
  enum class Origin : unsigned char { Legacy, PerThread, Created };

  Stream(Context &Owner, Origin Kind, unsigned Flags = 0, int Priority = 0);

  bool isDefault() const { return Kind != Origin::Created; }
  /// Whether it and the legacy stream wait for each other.
  bool isBlocking() const { return Kind != Origin::Legacy && !(Flags & cudaStreamNonBlocking); }
  WorkSite site(const check::Ticket *Turn = nullptr) const {
    return {Owner, Kind == Origin::Legacy ? 0 : Id, Turn};
  }

  Context &Owner;
  const Origin Kind;
  const unsigned Flags;
  const uint64_t Id;
  std::atomic<int> Priority;
  /// The attributes that steer nothing here.
  struct {
    cudaAccessPolicyWindow AccessPolicy = {};
    cudaSynchronizationPolicy SyncPolicy = cudaSyncPolicyAuto;
    cudaLaunchMemSyncDomainMap DomainMap = {};
    cudaLaunchMemSyncDomain Domain = cudaLaunchMemSyncDomainDefault;
  } Hints;

  StreamQueue Queue;
  /// The checker's, and guarded by its lock.
  check::SharedTicket LastTicket;

  /// The capture it takes part in, and the nodes that its next one will follow. They are guarded by
  /// the lock of the graphs.
  std::shared_ptr<Capture> Capturing;
  std::vector<cudaGraphNode_t> CaptureTail;
  std::vector<cudaGraphEdgeData> CaptureTailEdges;
  std::atomic<bool> IsCapturing = false;
};

/// The calling thread's turn at an idle stream, for work that it does itself.
class InlineTurn {
public:
  explicit InlineTurn(Stream &Wanted);
  InlineTurn(const InlineTurn &) = delete;
  InlineTurn &operator=(const InlineTurn &) = delete;
  ~InlineTurn();

  /// False if earlier work comes first.
  explicit operator bool() const { return Taken; }

private:
  Stream *Taken = nullptr;
};

/// Puts work on a stream, behind `After` too, and returns the point just past it. `CallerWaits`
/// promises that the caller has nothing to do until then.
Mark schedule(Stream &Target, Work Described, bool CallerWaits = false, const Mark &After = {});

/// The points past the work given so far to a context's streams.
std::vector<Mark> endsOfWork(const Context &Owner);
/// Has all later work in a context's streams wait for a point.
void holdContext(const Context &Held, const Mark &Until);

bool isReached(const Mark &Point);
/// Whether new work would start at once.
bool isIdle(Stream &Target);

void waitFor(const Mark &Point);
/// Waits until the work that would precede new work in `Target` is done.
void waitFor(Stream &Target);
/// Waits for the work given so far to a context's streams, or to all streams if that is null. Then
/// it flushes their output.
void waitForAll(const Context *Owner);

} // namespace unwarp
