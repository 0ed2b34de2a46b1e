// The shadow memory of --check, and the test that settles most accesses with a look at it. Checked
// kernels inline that test, and leave all that it cannot decide to the runtime.
#ifndef UNWARP_SHADOW_H
#define UNWARP_SHADOW_H

#include <unwarp/attributes.h>
#include <unwarp/check.h>

#include <stdint.h>

#define UNWARP_LIKELY(condition) __builtin_expect(condition, true)

namespace unwarp {
namespace check {

// What is kept of an access to a word. From the top: the block's serial, the block's tick, the
// thread's rank, the line's number, the manner, and a bit for each byte. So later accesses compare
// greater. In shared memory, the tick takes the serial's bits too.
using Record = uint64_t;

constexpr size_t WordSize = 4;
constexpr unsigned MannerShift = 4, LineShift = 6, RankShift = 19, TickShift = 29, SerialShift = 40;
constexpr unsigned WarpShift = RankShift + 5;
constexpr Record AllBytes = 0xf, RankBits = Record(1023) << RankShift;
// The tick of a copy to shared memory that its thread has not waited for.
constexpr Record InFlight = ~Record(0) << TickShift;

// Libraries write memory unseen, so a word counts as never written only while it holds this. It is
// not a number as a float, huge as a double, and invalid as a pointer.
constexpr uint32_t Unwritten = 0xffd5b7a3;

// Workers share these without a lock.
class AtomicRecord {
public:
  UNWARP_INLINE Record load() const { return __atomic_load_n(&Value, __ATOMIC_RELAXED); }
  UNWARP_INLINE Record acquire() const { return __atomic_load_n(&Value, __ATOMIC_ACQUIRE); }
  UNWARP_INLINE void store(Record Made) { __atomic_store_n(&Value, Made, __ATOMIC_RELAXED); }
  UNWARP_INLINE void release(Record Made) { __atomic_store_n(&Value, Made, __ATOMIC_RELEASE); }

private:
  Record Value;
};

// For a word of global memory: its last write, and one of the reads since.
struct Cell {
  AtomicRecord Write, Read;
};

// For a word of shared memory.
struct History {
  // The last plain one, and the last that was volatile or atomic.
  Record Write, FlagWrite;
  // Of many readers, two from different threads are kept: a writer can be at most one of them.
  Record Reads[2];
};

// Where a block stands, in the form of records. A rank has that form too.
struct Epoch {
  UNWARP_INLINE bool isInLaunch(Record Made) const { return Made - Launch < LaunchSpan; }
  UNWARP_INLINE bool isBeforeBarrier(Record Made) const { return Made - Block < BarrierSpan; }
  // This knows only of earlier work, of the block's barriers, and of the thread's own order.
  UNWARP_INLINE bool isOldInGlobal(Record Made, Record Rank) const {
    return UNWARP_LIKELY(Made < Settled) ||
           (Made & (~Record(0) << SerialShift | RankBits)) == (Block | Rank) ||
           isBeforeBarrier(Made);
  }

  // For global memory. All work below Settled comes before this launch.
  Record Now = 0, Settled = 0, Launch = 0, LaunchSpan = 0, Block = 0, BarrierSpan = 0;
  // For shared memory, where a block's ticks follow the last one's so that nothing needs clearing.
  Record SharedNow = 0, SharedBarrier = 0, SharedBlock = 0;
  // Some record has the present tick.
  bool IsUsed = false;
  // The running thread's writes to shared memory are those of an asynchronous copy.
  bool IsCopying = false;
  // Since the last barrier, threads have learned of others by more than meetings of whole warps.
  bool AnyKnown = false;
  // For each warp, SharedNow when it last met.
  Record WarpMet[32] = {};
};

class Region;

// A range in which accesses are valid.
struct Window {
  bool holds(const void *Address, size_t Bytes) const {
    return Bytes <= Size && uintptr_t(Address) - uintptr_t(Start) <= Size - Bytes;
  }

  char *Start = nullptr;
  size_t Size = 0;
  // Null where no history is kept.
  Region *In = nullptr;
};

// Where one place's last access lay, since its next one most likely lies there too.
struct alignas(64) Shortcut {
  // Paged is global memory that the host may use too.
  enum Way : unsigned char { Slow, Unchecked, Global, Paged, Shared };

  template <class Shadow> UNWARP_INLINE Shadow *shadowOf(const char *Word) const {
    return reinterpret_cast<Shadow *>(Origin + uintptr_t(Word) * (sizeof(Shadow) / WordSize));
  }

  const Place *For = nullptr;
  Window Range;
  // Where the cells or the histories would start if the range began at address 0.
  uintptr_t Origin = 0;
  // The line and the manner.
  Record Bits = 0;
  // How many aligned addresses, from the range's start, the place's inlined test may settle.
  size_t Reach = 0;
  Way Leads = Slow;
  // How often in a row it has moved up through the host's memory.
  unsigned Steps = 0;
};

// Of a block, or of a library's work.
struct BlockState {
  Epoch Times;
  // Set by each store, to show blocks that wait that something still happens.
  bool *Active = nullptr;
  Shortcut Shortcuts[ShortcutCount];
};

struct ThreadState {
  BlockState *Block = nullptr;
  Record Rank = 0;
  const Call *Innermost = nullptr;
  // The sum of a hash of each of those calls, which spares a barrier a look at every stack.
  uint32_t Path = 0;
};

// Code that nothing checks gets one in which no shortcut leads anywhere.
__attribute__((const)) ThreadState *ownState() noexcept;

UNWARP_INLINE uint32_t hashOfCall(unsigned Number, unsigned Line) {
  const uint64_t Mixed = (uint64_t(Line) << 32 | Number) * 0x9e3779b97f4a7c15;
  return uint32_t((Mixed ^ Mixed >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

UNWARP_INLINE void noteActivity(bool *Active) {
  if (!UNWARP_LIKELY(__atomic_load_n(Active, __ATOMIC_RELAXED)))
    __atomic_store_n(Active, true, __ATOMIC_RELAXED);
}

UNWARP_INLINE bool looksUnwritten(const char *Word) {
  uint32_t Value;
  __builtin_memcpy(&Value, Word, WordSize);
  return Value == Unwritten;
}

// A plain access that covers whole words or lies within one, in a shortcut's range.
// Each function records it and returns true if it is plain to see that there is nothing to report.
struct QuickAccess {
  UNWARP_INLINE bool readGlobal() const {
    if (!UNWARP_LIKELY(hasValue()))
      return false;
    Cell *Cells = Way.shadowOf<Cell>(Address - lead());
    for (size_t Word = 0; Word < words(); ++Word) {
      if (!UNWARP_LIKELY(isHarmlessInGlobal(Cells[Word].Write.load())))
        return false;
      const Record Read = Cells[Word].Read.load();
      if (Read < Times.Settled || Times.isBeforeBarrier(Read)) {
        Cells[Word].Read.store(use(Times.Now));
        if (Word == 0)
          prefetchBeyond(Cells);
      } else if (!UNWARP_LIKELY(Times.isInLaunch(Read))) {
        return false;
      }
    }
    return true;
  }

  // Value is what will be stored, or null.
  UNWARP_INLINE bool writeGlobal(const void *Value) const {
    Cell *Cells = Way.shadowOf<Cell>(Address - lead());
    for (size_t Word = 0; Word < words(); ++Word)
      if (!UNWARP_LIKELY(isHarmlessInGlobal(Cells[Word].Write.load()) &&
                         isHarmlessInGlobal(Cells[Word].Read.load())))
        return false;
    prefetchBeyond(Cells);
    const Record Own = use(Times.Now);
    // Whoever sees the record must see the value, to compare it with its own.
    if (Value)
      __builtin_memcpy(Address, Value, Size);
    for (size_t Word = 0; Word < words(); ++Word)
      Cells[Word].Write.release(Own);
    return true;
  }

  UNWARP_INLINE bool readShared() const {
    if (!UNWARP_LIKELY(hasValue()))
      return false;
    History *First = Way.shadowOf<History>(Address - lead());
    const Record Own = use(Times.SharedNow), Barrier = Times.SharedBarrier;
    for (size_t Word = 0; Word < words(); ++Word) {
      History &Past = First[Word];
      if (!UNWARP_LIKELY(isHarmlessInShared(Past.Write, Barrier) && Past.FlagWrite < Barrier))
        return false;
      // Nothing can have ordered another thread's read of this tick.
      if ((Past.Reads[0] ^ Own) - (Record(1) << RankShift) < RankBits)
        Past.Reads[1] = Own;
      else if (isOldInShared(Past.Reads[0], Barrier))
        Past.Reads[0] = Own;
      else if (UNWARP_LIKELY(!Times.AnyKnown))
        Past.Reads[1] = Own;
      else
        return false;
    }
    return true;
  }

  UNWARP_INLINE bool writeShared() const {
    if (!UNWARP_LIKELY(!Times.IsCopying))
      return false;
    History *First = Way.shadowOf<History>(Address - lead());
    const Record Own = use(Times.SharedNow), Barrier = Times.SharedBarrier;
    for (size_t Word = 0; Word < words(); ++Word) {
      History &Past = First[Word];
      if (!UNWARP_LIKELY(isHarmlessInShared(Past.Write, Barrier) && Past.FlagWrite < Barrier &&
                         isHarmlessInShared(Past.Reads[0], Barrier) &&
                         isHarmlessInShared(Past.Reads[1], Barrier)))
        return false;
      Past.Write = Own;
    }
    return true;
  }

  // This knows of the meetings of whole warps too.
  UNWARP_INLINE bool isOldInShared(Record Made, Record Barrier) const {
    if (UNWARP_LIKELY(Made < Barrier))
      return true;
    const Record Apart = (Made ^ Rank) & RankBits;
    return !(Apart >> WarpShift) && Made < (Apart ? Times.WarpMet[Rank >> WarpShift] : InFlight);
  }
  UNWARP_INLINE bool isHarmlessInShared(Record Made, Record Barrier) const {
    return isOldInShared(Made, Barrier) || isBeside(Made);
  }
  UNWARP_INLINE bool isHarmlessInGlobal(Record Made) const {
    return Times.isOldInGlobal(Made, Rank) || (isBeside(Made) && Times.isInLaunch(Made));
  }
  UNWARP_INLINE bool isBeside(Record Made) const { return Size < WordSize && !(Made & bytes()); }

  // Later threads mostly go on where this one is, in more streams than the processor follows.
  UNWARP_INLINE void prefetchBeyond(const Cell *Own) const {
    constexpr size_t Ahead = 32;
    __builtin_prefetch(Own + Ahead);
    __builtin_prefetch(Address + Ahead * WordSize);
  }
  UNWARP_INLINE size_t words() const { return (Size + WordSize - 1) / WordSize; }
  UNWARP_INLINE size_t lead() const { return Size < WordSize ? uintptr_t(Address) % WordSize : 0; }
  UNWARP_INLINE Record bytes() const {
    return Size < WordSize ? ((Record(1) << Size) - 1) << lead() : AllBytes;
  }
  // A struct may be copied with its padding or unused fields, so one written word is enough.
  UNWARP_INLINE bool hasValue() const { return !looksUnwritten(Address - lead()); }
  UNWARP_INLINE Record use(Record Now) const {
    Times.IsUsed = true;
    return Now | Rank | Way.Bits | bytes();
  }

  Epoch &Times;
  const Shortcut &Way;
  const Record &Rank;
  char *Address;
  size_t Size;
};

} // namespace check
} // namespace unwarp

#undef UNWARP_LIKELY

#endif
