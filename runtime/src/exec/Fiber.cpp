#include "Fiber.h"

#include "support/Arithmetic.h"
#include "support/Mapping.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace unwarp {
namespace {

constexpr size_t StacksPerSlab = 32;
constexpr size_t CacheLine = 64;

// Each guard splits a mapping in two, and Linux allows a process about 65,000. Further stacks rely
// on a canary: zeros that are only ever read, and cost no memory.
constexpr long GuardBudget = 16'384;
constexpr size_t CanarySize = 512;
constinit std::atomic<long> Guards = 0;

void announceSwitch(void **FakeStack, const Stack &To) {
  if (sanitizer::checksAddresses())
    __sanitizer_start_switch_fiber(FakeStack, To.Bottom, To.Size);
  else if (sanitizer::checksThreads())
    __tsan_switch_to_fiber(To.ThreadSanitizerFiber, 0);
}

void confirmSwitch(void *FakeStack, transfer_t From) {
  if (sanitizer::checksAddresses()) {
    // This is also how we learn the sanitizer's own idea of the OS thread's stack.
    Stack *Left = static_cast<Continuation *>(From.data)->Runs;
    __sanitizer_finish_switch_fiber(FakeStack, &Left->Bottom, &Left->Size);
  }
  static_cast<Continuation *>(From.data)->Context = From.fctx;
}

} // namespace

const Stack &osThreadStack() {
  static constinit thread_local Stack Own;
  if (pthread_attr_t Attributes;
      !Own.Bottom && pthread_getattr_np(pthread_self(), &Attributes) == 0) {
    void *Bottom = nullptr;
    pthread_attr_getstack(&Attributes, &Bottom, &Own.Size);
    pthread_attr_destroy(&Attributes);
    Own.Bottom = Bottom;
  }
  return Own;
}

// ThreadSanitizer pairs calls with returns on each fiber, so none may return between its switch and
// the real one.
[[gnu::flatten]] Handover switchUnderSanitizer(Continuation &From, Continuation To) {
  void *FakeStack = nullptr;
  if (sanitizer::checksThreads())
    From.Runs->ThreadSanitizerFiber = __tsan_get_current_fiber();
  announceSwitch(&FakeStack, *To.Runs);
  transfer_t Back = boost::context::detail::jump_fcontext(To.Context, &From);
  confirmSwitch(FakeStack, Back);
  return nothingToHandOver(From);
}

void completeFirstSwitch(transfer_t From) { confirmSwitch(nullptr, From); }

[[gnu::flatten]] void landOn(Continuation To, transfer_t (*Land)(transfer_t)) {
  // Not on this stack, which AddressSanitizer is about to forget.
  static constinit thread_local Stack Left;
  static constinit thread_local Continuation From;
  From.Runs = &Left;
  fcontext_t Target = To.Context;
  announceSwitch(nullptr, *To.Runs);
  boost::context::detail::ontop_fcontext(Target, &From, Land);
  std::abort();
}

FiberPool::~FiberPool() {
  Guards -= long(Stacks.size() - Canaries.size());
  for (const Stack &Each : Stacks) {
    if (Each.ThreadSanitizerFiber)
      __tsan_destroy_fiber(Each.ThreadSanitizerFiber);
    sanitizer::unpoison(Each.Bottom, Each.Size);
  }
}

Continuation FiberPool::create() {
  // The stacks' tops are all in use at once. An odd number of pages between them, and a different
  // offset in each page, spread them over the TLB and the caches.
  static const size_t Page = sysconf(_SC_PAGESIZE);
  size_t Stride = ((divideCeil(GuardSize + StackSize, Page) + 1) | 1) * Page;
  size_t Number = Stacks.size(), Offset = Number * 5 % 56 * CacheLine;

  if (Number == Slabs.size() * StacksPerSlab) {
    Mapping Slab(Stride * StacksPerSlab);
    if (!Slab.data())
      return {};
    Slabs.push_back(std::move(Slab));
  }
  char *Guard = Slabs.back().data() + Number % StacksPerSlab * Stride, *Bottom = Guard + GuardSize;
  if (++Guards > GuardBudget || mprotect(Guard, GuardSize, PROT_NONE) != 0) {
    --Guards;
    Canaries.push_back(Bottom - CanarySize);
  }
  size_t Size = Stride - GuardSize - Offset;
  Stack &Made = Stacks.emplace_back(Bottom, Size,
                                    sanitizer::checksThreads() ? __tsan_create_fiber(0) : nullptr);
  // `park` hands out a reference that is written through after the switch.
  if (Idle.capacity() < Stacks.size())
    Idle.reserve(2 * Stacks.size());
  return {boost::context::detail::make_fcontext(Bottom + Size, Size, Entry), &Made};
}

bool FiberPool::anyCanaryIsDead() const {
  static constexpr char Zeros[CanarySize] = {};
  return std::ranges::any_of(
      Canaries, [](const char *Canary) { return std::memcmp(Canary, Zeros, CanarySize) != 0; });
}

} // namespace unwarp
