#include "check/GlobalChecker.h"

#include "check/HostGuard.h"
#include "check/TrackedMemory.h"
#include "support/Format.h"

#include <link.h>
#include <sys/mman.h>

namespace unwarp::check {
namespace {

// An access this near to an allocation is taken to be meant for it.
constexpr size_t Reach = size_t{64} << 20, UnguardedReach = size_t{1} << 20, HeapReach = 64;
constexpr uintptr_t NullPage = 65'536;

/// The segment that holds `Address`, if it is one of string literals and constant tables.
Window readOnlySegment(char *Address) {
  Window Found{Address, 0};
  dl_iterate_phdr(
      [](dl_phdr_info *Image, size_t, void *Context) {
        auto &Wanted = *static_cast<Window *>(Context);
        for (const auto &Segment : std::span(Image->dlpi_phdr, Image->dlpi_phnum)) {
          const Window Each{reinterpret_cast<char *>(Image->dlpi_addr + Segment.p_vaddr),
                            Segment.p_memsz};
          if ((Segment.p_type == PT_GNU_RELRO ||
               (Segment.p_type == PT_LOAD && !(Segment.p_flags & PF_W))) &&
              Each.holds(Wanted.Start, 1)) {
            Wanted = Each;
            return 1;
          }
        }
        return 0;
      },
      &Found);
  return Found;
}

/// Whether the host itself could use the address as its own.
bool isHostMemory(const char *Address) {
  unsigned char Resident = 0;
  if (isGuarded(Address) ||
      mincore(const_cast<char *>(Address) - uintptr_t(Address) % PageSize, 1, &Resident) != 0)
    return false;
  // The device's heap and variables lie among the host's; the allocations of its API do not.
  const std::optional<HeapBlock> Near = findHeapBlock(Address, UnguardedReach);
  if (!Near || (Near->From == HeapBlock::Source::Host && isGuarded(Near->Start)))
    return true;
  const std::optional<HeapBlock> Beside = findHeapBlock(Address, HeapReach);
  return Near->From != HeapBlock::Source::Host &&
         (!Beside || Beside->From == HeapBlock::Source::Scratch);
}

Finding findingNear(const Access &Made, const HeapBlock &Block) {
  const bool Inside =
      Window{const_cast<char *>(Block.Start), Block.Size}.holds(Made.Address, Made.Size);
  const char *Event = Block.IsFreed ? "freed here" : "allocated here";
  return {Block.IsFreed && Inside ? Kind::UseAfterFree : Kind::OutOfBounds,
          Made.At,
          format("%s %s %s allocation of %zu bytes", Made.describe().c_str(),
                 describeOffset(Made.Address, Block.Start, Block.Size).c_str(),
                 Block.IsFreed ? "a freed" : "an", Block.Size),
          {Block.At.File ? Note{Block.At, Event} : noteAt(Block.Stack, Event)}};
}

void markPages(Region &In, const Access &Made, Serial By) {
  size_t First = (Made.Address - In.firstPage()) / PageSize;
  size_t End = (Made.Address + Made.Size - In.firstPage() + PageSize - 1) / PageSize;
  // The host may have the system read into the rest of a large copy's first and last pages, and
  // the system does not retry as our handler does.
  if (Made.Size >= PageSize) {
    First += Made.Address != In.Base && uintptr_t(Made.Address) % PageSize != 0;
    const char *Last = Made.Address + Made.Size;
    End -= Last != In.Base + In.Size && uintptr_t(Last) % PageSize != 0;
  }
  for (size_t Page = First; Page < End; ++Page)
    if (auto &Use = Made.How & Writes ? In.Pages[Page].Write : In.Pages[Page].Read;
        Use.load(std::memory_order_relaxed) != By)
      Use.store(By, std::memory_order_relaxed);
}

} // namespace

void GlobalChecker::workStarts(Operation &Starting) {
  Work = &Starting;
  Times.Settled = firstRecordOf(Starting.Settled);
  Times.Launch = firstRecordOf(Starting.Described.First);
  Times.LaunchSpan = firstRecordOf(Starting.Described.End) - Times.Launch;
  Recent = {};
  Other = {};
  blockStarts(0);
}

void GlobalChecker::blockStarts(uint64_t Number) {
  Number %= Work->Progress.size();
  Progress = &Work->Progress[Number];
  Times.Block = Times.Launch + firstRecordOf(Serial(Number));
  Order.publish();
  GridBarriers = 0;
  HasAcquired = HasFenced = false;
}

std::optional<Window> GlobalChecker::locate(const Access &Made, unsigned Rank) {
  for (const Window &Each : Recent)
    if (Each.holds(Made.Address, Made.Size) && (Each.In || !(Made.How & Writes)))
      return Each;
  const auto Keep = [&](const Window &Found) { return Recent[Replaced++ % Recent.size()] = Found; };

  if (Region *In = Work->use(Made.Address)) {
    HeapBlock Block{In->Base, In->Size, HeapBlock::Source::Host, In->IsFreed};
    Block.Stack = In->IsFreed ? In->FreedAt.load() : In->AllocatedAt;
    if (!In->IsFreed && In->holds(Made.Address, Made.Size)) {
      checkLifetime(*In, Made, Rank);
      return Keep({In->Base, In->Size, In->Cells ? In : nullptr});
    }
    // Mappings that touch are one range.
    if (const char *End = In->Base + In->Size;
        In->Kind == MemoryKind::Mapped && findAllocation(End))
      return Window();
    report(findingNear(Made, Block), Rank);
    return std::nullopt;
  }

  if (const std::optional<HeapBlock> Block = findHeapBlock(Made.Address); Block && !Block->IsFreed)
    if (const Window Whole{const_cast<char *>(Block->Start), Block->Size};
        Whole.holds(Made.Address, Made.Size))
      // Device code may free these while we would keep them.
      return Block->From == HeapBlock::Source::Malloc || Block->From == HeapBlock::Source::New
                 ? Window()
                 : Whole;
  if (const Window Constants = readOnlySegment(Made.Address);
      !(Made.How & Writes) && !Made.Name && Constants.holds(Made.Address, Made.Size))
    return Keep(Constants);

  const bool OnHost = isHostMemory(Made.Address);
  if (OnHost && (Made.How & MayUseHost))
    return Window();
  reportStray(Made, Rank, OnHost);
  return std::nullopt;
}

bool GlobalChecker::isOnHost(const Access &Made) const {
  if (isGuarded(Made.Address) || findRegion(Made.Address))
    return false;
  // The device's heap may have had this address before.
  if (const std::optional<HeapBlock> Block = findHeapBlock(Made.Address))
    return Block->IsFreed && Block->From != HeapBlock::Source::Host;
  return isHostMemory(Made.Address) && !readOnlySegment(Made.Address).Size;
}

void GlobalChecker::checkLifetime(const Region &In, const Access &Made, unsigned Rank) {
  if (const Activity *Allocating = In.Born >= Work->Settled ? unorderedWork(In.Born) : nullptr)
    report(
        {Kind::Unordered,
         Made.At,
         "a use of " + In.describe() + " that another stream may not have made yet",
         {noteAt(Allocating->From, "allocated here, and nothing makes this work wait for that")}},
        Rank);
}

void GlobalChecker::reportStray(const Access &Made, unsigned Rank, bool OnHost) {
  const std::string What = Made.describe();
  const std::optional<HeapBlock> Near =
      findHeapBlock(Made.Address, isGuarded(Made.Address) ? Reach : UnguardedReach);
  if (OnHost)
    report({Kind::HostPointer, Made.At, What + " of host memory, which a GPU cannot reach"}, Rank);
  else if (Near)
    report(findingNear(Made, *Near), Rank);
  else if (uintptr_t(Made.Address) < NullPage)
    report({Kind::OutOfBounds, Made.At, What + " through a null pointer"}, Rank);
  else
    report({Kind::OutOfBounds, Made.At,
            What + format(" at %p, far from any allocation", static_cast<void *>(Made.Address))},
           Rank);
}

// A struct may be copied with its padding or unused fields, so one written word is enough.
bool GlobalChecker::isUninitialized(const Region &In, const Access &Made) const {
  if (!In.StartsUnwritten || !(Made.How & Reads) || (Made.How & InCollective))
    return false;
  return forEachWord(Made.Address - In.Base, Made.Size, [&](size_t Word, Record) {
    const char *At = In.Base + Word * WordSize;
    // The host's stores leave no record, and one of them may be the pattern by chance.
    return looksUnwritten(At) && !In.Cells[Word].Write.load() &&
           (!In.IsManaged || looksUnwritten(At + WordSize) ||
            (Word > 0 && looksUnwritten(At - WordSize)));
  });
}

void GlobalChecker::noteFlag(const Region *In, const Access &Made) {
  if (Made.How & Reads)
    acquire();
  if (Made.How & Writes)
    Progress->Reads.store(publishedTick(), std::memory_order_release);
  // The host may poll it, or be polled.
  if (In && (In->IsPinned || (In->IsManaged && ((Made.How & Volatile) || HasFenced)))) {
    Work->Signals = true;
    assumeOrdered();
  }
}

void GlobalChecker::check(Region &In, const Access &Made, Record Bits, unsigned Rank) {
  if (isUninitialized(In, Made))
    report({Kind::Uninitialized,
            Made.At,
            format("%s %s %s, which nothing has written", Made.describe().c_str(),
                   describeOffset(Made.Address, In.Base, In.Size).c_str(), In.describe().c_str()),
            {noteAt(In.AllocatedAt, "allocated here")}},
           Rank);
  if (Made.How & (Volatile | Atomic))
    noteFlag(&In, Made);
  if (In.Pages)
    markPages(In, Made, Work->Described.First);
  Times.IsUsed = true;
  const Record Own = Times.Now | recordOfRank(Rank) | Bits;
  const size_t Offset = Made.Address - In.firstWord();
  Cell *const Cells = In.Cells;
  const Record Settled = Times.Settled;
  const bool IsWrite = Made.How & Writes;
  forEachWord(Offset, Made.Size, [&](size_t Word, Record Bytes) {
    if (std::max(Cells[Word].Write.load(), Cells[Word].Read.load()) >= Settled)
      checkWord(In, Word, Made, Own | Bytes);
    else if (!IsWrite)
      Cells[Word].Read.store(Own | Bytes);
    return true;
  });
  if (!IsWrite)
    return;
  if (Made.Value && isPlain(Own) && Work->Described.Is == Activity::Form::Kernel)
    std::memmove(Made.Address, Made.Value, Made.Size);
  forEachWord(Offset, Made.Size, [&](size_t Word, Record Bytes) {
    Cells[Word].Write.release(Own | Bytes);
    return true;
  });
}

void GlobalChecker::checkWord(Region &In, size_t Word, const Access &Made, Record Own) {
  Cell &Past = In.Cells[Word];
  const Record Write = Past.Write.acquire();
  const Record Read = Past.Read.acquire();
  const bool IsWrite = Made.How & Writes;
  const bool FollowsWrite =
      Times.isOldInGlobal(Write, Own & RankBits) || checkPair(In, Word, Made, Own, Write, true);
  const bool FollowsRead =
      Times.isOldInGlobal(Read, Own & RankBits) || checkPair(In, Word, Made, Own, Read, false);

  // Of a kernel's readers the first stays, since a writer is most often the latest of them.
  const Record Lost = IsWrite ? Write : Read;
  const bool IsOthers = !Times.isInLaunch(Lost);
  if (!IsWrite && (FollowsRead || IsOthers))
    Past.Read.store(Own);
  if (IsOthers && (IsWrite ? !FollowsWrite && !isPlain(Write) : !FollowsRead) &&
      In.LastDisplaced.load(std::memory_order_relaxed) != Other.First) {
    In.LastDisplaced = Other.First;
    In.displace({Word, Lost, IsWrite, serialOf(Own)});
  }
}

bool GlobalChecker::checkPair(Region &In, size_t Word, const Access &Made, Record Own,
                              Record Earlier, bool EarlierWrites) {
  const bool IsWrite = Made.How & Writes;
  const auto Clashes = [&] {
    return (IsWrite || EarlierWrites) && shareBytes(Own, Earlier) &&
           !(IsWrite && EarlierWrites && mannerOf(Earlier) <= Manner::Volatile &&
             Made.leavesUnchanged(In.firstWord() + Word * WordSize));
  };
  const Activity &Self = Work->Described;
  if (Times.isInLaunch(Earlier)) {
    if (!IsWrite && !EarlierWrites)
      return false;
    // A kernel that waits may poll a flag that is stored plainly.
    const bool MayPoll = Self.MayWait && (!isPlain(Own) || !isPlain(Earlier));
    if (!MayPoll &&
        needOrder(Earlier, EarlierWrites, Own, IsWrite, serialOf(Earlier) == serialOf(Own)) &&
        !isOrderedInLaunch(Earlier, EarlierWrites, Own, IsWrite) && Clashes())
      Work->reportRace(In, Made, Own, Self, Earlier, EarlierWrites);
    return false;
  }

  const Activity *Unordered = unorderedWork(serialOf(Earlier));
  if (!Unordered)
    return true;
  if (!Clashes())
    return false;
  const bool Polls = !isPlain(Own) && Self.MayWait;
  if (!isPlain(Own) && (Made.How & Reads) && EarlierWrites && (Polls || Unordered->Released)) {
    assumeOrdered();
    OtherIsOrdered = true;
  } else if (!Polls && (isPlain(Earlier) || (isPlain(Own) && !Unordered->MayWait))) {
    // What is known of that work may have grown since we looked it up.
    OtherIsOrdered = !findUnordered(serialOf(Earlier), Work->Turn);
    if (!OtherIsOrdered)
      Work->reportRace(In, Made, Own, Other, Earlier, EarlierWrites);
  }
  return false;
}

bool GlobalChecker::isOrderedInLaunch(Record Earlier, bool EarlierWrites, Record Own,
                                      bool IsWrite) const {
  const uint32_t Tick = tickOf(Earlier);
  const bool InOneBlock = serialOf(Earlier) == serialOf(Own);
  if (InOneBlock && (Tick == LastTick || Order.isBefore(Tick, rankOf(Earlier), rankOf(Own))))
    return true;
  const BlockProgress &Theirs = Work->Progress[serialOf(Earlier) - Work->Described.First];
  if (GridBarriers && !InOneBlock) {
    const BlockProgress::Arrivals Came = Theirs.Grid;
    if (Came.Count < GridBarriers ||
        Tick < (Came.Count == GridBarriers ? Came.Last : Came.Previous))
      return true;
  }
  if (!HasAcquired)
    return false;
  // A counter orders its own updates before the reset by whoever finds it full.
  if (!isPlain(Earlier) && (IsWrite || Theirs.Writes))
    return true;
  if (InOneBlock && Work->Described.Is == Activity::Form::Kernel)
    return !EarlierWrites && Tick < Theirs.Reads;
  return Tick < Theirs.Writes || (!EarlierWrites && Tick < Theirs.Reads);
}

const Activity *GlobalChecker::unorderedWork(Serial Number) {
  if (!Other.holds(Number)) {
    OtherIsOrdered = false;
    if (const std::optional<Activity> Found = findUnordered(Number, Work->Turn)) {
      Other = *Found;
    } else {
      std::tie(Other.First, Other.End) = serialsAround(Number);
      OtherIsOrdered = true;
    }
  }
  return OtherIsOrdered ? nullptr : &Other;
}

void GlobalChecker::release() {
  HasFenced = true;
  Progress->Writes.store(publishedTick(), std::memory_order_release);
  if (!Work->HasReleased.load(std::memory_order_relaxed) && !Work->HasReleased.exchange(true))
    noteReleased(Work->Described.First);
}

void GlobalChecker::arriveAtGridBarrier() {
  const BlockProgress::Arrivals Before = Progress->Grid;
  Progress->Grid = {++GridBarriers, uint16_t(std::min(Order.end(), LastTick + 1)), Before.Last};
}

} // namespace unwarp::check
