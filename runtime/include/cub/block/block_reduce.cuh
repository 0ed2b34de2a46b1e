// Reductions over a block. The first thread has the result.
#ifndef UNWARP_CUB_BLOCK_BLOCK_REDUCE_CUH
#define UNWARP_CUB_BLOCK_BLOCK_REDUCE_CUH

#include "../warp/warp_reduce.cuh"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS,
  BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC
};

template <class T, int DimX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int DimY = 1,
          int DimZ = 1, int LegacyArch = 0>
class BlockReduce {
  static constexpr int Threads = DimX * DimY * DimZ, Warps = (Threads + 31) / 32;
  using Block = unwarp::collective::Block<Threads>;

public:
  struct TempStorage : unwarp::collective::Slots<Warps, T> {};

  BlockReduce() : Shared(unwarp::collective::privateStorage<TempStorage>()) {}
  BlockReduce(TempStorage &Storage) : Shared(Storage) {}

  template <class Op> T Reduce(T Input, Op Combine) {
    if constexpr (Threads % 32 != 0)
      return Reduce(Input, Combine, Threads);
    else
      return combineWarps(WarpReduce<T>().Reduce(Input, Combine), Combine, Threads);
  }

  template <class Op> T Reduce(T Input, Op Combine, int ValidThreads) {
    const int End = ValidThreads < Threads ? ValidThreads : Threads;
    const T Partial = WarpReduce<T>().Reduce(Input, Combine, End - Block::rank() / 32 * 32);
    return combineWarps(Partial, Combine, End);
  }

  template <int Items, class Op> T Reduce(const T (&Input)[Items], Op Combine) {
    return Reduce(ThreadReduce(Input, Combine), Combine);
  }

  T Sum(T Input) { return Reduce(Input, cub::Sum()); }
  T Sum(T Input, int ValidThreads) { return Reduce(Input, cub::Sum(), ValidThreads); }
  template <int Items> T Sum(const T (&Input)[Items]) { return Reduce(Input, cub::Sum()); }

private:
  template <class Op> T combineWarps(T Partial, Op Combine, int ValidThreads) {
    if (Block::rank() % 32 == 0)
      Shared.template at<T>(Block::rank() / 32) = Partial;
    Block::sync();
    // Starting from Partial would keep every thread's own across the barrier.
    T Total = Shared.template at<T>(0);
    if (Block::rank() == 0)
      for (int Warp = 1; Warp < Warps; ++Warp)
        if (Warp * 32 < ValidThreads)
          Total = Combine(Total, Shared.template at<T>(Warp));
    return Total;
  }

  TempStorage &Shared;
};

} // namespace cub

#endif
