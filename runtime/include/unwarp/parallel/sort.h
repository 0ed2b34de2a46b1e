// Stable sorts.
#ifndef UNWARP_PARALLEL_SORT_H
#define UNWARP_PARALLEL_SORT_H

#include <algorithm>
#include <array>
#include <unwarp/cub/radix_key.h>
#include <unwarp/parallel/loop.h>
#include <utility>
#include <vector>

namespace unwarp::parallel {

// One share for each worker, unless that makes them too small to be worth it.
inline Tiles sharesOf(Index Count) {
  return {Count, std::max<Index>(4096, Count / workerCount() + 1)};
}

// Keys, and the values that move with them unless those are null.
template <class Key, class Value> struct Columns {
  Key *Keys;
  Value *Values;

  Columns from(Index First) const { return {Keys + First, Values ? Values + First : nullptr}; }

  void copyTo(Columns To, Index Count) const {
    if (Keys == To.Keys && Values == To.Values)
      return;
    forRanges(Count, 1 << 16, [&](Index First, Index Last) {
      std::copy(Keys + First, Keys + Last, To.Keys + First);
      if (Values)
        std::copy(Values + First, Values + Last, To.Values + First);
    });
  }
};

// Moves the items by the byte of their keys at Shift. Does nothing, and returns false, if all have
// the same one.
template <class Key, class Value>
bool distribute(Columns<Key, Value> From, Columns<Key, Value> To, const Tiles &Shares,
                collective::RadixKey<Key> Order, int Shift) {
  const auto Digit = Order.byteAt(Shift);
  std::vector<std::array<Index, 256>> Starts(Shares.count());
  Shares.each([&](Index Share, Index First, Index Last) {
    std::array<Index, 256> Counts = {};
    for (const Key *Item = From.Keys + First, *End = From.Keys + Last; Item != End; ++Item)
      ++Counts[Digit(*Item)];
    Starts[Share] = Counts;
  });
  Index Next = 0;
  for (int Byte = 0; Byte < 256; ++Byte) {
    const Index First = Next;
    for (auto &Counts : Starts)
      Next += std::exchange(Counts[Byte], Next);
    if (Next - First == Shares.Items)
      return false;
  }
  Shares.each([&](Index Share, Index First, Index Last) {
    // Locals, since the stores below may alias anything else.
    const auto [Keys, Values] = From;
    const auto [SortedKeys, SortedValues] = To;
    const auto OwnDigit = Digit;
    for (std::array<Index, 256> Places = Starts[Share]; First < Last; ++First) {
      const Key Item = Keys[First];
      const Index Place = Places[OwnDigit(Item)]++;
      SortedKeys[Place] = Item;
      if (Values)
        SortedValues[Place] = Values[First];
    }
  });
  return true;
}

// Sorts Input into Output, overwriting Spare. Input may be either of the two, and is otherwise
// kept.
template <class Key, class Value>
void radixSort(Columns<Key, Value> Input, Columns<Key, Value> Output, Columns<Key, Value> Spare,
               Index Count, collective::RadixKey<Key> Order) {
  if (Count <= 32) {
    Input.copyTo(Output, Count);
    for (Index Next = 1; Next < Count; ++Next)
      for (Index I = Next; I > 0 && Order(Output.Keys[I]) < Order(Output.Keys[I - 1]); --I) {
        std::swap(Output.Keys[I], Output.Keys[I - 1]);
        if (Output.Values)
          std::swap(Output.Values[I], Output.Values[I - 1]);
      }
    return;
  }
  const Tiles Shares = sharesOf(Count);
  for (int Shift = 0; Shift < Order.width(); Shift += 8) {
    const bool ToSpare = Input.Keys != Spare.Keys && (Shift == 0 || Input.Keys == Output.Keys);
    const Columns<Key, Value> To = ToSpare ? Spare : Output;
    if (distribute(Input, To, Shares, Order, Shift))
      Input = To;
  }
  Input.copyTo(Output, Count);
}

template <class T, class Compare> void mergeSort(T *Items, Index Count, Compare Less) {
  const Tiles Shares = sharesOf(Count);
  Shares.each(
      [&](Index, Index First, Index Last) { std::stable_sort(Items + First, Items + Last, Less); });
  for (Index Width = Shares.Size; Width < Count; Width *= 2)
    Tiles{Count, 2 * Width}.each([&](Index, Index First, Index Last) {
      std::inplace_merge(Items + First, Items + std::min(First + Width, Last), Items + Last, Less);
    });
}

// Sorts items that are not in an array of their own, through a copy.
template <class T, class Source, class Sink, class Compare>
void mergeSort(Index Count, Source Get, Sink Put, Compare Less) {
  // The wrapper keeps bool out of std::vector.
  struct Item {
    T Value;
  };
  std::vector<Item> Items;
  Items.reserve(Count);
  for (Index I = 0; I < Count; ++I)
    Items.push_back({Get(I)});
  mergeSort(Items.data(), Count, [Less](const Item &A, const Item &B) mutable {
    return Less(const_cast<T &>(A.Value), const_cast<T &>(B.Value));
  });
  forEach(Count, 4096, [&](Index I) { Put(I, Items[I].Value); });
}

template <class Keys, class Values, class Compare>
void mergeSortPairs(Keys KeyColumn, Values ValueColumn, Index Count, Compare Less) {
  using Pair = std::pair<typename std::iterator_traits<Keys>::value_type,
                         typename std::iterator_traits<Values>::value_type>;
  mergeSort<Pair>(
      Count, [&](Index I) { return Pair(KeyColumn[I], ValueColumn[I]); },
      [&](Index I, const Pair &Sorted) {
        KeyColumn[I] = Sorted.first;
        ValueColumn[I] = Sorted.second;
      },
      [Less](Pair &A, Pair &B) mutable { return Less(A.first, B.first); });
}

template <class Keys, class Compare> void mergeSortKeys(Keys Column, Index Count, Compare Less) {
  using Key = typename std::iterator_traits<Keys>::value_type;
  mergeSort<Key>(
      Count, [&](Index I) -> Key { return Column[I]; },
      [&](Index I, const Key &Sorted) { Column[I] = Sorted; }, Less);
}

} // namespace unwarp::parallel

#endif
