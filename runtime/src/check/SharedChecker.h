// Checks accesses to one block's shared memory: for bounds, for races, and for a value to read.
#pragma once

#include "check/GlobalChecker.h"
#include "support/Mapping.h"

namespace unwarp::check {

class SharedChecker {
public:
  /// What has happened to one word.
  struct History {
    /// The last plain one, and the last that was volatile or atomic.
    Record Write, FlagWrite;
    /// Of many readers, two from different threads are kept: a writer can be at most one of them.
    Record Reads[2];
  };

  SharedChecker(Block &Checked, Ordering &Order, const GlobalChecker &Reporter);

  /// It comes before the ordering starts afresh.
  void blockStarts();
  void passBarrier() { BarrierBits = BaseBits + (Record{Order.lastBarrier()} << TickShift); }
  /// Marks new variables as never written. It must run before the kernel can reach them.
  void variablesAdded();

  /// Returns the variable that holds the access, or null if it is out of bounds.
  const SharedArena::Placed *check(const Access &Made, Record Bits, unsigned Rank);
  History *historyAt(const char *Address) const {
    return reinterpret_cast<History *>(Histories.data()) +
           (Address - Checked.Shared.data()) / WordSize;
  }

  /// The same for a plain access within a variable, if there is nothing to report. Otherwise these
  /// return false, and `check` is still to come.
  [[gnu::always_inline]] bool tryRead(History *First, size_t Offset, size_t Size, Record Bits,
                                      unsigned Rank) {
    const Record Own = recordOf(Rank) | Bits;
    return forEachWord(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (Past.Write < BaseBits || !isBefore(Past.Write, Rank) || !isBefore(Past.FlagWrite, Rank))
        return false;
      Past.Reads[!isBefore(Past.Reads[0], Rank)] = Own | Bytes;
      return true;
    });
  }

  [[gnu::always_inline]] bool tryWrite(History *First, size_t Offset, size_t Size, Record Bits,
                                       unsigned Rank) {
    const Record Own = recordOf(Rank) | Bits;
    return !IsCopying && forEachWord(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (!isBefore(Past.Write, Rank) || !isBefore(Past.FlagWrite, Rank) ||
          !isBefore(Past.Reads[0], Rank) || !isBefore(Past.Reads[1], Rank))
        return false;
      Past.Write = Own | Bytes;
      return true;
    });
  }

  void commitCopies(unsigned Rank);
  void awaitCopies(unsigned Rank, uint64_t GroupsLeft);

  /// The running thread's writes are those of an asynchronous copy.
  bool IsCopying = false;

private:
  /// The tick of a copy that its thread has not waited for.
  static constexpr Record InFlight = ~Record{0} << TickShift;

  struct Copies {
    /// Each word, and the group that it is in.
    std::vector<std::pair<History *, uint64_t>> Words;
    uint64_t Groups = 0;
  };

  Record recordOf(unsigned Rank) {
    return (BaseBits + (Record{Order.now()} << TickShift)) | Record{Rank} << RankShift;
  }
  [[gnu::always_inline]] bool isBefore(Record Earlier, unsigned Rank) const {
    return Earlier < BarrierBits ||
           (Earlier < InFlight &&
            Order.isBefore(uint32_t((Earlier - BaseBits) >> TickShift), rankOf(Earlier), Rank));
  }

  bool isUninitialized(const Access &Made) const;
  bool findRace(const History &Past, const char *Word, const Access &Made, Record Own,
                const SharedArena::Placed &In) const;
  void remember(History &Past, Record Own, bool Writes);
  void reportBounds(const Access &Made, unsigned Rank) const;

  Block &Checked;
  Ordering &Order;
  const GlobalChecker &Reporter;
  Mapping Histories;
  /// The ticks of each block follow those of the last, whose records so need no clearing.
  Record BaseBits = 0, BarrierBits = 0;
  size_t Marked = 0;
  /// For each thread, once any has made one.
  std::vector<Copies> Pending;
};

} // namespace unwarp::check
