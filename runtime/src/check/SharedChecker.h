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
  template <size_t FixedSize>
  bool tryRead(History *First, size_t Offset, size_t Size, Record Bits, unsigned Rank) {
    constexpr bool IsQuick = FixedSize > 0;
    const Record Own = recordOf(Rank) | Bits;
    return forEachWord<FixedSize>(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (Past.Write < BaseBits || !isBefore<IsQuick>(Past.Write, Rank) ||
          !isBefore<IsQuick>(Past.FlagWrite, Rank))
        return false;
      const bool Replaces = isBefore<IsQuick>(Past.Reads[0], Rank);
      // Nothing can have ordered another thread's read of this tick.
      if (IsQuick && !Replaces && (Past.Reads[0] ^ Own) >> TickShift)
        return false;
      Past.Reads[!Replaces] = Own | Bytes;
      return true;
    });
  }

  template <size_t FixedSize>
  bool tryWrite(History *First, size_t Offset, size_t Size, Record Bits, unsigned Rank) {
    constexpr bool IsQuick = FixedSize > 0;
    const Record Own = recordOf(Rank) | Bits;
    return !IsCopying && forEachWord<FixedSize>(Offset, Size, [&](size_t Word, Record Bytes) {
      History &Past = First[Word];
      if (!isBefore<IsQuick>(Past.Write, Rank) || !isBefore<IsQuick>(Past.FlagWrite, Rank) ||
          !isBefore<IsQuick>(Past.Reads[0], Rank) || !isBefore<IsQuick>(Past.Reads[1], Rank))
        return false;
      Past.Write = Own | Bytes;
      return true;
    });
  }

  /// For an atomic update of a word, which races with no other.
  bool tryUpdate(History &Past, Record Bits, unsigned Rank) {
    if (IsCopying || std::max(Past.Write, Past.FlagWrite) < BaseBits ||
        std::max({Past.Write, Past.Reads[0], Past.Reads[1]}) >= BarrierBits)
      return false;
    Past.FlagWrite = recordOf(Rank) | Bits | AllBytes;
    return true;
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
  /// If it `IsQuick`, it knows only of the block's barriers and the thread's own order.
  template <bool IsQuick = false> bool isBefore(Record Earlier, unsigned Rank) const {
    if (Earlier < BarrierBits) [[likely]]
      return true;
    return Earlier < InFlight &&
           (IsQuick ? rankOf(Earlier) == Rank
                    : Order.isBefore(uint32_t((Earlier - BaseBits) >> TickShift), rankOf(Earlier),
                                     Rank));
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
