#include "check/HostGuard.h"

#include "check/Operation.h"
#include "check/TrackedMemory.h"
#include "exec/Checker.h"
#include "exec/Fault.h"
#include "exec/Registry.h"
#include "support/Arithmetic.h"
#include "support/Files.h"
#include "support/Fork.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <unwarp/check_host.h>

#include <csignal>
#include <map>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace unwarp::check {
namespace {

constexpr size_t GuardedBytes = size_t{256} << 30;
constexpr int OpenAccess = PROT_READ | PROT_WRITE;
/// How many harmless accesses to a protected page we step over, since the last work and in all.
/// After that the page stays open.
constexpr unsigned StepsPerWork = 4096, StepsInAll = 200'000;

#ifdef __x86_64__
bool isWriteFault(const ucontext_t &State) { return State.uc_mcontext.gregs[REG_ERR] & 2; }
/// Has the processor trap after one more instruction, if it can.
bool setStepping(ucontext_t &State, bool On) {
  constexpr greg_t TrapFlag = 0x100;
  greg_t &Flags = State.uc_mcontext.gregs[REG_EFL];
  Flags = On ? Flags | TrapFlag : Flags & ~TrapFlag;
  return true;
}
#else
bool isWriteFault(const ucontext_t &) { return false; }
bool setStepping(ucontext_t &, bool) { return false; }
#endif

/// A debugger would take the trap for its own.
bool isTraced() {
  const std::string Status = readWholeFile("/proc/self/status").value_or("");
  return Status.find("TracerPid:\t0\n") == Status.npos;
}

std::span<char> reserve(int Access) {
  void *Start =
      mmap(nullptr, GuardedBytes, Access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED)
    return {};
  // Huge pages would commit the gaps between blocks.
  madvise(Start, GuardedBytes, MADV_NOHUGEPAGE);
  madvise(Start, GuardedBytes, MADV_DONTDUMP);
  return {static_cast<char *>(Start), GuardedBytes};
}

void protect(std::span<char> Pages, int Access) {
  if (!Pages.empty())
    mprotect(Pages.data(), Pages.size(), Access);
}

std::span<char> pagesOf(char *Start, size_t Size) {
  const size_t Lead = uintptr_t(Start) % PageSize;
  return {Start - Lead, roundUp(Lead + Size, PageSize)};
}

bool holds(std::span<char> Range, const void *Address) {
  return uintptr_t(Address) - uintptr_t(Range.data()) < Range.size();
}

} // namespace

struct HostGuard {
  HostGuard() {
    if (sanitizer::watchesHeap() || size_t(getpagesize()) != PageSize)
      return;
    Device = reserve(OpenAccess);
    Shared = reserve(OpenAccess);
    if (Device.empty() || Shared.empty()) {
      std::fputs("unwarp: warning: there is too little address space for --check to find the "
                 "host's accesses\n",
                 stderr);
      return;
    }
    IsActive = true;
    GuardsDevice = !isSuppressed(Kind::HostAccess);
    catchBadAccesses();
    protectDevice(PROT_NONE);
  }

  void protectDevice(int Access) {
    if (!GuardsDevice)
      return;
    protect(Device, Access);
    std::span<char> Run;
    for (const auto &[Start, Pages] : Variables) {
      if (Start != Run.data() + Run.size())
        protect(std::exchange(Run, {Start, 0}), Access);
      Run = {Run.data(), Run.size() + Pages.size()};
    }
    protect(Run, Access);
  }

  void openPending() {
    for (const std::span<char> Each : std::exchange(Closed, {}))
      protect(Each, OpenAccess);
  }

  void closePending() {
    if (Pending.empty())
      return;
    const Serial Seen = seenByHost();
    std::map<Serial, bool> Answers;
    const auto IsPending = [&](Serial Number) {
      if (Number < Seen)
        return false;
      const auto [Known, IsNew] = Answers.try_emplace(Number);
      if (IsNew)
        Known->second = findUnordered(Number, nullptr).has_value();
      return Known->second;
    };
    std::erase_if(Pending, [&](const std::shared_ptr<Region> &Each) {
      return Each->IsFreed || !closePages(*Each, IsPending);
    });
    // A right program may fault on these, and a test runner may have taken our handler's place.
    if (!Closed.empty())
      reclaimBadAccesses();
  }

  /// Returns whether it has closed any.
  template <class Predicate> bool closePages(const Region &In, Predicate IsPending) {
    const size_t Before = Closed.size();
    size_t First = 0, End = In.pageCount();
    if (!In.OwnsPages) {
      First += uintptr_t(In.Base) % PageSize != 0;
      End -= uintptr_t(In.Base + In.Size) % PageSize != 0;
    }
    const auto AccessTo = [&](size_t Page) {
      return IsPending(In.Pages[Page].Write)  ? PROT_NONE
             : IsPending(In.Pages[Page].Read) ? PROT_READ
                                              : OpenAccess;
    };
    for (size_t Next = First; First < End; First = Next) {
      const int Access = AccessTo(First);
      while (++Next < End && AccessTo(Next) == Access)
        continue;
      if (Access != OpenAccess)
        protect(Closed.emplace_back(In.firstPage() + First * PageSize, (Next - First) * PageSize),
                Access);
    }
    return Closed.size() > Before;
  }

  bool isDevices(const void *Address) const {
    const auto After = Variables.upper_bound(static_cast<char *>(const_cast<void *>(Address)));
    return GuardsDevice && (holds(Device, Address) || (After != Variables.begin() &&
                                                       holds(std::prev(After)->second, Address)));
  }

  std::mutex Lock;
  bool IsActive = false, GuardsDevice = false;
  std::span<char> Device, Shared;
  std::map<char *, std::span<char>> Variables;
  unsigned Users = 0;
  std::set<std::shared_ptr<Region>> Pending;
  std::vector<std::span<char>> Closed;
  /// Counts the times that pages were opened, after which a fault may be out of date.
  uint64_t Openings = 0;

  unsigned StepsNow = 0, Steps = 0;
  pid_t Stepper = 0;
  struct sigaction EarlierTrap{};
};

namespace {

HostGuard &hostGuard() { return processWide<HostGuard>(); }

void reportDeviceAccess(char *Address, bool Writes) {
  const std::shared_ptr<Region> In = findRegion(Address);
  const std::optional<HeapBlock> Block = findHeapBlock(Address, PageSize);
  Finding Found{.What = Kind::HostAccess, .At = {}, .Text = {}, .From = currentStack()};
  Found.Text = format("host code %s device memory", Writes ? "writes to" : "reads");
  if (In && In->Kind == MemoryKind::Variable) {
    Found.Text =
        format("host code %s the device's variable %s; use cudaMemcpy%sSymbol",
               Writes ? "writes to" : "reads", In->describe().c_str(), Writes ? "To" : "From");
  } else if (Block) {
    Found.Text += format(", %s %s allocation of %zu bytes",
                         describeOffset(Address, Block->Start, Block->Size).c_str(),
                         Block->IsFreed ? "a freed" : "an", Block->Size);
    Found.Notes.push_back(noteAt(Block->Stack, Block->IsFreed ? "freed here" : "allocated here"));
  }
  report(std::move(Found));
  protect(In ? pagesOf(In->Base, In->Size) : pagesOf(Address, 1), OpenAccess);
}

/// Returns whether the access races. Only its first byte is known.
bool reportIfPending(char *Address, bool Writes) {
  const std::shared_ptr<Region> In = findRegion(Address);
  if (!In || !In->Cells)
    return false;
  const Cell &Past = In->Cells[(Address - In->firstWord()) / WordSize];
  for (const bool OtherWrites : {true, false}) {
    const Record Other = (OtherWrites ? Past.Write : Past.Read).acquire();
    if (!(Writes || OtherWrites) || !(Other >> uintptr_t(Address) % WordSize & 1))
      continue;
    if (const std::optional<Activity> Unfinished = findUnordered(serialOf(Other), nullptr)) {
      report({Kind::Unordered,
              {},
              format("host code %s %s %s that unfinished work uses", Writes ? "writes" : "reads",
                     describeOffset(Address, In->Base, In->Size).c_str(), In->describe().c_str()),
              notesOn(*Unfinished, Other, OtherWrites, "the host has not waited for that"),
              currentStack()});
      return true;
    }
  }
  return false;
}

void onStep(int, siginfo_t *, void *Context) {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (All.Stepper != gettid())
    return;
  setStepping(*static_cast<ucontext_t *>(Context), false);
  sigaction(SIGTRAP, &All.EarlierTrap, nullptr);
  All.Stepper = 0;
  if (!All.Users) {
    All.openPending();
    All.closePending();
  }
}

/// Has the pages closed again after this one access.
void stepOver(HostGuard &All, ucontext_t &State) {
  static const bool IsTraced = isTraced();
  if (All.Stepper || IsTraced || sigismember(&State.uc_sigmask, SIGTRAP) ||
      ++All.StepsNow > StepsPerWork || ++All.Steps > StepsInAll || !setStepping(State, true))
    return;
  struct sigaction Action{};
  Action.sa_sigaction = onStep;
  Action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &Action, &All.EarlierTrap);
  All.Stepper = gettid();
}

bool handleFault(char *Address, ucontext_t &State) {
  static constinit thread_local uint64_t OpeningsSeen __attribute__((tls_model("initial-exec"))) =
      0;
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (!All.Users && All.isDevices(Address)) {
    reportDeviceAccess(Address, isWriteFault(State));
    return true;
  }
  const auto Closed =
      std::ranges::find_if(All.Closed, [&](std::span<char> Each) { return holds(Each, Address); });
  if (Closed == All.Closed.end())
    return std::exchange(OpeningsSeen, All.Openings) != All.Openings;
  if (reportIfPending(Address, isWriteFault(State))) {
    protect(*Closed, OpenAccess);
  } else {
    protect(pagesOf(Address, 1), OpenAccess);
    stepOver(All, State);
  }
  return true;
}

} // namespace

std::span<char> guardedRange(bool HostMayUse) {
  const HostGuard &All = hostGuard();
  return !All.IsActive ? std::span<char>() : HostMayUse ? All.Shared : All.Device;
}

bool isGuarded(const void *Address) {
  return holds(guardedRange(false), Address) || holds(guardedRange(true), Address);
}

void OpenMemory::open() {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (All.Users++ > 0)
    return;
  ++All.Openings;
  All.protectDevice(OpenAccess);
  All.openPending();
}

void OpenMemory::close() {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (--All.Users > 0)
    return;
  All.StepsNow = 0;
  All.protectDevice(PROT_NONE);
  All.closePending();
}

void protectWhilePending(const std::shared_ptr<Region> &Used) {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (All.IsActive && !isSuppressed(Kind::Unordered))
    All.Pending.insert(Used);
}

void refreshProtection() {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (All.Users || All.Pending.empty())
    return;
  ++All.Openings;
  All.openPending();
  All.closePending();
}

void passHostsAddress(const char *Variable) {
  report({.What = Kind::HostAccess,
          .At = {},
          .Text = format("host code passes on its own address of the device's variable '%s'; use "
                         "cudaGetSymbolAddress",
                         Variable),
          .From = currentStack()});
}

void allowHostAccesses() {
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  All.protectDevice(OpenAccess);
  All.GuardsDevice = false;
}

OwnPages::OwnPages(const volatile void *Variable) : Variable(Variable) {
  const std::shared_ptr<Region> In = findRegion(const_cast<const void *>(Variable));
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (!In || !All.IsActive || uintptr_t(Variable) % PageSize != 0)
    return;
  In->OwnsPages = true;
  if (In->Kind != MemoryKind::Variable || !All.GuardsDevice)
    return;
  const std::span<char> Pages = All.Variables[In->Base] = pagesOf(In->Base, In->Size);
  protect(Pages, All.Users ? OpenAccess : PROT_NONE);
}

OwnPages::~OwnPages() {
  if (isForkedChild())
    return;
  auto *Start = static_cast<char *>(const_cast<void *>(Variable));
  removeRegion(Start);
  HostGuard &All = hostGuard();
  std::scoped_lock Guard(All.Lock);
  if (const auto Removed = All.Variables.extract(Start))
    protect(Removed.mapped(), OpenAccess);
}

} // namespace unwarp::check

bool unwarp::explainsHostFault(void *Address, void *Context) {
  if (!check::isOn())
    return false;
  const int Saved = errno;
  const bool IsOurs =
      check::handleFault(static_cast<char *>(Address), *static_cast<ucontext_t *>(Context));
  errno = Saved;
  return IsOurs;
}
