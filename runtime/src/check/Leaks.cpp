// Finds allocations that pile up. When one place has made many that are still live, we search the
// process for pointers to them. Those that have none, and that are neither used nor freed until the
// exit, are leaks. By the exit itself, a buffer that was simply held has no pointer either.
#include "check/HostGuard.h"
#include "exec/Fiber.h"
#include "support/Files.h"
#include "support/Format.h"
#include "support/ProcessWide.h"
#include "support/Unscanned.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <map>
#include <sstream>

namespace unwarp::check {

struct LeakSearches {
  struct Counts {
    size_t Live = 0, Peak = 0;
  };

  std::mutex Lock;
  std::map<const CallStack *, Counts> ByPlace;
  /// The bytes that searches may still read.
  ptrdiff_t Budget = ptrdiff_t{4} << 30;
};

namespace {

constexpr size_t FewestLost = 3, SearchedAtOnce = size_t{256} << 10;

/// Crosses out the allocations that some word of memory points into.
class PointerSearch {
public:
  PointerSearch(const std::vector<std::shared_ptr<Region>> &Sought, ptrdiff_t &Budget)
      : Budget(Budget) {
    for (const std::shared_ptr<Region> &Each : Sought)
      Left.emplace(uintptr_t(Each->Base), Each.get());
  }
  PointerSearch(const PointerSearch &) = delete;
  PointerSearch &operator=(const PointerSearch &) = delete;
  ~PointerSearch() {
    if (Buffer)
      explicit_bzero(Buffer, SearchedAtOnce);
    freeUnscanned(Buffer);
    if (File >= 0)
      close(File);
  }

  /// Returns false if the search cannot go on.
  bool search(uintptr_t Start, uintptr_t End) {
    for (uintptr_t At = Start; At < End && !Left.empty();) {
      const uintptr_t Page = At - At % PageSize, Last = std::min(End, Page + SearchedAtOnce);
      std::array<unsigned char, SearchedAtOnce / PageSize> Resident{};
      if (File < 0 || !Buffer || Budget < 0)
        return false;
      mincore(reinterpret_cast<void *>(Page), Last - Page, Resident.data());
      const auto IsResident = [](unsigned char Bits) { return Bits & 1; };
      const auto First = std::ranges::find_if(Resident, IsResident);
      const auto Past = std::find_if_not(First, Resident.end(), IsResident);
      const uintptr_t From = std::max(At, Page + (First - Resident.begin()) * PageSize);
      const uintptr_t To = std::min(Last, Page + (Past - Resident.begin()) * PageSize);
      At = From < To ? searchResident(From, To) : Last;
    }
    return true;
  }

  UnscannedMap<uintptr_t, Region *> Left;

private:
  /// Returns where to go on. Unlike a load, this read is safe if another thread unmaps the memory.
  uintptr_t searchResident(uintptr_t From, uintptr_t To) {
    const size_t Count = std::max<ssize_t>(pread(File, Buffer, To - From, off_t(From)), 0) / 8;
    Budget -= ptrdiff_t(To - From);
    for (size_t I = 0; I < Count && !Left.empty(); ++I) {
      if (I + 1 < Count && UnscannedHeader{Buffer[I], Buffer[I + 1]}.isValid()) {
        I += 1 + Buffer[I] / 8;
        To = std::max(To, From + (I + 1) * 8);
      } else if (Buffer[I] >= Left.begin()->first) {
        const auto Before = std::prev(Left.upper_bound(Buffer[I]));
        if (Buffer[I] - Before->first <= Before->second->Size)
          Left.erase(Before);
      }
    }
    return To;
  }

  ptrdiff_t &Budget;
  const int File = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  uint64_t *const Buffer = static_cast<uint64_t *>(allocateUnscanned(SearchedAtOnce));
};

[[gnu::noinline]] void markLost(const CallStack *AllocatedAt, uintptr_t StackInUse,
                                ptrdiff_t &Budget) {
  const std::vector<std::shared_ptr<Region>> Live = liveRegions();
  std::vector<std::shared_ptr<Region>> Sought;
  std::ranges::copy_if(Live, std::back_inserter(Sought),
                       [&](const auto &Each) { return Each->AllocatedAt == AllocatedAt; });
  const OpenMemory Open;
  PointerSearch Pointers(Sought, Budget);
  std::istringstream Mappings(readWholeFile("/proc/self/maps").value_or(""));
  bool IsComplete = false;
  for (std::string Line; std::getline(Mappings, Line);) {
    uintptr_t Start = 0, End = 0;
    char Dash = 0;
    std::string Access;
    std::istringstream(Line) >> std::hex >> Start >> Dash >> End >> Access;
    if (!Access.starts_with("rw"))
      continue;
    // The guarded ranges are mostly empty, and so is the stack below us.
    if (isGuarded(reinterpret_cast<void *>(Start)))
      continue;
    if (osThreadStack().contains(reinterpret_cast<void *>(Start + PageSize)) && StackInUse < End)
      Start = std::max(Start, StackInUse);
    if (!(IsComplete = Pointers.search(Start, End)))
      return;
  }
  for (const std::shared_ptr<Region> &Each : Live)
    if (isGuarded(Each->Base))
      IsComplete &= Pointers.search(uintptr_t(Each->Base), uintptr_t(Each->Base) + Each->Size);
  if (IsComplete)
    for (const auto &[Base, Each] : Pointers.Left)
      Each->IsLost = true;
}

} // namespace

void searchForLeaks(const CallStack *AllocatedAt) {
  if (!AllocatedAt || guardedRange(false).empty() || isSuppressed(Kind::Leak))
    return;
  LeakSearches &All = processWide<LeakSearches>();
  std::scoped_lock Guard(All.Lock);
  auto &[Live, Peak] = All.ByPlace[AllocatedAt];
  if (++Live <= Peak)
    return;
  Peak = Live;
  if (Live <= FewestLost || (Live > 2 * FewestLost && !std::has_single_bit(Live)))
    return;
  // The program's pointers may be in registers.
  __builtin_unwind_init();
  const uintptr_t Lowest = 0;
  markLost(AllocatedAt, uintptr_t(&Lowest), All.Budget);
}

void forgetAllocationAt(const CallStack *AllocatedAt) {
  LeakSearches &All = processWide<LeakSearches>();
  std::scoped_lock Guard(All.Lock);
  if (const auto Found = All.ByPlace.find(AllocatedAt); Found != All.ByPlace.end())
    Found->second.Live -= Found->second.Live > 0;
}

void reportLeaks() {
  struct Pile {
    size_t Count = 0, Bytes = 0, Lost = 0;
  };
  std::map<const CallStack *, Pile> Piles;
  for (const std::shared_ptr<Region> &Each : liveRegions()) {
    Pile &Same = Piles[Each->AllocatedAt];
    Same = {Same.Count + 1, Same.Bytes + Each->Size, Same.Lost + Each->IsLost};
  }
  for (const auto &[From, Each] : Piles)
    if (Each.Lost >= FewestLost)
      report({.What = Kind::Leak,
              .At = {},
              .Text = format("%zu allocations of %zu bytes in all pile up: the program loses its "
                             "pointers to them",
                             Each.Count, Each.Bytes),
              .From = From});
}

} // namespace unwarp::check
