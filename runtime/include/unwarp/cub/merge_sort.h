// A stable sort of a group's blocked items by any comparison.
#ifndef UNWARP_CUB_MERGE_SORT_H
#define UNWARP_CUB_MERGE_SORT_H

#include <unwarp/cub/exchange.h>

namespace unwarp::collective {

template <class Group, class Key, int Items, class Value> class MergeSort {
  static constexpr int Total = Group::Size * Items;
  using InBlocks = Held<Group, Blocked<Items>>;

public:
  struct TempStorage : Slots<Total, Key, Value> {};

  MergeSort() : Shared(privateStorage<TempStorage>()) {}
  MergeSort(TempStorage &Storage) : Shared(Storage) {}

  template <class Compare> void Sort(Key (&Keys)[Items], Compare Less) { sort(Less, Total, Keys); }

  template <class Compare> void Sort(Key (&Keys)[Items], Value (&Values)[Items], Compare Less) {
    sort(Less, Total, Keys, Values);
  }

  template <class Compare> void Sort(Key (&Keys)[Items], Compare Less, int ValidItems, Key Filler) {
    pad(Keys, ValidItems, Filler);
    sort(Less, ValidItems, Keys);
  }

  template <class Compare>
  void Sort(Key (&Keys)[Items], Value (&Values)[Items], Compare Less, int ValidItems, Key Filler) {
    pad(Keys, ValidItems, Filler);
    sort(Less, ValidItems, Keys, Values);
  }

  template <class... Arguments> void StableSort(Arguments &&...All) { Sort(All...); }

private:
  static void pad(Key (&Keys)[Items], int ValidItems, const Key &Filler) {
    for (int I = 0; I < Items; ++I)
      if (InBlocks()(I) >= ValidItems)
        Keys[I] = Filler;
  }

  // Items stay with their threads and learn their ranks, as runs of doubling width merge.
  template <class Compare, class... Carried>
  void sort(Compare Less, int ValidItems, Key (&Keys)[Items], Carried &...Values) {
    const int End = ValidItems < Total ? ValidItems : Total;
    int Ranks[Items];
    for (int I = 0; I < Items; ++I)
      Ranks[I] = InBlocks()(I);
    for (int Width = 1; Width < Total; Width *= 2) {
      Group::sync();
      for (int I = 0; I < Items; ++I)
        Shared.template at<Key>(Ranks[I]) = Keys[I];
      Group::sync();
      for (int I = 0; I < Items; ++I)
        if (Ranks[I] < End)
          Ranks[I] = mergedRank(Less, Keys[I], Ranks[I], Width, End);
    }
    deliver(Keys, Ranks);
    (deliver(Values, Ranks), ...);
  }

  // Counts the items of the neighbouring run that go first. Ties favour the lower run.
  template <class Compare>
  int mergedRank(Compare Less, const Key &Mine, int Rank, int Width, int End) {
    const bool Upper = Rank & Width;
    const int Neighbour = (Rank ^ Width) & -Width;
    int Ahead = 0;
    for (int Step = Width; Step > 0; Step /= 2)
      if (Ahead + Step <= Width && Neighbour + Ahead + Step <= End) {
        const Key Other = Shared.template at<Key>(Neighbour + Ahead + Step - 1);
        if (Upper ? !Less(Mine, Other) : Less(Other, Mine))
          Ahead += Step;
      }
    return (Rank & ~Width) + Ahead;
  }

  template <class T> void deliver(T (&Mine)[Items], const int (&Ranks)[Items]) {
    Group::sync();
    permute<Group, T>(Shared, Mine, Mine, [&](int I) { return Ranks[I]; }, InBlocks());
  }

  TempStorage &Shared;
};

} // namespace unwarp::collective

#endif
