// Stacks for threads that have to wait, and the switch between them.
#pragma once

#include "support/Mapping.h"
#include "support/Sanitizers.h"

#include <csetjmp>
#include <unwarp/primitives.h>

#include <boost/context/detail/fcontext.hpp>

#include <deque>
#include <vector>

namespace unwarp {

// Boost's bare switch, since its `fiber` class unwinds a stack that it gives up, and the kernels on
// ours are `noexcept`.
using boost::context::detail::fcontext_t;
using boost::context::detail::transfer_t;

struct Stack {
  const void *Bottom = nullptr;
  size_t Size = 0;
  void *ThreadSanitizerFiber = nullptr;
  /// Where a thread that exits from inside a call lands.
  sigjmp_buf *Base = nullptr;

  bool contains(const void *Address) const { return uintptr_t(Address) - uintptr_t(Bottom) < Size; }
};

const Stack &osThreadStack();

/// Where a stack that is not running will carry on.
struct Continuation {
  /// First, since a `Handover` takes the address of the whole for this field's.
  fcontext_t Context = nullptr;
  Stack *Runs = nullptr;
};

Handover switchUnderSanitizer(Continuation &From, Continuation To);
/// `completeSwitch` for a stack that was not in the middle of a switch of its own.
void completeFirstSwitch(transfer_t From);
/// Leaves the running stack for good, and calls `Land` on top of `To`.
[[noreturn]] void landOn(Continuation To, transfer_t (*Land)(transfer_t));

/// Boost's `jump_fcontext`, with the result type that lets `waitAtBarrier` end in a jump to it.
Handover jumpToFiber(fcontext_t To, Continuation *From) __asm__("jump_fcontext");

/// A switch that is complete already. `Own` is running, and needs no context.
inline Handover nothingToHandOver(Continuation &Own) { return Handover{uintptr_t(&Own)} << 64; }

/// The caller passes the result to `completeSwitch`.
[[nodiscard]] inline Handover beginSwitch(Continuation &From, const Continuation &To) {
  if (sanitizer::active()) [[unlikely]]
    return switchUnderSanitizer(From, To);
  return jumpToFiber(To.Context, &From);
}

/// The fibers of one OS thread. They start at `Entry` and never return from it.
class FiberPool {
public:
  FiberPool(size_t StackSize, void (*Entry)(transfer_t)) : StackSize(StackSize), Entry(Entry) {}
  FiberPool(const FiberPool &) = delete;
  FiberPool &operator=(const FiberPool &) = delete;
  ~FiberPool();

  size_t stackSize() const { return StackSize; }
  size_t size() const { return Stacks.size(); }

  /// Has no context when the address space is used up.
  const Continuation &take() {
    if (Idle.empty())
      return Taken = create();
    Taken = Idle.back();
    Idle.pop_back();
    return Taken;
  }
  /// The place to switch away from, for a fiber with nothing more to do.
  Continuation &park(Stack &Own) { return Idle.emplace_back(nullptr, &Own); }

  /// Whether a stack that has no guard has written below its end.
  bool anyCanaryIsDead() const;

  /// The unusable bytes below each stack.
  static constexpr size_t GuardSize = size_t{256} * 1024;

private:
  Continuation create();

  size_t StackSize;
  void (*Entry)(transfer_t);
  std::vector<Mapping> Slabs;
  std::deque<Stack> Stacks;
  std::vector<Continuation> Idle;
  Continuation Taken;
  std::vector<const char *> Canaries;
};

} // namespace unwarp
