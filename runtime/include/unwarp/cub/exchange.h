// Rearranges a tile among the threads of a group, through shared memory.
#ifndef UNWARP_CUB_EXCHANGE_H
#define UNWARP_CUB_EXCHANGE_H

#include <unwarp/cub/group.h>

namespace unwarp::collective {

// Item I goes to slot To(I) unless that is negative, and is replaced by slot From(I).
template <class Group, class T, class Storage, class In, class Out, int Items, class Put, class Get>
void permute(Storage &Shared, const In (&Input)[Items], Out (&Output)[Items], Put To, Get From) {
  for (int I = 0; I < Items; ++I)
    if (To(I) >= 0)
      Shared.template at<T>(To(I)) = Input[I];
  Group::sync();
  for (int I = 0; I < Items; ++I)
    Output[I] = Shared.template at<T>(From(I));
}

// The slots that the calling thread holds in an arrangement.
template <class Group, class Layout> struct Held {
  int operator()(int I) const { return Layout::index(Group::rank(), I); }
};

template <class Group, class T, int Items> class Exchange {
  using InBlocks = Held<Group, Blocked<Items>>;
  using InStripes = Held<Group, Striped<Group::Size>>;
  using InWarpStripes = Held<Group, WarpStriped<Items, (Group::Size < 32 ? Group::Size : 32)>>;

public:
  struct TempStorage : Slots<Group::Size * Items, T> {};

  Exchange() : Shared(privateStorage<TempStorage>()) {}
  Exchange(TempStorage &Storage) : Shared(Storage) {}

  // Each takes an input and an output array, or one array for both.
  template <class... Arrays> void StripedToBlocked(Arrays &...Mine) {
    move(InStripes(), InBlocks(), Mine...);
  }
  template <class... Arrays> void BlockedToStriped(Arrays &...Mine) {
    move(InBlocks(), InStripes(), Mine...);
  }
  template <class... Arrays> void WarpStripedToBlocked(Arrays &...Mine) {
    move(InWarpStripes(), InBlocks(), Mine...);
  }
  template <class... Arrays> void BlockedToWarpStriped(Arrays &...Mine) {
    move(InBlocks(), InWarpStripes(), Mine...);
  }

  // As above, followed by the items' ranks.
  template <class... Arrays> void ScatterToBlocked(Arrays &...Mine) {
    scatter(InBlocks(), Mine...);
  }
  template <class... Arrays> void ScatterToStriped(Arrays &...Mine) {
    scatter(InStripes(), Mine...);
  }
  template <class... Arrays> void ScatterToStripedGuarded(Arrays &...Mine) {
    ScatterToStriped(Mine...);
  }

  template <class Out, class Ranks, class Flags>
  void ScatterToStripedFlagged(const T (&Input)[Items], Out &Output, const Ranks &Rank,
                               const Flags &IsValid) {
    move([&](int I) { return IsValid[I] ? static_cast<int>(Rank[I]) : -1; }, InStripes(), Input,
         Output);
  }

private:
  template <class Put, class Get, class In, class Out>
  void move(Put To, Get From, const In &Input, Out &Output) {
    permute<Group, T>(Shared, Input, Output, To, From);
  }
  template <class Put, class Get, class Both> void move(Put To, Get From, Both &Mine) {
    move(To, From, Mine, Mine);
  }

  template <class Get, class In, class Out, class Ranks>
  void scatter(Get From, const In &Input, Out &Output, const Ranks &Rank) {
    move([&](int I) { return static_cast<int>(Rank[I]); }, From, Input, Output);
  }
  template <class Get, class Both, class Ranks>
  void scatter(Get From, Both &Mine, const Ranks &Rank) {
    scatter(From, Mine, Mine, Rank);
  }

  TempStorage &Shared;
};

} // namespace unwarp::collective

#endif
