#include "check/Regions.h"

#include "check/HostGuard.h"
#include "check/Operation.h"
#include "check/TrackedMemory.h"
#include "exec/Registry.h"
#include "host/Scheduler.h"
#include "support/Format.h"
#include "support/ProcessWide.h"
#include "support/SystemMemory.h"
#include "support/Unscanned.h"

namespace unwarp::check {

struct Regions {
  std::mutex Lock;
  UnscannedMap<const char *, std::shared_ptr<Region>> ByBase;
  /// The shadow memory that may still be taken.
  std::atomic<ptrdiff_t> Room = ptrdiff_t(systemMemory().Total / 2);
  std::once_flag WarnedOfRoom;
};

namespace {

/// Filling more would commit memory that the program may never touch.
constexpr size_t LargestFilled = size_t{1} << 30;
constexpr size_t MaxDisplaced = 32;

std::shared_ptr<Region> makeRegion(const Allocation &Described) {
  return std::allocate_shared<Region>(UnscannedAllocator<Region>(), Described);
}

void addRegion(const std::shared_ptr<Region> &Added) {
  Regions &All = processWide<Regions>();
  std::scoped_lock Guard(All.Lock);
  auto First = All.ByBase.lower_bound(Added->Base);
  if (First != All.ByBase.begin() && std::prev(First)->second->holds(Added->Base, 1))
    --First;
  All.ByBase.erase(First, All.ByBase.lower_bound(Added->Base + Added->Size));
  All.ByBase[Added->Base] = Added;
}

std::shared_ptr<Region> knownRegion(const void *Address) {
  Regions &All = processWide<Regions>();
  std::scoped_lock Guard(All.Lock);
  const auto After = All.ByBase.upper_bound(static_cast<const char *>(Address));
  if (After == All.ByBase.begin() || !std::prev(After)->second->holds(Address, 1))
    return nullptr;
  return std::prev(After)->second;
}

/// For memory of our own that is fresh.
std::shared_ptr<Region> beginLife(const Allocation &Made, const CallStack *From) {
  std::shared_ptr<Region> New = makeRegion(Made);
  New->AllocatedAt = From;
  New->OwnsPages = isGuarded(Made.Base);
  // Under a sanitizer, a block has no room for the rest of its last word.
  if (New->OwnsPages && !New->IsPinned && New->Cells && Made.Size <= LargestFilled &&
      !isSuppressed(Kind::Uninitialized)) {
    const OpenMemory Open;
    fillUnwritten(Made.Base, Made.Size + WordSize);
    New->StartsUnwritten = true;
  }
  addRegion(New);
  return New;
}

} // namespace

Region::Region(const Allocation &Described)
    : Base(Described.Base), Size(Described.Size), Kind(Described.Kind),
      IsPinned(Described.isHost()), IsManaged(Described.isManaged()) {
  Regions &All = processWide<Regions>();
  const auto Bytes = ptrdiff_t(cellCount() * sizeof(Cell));
  if (All.Room >= Bytes)
    Cells = static_cast<Cell *>(allocateUnscanned(Bytes));
  if (!Cells) {
    std::call_once(All.WarnedOfRoom, [] {
      std::fputs("unwarp: warning: shadow memory has taken half of the machine's, so --check "
                 "checks only the bounds of further allocations\n",
                 stderr);
    });
    return;
  }
  All.Room -= Bytes;
  preferHugePages(Cells, Bytes);
  // We must not make memory writable that was not.
  const bool IsReadOnly =
      Kind == MemoryKind::Registered && (Described.Flags & cudaHostRegisterReadOnly);
  if ((IsPinned || IsManaged) && !IsReadOnly)
    Pages = static_cast<PageUse *>(allocateUnscanned(pageCount() * sizeof(PageUse)));
}

Region::~Region() {
  if (Cells)
    processWide<Regions>().Room += ptrdiff_t(cellCount() * sizeof(Cell));
  freeUnscanned(Cells);
  freeUnscanned(Pages);
}

std::string Region::describe() const {
  if (const std::optional<Variable> Named = findVariable(Base))
    return format("'%s'", Named->Name);
  return format("%s allocation of %zu bytes",
                IsPinned    ? "a pinned"
                : IsManaged ? "a managed"
                            : "an",
                Size);
}

void Region::displace(const Displaced &Lost) {
  std::scoped_lock Guard(Lock);
  if (Others.size() == MaxDisplaced)
    Others.erase(Others.begin());
  Others.push_back(Lost);
}

std::shared_ptr<Region> findRegion(const void *Address) {
  if (std::shared_ptr<Region> Known = knownRegion(Address))
    return Known;
  const std::optional<Allocation> Live = findAllocation(Address);
  if (!Live || !Live->Size)
    return nullptr;
  // A variable, or memory that is not our own or is older than the checks.
  std::shared_ptr<Region> New = makeRegion(*Live);
  Regions &All = processWide<Regions>();
  std::scoped_lock Guard(All.Lock);
  std::shared_ptr<Region> &Entry = All.ByBase[New->Base];
  if (!Entry || !Entry->holds(Address, 1))
    Entry = std::move(New);
  return Entry;
}

std::vector<std::shared_ptr<Region>> liveRegions() {
  std::vector<std::shared_ptr<Region>> Live;
  Regions &All = processWide<Regions>();
  std::scoped_lock Guard(All.Lock);
  for (const auto &[Base, Each] : All.ByBase)
    if (!Each->IsFreed)
      Live.push_back(Each);
  return Live;
}

void removeRegion(const void *Base) {
  const std::shared_ptr<Region> Removed = knownRegion(Base);
  if (!Removed)
    return;
  if (!Removed->IsFreed.exchange(true))
    forgetAllocationAt(Removed->AllocatedAt);
  if (Removed->Pages)
    refreshProtection();
  Regions &All = processWide<Regions>();
  std::scoped_lock Guard(All.Lock);
  All.ByBase.erase(Removed->Base);
}

void forgetHistory() {
  // Storing only where something is leaves the untouched pages of a shadow uncommitted.
  const auto Lower = [](AtomicRecord &Value, Record To) {
    if (Value.load() > To)
      Value.store(To);
  };
  for (const std::shared_ptr<Region> &Each : liveRegions()) {
    for (Cell &Word : std::span(Each->Cells, Each->Cells ? Each->cellCount() : 0)) {
      Lower(Word.Write, firstRecordOf(LongAgo));
      Lower(Word.Read, 0);
    }
    for (PageUse &Page : std::span(Each->Pages, Each->Pages ? Each->pageCount() : 0))
      Page.Write = Page.Read = 0;
    Each->Born = Each->LastDisplaced = 0;
    std::scoped_lock Guard(Each->Lock);
    Each->Others.clear();
  }
}

void noteAllocation(const Allocation &Added) {
  if (Added.Kind == MemoryKind::Registered || Added.Kind == MemoryKind::Mapped)
    return addRegion(makeRegion(Added));
  const CallStack *From = currentStack();
  trackAllocation(Added.Base, Added.Size, From);
  if (Added.Kind == MemoryKind::Graph || Added.Kind == MemoryKind::Pooled)
    return;
  beginLife(Added, From);
  searchForLeaks(From);
}

void noteRemoval(const Allocation &Removed) {
  if (Removed.Kind == MemoryKind::Registered || Removed.Kind == MemoryKind::Mapped)
    removeRegion(Removed.Base);
}

void allocateInOrder(Stream &Target, const Allocation &Made) {
  const CallStack *From = Made.Kind == MemoryKind::Graph ? nullptr : currentStack();
  const auto Allocate = [Made, From](const WorkSite &Site) {
    const Operation Allocating(Site.Turn, {.Name = "the allocation"});
    beginLife(Made, From)->Born = Allocating.Described.First;
  };
  schedule(Target, Task{Allocate, Task::Records});
  searchForLeaks(From);
}

void freeInOrder(Stream *Target, char *Base, size_t Size) {
  const auto Free = [Base, From = currentStack()] {
    if (const std::shared_ptr<Region> Freed = knownRegion(Base)) {
      Freed->FreedAt = From;
      if (!Freed->IsFreed.exchange(true))
        forgetAllocationAt(Freed->AllocatedAt);
    }
  };
  if (!Target)
    return Free();
  const auto FreeInTurn = [=](const WorkSite &Site) {
    checkFree(Site.Turn, Base, Size);
    Free();
  };
  schedule(*Target, Task{FreeInTurn, Task::Records});
}

} // namespace unwarp::check
