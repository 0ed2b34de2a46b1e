// The shadow memory of allocations and device variables: four bytes for each of theirs.
#pragma once

#include "check/Records.h"
#include "host/Allocations.h"

#include <mutex>

namespace unwarp::check {

constexpr size_t PageSize = 4096;

/// The last work that has written to a page, and that has read from it.
struct PageUse {
  std::atomic<Serial> Write, Read;
};

class Region {
public:
  explicit Region(const Allocation &Described);
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;
  ~Region();

  bool holds(const void *Address, size_t Bytes) const {
    return Bytes <= Size && uintptr_t(Address) - uintptr_t(Base) <= Size - Bytes;
  }
  /// Cells and pages count from these.
  char *firstWord() const { return Base - uintptr_t(Base) % WordSize; }
  char *firstPage() const { return Base - uintptr_t(Base) % PageSize; }
  size_t pageCount() const { return (Base + Size - firstPage() + PageSize - 1) / PageSize; }
  size_t cellCount() const { return (Base + Size - firstWord() + WordSize - 1) / WordSize; }

  /// Like "an allocation of 64 bytes" or "'table'".
  std::string describe() const;

  /// An access that has lost its cell to another stream's, though a third may race with it.
  struct Displaced {
    size_t Word;
    Record Made;
    bool Writes;
    Serial By;
  };
  void displace(const Displaced &Lost);

  char *const Base;
  const size_t Size;
  const MemoryKind Kind;
  const bool IsPinned, IsManaged;
  /// Null if there was no room for them.
  Cell *Cells = nullptr;
  /// Null unless the host may use it too.
  PageUse *Pages = nullptr;
  /// It was filled with `Unwritten`.
  bool StartsUnwritten = false;
  const CallStack *AllocatedAt = nullptr;
  /// Nothing else lies in its pages.
  std::atomic<bool> OwnsPages = false;
  /// For memory in stream order, the work that allocated it.
  std::atomic<Serial> Born = 0;
  std::atomic<bool> IsFreed = false;
  std::atomic<const CallStack *> FreedAt = nullptr;
  /// The search for leaks found no pointer to it, and no work has used it since.
  std::atomic<bool> IsLost = false;

  std::mutex Lock;
  std::vector<Displaced> Others;
  std::atomic<Serial> LastDisplaced = 0;
};

/// Also one that its stream has freed.
std::shared_ptr<Region> findRegion(const void *Address);
std::vector<std::shared_ptr<Region>> liveRegions();
void removeRegion(const void *Base);

/// Makes all accesses so far `LongAgo`. No work may be running.
void forgetHistory();

/// Looks for earlier allocations from the same place that the program has lost.
void searchForLeaks(const CallStack *AllocatedAt);
void forgetAllocationAt(const CallStack *AllocatedAt);

} // namespace unwarp::check
