// Checks the accesses of one block, or of one copy or library call, outside shared memory: that a
// GPU could make them, that they have a value to read, and that they race with nothing.
#pragma once

#include "check/Operation.h"
#include "check/Ordering.h"

namespace unwarp::check {

/// A range in which accesses are valid.
struct Window {
  char *Start = nullptr;
  size_t Size = 0;
  /// Null where no history is kept.
  Region *In = nullptr;

  bool holds(const void *Address, size_t Bytes) const {
    return Bytes <= Size && uintptr_t(Address) - uintptr_t(Start) <= Size - Bytes;
  }
};

class GlobalChecker {
public:
  explicit GlobalChecker(Ordering &Order) : Order(Order) {}

  void workStarts(Operation &Starting);
  void blockStarts(uint64_t Number);

  /// Where the access lies, or nothing after a finding. An empty window is for this access only.
  std::optional<Window> locate(const Access &Made, unsigned Rank);
  /// Whether it lies in the host's own memory.
  bool isOnHost(const Access &Made) const;

  /// `Bits` are the access's `placeBits`.
  void check(Region &In, const Access &Made, Record Bits, unsigned Rank);

  /// The same for a plain access, if that takes no more than a look at its cells. Otherwise these
  /// return false, and `check` is still to come.
  template <size_t FixedSize>
  bool tryRead(Cell *Cells, size_t Offset, size_t Size, Record Bits, unsigned Rank) {
    const Record Own = recordOf(Rank) | Bits;
    return forEachWord<FixedSize>(Offset, Size, [&](size_t Word, Record Bytes) {
      const Record Write = Cells[Word].Write.load(std::memory_order_relaxed);
      if (!Write || !isOld(Write, Own))
        return false;
      const Record Read = Cells[Word].Read.load(std::memory_order_relaxed);
      if (Read < SettledBits || isBeforeBarrier(Read))
        Cells[Word].Read.store(Own | Bytes, std::memory_order_relaxed);
      else if (Read - FirstBits >= SpanBits)
        return false;
      return true;
    });
  }

  template <size_t FixedSize>
  bool tryWrite(Cell *Cells, size_t Offset, size_t Size, Record Bits, unsigned Rank, void *Address,
                const void *Value) {
    const Record Own = recordOf(Rank) | Bits;
    if (!forEachWord<FixedSize>(Offset, Size, [&](size_t Word, Record) {
          return isOld(Cells[Word].Write.load(std::memory_order_relaxed), Own) &&
                 isOld(Cells[Word].Read.load(std::memory_order_relaxed), Own);
        }))
      return false;
    // Whoever sees the record must see the value, to compare it with its own.
    if (Value)
      std::memcpy(Address, Value, Size);
    return forEachWord<FixedSize>(Offset, Size, [&](size_t Word, Record Bytes) {
      Cells[Word].Write.store(Own | Bytes, std::memory_order_release);
      return true;
    });
  }

  /// Whether this work has made such an access to the same page before.
  bool hasMarkedPage(const Region &In, const void *Address, size_t Size, bool Writes) const {
    const size_t Offset = static_cast<const char *>(Address) - In.firstPage();
    const PageUse &Page = In.Pages[Offset / PageSize];
    return Offset % PageSize + Size <= PageSize &&
           (Writes ? Page.Write : Page.Read).load(std::memory_order_relaxed) == serialOf(FirstBits);
  }

  /// The block's earlier accesses come before those of any block that goes on to read a flag.
  void release();
  void acquire() { HasAcquired = true; }
  /// For a volatile or atomic access. The region may be null.
  void noteFlag(const Region *In, const Access &Made);
  void arriveAtGridBarrier();
  void passBarrier();

  void report(Finding Found, unsigned Rank) const {
    Work->report(std::move(Found), BlockBits | Record{Rank} << RankShift);
  }
  Operation &work() const { return *Work; }

private:
  Record recordOf(unsigned Rank) {
    return BlockBits | Record{std::min(Order.now(), LastTick)} << TickShift |
           Record{Rank} << RankShift;
  }
  bool isBeforeBarrier(Record Made) const { return Made - BlockBits < BarrierBits; }
  bool isOld(Record Made, Record Own) const {
    constexpr Record ThreadBits = ~Record{0} << SerialShift | Record{1023} << RankShift;
    return __builtin_expect(Made < SettledBits, true) || !((Made ^ Own) & ThreadBits) ||
           isBeforeBarrier(Made);
  }
  uint16_t publishedTick() const { return std::clamp(Order.end(), 1U, LastTick + 1); }

  void checkLifetime(const Region &In, const Access &Made, unsigned Rank);
  void reportStray(const Access &Made, unsigned Rank, bool OnHost);
  bool isUninitialized(const Region &In, const Access &Made) const;
  inline void checkWord(Region &In, size_t Word, const Access &Made, Record Own);
  /// Returns whether the earlier access is ordered, though it need not be if it is no race.
  bool checkPair(Region &In, size_t Word, const Access &Made, Record Own, Record Earlier,
                 bool EarlierWrites);
  bool isOrderedInLaunch(Record Earlier, bool EarlierWrites, Record Own, bool Writes) const;
  const Activity *unorderedWork(Serial Number);

  Ordering &Order;
  Operation *Work = nullptr;
  BlockProgress *Progress = nullptr;
  Record SettledBits = 0, FirstBits = 0, SpanBits = 0, BlockBits = 0, BarrierBits = 0;
  uint32_t GridBarriers = 0;
  bool HasAcquired = false, HasFenced = false;

  std::array<Window, 8> Recent;
  unsigned Replaced = 0;
  /// The last other work that was looked up.
  Activity Other;
  bool OtherIsOrdered = false;
};

} // namespace unwarp::check
