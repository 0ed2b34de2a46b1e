#include "host/Heap.h"

#include "check/Hooks.h"
#include "exec/Registry.h"
#include "support/Arithmetic.h"
#include "support/ProcessWide.h"
#include "support/Sanitizers.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>
#include <unordered_map>

using namespace unwarp;

namespace {

/// Mapped but unused, on each side of a mapping's blocks.
constexpr size_t Margin = 256 << 10;
/// The least that follows a small block.
constexpr size_t Padding = 256;
/// Smaller blocks share chunks.
constexpr size_t LargeBlock = 4 << 20, ChunkSize = 32 << 20;
/// Successive large blocks start this much further into their first huge page, so that equal
/// indices into equal arrays fall into different cache sets.
constexpr size_t StaggerStep = 4096 + 3 * BlockAlignment, StaggerSteps = 16;
/// Any machine can back this much, so until then we do not spend time asking.
constexpr size_t UncheckedBytes = 64 << 20;

} // namespace

namespace unwarp {

/// Maps memory for large blocks and chunks. It keeps released mappings for reuse, since fresh pages
/// cost more than most kernels spend on them.
class Mappings {
public:
  char *take(size_t Size) {
    size_t Capacity = roundUp(Size + StaggerStep * StaggerSteps, HugePage);
    std::optional<Mapping> Taken = reuse(Capacity);
    if (!Taken) {
      // Dropping as much as we add keeps the cache from raising the process's peak.
      shrinkCacheTo(CachedBytes - std::min(CachedBytes, Capacity));
      Taken = map(Size, Capacity);
    }
    if (!Taken) {
      shrinkCacheTo(0);
      Taken = map(Size, Capacity);
    }
    if (!Taken)
      return nullptr;
    char *Block = Taken->Aligned + Count++ % StaggerSteps * StaggerStep;
    Live.emplace(Block, *Taken);
    return Block;
  }

  void give(char *Block, size_t CacheLimit) {
    Cache.push_back(Live.extract(Block).mapped());
    CachedBytes += Cache.back().Capacity;
    shrinkCacheTo(CacheLimit);
  }

  size_t cachedBytes() const { return CachedBytes; }

private:
  struct Mapping {
    char *Start, *Aligned;
    size_t Capacity;
  };

  static size_t lengthFor(size_t Capacity) { return Capacity + HugePage + 2 * Margin; }

  static std::optional<Mapping> map(size_t Size, size_t Capacity) {
    void *Mapped = mmap(nullptr, lengthFor(Capacity), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Mapped == MAP_FAILED)
      return std::nullopt;
    auto *Start = static_cast<char *>(Mapped);
    auto Address = reinterpret_cast<uintptr_t>(Start);
    char *Aligned = Start + (roundUp(Address + Margin, HugePage) - Address);
    // A last huge page that would be mostly empty is not worth clearing.
    preferHugePages(Aligned, Size + HugePage / 2);
    return Mapping{Start, Aligned, Capacity};
  }

  std::optional<Mapping> reuse(size_t Capacity) {
    auto Found = std::find_if(Cache.rbegin(), Cache.rend(), [&](const Mapping &Cached) {
      return Cached.Capacity >= Capacity && Cached.Capacity <= Capacity + Capacity / 4;
    });
    if (Found == Cache.rend())
      return std::nullopt;
    Mapping Reused = *Found;
    Cache.erase(std::next(Found).base());
    CachedBytes -= Reused.Capacity;
    return Reused;
  }

  void shrinkCacheTo(size_t Bytes) {
    for (; CachedBytes > Bytes; Cache.pop_front()) {
      munmap(Cache.front().Start, lengthFor(Cache.front().Capacity));
      CachedBytes -= Cache.front().Capacity;
    }
  }

  std::unordered_map<char *, Mapping> Live;
  /// Oldest first.
  std::deque<Mapping> Cache;
  size_t CachedBytes = 0, Count = 0;
};

/// The unused ranges of the chunks. Margins keep chunks apart, so ranges merge only within one.
class FreeRanges {
public:
  /// Takes the start of the smallest range that is large enough.
  char *take(size_t Size) {
    auto Found = BySize.lower_bound({Size, nullptr});
    if (Found == BySize.end())
      return nullptr;
    auto [Length, Start] = *Found;
    erase(Start, Length);
    if (Length > Size)
      insert(Start + Size, Length - Size);
    return Start;
  }

  /// Returns the range that the bytes have become part of.
  std::pair<char *, size_t> give(char *Start, size_t Length) {
    if (auto Next = ByAddress.find(Start + Length); Next != ByAddress.end()) {
      Length += Next->second;
      erase(Next->first, Next->second);
    }
    if (auto Next = ByAddress.lower_bound(Start); Next != ByAddress.begin()) {
      auto [Before, LengthBefore] = *std::prev(Next);
      if (Before + LengthBefore == Start) {
        erase(Before, LengthBefore);
        Start = Before;
        Length += LengthBefore;
      }
    }
    insert(Start, Length);
    return {Start, Length};
  }

  void erase(char *Start, size_t Length) {
    ByAddress.erase(Start);
    BySize.erase({Length, Start});
  }

private:
  void insert(char *Start, size_t Length) {
    ByAddress.emplace(Start, Length);
    BySize.emplace(Length, Start);
  }

  std::map<char *, size_t> ByAddress;
  std::set<std::pair<size_t, char *>> BySize;
};

/// The blocks of a checked program. Each has pages of its own, and a gap that an overrun lands in.
class GuardedBlocks {
public:
  explicit GuardedBlocks(bool HostMayUse) : HostMayUse(HostMayUse) {}

  char *take(size_t Size) {
    if (Range.empty() && (Range = check::guardedRange(HostMayUse)).size() > WidestGap)
      Free.give(Range.data() + WidestGap, Range.size() - WidestGap);
    char *Start = Size < Range.size() ? Free.take(spanFor(Size)) : nullptr;
    if (Start && Size >= LargeBlock)
      preferHugePages(Start + Lead, Size);
    return Start ? Start + Lead : nullptr;
  }

  bool holds(const char *Block) const {
    return uintptr_t(Block) - uintptr_t(Range.data()) < Range.size();
  }

  void give(char *Block, size_t Size) {
    madvise(Block - Lead, spanFor(Size), MADV_DONTNEED);
    Free.give(Block - Lead, spanFor(Size));
  }

private:
  static constexpr size_t Lead = 4096, NarrowestGap = 64 << 10, WidestGap = 64 << 20;

  static size_t spanFor(size_t Size) {
    return roundUp(Lead + Size + std::clamp(Size, NarrowestGap, WidestGap), Lead);
  }

  bool HostMayUse;
  std::span<char> Range;
  FreeRanges Free;
};

class Heap {
public:
  char *allocate(size_t Size, bool HostMayUse) {
    std::lock_guard Lock(Mutex);
    if (!canBack(Size))
      return nullptr;
    char *Block = check::isOn() ? Guarded[HostMayUse].take(Size) : nullptr;
    if (!Block)
      Block = UsesMalloc          ? allocateExact(Size)
              : Size < LargeBlock ? allocateSmall(Size)
                                  : Mapped.take(Size);
    if (Block) {
      LiveBytes += Size;
      count(Size, true);
    }
    return Block;
  }

  void release(char *Block, size_t Size) {
    std::lock_guard Lock(Mutex);
    LiveBytes -= Size;
    count(Size, false);
    if (GuardedBlocks &From = Guarded[Guarded[1].holds(Block)]; From.holds(Block))
      From.give(Block, Size);
    else if (UsesMalloc)
      std::free(Block);
    else if (Size < LargeBlock)
      releaseSmall(Block, Size);
    else
      Mapped.give(Block, cacheLimit());
  }

  MemoryInfo info() {
    std::lock_guard Lock(Mutex);
    if (!Budget.Total)
      Budget = systemMemory();
    return {Budget.Free - std::min(Budget.Free, LiveBytes), Budget.Total};
  }

  void countForeign(size_t Size, bool Added) {
    std::lock_guard Lock(Mutex);
    count(Size, Added);
  }

  size_t largest() const { return Largest.load(std::memory_order_relaxed); }

private:
  /// The system hands out pages only when they are touched, and then kills a process that it cannot
  /// serve. So live blocks count against what was free before them.
  bool canBack(size_t Size) {
    auto Fits = [&](size_t Limit) { return Size <= Limit && LiveBytes <= Limit - Size; };
    if (Fits(UncheckedBytes) ||
        (Size < std::max(UncheckedBytes, Mapped.cachedBytes()) && Fits(Budget.Free)))
      return true;
    MemoryInfo Now = systemMemory();
    size_t Obtainable = std::min(Now.Free + Mapped.cachedBytes(), Now.Total);
    // Other processes may have made room since.
    if (!Budget.Total || (!Fits(Budget.Free) && Fits(Obtainable)))
      Budget = {Obtainable, Now.Total};
    return Fits(Budget.Free) && Size <= Obtainable;
  }

  size_t cacheLimit() const { return std::max(Budget.Total / 8, 2 * UncheckedBytes); }

  static char *allocateExact(size_t Size) {
    void *Block = nullptr;
    return posix_memalign(&Block, BlockAlignment, Size) ? nullptr : static_cast<char *>(Block);
  }

  static size_t padded(size_t Size) { return roundUp(Size + Padding, BlockAlignment); }

  char *allocateSmall(size_t Size) {
    if (char *Block = Free.take(padded(Size)))
      return Block;
    char *Chunk = Mapped.take(ChunkSize);
    if (!Chunk)
      return nullptr;
    ++Chunks;
    Free.give(Chunk, ChunkSize);
    return Free.take(padded(Size));
  }

  void releaseSmall(char *Block, size_t Size) {
    auto [Start, Length] = Free.give(Block, padded(Size));
    if (Length < ChunkSize || Chunks == 1)
      return;
    --Chunks;
    Free.erase(Start, Length);
    Mapped.give(Start, cacheLimit());
  }

  void count(size_t Size, bool Added) {
    if (Size < LargeBlock)
      return;
    if (Added)
      LargeSizes.insert(Size);
    else
      LargeSizes.erase(LargeSizes.find(Size));
    Largest = LargeSizes.empty() ? LargeBlock : *LargeSizes.rbegin();
  }

  const bool UsesMalloc = sanitizer::watchesHeap();
  std::mutex Mutex;
  Mappings Mapped;
  FreeRanges Free;
  GuardedBlocks Guarded[2] = {GuardedBlocks(false), GuardedBlocks(true)};
  size_t Chunks = 0, LiveBytes = 0;
  /// What the system could give before our blocks took any; zero until it is needed.
  MemoryInfo Budget = {0, 0};
  std::multiset<size_t> LargeSizes;
  std::atomic<size_t> Largest = LargeBlock;
};

char *allocateBlock(size_t Size, MemoryKind Kind) {
  return processWide<Heap>().allocate(Size, Kind != MemoryKind::Device);
}

void releaseBlock(char *Block, size_t Size) {
  auto *Release = +[](char *Start, size_t Bytes) { processWide<Heap>().release(Start, Bytes); };
  if (check::isOn())
    check::releaseLater(Block, Size, Release);
  else
    Release(Block, Size);
}

MemoryInfo heapInfo() { return processWide<Heap>().info(); }
void addForeignBlock(size_t Size) { processWide<Heap>().countForeign(Size, true); }
void removeForeignBlock(size_t Size) { processWide<Heap>().countForeign(Size, false); }
size_t largestAllocation() { return std::max(processWide<Heap>().largest(), largestVariable()); }

} // namespace unwarp
