// Prefix scans over a block. Input and Output are one item or an array of them. A last, optional
// argument either receives the block's aggregate, or is called with it and returns the block's
// prefix.
#ifndef UNWARP_CUB_BLOCK_BLOCK_SCAN_CUH
#define UNWARP_CUB_BLOCK_BLOCK_SCAN_CUH

#include "../warp/warp_scan.cuh"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int DimX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int DimY = 1, int DimZ = 1,
          int LegacyArch = 0>
class BlockScan {
  static constexpr int Threads = DimX * DimY * DimZ, Warps = (Threads + 31) / 32;
  using Block = unwarp::collective::Block<Threads>;
  template <class Op> using IfOperator = std::enable_if_t<std::is_invocable_v<Op, T &, T &>>;

public:
  // Each warp's total, then the block's prefix.
  struct TempStorage : unwarp::collective::Slots<Warps + 1, T> {};

  BlockScan() : Shared(unwarp::collective::privateStorage<TempStorage>()) {}
  BlockScan(TempStorage &Storage) : Shared(Storage) {}

  template <class In, class Out, class Op, class... Extra>
  IfOperator<Op> InclusiveScan(const In &Input, Out &Output, Op Combine, Extra &...Last) {
    scan<true>(Input, Output, Combine, NullType(), Last...);
  }
  template <class In, class Out, class Op, class... Extra>
  IfOperator<Op> InclusiveScan(const In &Input, Out &Output, T Initial, Op Combine,
                               Extra &...Last) {
    scan<true>(Input, Output, Combine, Initial, Last...);
  }
  template <class In, class Out, class Op, class... Extra>
  IfOperator<Op> ExclusiveScan(const In &Input, Out &Output, Op Combine, Extra &...Last) {
    scan<false>(Input, Output, Combine, NullType(), Last...);
  }
  template <class In, class Out, class Op, class... Extra>
  IfOperator<Op> ExclusiveScan(const In &Input, Out &Output, T Initial, Op Combine,
                               Extra &...Last) {
    scan<false>(Input, Output, Combine, Initial, Last...);
  }

  template <class In, class Out, class... Extra>
  void InclusiveSum(const In &Input, Out &Output, Extra &...Last) {
    InclusiveScan(Input, Output, Sum(), Last...);
  }
  template <class In, class Out, class... Extra>
  void ExclusiveSum(const In &Input, Out &Output, Extra &...Last) {
    ExclusiveScan(Input, Output, T{}, Sum(), Last...);
  }

private:
  struct Partials {
    // What the lower threads add up to; the first thread's means nothing.
    T Before, Aggregate;
  };

  template <bool Inclusive, class In, class Out, class Op, class Seed, class... Extra>
  void scan(const In &Input, Out &Output, Op Combine, const Seed &Initial, Extra &...Last) {
    using unwarp::collective::item;
    constexpr int Items = unwarp::collective::ItemCount<Out>;
    T Own = item(Input, 0);
    for (int I = 1; I < Items; ++I)
      Own = Combine(Own, item(Input, I));
    const Partials Sums = scanThreads(Own, Combine);

    if constexpr ((std::is_same_v<Extra, T> && ...)) {
      scanItems<Inclusive>(Input, Output, Combine, Initial, Sums.Before);
      ((Last = Sums.Aggregate), ...);
    } else {
      scanItems<Inclusive>(Input, Output, Combine, askPrefix(Sums.Aggregate, Last...), Sums.Before);
    }
  }

  template <class Op> Partials scanThreads(T Own, Op Combine) {
    const int Rank = Block::rank();
    T InWarp = Own, Before = Own;
    WarpScan<T>().Scan(Own, InWarp, Before, Combine);
    if (Rank % 32 == 31 || Rank == Threads - 1)
      Shared.template at<T>(Rank / 32) = InWarp;
    Block::sync();
    T Running = Shared.template at<T>(0), LowerWarps = Running;
    for (int Warp = 1; Warp < Warps; ++Warp) {
      if (Warp == Rank / 32)
        LowerWarps = Running;
      Running = Combine(Running, Shared.template at<T>(Warp));
    }
    if (Rank % 32 == 0)
      Before = LowerWarps;
    else if (Rank >= 32)
      Before = Combine(LowerWarps, Before);
    return {Before, Running};
  }

  // The whole first warp calls, and its first thread's answer counts.
  template <class Callback> T askPrefix(const T &Aggregate, Callback &Ask) {
    if (Block::rank() < 32) {
      const T Prefix = Ask(Aggregate);
      if (Block::rank() == 0)
        Shared.template at<T>(Warps) = Prefix;
    }
    Block::sync();
    return Shared.template at<T>(Warps);
  }

  template <bool Inclusive, class In, class Out, class Op, class Seed>
  static void scanItems(const In &Input, Out &Output, Op Combine, const Seed &Initial, T Running) {
    using unwarp::collective::item;
    constexpr bool Seeded = !std::is_same_v<Seed, NullType>;
    if constexpr (Seeded) {
      if (Block::rank() == 0)
        Running = Initial;
      else
        Running = Combine(Initial, Running);
    }
    for (int I = 0; I < unwarp::collective::ItemCount<Out>; ++I) {
      T Next = item(Input, I);
      if (Seeded || I > 0 || Block::rank() > 0)
        Next = Combine(Running, Next);
      item(Output, I) = Inclusive ? Next : Running;
      Running = Next;
    }
  }

  TempStorage &Shared;
};

} // namespace cub

#endif
