#include "check/TrackedMemory.h"

#include "check/BlockChecker.h"
#include "check/Hooks.h"
#include "support/ProcessWide.h"
#include "support/Unscanned.h"

#include <unwarp/device_library.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>

namespace unwarp::check {
namespace {

using Source = HeapBlock::Source;

// Freed memory is held back up to this many bytes, so that its addresses stay recognizable.
constexpr size_t QuarantineSize = size_t{64} << 20;
// Keeps a small overrun from landing in the next block.
constexpr size_t Redzone = 64;

struct TrackedMemory {
  void add(HeapBlock Added) {
    // What was freed at these addresses is gone for good now.
    auto First = Blocks.lower_bound(Added.Start);
    if (First != Blocks.begin() && holds(std::prev(First)->second, Added.Start))
      --First;
    Blocks.erase(First, Blocks.lower_bound(Added.Start + std::max<size_t>(Added.Size, 1)));
    Blocks.emplace(Added.Start, Added);
  }

  HeapBlock *find(const volatile void *Address) {
    auto After = Blocks.upper_bound(const_cast<const void *>(Address));
    if (After == Blocks.begin() || !holds(std::prev(After)->second, Address))
      return nullptr;
    return &std::prev(After)->second;
  }

  static bool holds(const HeapBlock &Block, const volatile void *Address) {
    return uintptr_t(Address) - uintptr_t(Block.Start) < std::max<size_t>(Block.Size, 1);
  }

  struct Held {
    char *Start;
    size_t Size;
    void (*Release)(char *, size_t);
  };

  // The records stay until their addresses are allocated again.
  void quarantine(Held Freed) {
    if (Freed.Size > QuarantineSize)
      return Freed.Release(Freed.Start, Freed.Size);
    Quarantine.push_back(Freed);
    for (Quarantined += Freed.Size + Redzone; Quarantined > QuarantineSize;
         Quarantine.pop_front()) {
      const Held &Oldest = Quarantine.front();
      Quarantined -= Oldest.Size + Redzone;
      Oldest.Release(Oldest.Start, Oldest.Size);
    }
  }

  std::mutex Lock;
  UnscannedMap<const void *, HeapBlock> Blocks;
  std::deque<Held> Quarantine;
  size_t Quarantined = 0;
};

void *track(Site At, void *Address, size_t Size, Source From) {
  if (Address) {
    TrackedMemory &All = processWide<TrackedMemory>();
    std::scoped_lock Guard(All.Lock);
    All.add(
        {static_cast<char *>(Address), Size, CurrentThread ? From : Source::Scratch, false, At});
  }
  return Address;
}

bool reportIfFreed(Site At, const HeapBlock *Block) {
  if (!Block || !Block->IsFreed || Block->From == Source::Host)
    return false;
  reportHere({Kind::BadFree, At, "memory is freed twice", {{Block->At, "first freed here"}}});
  return true;
}

void forgetScratch(const void *Address) {
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  if (const HeapBlock *Block = All.find(Address); Block && Block->From != Source::Host)
    All.Blocks.erase(Block->Start);
}

} // namespace

std::optional<HeapBlock> findHeapBlock(const void *Address, size_t Reach) {
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  if (const HeapBlock *Holder = All.find(Address))
    return *Holder;
  std::optional<HeapBlock> Nearest;
  auto After = All.Blocks.upper_bound(Address);
  if (After != All.Blocks.end() && uintptr_t(After->first) - uintptr_t(Address) <= Reach) {
    Nearest = After->second;
    Reach = uintptr_t(After->first) - uintptr_t(Address);
  }
  if (After != All.Blocks.begin())
    if (const HeapBlock &Before = std::prev(After)->second;
        uintptr_t(Address) - uintptr_t(Before.Start + Before.Size) < Reach)
      Nearest = Before;
  return Nearest;
}

void trackAllocation(const char *Start, size_t Size, const CallStack *From) {
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  // A pool hands a block out again while earlier kernels on the stream still use all of it.
  const HeapBlock *Earlier = All.find(Start);
  if (Earlier && Earlier->Start == Start && !Earlier->IsFreed)
    Size = std::max(Size, Earlier->Size);
  All.add({Start, Size, Source::Host, false, {}, From});
}

void releaseLater(char *Start, size_t Size, void (*Release)(char *, size_t)) {
  const std::shared_ptr<Region> Was = findRegion(Start);
  const CallStack *From = Was && Was->FreedAt ? Was->FreedAt.load() : currentStack();
  removeRegion(Start);
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  if (HeapBlock *Block = All.find(Start)) {
    Block->IsFreed = true;
    Block->Stack = From;
  }
  All.quarantine({Start, Size, Release});
}

void noteStatic(void *Address, size_t Size) noexcept {
  if (!findHeapBlock(Address))
    track({}, Address, Size, Source::Static);
}

void *malloc(Site At, size_t Size) noexcept {
  void *Block = std::malloc(std::max(Size, Size + Redzone));
  if (addToDeviceHeap(Block, Size))
    return track(At, Block, Size, Source::Malloc);
  std::free(Block);
  return nullptr;
}

void *noteNew(Site At, void *Address, size_t Size) noexcept {
  return track(At, Address, Size, Source::New);
}

void free(Site At, void *Address) noexcept {
  removeFromDeviceHeap(Address);
  if (!CurrentThread || !Address) {
    forgetScratch(Address);
    return std::free(Address);
  }
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  HeapBlock *Block = All.find(Address);
  if (reportIfFreed(At, Block))
    return;
  // Under -deviceemu, the host's libraries allocate too.
  if (!Block && CurrentThread->OnHostThread)
    return std::free(Address);
  if (!Block || Block->Start != Address || Block->From == Source::Host ||
      Block->From == Source::Static)
    return reportHere(
        {Kind::BadFree, At, "free() of an address that malloc() in device code did not return"});
  Block->IsFreed = true;
  Block->At = At;
  All.quarantine(
      {static_cast<char *>(Address), Block->Size, [](char *Start, size_t) { std::free(Start); }});
}

void *noteDelete(Site At, void *Address) noexcept {
  removeFromDeviceHeap(Address);
  if (!CurrentThread || !Address) {
    forgetScratch(Address);
    return Address;
  }
  TrackedMemory &All = processWide<TrackedMemory>();
  std::scoped_lock Guard(All.Lock);
  HeapBlock *Block = All.find(Address);
  if (reportIfFreed(At, Block))
    return nullptr;
  if (Block && Block->From != Source::Host) {
    Block->IsFreed = true;
    Block->At = At;
  }
  return Address;
}

} // namespace unwarp::check
