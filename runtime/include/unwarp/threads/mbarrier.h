// The barrier that a GPU keeps in 64 bits of shared memory. A token is its state at an arrival.
#ifndef UNWARP_THREADS_MBARRIER_H
#define UNWARP_THREADS_MBARRIER_H

#include <unwarp/primitives.h>
#include <unwarp/threads/atomics.h>

namespace unwarp::mbarrier {

// From the bottom: the arrivals still to come, those that each phase expects, and the phase.
using State = unsigned long long;
constexpr int CountBits = 20, PhaseBit = 63;
constexpr unsigned MaxCount = (1u << CountBits) - 1;

UNWARP_INLINE unsigned pendingCount(State Token) { return unsigned(Token) & MaxCount; }

UNWARP_INLINE void initialize(State *Barrier, unsigned Count) {
  *Barrier = State(Count) << CountBits | Count;
}

UNWARP_INLINE State arrive(State *Barrier, unsigned Count) {
  primitive::blockFence();
  const State Before = update<AtomicOp::Add>(Barrier, 0 - State(Count));
  if (pendingCount(Before) == Count)
    update<AtomicOp::Add>(Barrier, State(1) << PhaseBit | pendingCount(Before >> CountBits));
  return Before;
}

UNWARP_INLINE State arriveAndDrop(State *Barrier, unsigned Count) {
  update<AtomicOp::Add>(Barrier, 0 - (State(Count) << CountBits));
  return arrive(Barrier, Count);
}

// Whether the latest phase of this parity is over. If it is not, the other threads get a turn.
UNWARP_INLINE bool isPastParity(State *Barrier, unsigned Parity) {
  const bool IsPast = primitive::atomic<AtomicOp::Or>(Barrier, State(0)) >> PhaseBit != Parity % 2;
  if (IsPast)
    primitive::blockFence();
  else
    primitive::pause(0);
  return IsPast;
}

UNWARP_INLINE bool isPast(State *Barrier, State Token) {
  return isPastParity(Barrier, unsigned(Token >> PhaseBit));
}

} // namespace unwarp::mbarrier

#endif
