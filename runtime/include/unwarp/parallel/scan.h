// Reductions, scans and compaction. Items come from Get(Index), and results go to Put(Index,
// Value).
#ifndef UNWARP_PARALLEL_SCAN_H
#define UNWARP_PARALLEL_SCAN_H

#include <optional>
#include <type_traits>
#include <unwarp/parallel/loop.h>
#include <vector>

namespace unwarp::parallel {

// Combines a range that is not empty, in order.
template <class T, class Source, class Op> T fold(Index First, Index Last, Source Get, Op Combine) {
  T Total = Get(First);
  while (++First < Last)
    Total = Combine(Total, Get(First));
  return Total;
}

// The same for a commutative operator, in independent lanes that vectorize.
template <class T, class Source, class Op>
T foldUnordered(Index First, Index Last, Source Get, Op Combine) {
  if constexpr (std::is_arithmetic_v<T>) {
    constexpr int Width = 32;
    if (Last - First >= 2 * Width) {
      T Lanes[Width];
      for (int Lane = 0; Lane < Width; ++Lane)
        Lanes[Lane] = Get(First + Lane);
      for (First += Width; First + Width <= Last; First += Width)
        for (int Lane = 0; Lane < Width; ++Lane)
          Lanes[Lane] = Combine(Lanes[Lane], Get(First + Lane));
      for (int Lane = 0; First < Last; ++Lane, ++First)
        Lanes[Lane] = Combine(Lanes[Lane], Get(First));
      return fold<T>(0, Width, [&](Index Lane) { return Lanes[Lane]; }, Combine);
    }
  }
  return fold<T>(First, Last, Get, Combine);
}

// Empty if there are no items.
template <class T, class Source, class Op>
std::optional<T> reduce(Index Count, Source Get, Op Combine) {
  const Tiles Work{Count};
  if (Count <= 0)
    return std::nullopt;
  if (Work.count() == 1)
    return foldUnordered<T>(0, Count, Get, Combine);
  std::vector<std::optional<T>> Totals(Work.count());
  Work.each([&](Index Tile, Index First, Index Last) {
    Totals[Tile].emplace(foldUnordered<T>(First, Last, Get, Combine));
  });
  return foldUnordered<T>(0, Work.count(), [&](Index Tile) { return *Totals[Tile]; }, Combine);
}

template <class T, class Source, class Op>
T reduce(Index Count, Source Get, Op Combine, T Initial) {
  if (const std::optional<T> Total = reduce<T>(Count, Get, Combine))
    return Combine(Initial, *Total);
  return Initial;
}

// May work in place. An exclusive scan needs an initial value.
template <bool Inclusive, class T, class Source, class Sink, class Op>
void scan(Index Count, Source Get, Sink Put, Op Combine, const std::optional<T> &Initial) {
  const auto ScanRange = [&](Index First, Index Last, const std::optional<T> &Prefix) {
    T Running = Prefix ? *Prefix : T(Get(First));
    if (!Prefix)
      Put(First++, Running);
    for (; First < Last; ++First) {
      const T Next = Combine(Running, Get(First));
      Put(First, Inclusive ? Next : Running);
      Running = Next;
    }
  };
  const Tiles Work{Count};
  if (Count <= 0)
    return;
  if (Work.count() == 1)
    return ScanRange(0, Count, Initial);
  std::vector<std::optional<T>> Prefixes(Work.count(), Initial);
  Work.each([&](Index Tile, Index First, Index Last) {
    if (Last < Count)
      Prefixes[Tile + 1].emplace(fold<T>(First, Last, Get, Combine));
  });
  for (Index Tile = Initial ? 1 : 2; Tile < Work.count(); ++Tile)
    *Prefixes[Tile] = Combine(*Prefixes[Tile - 1], *Prefixes[Tile]);
  Work.each([&](Index Tile, Index First, Index Last) { ScanRange(First, Last, Prefixes[Tile]); });
}

template <class Input, class Output> bool isInPlace(const Input &From, const Output &To) {
  if constexpr (std::is_pointer_v<Input> && std::is_pointer_v<Output>)
    return static_cast<const volatile void *>(From) == To;
  else if constexpr (std::is_same_v<Input, Output>)
    return From == To;
  else
    return false;
}

// Asks Keep(I) once of each item, then calls Place(I, Kept, how many kept items precede it).
// Returns how many are kept. In place, the second step runs in order on one thread.
template <class Predicate, class Sink>
Index partition(Index Count, Predicate Keep, Sink Place, bool InPlace = false) {
  if (Count <= 0)
    return 0;
  const Tiles Work{Count};
  std::vector<unsigned char> Kept(Count);
  std::vector<Index> Starts(Work.count() + 1);
  Work.each([&](Index Tile, Index First, Index Last) {
    unsigned char *Flags = Kept.data();
    Index Found = 0;
    for (; First < Last; ++First)
      Found += Flags[First] = static_cast<bool>(Keep(First));
    Starts[Tile + 1] = Found;
  });
  for (Index Tile = 0; Tile < Work.count(); ++Tile)
    Starts[Tile + 1] += Starts[Tile];
  (InPlace ? Tiles{Count, Count} : Work).each([&](Index Tile, Index First, Index Last) {
    for (Index Rank = Starts[Tile]; First < Last; Rank += Kept[First++])
      Place(First, Kept[First] != 0, Rank);
  });
  return Starts.back();
}

// Calls Visit(Run, First, Last) for each run of items that Same(I - 1, I) joins, and counts them.
template <class Predicate, class Function>
Index forRuns(Index Count, Predicate Same, Function Visit) {
  return partition(
      Count, [&](Index I) { return I == 0 || !Same(I - 1, I); },
      [&](Index First, bool IsHead, Index Run) {
        if (!IsHead)
          return;
        Index Last = First + 1;
        while (Last < Count && Same(Last - 1, Last))
          ++Last;
        Visit(Run, First, Last);
      });
}

} // namespace unwarp::parallel

#endif
