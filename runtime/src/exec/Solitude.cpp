#include "Solitude.h"

#include <algorithm>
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

using Clock = std::chrono::steady_clock;

/// The memory that a turn updates must first come from the cache of the core that had the last one.
/// If that core is back sooner than this takes, it does better to keep its turn.
class Reservation {
public:
  bool excludesCaller() const {
    return Holder.load(std::memory_order_relaxed) != std::this_thread::get_id() &&
           Clock::now() < Until.load(std::memory_order_relaxed);
  }

  /// Only under the lock.
  void renew(Clock::time_point TurnStart) {
    constexpr Clock::duration MaxWait = std::chrono::milliseconds(1);
    const Clock::time_point Now = Clock::now();
    const std::thread::id Self = std::this_thread::get_id();
    if (Holder.exchange(Self, std::memory_order_relaxed) == Self) {
      KeptTurn = Now - TurnStart;
      // So that a change of hands is timed again now and then.
      TakenTurn -= TakenTurn / 128;
    } else {
      TakenTurn = std::min(Now - TurnStart, MaxWait);
    }
    Until.store(Now + (TakenTurn - KeptTurn), std::memory_order_relaxed);
    KeptTurn -= KeptTurn / 128;
  }

private:
  std::atomic<std::thread::id> Holder{};
  std::atomic<Clock::time_point> Until{};
  Clock::duration KeptTurn{}, TakenTurn{};
};

Reservation LastTurn;

bool takeTurn() {
  return HeldAlone & changeSolitude([](uint64_t State) {
           // A turn that was waited for may have ended with a reservation.
           if (LastTurn.excludesCaller())
             return State;
           if (State % OneSharer != OneRunning)
             return State + OneSharer;
           return State == OneRunning ? State + HeldAlone : State;
         });
}

} // namespace

RunningWork::RunningWork() {
  changeSolitude([](uint64_t State) { return State + OneRunning; });
}

RunningWork::~RunningWork() { SolitudeState -= OneRunning; }

UpdateLock::UpdateLock() : Exclusive(takeTurn()), Start(Clock::now()) {}

UpdateLock::~UpdateLock() {
  if (Exclusive)
    LastTurn.renew(Start);
  SolitudeState -= Exclusive ? HeldAlone : OneSharer;
}

} // namespace unwarp
