// Subtracts each of a block's items from its neighbour. An item with none is copied.
#ifndef UNWARP_CUB_BLOCK_BLOCK_ADJACENT_DIFFERENCE_CUH
#define UNWARP_CUB_BLOCK_BLOCK_ADJACENT_DIFFERENCE_CUH

#include "../thread/thread_operators.cuh"
#include <unwarp/cub/neighbours.h>

namespace cub {

template <class T, int DimX, int DimY = 1, int DimZ = 1, int LegacyArch = 0>
class BlockAdjacentDifference : public unwarp::collective::Neighbours<T, DimX * DimY * DimZ> {
public:
  using unwarp::collective::Neighbours<T, DimX * DimY * DimZ>::Neighbours;

  template <int Items, class Out, class Op, class... Edge>
  void SubtractLeft(const T (&Input)[Items], Out (&Output)[Items], Op Subtract,
                    Edge... Predecessor) {
    this->publish(Input);
    Output[0] = Input[0];
    this->eachPrevious(
        Input, [&](int I, const T &Previous) { Output[I] = Subtract(Input[I], Previous); },
        T(Predecessor)...);
  }

  template <int Items, class Out, class Op, class... Edge>
  void SubtractRight(const T (&Input)[Items], Out (&Output)[Items], Op Subtract,
                     Edge... Successor) {
    this->publish(Input);
    Output[Items - 1] = Input[Items - 1];
    this->eachNext(
        Input, [&](int I, const T &Next) { Output[I] = Subtract(Input[I], Next); },
        T(Successor)...);
  }

  // In a partial tile, the items that are not valid have no neighbour and are none.
  template <int Items, class Out, class Op, class... Edge>
  void SubtractLeftPartialTile(const T (&Input)[Items], Out (&Output)[Items], Op Subtract,
                               int ValidItems, Edge... Predecessor) {
    this->publish(Input);
    Output[0] = Input[0];
    this->eachPrevious(
        Input,
        [&](int I, const T &Previous) {
          const bool Valid = this->rank() * Items + I < ValidItems;
          Output[I] = Valid ? Out(Subtract(Input[I], Previous)) : Out(Input[I]);
        },
        T(Predecessor)...);
  }

  template <int Items, class Out, class Op>
  void SubtractRightPartialTile(const T (&Input)[Items], Out (&Output)[Items], Op Subtract,
                                int ValidItems) {
    this->publish(Input);
    Output[Items - 1] = Input[Items - 1];
    this->eachNext(Input, [&](int I, const T &Next) {
      const bool Valid = this->rank() * Items + I + 1 < ValidItems;
      Output[I] = Valid ? Out(Subtract(Input[I], Next)) : Out(Input[I]);
    });
  }
};

} // namespace cub

#endif
