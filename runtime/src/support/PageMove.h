// Holds up other threads' writes to pages while those move to another mapping at the same address.
#pragma once

#include <atomic>
#include <cstddef>
#include <sched.h>
#include <sys/mman.h>

namespace unwarp {

/// Counts the starts and ends of moves, so it is odd during one.
inline constinit std::atomic<unsigned> PageMoveSteps = 0;
inline constinit thread_local unsigned PageMoveStepsSeen
    __attribute__((tls_model("initial-exec"))) = 0;

/// Has `Move` copy the pages and map the copy in their place. One thread at a time may call this.
template <class Function> bool movePages(char *Start, size_t Bytes, Function Move) {
  ++PageMoveSteps;
  const bool Moved = mprotect(Start, Bytes, PROT_READ) == 0 && Move();
  if (!Moved)
    mprotect(Start, Bytes, PROT_READ | PROT_WRITE);
  ++PageMoveSteps;
  return Moved;
}

/// For the handler of bad accesses: whether a move may be the cause, so that the access is worth
/// another try. It waits for the move to end.
inline bool awaitPageMove() {
  unsigned Steps;
  while ((Steps = PageMoveSteps) % 2)
    sched_yield();
  const bool IsNews = Steps != PageMoveStepsSeen;
  PageMoveStepsSeen = Steps;
  return IsNews;
}

} // namespace unwarp
