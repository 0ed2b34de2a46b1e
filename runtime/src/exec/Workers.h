// Shares a numbered range of work between the calling thread and the cores that are idle.
#pragma once

#include <cstdint>
#include <optional>

namespace unwarp {

struct Range {
  uint64_t First, Last;
};

struct WorkPlan {
  uint64_t Count;
  unsigned Workers;
  /// What an item took last time, or 0. Cheap work stays on the calling thread.
  double NanosecondsPerItem = 0;
  /// Items start in rising order. Otherwise each worker starts on its own share, the same in every
  /// launch, where its cache is still warm.
  bool InOrder = false;
  /// Ranges hold one item, so that no item is held back by a worker that waits.
  bool OneAtATime = false;
};

class SharedWork;

/// One worker's source of ranges. It sizes them by how long the earlier ones took.
class Claimer {
public:
  Claimer(SharedWork &Work, unsigned Rank);

  /// Nothing when the work is all taken, or when this worker should return so that the cores can be
  /// dealt out again.
  std::optional<Range> next();
  /// One more item for a worker that cannot return yet; nothing only when the work is all taken.
  std::optional<Range> nextWhileWaiting();

  /// How many workers there are, this one included.
  unsigned teamSize() const;
  uint64_t elapsed() const { return Latest - Start; }

private:
  void measure();
  bool shouldReturn();
  std::optional<Range> claim(uint64_t Most);

  SharedWork &Work;
  unsigned Rank, Part;
  uint64_t Start, Latest;
  uint64_t Claimed = 0;
  double NanosecondsPerItem;
};

/// Calls `Body` on each worker, perhaps repeatedly, until all items are claimed or it returns
/// false. Returns the nanoseconds that the workers spent in all.
uint64_t shareWork(const WorkPlan &Plan, bool (*Body)(void *Context, Claimer &), void *Context);

/// Counts a library that starts OpenMP regions of its own among the busy cores. It gets them all if
/// all are idle, and otherwise its regions keep to the calling thread. Each region gets as many
/// threads as omp_get_max_threads() says, since OpenBLAS's threads wait for one another.
class CoreLease {
public:
  CoreLease();
  CoreLease(const CoreLease &) = delete;
  CoreLease &operator=(const CoreLease &) = delete;
  ~CoreLease();

private:
  unsigned TeamInDeviceMode = 0;
  unsigned Held;
  /// The program's OpenMP settings, which come back when the lease ends.
  int Threads, Dynamic;
};

} // namespace unwarp
