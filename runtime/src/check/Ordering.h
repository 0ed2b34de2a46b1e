// Which accesses of a block's threads are known to come before which, by vector clocks.
#pragma once

#include "exec/Block.h"

namespace unwarp::check {

/// A point in one thread's run.
struct Moment {
  /// Counts block barriers and block starts, which order everything. 0 is "never".
  uint32_t Phase = 0;
  uint32_t Clock = 0;
  uint16_t Rank = 0;
};

class Ordering {
public:
  explicit Ordering(size_t Threads) : Clocks(Threads), Known(Threads) {}

  Moment now(uint16_t Rank) const { return {Phase, Clocks[Rank], Rank}; }
  uint32_t phase() const { return Phase; }

  bool isBefore(Moment Earlier, unsigned Rank) const {
    return Earlier.Phase != Phase || Earlier.Rank == Rank ||
           (Known[Rank] && (*Known[Rank])[Earlier.Rank] > Earlier.Clock);
  }

  void meetAll();
  void meet(const ThreadSet &Members);

  /// Flags and locks are not told apart: whoever acquires learns all that any thread has released.
  /// That can hide a race, but never invents one.
  void release(unsigned Rank);
  void acquire(unsigned Rank);

private:
  /// For each thread, the clock below which its accesses are known. Null knows nothing.
  using Knowledge = std::shared_ptr<const std::vector<uint32_t>>;

  std::vector<uint32_t> join(const Knowledge &A, const Knowledge &B) const;

  uint32_t Phase = 0;
  std::vector<uint32_t> Clocks;
  std::vector<Knowledge> Known;
  Knowledge Released;
};

} // namespace unwarp::check
