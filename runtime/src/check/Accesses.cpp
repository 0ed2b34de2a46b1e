// The hooks for accesses that no inlined test has settled.
#include "check/Accesses.h"

#include "check/BlockChecker.h"
#include "exec/Checker.h"
#include "exec/Fault.h"
#include "exec/Registry.h"
#include "support/Arithmetic.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <shared_mutex>
#include <unordered_set>

namespace unwarp::check {

struct DeviceFunctions {
  std::shared_mutex Lock;
  std::unordered_set<const void *> Addresses;
};

namespace {

constexpr unsigned ItemsPerBlock = 1024;

/// Returns whether the access is safe to make. `At` is null for one that has no fixed size.
bool isSafe(const Access &Made, const Place *At) {
  bool Safe = true;
  const auto CheckWith = [&](AccessChecker &Own, bool MayInline, auto Check) {
    Shortcut Spare;
    Shortcut &Way = At ? Own.shortcutFor(*At) : Spare;
    if (!At || Way.For != At)
      Way = {.For = At, .Range = {}, .Bits = placeBits(Made.At, Made.How)};
    Safe = Check(Way);
    if (At && MayInline)
      Own.extendReach(Way, *At);
  };
  if (CurrentThread) {
    withChecker([&](BlockChecker &Own, const Thread &Self) {
      // Inlined tests take no lock.
      CheckWith(Own, !Self.OnHostThread, [&](Shortcut &Way) { return Own.check(Self, Made, Way); });
    });
  } else if (LibraryChecker *Own = CurrentLibrary) {
    CheckWith(*Own, true, [&](Shortcut &Way) { return Own->check(Made, Way); });
  }
  return Safe;
}

[[gnu::noinline]] void *accessSlowly(void *Address, const Place &At, const void *Value) noexcept {
  const Access Made{static_cast<char *>(Address),
                    At.Size,
                    At.How,
                    {At.File, At.Line},
                    static_cast<const char *>(Value)};
  // A GPU has a thread's own variables in registers, or aligns them as their uses need.
  const bool IsAligned =
      !(uintptr_t(Address) & (At.Alignment - 1)) ||
      (CurrentThread ? CurrentThread->stack().contains(Address)
                     : (At.Line & InLibrary) || osThreadStack().contains(Address));
  if (!IsAligned)
    reportHere(
        {Kind::Misaligned, Made.At,
         Made.describe() + format(" at an address that is not a multiple of %u", At.Alignment)});
  else if (isSafe(Made, &At))
    return Address;
  // Going on with zeros shows all of a program's faults in one run.
  alignas(256) static char Substitute[4096];
  return std::memset(Substitute, 0, At.Size);
}

Shortcut *shortcutTo(AccessChecker &Own, void *Address, const Place &At) {
  Shortcut &Way = Own.shortcutFor(At);
  const bool Leads = Way.For == &At && Way.Range.holds(Address, At.Size) &&
                     !(uintptr_t(Address) & (At.Alignment - 1));
  return __builtin_expect(Leads, true) ? &Way : nullptr;
}

/// Calls `Try(Part, OffsetInAccess)` for the part in each word, while that returns true.
template <class Test>
bool tryWords(AccessChecker &Own, const Shortcut &Way, Record Rank, size_t Offset, size_t Size,
              Test Try) {
  return forEachWord(Offset, Size, [&](size_t Word, Record Bytes) {
    const size_t Lead = std::countr_zero(Bytes), Start = Word * WordSize + Lead;
    return Try({Own.State.Times, Way, Rank, Way.Range.Start + Start, std::bit_width(Bytes) - Lead},
               Start - Offset);
  });
}

template <bool IsWrite>
bool tryShortcut(AccessChecker &Own, SharedChecker *Shared, Record Rank, char *Address,
                 const Place &At, const void *Value) {
  Shortcut *Way = shortcutTo(Own, Address, At);
  if (!Way)
    return false;
  const size_t Offset = Address - Way->Range.Start;
  switch (Way->Leads) {
  case Shortcut::Slow:
    return false;
  case Shortcut::Unchecked:
    return true;
  case Shortcut::Shared: {
    if (tryWords(Own, *Way, Rank, Offset, At.Size, [](const QuickAccess &Made, size_t) {
          return IsWrite ? Made.writeShared() : Made.readShared();
        }))
      return true;
    auto *First = Way->shadowOf<History>(Way->Range.Start);
    return IsWrite ? Shared->tryWrite(First, Offset, At.Size, Way->Bits, rankOf(Rank))
                   : Shared->tryRead(First, Offset, At.Size, Way->Bits, rankOf(Rank));
  }
  case Shortcut::Paged:
    if (!Own.Global.hasMarkedPage(*Way->Range.In, Address, IsWrite) ||
        !Own.Global.hasMarkedPage(*Way->Range.In, Address + At.Size - 1, IsWrite))
      return false;
    Own.extendReach(*Way, At);
    break;
  case Shortcut::Global:
    break;
  }
  return tryWords(Own, *Way, Rank, Offset, At.Size, [&](const QuickAccess &Made, size_t Within) {
    return IsWrite ? Made.writeGlobal(Value ? static_cast<const char *>(Value) + Within : nullptr)
                   : Made.readGlobal();
  });
}

template <bool IsWrite>
[[gnu::noinline, gnu::flatten]] void *accessPlainly(void *Address, const Place &At,
                                                    const void *Value) noexcept {
  const Thread *Self = CurrentThread;
  AccessChecker *Own = CurrentLibrary;
  SharedChecker *Shared = nullptr;
  if (Running.holds(Self)) [[likely]] {
    Own = Running.Checker;
    Shared = &Running.Checker->Shared;
  } else if (Self) {
    return accessSlowly(Address, At, Value);
  } else if (!Own) {
    return Address;
  }
  const bool IsDone = tryShortcut<IsWrite>(
      *Own, Shared, Self ? recordOfRank(Self->Rank) : CurrentLibrary->Item.Rank,
      static_cast<char *>(Address), At, Value);
  return IsDone ? Address : accessSlowly(Address, At, Value);
}

/// What an inlined test does, for a word in either space. This calls nothing that returns.
template <bool IsWrite> void *accessQuickly(void *Address, const Place &At, const void *Value) {
  const Thread *Self = CurrentThread;
  if (!Running.holds(Self))
    return accessPlainly<IsWrite>(Address, At, Value);
  if (Self->Resume.Runs->contains(Address))
    return Address;
  if (At.Size == WordSize && At.Alignment >= WordSize)
    if (const Shortcut *Way = shortcutTo(*Running.Checker, Address, At)) {
      const Record Rank = recordOfRank(Self->Rank);
      const QuickAccess Made{Running.Checker->State.Times, *Way, Rank, static_cast<char *>(Address),
                             WordSize};
      if (Way->Leads == Shortcut::Shared   ? (IsWrite ? Made.writeShared() : Made.readShared())
          : Way->Leads == Shortcut::Global ? (IsWrite ? Made.writeGlobal(Value) : Made.readGlobal())
                                           : Way->Leads == Shortcut::Unchecked)
        return Address;
    }
  return accessPlainly<IsWrite>(Address, At, Value);
}

[[gnu::noinline]] ThreadState *stateOutsideRunningBlock() {
  static constinit BlockState NoBlock{.Times = {}, .Active = &Active, .Shortcuts = {}};
  static constinit thread_local ThreadState Unchecked{.Block = &NoBlock};
  ThreadState *Found = CurrentLibrary && !CurrentThread ? &CurrentLibrary->Item : &Unchecked;
  withChecker([&](BlockChecker &Own, const Thread &Self) { Found = &Own.stateOf(Self); });
  return Found;
}

/// Counters and histograms in shared memory.
bool tryUpdate(void *Address, const Place &At) {
  const Thread *Self = CurrentThread;
  if ((At.How & ~NamesShared) != (Reads | Writes | Atomic) || At.Size != WordSize ||
      !Running.holds(Self))
    return false;
  BlockChecker &Own = *Running.Checker;
  const Shortcut *Way = shortcutTo(Own, Address, At);
  if (!Way || Way->Leads != Shortcut::Shared)
    return false;
  Own.notePoll(*Self, {At.File, At.Line});
  return Own.Shared.tryUpdate(*Own.Shared.historyAt(static_cast<char *>(Address)), Way->Bits,
                              Self->Rank);
}

} // namespace

void AccessChecker::extendReach(Shortcut &Way, const Place &At) const {
  const auto &[Start, Size, In] = Way.Range;
  const bool Fits = At.How & NamesShared
                        ? Way.Leads == Shortcut::Shared
                        : Way.Leads == Shortcut::Global || Way.Leads == Shortcut::Paged;
  if (!Fits || (uintptr_t(Start) & (At.Alignment - 1)))
    return;
  const unsigned Shift = std::countr_zero(At.Alignment);
  size_t Bytes = Size;
  // The test marks no pages, so it gets those from the start that have their marks.
  if (Way.Leads == Shortcut::Paged) {
    Bytes = Way.Reach ? ((Way.Reach - 1) << Shift) + At.Size : 0;
    while (Bytes < Size && Global.hasMarkedPage(*In, Start + Bytes, At.How & Writes))
      Bytes = std::min(Size, Bytes + PageSize - uintptr_t(Start + Bytes) % PageSize);
  }
  Way.Reach = Bytes < At.Size ? 0 : ((Bytes - At.Size) >> Shift) + 1;
}

bool AccessChecker::checkGlobal(const Access &Made, Shortcut &Way, unsigned Rank) {
  if (!Way.Range.holds(Made.Address, Made.Size)) {
    const std::optional<Window> Found = Global.locate(Made, Rank);
    if (!Found)
      return false;
    const Region *In = Found->In;
    leadTo(Way,
           !In                           ? Shortcut::Unchecked
           : In->Base != In->firstWord() ? Shortcut::Slow
           : In->Pages                   ? Shortcut::Paged
                                         : Shortcut::Global,
           *Found, In ? In->Cells : nullptr);
  }
  if (Way.Range.In)
    Global.check(*Way.Range.In, Made, Way.Bits, Rank);
  else if (Made.How & (Volatile | Atomic))
    Global.noteFlag(nullptr, Made);
  return true;
}

LibraryChecker::LibraryChecker(const Ticket *Turn, const char *Library, const void *Callers)
    : Turn(Turn), Library(intern(Library ? Library : "a library")),
      Callers(static_cast<const char *>(Callers)), Outer(std::exchange(CurrentLibrary, this)) {
  Order.blockStarts(ItemsPerBlock);
  begin(Activity::Form::Call, 1);
}

LibraryChecker::~LibraryChecker() { CurrentLibrary = Outer; }

void LibraryChecker::begin(Activity::Form Is, uint64_t Blocks) {
  Current.reset();
  Current.emplace(Turn, Activity{Is,
                                 Library,
                                 {unsigned(std::clamp<uint64_t>(Blocks, 1, INT32_MAX)), 1, 1},
                                 {ItemsPerBlock, 1, 1}});
  workStarts(*Current);
  Item.Rank = BlockNumber = 0;
}

void LibraryChecker::beginLoop(uint64_t Items) {
  if (Depth++ == 0)
    begin(Activity::Form::Loop, divideCeil(Items, ItemsPerBlock));
}

void LibraryChecker::beginItem(uint64_t Number) {
  if (Depth != 1)
    return;
  Item.Rank = recordOfRank(Number % ItemsPerBlock);
  if (std::exchange(BlockNumber, Number / ItemsPerBlock) != Number / ItemsPerBlock)
    Global.blockStarts(BlockNumber);
}

void LibraryChecker::endLoop() {
  if (--Depth == 0)
    begin(Activity::Form::Call, 1);
}

bool LibraryChecker::check(const Access &Made, Shortcut &Way) {
  const Stack &Own = osThreadStack();
  if (Own.contains(Made.Address)) {
    auto *Bottom = static_cast<char *>(const_cast<void *>(Own.Bottom));
    if (!(Made.At.Line & InLibrary))
      leadTo(Way, Shortcut::Unchecked, {Bottom, Own.Size});
    else if (Made.Address < Callers)
      leadTo(Way, Shortcut::Unchecked, {Bottom, size_t(Callers - Bottom)});
    else
      checkHostAccess(Made, Way);
    return true;
  }
  if (!Way.Range.holds(Made.Address, Made.Size) && Global.isOnHost(Made)) {
    checkHostAccess(Made, Way);
    return true;
  }
  const bool IsSafe = checkGlobal(Made, Way, rank());
  if (Made.How & Swaps)
    noteFence(/*ToOtherBlocks=*/true);
  return IsSafe;
}

// A GPU would have copies of the arguments, which we take by reference wherever they lie. But no
// loop walks through those.
void LibraryChecker::checkHostAccess(const Access &Made, Shortcut &Way) {
  constexpr unsigned ShortestWalk = 3;
  Way.Steps = Way.Range.Start && Made.Address > Way.Range.Start ? Way.Steps + 1 : 0;
  const bool IsUsersWrite = Depth > 0 && (Made.How & Writes) && !(Made.At.Line & InLibrary);
  const bool IsFault =
      !MayUseHost && !(Made.How & check::MayUseHost) && (Way.Steps >= ShortestWalk || IsUsersWrite);
  if (IsFault)
    Global.report(
        {Kind::HostPointer, Made.At, Made.describe() + " of host memory, which a GPU cannot reach"},
        rank());
  if (IsFault || MayUseHost)
    leadTo(Way, Shortcut::Unchecked, {Made.Address - uintptr_t(Made.Address) % PageSize, PageSize});
  else
    leadTo(Way, Shortcut::Unchecked, {Made.Address, Made.Size});
}

void reportHere(Finding Found) {
  if (CurrentThread) {
    if (const BlockChecker *Own = checkerOf(*CurrentThread->Owner->Owner))
      Own->Global.report(std::move(Found), CurrentThread->Rank);
  } else if (CurrentLibrary) {
    CurrentLibrary->Global.report(std::move(Found), CurrentLibrary->rank());
  }
}

ThreadState *ownState() noexcept {
  if (Running.holds(CurrentThread)) [[likely]]
    return &Running.Checker->stateOf(*CurrentThread);
  return stateOutsideRunningBlock();
}

[[gnu::flatten]] void *read(void *Address, const Place &At) noexcept {
  return accessQuickly<false>(Address, At, nullptr);
}

[[gnu::flatten]] void *write(void *Address, const Place &At, const void *Value) noexcept {
  noteActivity(&Active);
  return accessQuickly<true>(Address, At, Value);
}

void *access(void *Address, const Place &At, const void *Value) noexcept {
  return tryUpdate(Address, At) ? Address : accessSlowly(Address, At, Value);
}

long long badIndex(long long Index, long long Length, const char *Array, Site At) noexcept {
  reportHere({Kind::OutOfBounds, At,
              format("index %lld of %s, which has %lld elements", Index, Array, Length)});
  return Index < 0 ? 0 : Length - 1;
}

void *memcpy(Site At, unsigned How, void *To, const void *From, size_t Size) noexcept {
  auto *Source = static_cast<char *>(const_cast<void *>(From));
  if (Size == 0)
    return To;
  const bool CanRead = isSafe({Source, Size, How | Reads, At}, nullptr);
  // A source that overlaps must not be copied twice.
  const bool IsApart = uintptr_t(To) - uintptr_t(From) + Size >= 2 * Size;
  const bool CanWrite = isSafe(
      {static_cast<char *>(To), Size, How | Writes, At, CanRead && IsApart ? Source : nullptr},
      nullptr);
  return CanRead && CanWrite ? std::memmove(To, From, Size) : To;
}

void *memset(Site At, unsigned How, void *To, int Byte, size_t Size) noexcept {
  return Size && isSafe({static_cast<char *>(To), Size, How | Writes, At}, nullptr)
             ? std::memset(To, Byte, Size)
             : To;
}

void noteFunction(const void *Address) noexcept {
  DeviceFunctions &All = processWide<DeviceFunctions>();
  std::unique_lock Guard(All.Lock);
  All.Addresses.insert(Address);
}

void callThrough(const void *Address, Site At) noexcept {
  static constinit thread_local const void *LastValid = nullptr;
  if (Address && Address == LastValid)
    return;
  DeviceFunctions &All = processWide<DeviceFunctions>();
  std::shared_lock Guard(All.Lock);
  if (All.Addresses.contains(Address) || All.Addresses.contains(nullptr) || findKernel(Address))
    LastValid = Address;
  else if (CurrentThread || !(At.Line & InLibrary))
    reportHere({Kind::HostFunction, At,
                "this calls no function of the device's; the host has made the object or taken "
                "the address"});
}

void releaseAccesses() noexcept { noteFence(/*ToOtherBlocks=*/true); }

void beginParallelLoop(long long Items) noexcept {
  if (CurrentLibrary && !CurrentThread)
    CurrentLibrary->beginLoop(Items);
}

void allowHostMemory() noexcept {
  if (CurrentLibrary)
    CurrentLibrary->MayUseHost = true;
}

void beginItem(long long Item) noexcept {
  if (CurrentLibrary && !CurrentThread)
    CurrentLibrary->beginItem(Item);
}

void endParallelLoop() noexcept {
  if (CurrentLibrary && !CurrentThread)
    CurrentLibrary->endLoop();
}

} // namespace unwarp::check

void unwarp::noteFence(bool ToOtherBlocks) {
  using namespace check;
  if (CurrentThread) {
    withChecker([&](BlockChecker &Own, const Thread &Self) { Own.release(Self, ToOtherBlocks); });
  } else if (CurrentLibrary) {
    CurrentLibrary->Global.release();
  }
}

bool unwarp::isInCheckedLoop() { return check::CurrentLibrary && check::CurrentLibrary->Depth > 0; }
