// Reductions over a logical warp, in the GPU's order of operations. The first thread has the
// result.
#ifndef UNWARP_CUB_WARP_WARP_REDUCE_CUH
#define UNWARP_CUB_WARP_WARP_REDUCE_CUH

#include "../thread/thread_operators.cuh"
#include <unwarp/cub/group.h>

namespace cub {

template <class T, int Threads = 32, int LegacyArch = 0> class WarpReduce {
  using Warp = unwarp::collective::Warp<Threads>;

public:
  using TempStorage = unwarp::collective::NoStorage;

  WarpReduce() = default;
  WarpReduce(TempStorage &) {}

  template <class Op> T Reduce(T Input, Op Combine) {
    if constexpr (Warp::Span != Threads)
      return Reduce(Input, Combine, Threads);
    // The upper lanes go on combining, which is cheaper than leaving them out.
    for (int Step = 0; Step < Log2<Threads>::VALUE; ++Step)
      Input = Combine(Input, Warp::fromAbove(Input, 1 << Step));
    return Input;
  }

  template <class Op> T Reduce(T Input, Op Combine, int ValidItems) {
    const int End = ValidItems < Threads ? ValidItems : Threads;
    for (int Step = 0; Step < Log2<Threads>::VALUE; ++Step) {
      const T Other = Warp::fromAbove(Input, 1 << Step);
      if (Warp::rank() + (1 << Step) < End)
        Input = Combine(Input, Other);
    }
    return Input;
  }

  template <int Items, class Op> T Reduce(const T (&Input)[Items], Op Combine) {
    return Reduce(ThreadReduce(Input, Combine), Combine);
  }

  template <class In, class... Valid> T Sum(const In &Input, Valid... Items) {
    return Reduce(Input, cub::Sum(), Items...);
  }
  template <class In, class... Valid> T Max(const In &Input, Valid... Items) {
    return Reduce(Input, cub::Max(), Items...);
  }
  template <class In, class... Valid> T Min(const In &Input, Valid... Items) {
    return Reduce(Input, cub::Min(), Items...);
  }

  template <class Flag, class Op> T HeadSegmentedReduce(T Input, Flag IsHead, Op Combine) {
    return Reduce(Input, Combine, segmentEnd(Warp::ballot(IsHead) >> 1));
  }
  template <class Flag, class Op> T TailSegmentedReduce(T Input, Flag IsTail, Op Combine) {
    return Reduce(Input, Combine, segmentEnd(Warp::ballot(IsTail)));
  }
  template <class Flag> T HeadSegmentedSum(T Input, Flag IsHead) {
    return HeadSegmentedReduce(Input, IsHead, cub::Sum());
  }
  template <class Flag> T TailSegmentedSum(T Input, Flag IsTail) {
    return TailSegmentedReduce(Input, IsTail, cub::Sum());
  }

private:
  static int segmentEnd(unsigned Tails) {
    return Warp::rank() + __builtin_ctz((Tails | 1u << (Threads - 1)) >> Warp::rank()) + 1;
  }
};

} // namespace cub

#endif
