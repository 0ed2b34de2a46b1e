// The hooks for accesses. Most end in a look at the place's shortcut and at a cell or two.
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
  const auto WayOf = [&](AccessChecker &Own, Shortcut &Spare) -> Shortcut & {
    Shortcut &Way = At ? Own.shortcutFor(*At) : Spare;
    if (!At || Way.For != At)
      Way = {.For = At, .Range = {}, .Bits = placeBits(Made.At, Made.How)};
    return Way;
  };
  bool Safe = true;
  Shortcut Spare;
  if (CurrentThread)
    withChecker([&](BlockChecker &Own, const Thread &Self) {
      Safe = Own.check(Self, Made, WayOf(Own, Spare));
    });
  else if (CurrentLibrary)
    Safe = CurrentLibrary->check(Made, WayOf(*CurrentLibrary, Spare));
  return Safe;
}

[[gnu::noinline]] void *accessSlowly(void *Address, const Place &At, const void *Value) noexcept {
  const Access Made{static_cast<char *>(Address),
                    At.Size,
                    At.How,
                    {At.File, At.Line},
                    static_cast<const char *>(Value)};
  // A type may claim more, but no access of a GPU needs it.
  const unsigned Alignment = std::min(At.Alignment, 16U);
  // A GPU has a thread's own variables in registers, or aligns them as their uses need.
  const bool IsAligned =
      !(uintptr_t(Address) & (Alignment - 1)) ||
      (CurrentThread ? CurrentThread->stack().contains(Address)
                     : (At.Line & InLibrary) || osThreadStack().contains(Address));
  if (!IsAligned)
    reportHere(
        {Kind::Misaligned, Made.At,
         Made.describe() + format(" at an address that is not a multiple of %u", Alignment)});
  else if (isSafe(Made, &At))
    return Address;
  // Going on with zeros shows all of a program's faults in one run.
  alignas(256) static char Substitute[4096];
  return std::memset(Substitute, 0, At.Size);
}

/// A size of 0 stands for the place's own. Any other is its alignment too.
template <size_t FixedSize>
const Shortcut *shortcutTo(AccessChecker &Own, void *Address, const Place &At) {
  const Shortcut &Way = Own.shortcutFor(At);
  const size_t Offset = uintptr_t(Address) - uintptr_t(Way.Range.Start);
  const bool Leads = Way.For == &At && Offset < Way.Range.Size &&
                     Offset + (FixedSize ? FixedSize : At.Size) <= Way.Range.Size &&
                     !(uintptr_t(Address) & ((FixedSize ? FixedSize : At.Alignment) - 1));
  return __builtin_expect(Leads, true) ? &Way : nullptr;
}

template <size_t FixedSize, bool IsWrite>
bool tryShortcut(AccessChecker &Own, SharedChecker *Shared, unsigned Rank, void *Address,
                 const Place &At, const void *Value) {
  const Shortcut *Way = shortcutTo<FixedSize>(Own, Address, At);
  if (!Way)
    return false;
  const size_t Size = FixedSize ? FixedSize : At.Size;
  const size_t Offset = uintptr_t(Address) - uintptr_t(Way->Range.Start);
  if (Way->Leads == Shortcut::Global ||
      (!FixedSize && Way->Leads == Shortcut::Paged &&
       Own.Global.hasMarkedPage(*Way->Range.In, Address, Size, IsWrite))) {
    auto *Cells = static_cast<Cell *>(Way->Cells);
    return IsWrite ? Own.Global.tryWrite<FixedSize>(Cells, Offset, Size, Way->Bits, Rank, Address,
                                                    Value)
                   : Own.Global.tryRead<FixedSize>(Cells, Offset, Size, Way->Bits, Rank);
  }
  if (Shared && Way->Leads == Shortcut::Shared) {
    auto *First = static_cast<SharedChecker::History *>(Way->Cells);
    return IsWrite ? Shared->tryWrite<FixedSize>(First, Offset, Size, Way->Bits, Rank)
                   : Shared->tryRead<FixedSize>(First, Offset, Size, Way->Bits, Rank);
  }
  return Way->Leads == Shortcut::Unchecked;
}

/// Of any size, by a kernel or a library.
template <bool IsWrite>
[[gnu::noinline, gnu::flatten]] void *accessPlainly(void *Address, const Place &At,
                                                    const void *Value) noexcept {
  const Thread *Self = CurrentThread;
  const bool IsDone =
      Self ? Self->stack().contains(Address) ||
                 (Running.holds(Self) &&
                  tryShortcut<0, IsWrite>(*Running.Checker, &Running.Checker->Shared, Self->Rank,
                                          Address, At, Value))
           : !CurrentLibrary || tryShortcut<0, IsWrite>(*CurrentLibrary, nullptr,
                                                        CurrentLibrary->Rank, Address, At, Value);
  return IsDone ? Address : accessSlowly(Address, At, Value);
}

/// Most of a kernel's accesses end here, so this calls nothing that returns.
template <size_t Size, bool IsWrite>
void *accessQuickly(void *Address, const Place &At, const void *Value) {
  const Thread *Self = CurrentThread;
  if (Running.holds(Self) && tryShortcut<Size, IsWrite>(*Running.Checker, &Running.Checker->Shared,
                                                        Running.rankOf(Self), Address, At, Value))
      [[likely]]
    return Address;
  return accessPlainly<IsWrite>(Address, At, Value);
}

/// Counters and histograms in shared memory.
bool tryUpdate(void *Address, const Place &At) {
  const Thread *Self = CurrentThread;
  if (At.How != (Reads | Writes | Atomic) || At.Size != WordSize || !Running.holds(Self))
    return false;
  BlockChecker &Own = *Running.Checker;
  const Shortcut *Way = shortcutTo<WordSize>(Own, Address, At);
  if (!Way || Way->Leads != Shortcut::Shared)
    return false;
  Own.notePoll(*Self, {At.File, At.Line});
  return Own.Shared.tryUpdate(*Own.Shared.historyAt(static_cast<char *>(Address)), Way->Bits,
                              Self->Rank);
}

} // namespace

bool AccessChecker::checkGlobal(const Access &Made, Shortcut &Way, unsigned Rank) {
  if (!Way.holds(Made)) {
    const std::optional<Window> Found = Global.locate(Made, Rank);
    if (!Found)
      return false;
    Region *In = Found->In;
    Way.leadTo(!In                           ? Shortcut::Unchecked
               : In->Base != In->firstWord() ? Shortcut::Slow
               : In->Pages                   ? Shortcut::Paged
                                             : Shortcut::Global,
               Found->Start, Found->Size, In ? In->Cells : nullptr, In);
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
  Rank = BlockNumber = 0;
}

void LibraryChecker::beginLoop(uint64_t Items) {
  if (Depth++ == 0)
    begin(Activity::Form::Loop, divideCeil(Items, ItemsPerBlock));
}

void LibraryChecker::beginItem(uint64_t Item) {
  if (Depth != 1)
    return;
  Rank = Item % ItemsPerBlock;
  if (std::exchange(BlockNumber, Item / ItemsPerBlock) != Item / ItemsPerBlock)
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
      Way.leadTo(Shortcut::Unchecked, Bottom, Own.Size, nullptr);
    else if (Made.Address < Callers)
      Way.leadTo(Shortcut::Unchecked, Bottom, Callers - Bottom, nullptr);
    else
      checkHostAccess(Made, Way);
    return true;
  }
  if (!Way.holds(Made) && Global.isOnHost(Made)) {
    checkHostAccess(Made, Way);
    return true;
  }
  const bool IsSafe = checkGlobal(Made, Way, Rank);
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
        Rank);
  if (IsFault || MayUseHost)
    Way.leadTo(Shortcut::Unchecked, Made.Address - uintptr_t(Made.Address) % PageSize, PageSize,
               nullptr);
  else
    Way.leadTo(Shortcut::Unchecked, Made.Address, Made.Size, nullptr);
}

void reportHere(Finding Found) {
  if (CurrentThread) {
    if (const BlockChecker *Own = checkerOf(*CurrentThread->Owner->Owner))
      Own->Global.report(std::move(Found), CurrentThread->Rank);
  } else if (CurrentLibrary) {
    CurrentLibrary->Global.report(std::move(Found), CurrentLibrary->Rank);
  }
}

template <unsigned Size> [[gnu::flatten]] void *read(void *Address, const Place &At) noexcept {
  return Size ? accessQuickly<Size, false>(Address, At, nullptr)
              : accessPlainly<false>(Address, At, nullptr);
}

template <unsigned Size>
[[gnu::flatten]] void *write(void *Address, const Place &At, const void *Value) noexcept {
  noteActivity();
  return Size ? accessQuickly<Size, true>(Address, At, Value)
              : accessPlainly<true>(Address, At, Value);
}

#define UNWARP_INSTANTIATE(Size)                                                                   \
  template void *read<Size>(void *, const Place &) noexcept;                                       \
  template void *write<Size>(void *, const Place &, const void *) noexcept;
UNWARP_CHECKED_SIZES(UNWARP_INSTANTIATE)
#undef UNWARP_INSTANTIATE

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
