// Runs blocks on one OS thread from the user's own text, a CUDA thread at a time.
//
// Threads start one after another on the same stack, at first the OS thread's own. Only when one
// has to wait does the next take a fiber, so a kernel that never synchronizes is a plain loop.
// Lane loops that wait run here too, with a warp or a block in the place of each thread.
#pragma once

#include "Block.h"
#include "Workers.h"

namespace unwarp {

inline constexpr std::string_view StackOverflowMessage =
    "stack overflow; raise the limit with cudaDeviceSetLimit(cudaLimitStackSize, bytes)";

class FiberScheduler {
public:
  FiberScheduler(GridVisit &Visit, Claimer &Source);
  FiberScheduler(const FiberScheduler &) = delete;
  FiberScheduler &operator=(const FiberScheduler &) = delete;
  ~FiberScheduler();

  /// Returns when the claimer has no more blocks, and all that it gave have finished.
  void run();

  /// Runs other threads until `Self`, which has recorded what it waits for, is ready again.
  [[nodiscard]] static Handover suspend(Thread &Self) {
    if (Warp &Own = *Self.Owner; Own.Ready) [[likely]] {
      Thread &Next = Own.Lanes[std::countr_zero(Own.Ready)];
      if (Next.Resume.Context) [[likely]] {
        enter(Own.takeReady());
        // A block's stacks do not fit in the first-level cache.
        if (Own.Ready) {
          auto *Saved = static_cast<char *>(Own.Lanes[std::countr_zero(Own.Ready)].Resume.Context);
          __builtin_prefetch(Saved);
          __builtin_prefetch(Saved + 64);
        }
        return beginSwitch(Self.Resume, Next.Resume);
      }
    }
    return CurrentVisit->Fibers->suspendSlowly(Self);
  }

  /// Drops all threads, and jumps to the visit's exit on the OS thread's own stack.
  [[noreturn]] void abandon();
  /// Whether a fault at `Address` comes from running out of stack.
  bool overflowedAt(const void *Address) const;

private:
  struct Cache;

  static void enter(Thread &Next) {
    CurrentThread = &Next;
    threadIdx = Next.Index;
  }
  static void fiberMain(transfer_t From);

  Handover suspendSlowly(Thread &Self);
  void runThreads(Stack &Own);
  [[gnu::always_inline]] inline Thread *finishThread(Thread &Self);
  const Continuation &stackForCurrent();

  Thread *nextThread(Warp &After);
  Thread *nextInAnyBlock();
  bool afterStall();
  bool admitBlock(bool Waiting);
  bool shouldAdmitWhileWaiting();

  GridVisit &Visit;
  GridRun &Run;
  Claimer &Source;
  std::unique_ptr<Cache> Resources;
  FiberPool *Pool = nullptr;

  /// The blocks that have started. There is one, unless it has to wait for others.
  std::vector<std::unique_ptr<Block>> Resident;
  size_t Active = 0;
  Range Claimed{0, 0};
  bool SourceIsDry = false;

  size_t ResidentLimit;
  unsigned IdleRounds = 0;
  uint64_t IdleSince = 0, RoundStart = 0;

  Stack HostStack = osThreadStack();
  /// Where the OS thread's own stack waits for the end, once it has no thread to run.
  Continuation Host{nullptr, &HostStack};
  /// The stack that was last given a thread to start.
  Stack *Starting = nullptr;
  /// Outlives the frames that a fault abandons.
  std::string Message;
};

} // namespace unwarp
