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

template <class Count> using Histogram = std::array<Count, 256>;

// Moves items to the next free place for their digit. The arguments are copies, which the stores
// cannot alias.
template <class Key, class Value, class Function, class Count>
void scatter(Columns<Key, Value> From, Columns<Key, Value> To, Index Items, Function Digit,
             Histogram<Count> Places) {
  for (Index I = 0; I < Items; ++I) {
    const Key Item = From.Keys[I];
    const Count Place = Places[Digit(Item)]++;
    To.Keys[Place] = Item;
    if (From.Values)
      To.Values[Place] = From.Values[I];
  }
}

// Sorts Input into Output, overwriting Spare. Input may be either of the two, and is otherwise
// kept.
template <class Key, class Value> struct RadixSort {
  Columns<Key, Value> Input, Output, Spare;
  Index Count;
  collective::RadixKey<Key> Order;

  void run() {
    constexpr Index FitsInCache = (1 << 19) / sizeof(Key);
    if (Order.width() == 0)
      Input.copyTo(Output, Count);
    else if (Count <= 32)
      byInsertion();
    else if (Count <= FitsInCache)
      fromLowestByte();
    else
      fromHighestByte();
  }

private:
  Columns<Key, Value> vacant() const { return Input.Keys == Spare.Keys ? Output : Spare; }

  void byInsertion() const {
    Input.copyTo(Output, Count);
    for (Index Next = 1; Next < Count; ++Next)
      for (Index I = Next; I > 0 && Order(Output.Keys[I]) < Order(Output.Keys[I - 1]); --I) {
        std::swap(Output.Keys[I], Output.Keys[I - 1]);
        if (Output.Values)
          std::swap(Output.Values[I], Output.Values[I - 1]);
      }
  }

  void fromLowestByte() {
    const auto ToWord = Order;
    const unsigned Passes = (ToWord.width() + 7) / 8;
    Histogram<unsigned> Counts[sizeof(Key)] = {};
    for (const Key *Item = Input.Keys, *End = Item + Count; Item != End; ++Item) {
      const auto Word = ToWord(*Item);
      for (unsigned Pass = 0; Pass < sizeof(Key); ++Pass)
        if (Pass < Passes)
          ++Counts[Pass][Word >> 8 * Pass & 255];
    }
    for (unsigned Pass = 0; Pass < Passes; ++Pass) {
      const auto Digit = Order.byteAt(8 * Pass);
      if (Counts[Pass][Digit(Input.Keys[0])] == Count)
        continue;
      unsigned Next = 0;
      for (unsigned &Place : Counts[Pass])
        Next += std::exchange(Place, Next);
      scatter(Input, vacant(), Count, Digit, Counts[Pass]);
      Input = vacant();
    }
    Input.copyTo(Output, Count);
  }

  // One pass through memory leaves buckets that a core can finish in its cache.
  void fromHighestByte() {
    const int Shift = std::max(0, Order.width() - 8);
    const auto Digit = Order.byteAt(Shift);
    Order.EndBit = Order.BeginBit + Shift;
    const Tiles Shares = sharesOf(Count);
    std::vector<Histogram<Index>> Places(Shares.count());
    Shares.each([&](Index Share, Index First, Index Last) {
      Histogram<Index> Counts = {};
      std::for_each(Input.Keys + First, Input.Keys + Last,
                    [&Counts, Digit](const Key &Item) { ++Counts[Digit(Item)]; });
      Places[Share] = Counts;
    });
    Index Starts[257] = {};
    for (int Byte = 0; Byte < 256; ++Byte) {
      Index &Next = Starts[Byte + 1] = Starts[Byte];
      for (Histogram<Index> &Counts : Places)
        Next += std::exchange(Counts[Byte], Next);
      if (Next - Starts[Byte] == Count)
        return run();
    }
    Shares.each([&](Index Share, Index First, Index Last) {
      scatter(Input.from(First), vacant(), Last - First, Digit, Places[Share]);
    });

    // Large buckets use all cores, one after another, and the rest run side by side.
    const auto Finish = [&](Index Byte, bool Large) {
      const Index First = Starts[Byte], Size = Starts[Byte + 1] - First;
      if ((Size > Shares.Size / 2) == Large)
        RadixSort{vacant().from(First), Output.from(First), Spare.from(First), Size, Order}.run();
    };
    forEach(256, 1, [&](Index Byte) { Finish(Byte, false); });
    for (int Byte = 0; Byte < 256; ++Byte)
      Finish(Byte, true);
  }
};

template <class Key, class Value>
void radixSort(Columns<Key, Value> Input, Columns<Key, Value> Output, Columns<Key, Value> Spare,
               Index Count, collective::RadixKey<Key> Order) {
  RadixSort<Key, Value>{Input, Output, Spare, Count, Order}.run();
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
