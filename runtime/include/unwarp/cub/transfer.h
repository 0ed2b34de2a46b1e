// Moves a tile between memory and threads. A CPU gains nothing from transposing through shared
// memory, so each algorithm goes straight to its arrangement, keeping only its synchronization.
#ifndef UNWARP_CUB_TRANSFER_H
#define UNWARP_CUB_TRANSFER_H

#include <unwarp/cub/group.h>

namespace unwarp::collective {

template <class Layout, class Iterator, class T, int Items>
void load(int Rank, Iterator Tile, T (&Mine)[Items]) {
  for (int I = 0; I < Items; ++I)
    Mine[I] = Tile[Layout::index(Rank, I)];
}

template <class Layout, class Iterator, class T, int Items>
void load(int Rank, Iterator Tile, T (&Mine)[Items], int ValidItems) {
  for (int I = 0; I < Items; ++I)
    if (Layout::index(Rank, I) < ValidItems)
      Mine[I] = Tile[Layout::index(Rank, I)];
}

template <class Layout, class Iterator, class T, int Items, class Default>
void load(int Rank, Iterator Tile, T (&Mine)[Items], int ValidItems, Default Filler) {
  for (int I = 0; I < Items; ++I)
    Mine[I] = Filler;
  load<Layout>(Rank, Tile, Mine, ValidItems);
}

template <class Layout, class Iterator, class T, int Items, class... Valid>
void store(int Rank, Iterator Tile, const T (&Mine)[Items], Valid... ValidItems) {
  for (int I = 0; I < Items; ++I)
    if (((Layout::index(Rank, I) < static_cast<int>(ValidItems)) && ...))
      Tile[Layout::index(Rank, I)] = Mine[I];
}

// The load and store algorithms of warps and blocks all number their ways like this.
enum TransferAlgorithm { DirectTransfer, StripedTransfer, VectorTransfer, TransposedTransfer };

template <class Group, class T, int Items, int Algorithm> class Transfer {
  using Layout =
      std::conditional_t<Algorithm == StripedTransfer, Striped<Group::Size>, Blocked<Items>>;

public:
  using TempStorage = NoStorage;

  Transfer() = default;
  Transfer(TempStorage &) {}

  template <class Iterator, class... Bounds>
  void Load(Iterator Tile, T (&Mine)[Items], Bounds... Valid) {
    load<Layout>(Group::rank(), Tile, Mine, Valid...);
    sync();
  }

  template <class Iterator, class... Bounds>
  void Store(Iterator Tile, const T (&Mine)[Items], Bounds... Valid) {
    sync();
    store<Layout>(Group::rank(), Tile, Mine, Valid...);
  }

private:
  static void sync() {
    if constexpr (Algorithm >= TransposedTransfer)
      Group::sync();
  }
};

} // namespace unwarp::collective

#endif
