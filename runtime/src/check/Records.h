// The fields of the records in <unwarp/shadow.h>, and the accesses that they stand for.
#pragma once

#include "check/Findings.h"
#include "check/Timelines.h"

#include <unwarp/shadow.h>

#include <algorithm>
#include <cstring>

namespace unwarp::check {

/// In global memory, a block's later ticks are all this one, which races with nothing in the block.
constexpr uint32_t LastTick = (1U << (SerialShift - TickShift)) - 1;
static_assert(SerialShift + SerialBits == 64);

enum class Manner : unsigned { Plain, Volatile, Atomic, Swapping };

constexpr Serial serialOf(Record Of) { return Serial(Of >> SerialShift); }
constexpr uint32_t tickOf(Record Of) { return uint32_t(Of >> TickShift) & LastTick; }
constexpr unsigned rankOf(Record Of) { return unsigned(Of >> RankShift) & 1023; }
constexpr Record recordOfRank(unsigned Rank) { return Record{Rank} << RankShift; }
constexpr Manner mannerOf(Record Of) { return Manner(Of >> MannerShift & 3); }
constexpr bool isPlain(Record Of) { return mannerOf(Of) == Manner::Plain; }
constexpr bool shareBytes(Record A, Record B) { return A & B & AllBytes; }
constexpr Record firstRecordOf(Serial Number) { return Record{Number} << SerialShift; }

/// The line's number and the manner. Once the numbers have run out, a line is unknown.
Record placeBits(Site At, unsigned How);
Site siteOf(Record Of);

/// Calls `Visit(Word, Bytes)` for each word that the range touches, while that returns true.
template <class Visitor>
[[gnu::always_inline]] inline bool forEachWord(size_t Offset, size_t Size, Visitor Visit) {
  if ((Offset | Size) % WordSize == 0) [[likely]] {
    for (size_t Word = Offset / WordSize; Word < (Offset + Size) / WordSize; ++Word)
      if (!Visit(Word, AllBytes))
        return false;
    return true;
  }
  for (size_t End = Offset + Size; Offset < End;) {
    const size_t Lead = Offset % WordSize, Count = std::min(WordSize - Lead, End - Offset);
    if (!Visit(Offset / WordSize, ((Record{1} << Count) - 1) << Lead))
      return false;
    Offset += Count;
  }
  return true;
}

/// The range starts at a word, and has room for its last.
inline void fillUnwritten(char *Start, size_t Size) {
  std::fill_n(reinterpret_cast<uint32_t *>(Start), (Size + WordSize - 1) / WordSize, Unwritten);
}

struct Access {
  char *Address;
  size_t Size;
  unsigned How;
  Site At;
  /// What a write will store, if that is known.
  const char *Value = nullptr;
  /// For an operand of a library.
  const char *Name = nullptr;

  /// Like "4-byte read".
  std::string describe() const;

  /// Threads that all store the same flag do no harm.
  bool leavesUnchanged(const char *Word) const {
    const char *First = std::max<const char *>(Word, Address);
    const char *Last = std::min<const char *>(Word + WordSize, Address + Size);
    return Value && std::memcmp(First, Value + (First - Address), Last - First) == 0;
  }
};

/// Whether two accesses to the same bytes by threads of one kernel, one of them a write, need an
/// order between them.
bool needOrder(Record Earlier, bool EarlierWrites, Record Later, bool LaterWrites, bool InOneBlock);

} // namespace unwarp::check
