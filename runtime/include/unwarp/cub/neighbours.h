// Gives each of a block's items the one before it and the one after it.
#ifndef UNWARP_CUB_NEIGHBOURS_H
#define UNWARP_CUB_NEIGHBOURS_H

#include <unwarp/cub/group.h>

namespace unwarp::collective {

template <class T, int Threads> class Neighbours {
public:
  // Each thread's first item, then each thread's last.
  struct TempStorage : Slots<2 * Threads, T> {};

  Neighbours() : Shared(privateStorage<TempStorage>()) {}
  Neighbours(TempStorage &Storage) : Shared(Storage) {}

protected:
  static int rank() { return Block<Threads>::rank(); }

  template <int Items> void publish(const T (&Input)[Items]) {
    Shared.template at<T>(rank()) = Input[0];
    Shared.template at<T>(Threads + rank()) = Input[Items - 1];
    Block<Threads>::sync();
  }

  // Calls Visit(I, Previous) for each item that has one, last first, so that it may overwrite the
  // item. Outside is the item before the tile, if there is one.
  template <int Items, class Function, class... Edge>
  void eachPrevious(const T (&Input)[Items], Function Visit, const Edge &...Outside) {
    for (int I = Items - 1; I > 0; --I)
      Visit(I, Input[I - 1]);
    if (rank() > 0)
      Visit(0, Shared.template at<T>(Threads + rank() - 1));
    else
      (Visit(0, Outside), ...);
  }

  template <int Items, class Function, class... Edge>
  void eachNext(const T (&Input)[Items], Function Visit, const Edge &...Outside) {
    for (int I = 0; I < Items - 1; ++I)
      Visit(I, Input[I + 1]);
    if (rank() < Threads - 1)
      Visit(Items - 1, Shared.template at<T>(rank() + 1));
    else
      (Visit(Items - 1, Outside), ...);
  }

  TempStorage &Shared;
};

} // namespace unwarp::collective

#endif
