// Flags the items of a block that begin or end a run.
#ifndef UNWARP_CUB_BLOCK_BLOCK_DISCONTINUITY_CUH
#define UNWARP_CUB_BLOCK_BLOCK_DISCONTINUITY_CUH

#include "../thread/thread_operators.cuh"
#include <unwarp/cub/neighbours.h>

namespace cub {

template <class T, int DimX, int DimY = 1, int DimZ = 1, int LegacyArch = 0>
class BlockDiscontinuity : public unwarp::collective::Neighbours<T, DimX * DimY * DimZ> {
public:
  using unwarp::collective::Neighbours<T, DimX * DimY * DimZ>::Neighbours;

  template <class Flag, int Items, class Op, class... Edge>
  void FlagHeads(Flag (&Heads)[Items], const T (&Input)[Items], Op Differ, Edge... Predecessor) {
    this->publish(Input);
    heads(Heads, Input, Differ, T(Predecessor)...);
  }

  template <class Flag, int Items, class Op, class... Edge>
  void FlagTails(Flag (&Tails)[Items], const T (&Input)[Items], Op Differ, Edge... Successor) {
    this->publish(Input);
    tails(Tails, Input, Differ, T(Successor)...);
  }

  template <class Flag, int Items, class Op>
  void FlagHeadsAndTails(Flag (&Heads)[Items], Flag (&Tails)[Items], const T (&Input)[Items],
                         Op Differ) {
    FlagHeads(Heads, Input, Differ);
    tails(Tails, Input, Differ);
  }

  template <class Flag, int Items, class Op>
  void FlagHeadsAndTails(Flag (&Heads)[Items], T Predecessor, Flag (&Tails)[Items],
                         const T (&Input)[Items], Op Differ) {
    FlagHeads(Heads, Input, Differ, Predecessor);
    tails(Tails, Input, Differ);
  }

  template <class Flag, int Items, class Op>
  void FlagHeadsAndTails(Flag (&Heads)[Items], Flag (&Tails)[Items], T Successor,
                         const T (&Input)[Items], Op Differ) {
    FlagHeads(Heads, Input, Differ);
    tails(Tails, Input, Differ, Successor);
  }

  template <class Flag, int Items, class Op>
  void FlagHeadsAndTails(Flag (&Heads)[Items], T Predecessor, Flag (&Tails)[Items], T Successor,
                         const T (&Input)[Items], Op Differ) {
    FlagHeads(Heads, Input, Differ, Predecessor);
    tails(Tails, Input, Differ, Successor);
  }

private:
  // An operator may also take the second item's index in the tile.
  template <class Op>
  static bool apply(Op Differ, const T &First, const T &Second, [[maybe_unused]] int Index) {
    if constexpr (std::is_invocable_v<Op, const T &, const T &, int>)
      return Differ(First, Second, Index);
    else
      return Differ(First, Second);
  }

  template <class Flag, int Items, class Op, class... Edge>
  void heads(Flag (&Heads)[Items], const T (&Input)[Items], Op Differ, const Edge &...Outside) {
    const int Base = this->rank() * Items;
    Heads[0] = 1;
    this->eachPrevious(
        Input,
        [&](int I, const T &Previous) { Heads[I] = apply(Differ, Previous, Input[I], Base + I); },
        Outside...);
  }

  template <class Flag, int Items, class Op, class... Edge>
  void tails(Flag (&Tails)[Items], const T (&Input)[Items], Op Differ, const Edge &...Outside) {
    const int Base = this->rank() * Items;
    Tails[Items - 1] = 1;
    this->eachNext(
        Input,
        [&](int I, const T &Next) { Tails[I] = apply(Differ, Input[I], Next, Base + I + 1); },
        Outside...);
  }
};

} // namespace cub

#endif
