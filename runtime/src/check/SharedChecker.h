// Checks accesses to one block's shared memory: for bounds, for races, and for a value to read.
#pragma once

#include "check/GlobalChecker.h"
#include "support/Mapping.h"

namespace unwarp::check {

class SharedChecker {
public:
  SharedChecker(Block &Checked, Ordering &Order, const GlobalChecker &Reporter);

  /// It comes before the ordering starts afresh.
  void blockStarts();
  /// Marks new variables as never written. It must run before the kernel can reach them.
  void variablesAdded();

  /// Returns the variable that holds the access, or null if it is out of bounds.
  const SharedArena::Placed *check(const Access &Made, Record Bits, unsigned Rank);
  History *historyAt(const char *Address) const {
    return reinterpret_cast<History *>(Histories.data()) +
           (Address - Checked.Shared.data()) / WordSize;
  }

  /// For a plain access at an offset in a variable, if there is nothing to report. Otherwise these
  /// return false, and `check` is still to come. They know of all the order in the block.
  bool tryRead(History *First, size_t Offset, size_t Size, Record Bits, unsigned Rank) {
    const Record Own = recordOf(Rank) | Bits;
    return forEachWord(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (Past.Write < Times.SharedBlock || !isBefore(Past.Write, Rank) ||
          !isBefore(Past.FlagWrite, Rank))
        return false;
      Past.Reads[!isBefore(Past.Reads[0], Rank)] = Own | Bytes;
      return true;
    });
  }

  bool tryWrite(History *First, size_t Offset, size_t Size, Record Bits, unsigned Rank) {
    const Record Own = recordOf(Rank) | Bits;
    return !Times.IsCopying && forEachWord(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (!isBefore(Past.Write, Rank) || !isBefore(Past.FlagWrite, Rank) ||
          !isBefore(Past.Reads[0], Rank) || !isBefore(Past.Reads[1], Rank))
        return false;
      Past.Write = Own | Bytes;
      return true;
    });
  }

  /// For an atomic update of a word, which races with no other.
  bool tryUpdate(History &Past, Record Bits, unsigned Rank) {
    if (Times.IsCopying || std::max(Past.Write, Past.FlagWrite) < Times.SharedBlock ||
        std::max({Past.Write, Past.Reads[0], Past.Reads[1]}) >= Times.SharedBarrier)
      return false;
    Past.FlagWrite = recordOf(Rank) | Bits | AllBytes;
    return true;
  }

  void commitCopies(unsigned Rank);
  void awaitCopies(unsigned Rank, uint64_t GroupsLeft);

private:
  struct Copies {
    /// Each word, and the group that it is in.
    std::vector<std::pair<History *, uint64_t>> Words;
    uint64_t Groups = 0;
  };

  Record recordOf(unsigned Rank) {
    Times.IsUsed = true;
    return Times.SharedNow | recordOfRank(Rank);
  }
  bool isBefore(Record Earlier, unsigned Rank) const {
    if (Earlier < Times.SharedBarrier) [[likely]]
      return true;
    return Earlier < InFlight &&
           Order.isBefore(uint32_t((Earlier - Times.SharedBlock) >> TickShift), rankOf(Earlier),
                          Rank);
  }

  bool isUninitialized(const Access &Made) const;
  bool findRace(const History &Past, const char *Word, const Access &Made, Record Own,
                const SharedArena::Placed &In) const;
  void remember(History &Past, Record Own, bool Writes);
  void reportBounds(const Access &Made, unsigned Rank) const;

  Block &Checked;
  Ordering &Order;
  Epoch &Times;
  const GlobalChecker &Reporter;
  Mapping Histories;
  size_t Marked = 0;
  /// For each thread, once any has made one.
  std::vector<Copies> Pending;
};

} // namespace unwarp::check
