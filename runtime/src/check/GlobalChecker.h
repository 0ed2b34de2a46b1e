// Checks the accesses of one block, or of one copy or library call, outside shared memory: that a
// GPU could make them, that they have a value to read, and that they race with nothing.
#pragma once

#include "check/Operation.h"
#include "check/Ordering.h"

namespace unwarp::check {

class GlobalChecker {
public:
  explicit GlobalChecker(Ordering &Order) : Order(Order), Times(Order.Times) {}

  void workStarts(Operation &Starting);
  void blockStarts(uint64_t Number);

  /// Where the access lies, or nothing after a finding. An empty window is for this access only.
  std::optional<Window> locate(const Access &Made, unsigned Rank);
  /// Whether it lies in the host's own memory.
  bool isOnHost(const Access &Made) const;

  /// `Bits` are the access's `placeBits`.
  void check(Region &In, const Access &Made, Record Bits, unsigned Rank);

  /// Whether this work has made such an access to the page before.
  bool hasMarkedPage(const Region &In, const char *Address, bool Writes) const {
    const PageUse &Page = In.Pages[(Address - In.firstPage()) / PageSize];
    return (Writes ? Page.Write : Page.Read).load(std::memory_order_relaxed) ==
           serialOf(Times.Launch);
  }

  /// The block's earlier accesses come before those of any block that goes on to read a flag.
  void release();
  void acquire() { HasAcquired = true; }
  /// For a volatile or atomic access. The region may be null.
  void noteFlag(const Region *In, const Access &Made);
  void arriveAtGridBarrier();

  void report(Finding Found, unsigned Rank) const {
    Work->report(std::move(Found), Times.Block | recordOfRank(Rank));
  }
  Operation &work() const { return *Work; }

private:
  uint16_t publishedTick() const { return std::clamp(Order.end(), 1U, LastTick + 1); }

  void checkLifetime(const Region &In, const Access &Made, unsigned Rank);
  void reportStray(const Access &Made, unsigned Rank, bool OnHost);
  bool isUninitialized(const Region &In, const Access &Made) const;
  void checkWord(Region &In, size_t Word, const Access &Made, Record Own);
  /// Returns whether the earlier access is ordered, though it need not be if it is no race.
  bool checkPair(Region &In, size_t Word, const Access &Made, Record Own, Record Earlier,
                 bool EarlierWrites);
  bool isOrderedInLaunch(Record Earlier, bool EarlierWrites, Record Own, bool Writes) const;
  const Activity *unorderedWork(Serial Number);

  Ordering &Order;
  Epoch &Times;
  Operation *Work = nullptr;
  BlockProgress *Progress = nullptr;
  uint32_t GridBarriers = 0;
  bool HasAcquired = false, HasFenced = false;

  std::array<Window, 8> Recent;
  unsigned Replaced = 0;
  /// The last other work that was looked up.
  Activity Other;
  bool OtherIsOrdered = false;
};

} // namespace unwarp::check
