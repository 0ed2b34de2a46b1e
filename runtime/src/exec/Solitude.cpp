#include "Solitude.h"

#include <atomic>
#include <cstdint>
#include <thread>

namespace unwarp {
namespace {

/// One word counts the work that runs and the shared holders, so each can see the others as it
/// joins.
constexpr uint64_t OneRunning = 1, OneSharer = uint64_t{1} << 31, HeldAlone = uint64_t{1} << 63;
constinit std::atomic<uint64_t> SolitudeState = 0;

/// Applies `Change` until it gives a new state, and returns that. A lock is held for microseconds.
template <class Function> uint64_t changeSolitude(Function Change) {
  for (uint64_t State = SolitudeState.load();;) {
    const uint64_t Next = State & HeldAlone ? State : Change(State);
    if (Next == State) {
      std::this_thread::yield();
      State = SolitudeState.load();
    } else if (SolitudeState.compare_exchange_weak(State, Next)) {
      return Next;
    }
  }
}

} // namespace

RunningWork::RunningWork() {
  changeSolitude([](uint64_t State) { return State + OneRunning; });
}

RunningWork::~RunningWork() { SolitudeState -= OneRunning; }

UpdateLock::UpdateLock()
    : Exclusive(HeldAlone & changeSolitude([](uint64_t State) {
                  if (State % OneSharer != OneRunning)
                    return State + OneSharer;
                  return State == OneRunning ? State + HeldAlone : State;
                })) {}

UpdateLock::~UpdateLock() { SolitudeState -= Exclusive ? HeldAlone : OneSharer; }

} // namespace unwarp
