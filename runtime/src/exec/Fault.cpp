#include "Fault.h"

#include "Checker.h"
#include "FiberScheduler.h"
#include "GridRun.h"
#include "support/Mapping.h"
#include "support/PageMove.h"
#include "support/PerThread.h"
#include "support/Sanitizers.h"

#include <unwarp/primitives.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

extern "C" [[noreturn]] void __assert_fail(const char *, const char *, unsigned,
                                           const char *) noexcept;

namespace unwarp {
namespace {

struct sigaction EarlierSegv, EarlierBus;

void passOn(int Signal, siginfo_t *Details, void *Context) {
  const struct sigaction &Earlier = Signal == SIGSEGV ? EarlierSegv : EarlierBus;
  if (Earlier.sa_handler == SIG_DFL || Earlier.sa_handler == SIG_IGN) {
    // A fault happens again on return; a signal that was sent does not.
    sigaction(Signal, &Earlier, nullptr);
    if (Details->si_code <= 0)
      raise(Signal);
  } else if (Earlier.sa_flags & SA_SIGINFO) {
    Earlier.sa_sigaction(Signal, Details, Context);
  } else {
    Earlier.sa_handler(Signal);
  }
}

void onBadAccess(int Signal, siginfo_t *Details, void *Context) {
  if (Details->si_code > 0 && awaitPageMove())
    return;
  if (!CurrentVisit && Details->si_code == SEGV_ACCERR && Signal == SIGSEGV &&
      explainsHostFault(Details->si_addr, Context))
    return;
  if (!CurrentVisit || Details->si_code <= 0)
    return passOn(Signal, Details, Context);
  if (CurrentVisit->Fibers && CurrentVisit->Fibers->overflowedAt(Details->si_addr))
    failGrid(DeviceFault::StackOverflow, StackOverflowMessage);
  char Message[128];
  std::snprintf(Message, sizeof Message,
                "illegal access at address %p; build with --check to find the line",
                Details->si_addr);
  failGrid(DeviceFault::IllegalAddress, Message);
}

void installHandler(int Signal, struct sigaction &Earlier) {
  struct sigaction Action{};
  Action.sa_sigaction = onBadAccess;
  // The handler does not return, so it must not leave the signal blocked.
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaction(Signal, &Action, &Earlier);
}

/// Where the handler runs once a thread's own stack is used up.
class SignalStack {
public:
  SignalStack() {
    // A sanitizer has more to say about a crash than we do.
    if (sanitizer::active())
      return;
    static std::once_flag Installed;
    std::call_once(Installed, [] {
      installHandler(SIGSEGV, EarlierSegv);
      installHandler(SIGBUS, EarlierBus);
    });
    stack_t Existing{};
    if (sigaltstack(nullptr, &Existing) != 0 || !(Existing.ss_flags & SS_DISABLE))
      return;
    Memory = Mapping(size_t{128} * 1024);
    use(Memory.data() ? 0 : SS_DISABLE);
  }
  SignalStack(const SignalStack &) = delete;
  SignalStack &operator=(const SignalStack &) = delete;
  ~SignalStack() {
    if (Memory.data())
      use(SS_DISABLE);
  }

private:
  void use(int Flags) {
    stack_t Stack{.ss_sp = Memory.data(), .ss_flags = Flags, .ss_size = Memory.size()};
    sigaltstack(&Stack, nullptr);
  }

  Mapping Memory;
};

} // namespace

void catchBadAccesses() { perThread<SignalStack>(); }

void reclaimBadAccesses() {
  if (struct sigaction Now;
      sigaction(SIGSEGV, nullptr, &Now) == 0 && Now.sa_sigaction != onBadAccess)
    installHandler(SIGSEGV, EarlierSegv);
}

// Formats on the stack, since a kernel that has crashed may have damaged the heap.
void reportFault(const GridRun &Run, std::string_view Message) {
  char Place[128] = "";
  if (CurrentThread && !Run.Lowered)
    std::snprintf(Place, sizeof Place, ", block (%u,%u,%u), thread (%u,%u,%u)", blockIdx.x,
                  blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
  const Kernel &Failed = Run.Launched;
  std::fprintf(stderr, "%s:%u: error: in kernel '%s'%s: %.*s\n", Failed.File, Failed.Line,
               Failed.Name, Place, int(Message.size()), Message.data());
}

void leaveGrid() {
  if (CurrentVisit->Fibers)
    CurrentVisit->Fibers->abandon();
  siglongjmp(CurrentVisit->Exit, 1);
}

void failGrid(DeviceFault Cause, std::string_view Message) {
  if (!CurrentVisit) {
    std::fprintf(stderr, "unwarp: %.*s\n", int(Message.size()), Message.data());
    std::abort();
  }
  if (CurrentVisit->Run.fail(Cause))
    reportFault(CurrentVisit->Run, Message);
  leaveGrid();
}

void assertFailed(const char *Condition, const char *File, unsigned Line, const char *Function,
                  Extent Block, Extent Thread) {
  if (!CurrentVisit)
    __assert_fail(Condition, File, Line, Function);
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
               File, Line, Function, Block.x, Block.y, Block.z, Thread.x, Thread.y, Thread.z,
               Condition);
  CurrentVisit->Run.fail(DeviceFault::Assert);
  leaveGrid();
}

void assertFailedHere(const char *Condition, const char *File, unsigned Line,
                      const char *Function) noexcept {
  assertFailed(Condition, File, Line, Function, {blockIdx.x, blockIdx.y, blockIdx.z},
               {threadIdx.x, threadIdx.y, threadIdx.z});
}

void primitive::trap() { failGrid(DeviceFault::Trap, "trap"); }

} // namespace unwarp
