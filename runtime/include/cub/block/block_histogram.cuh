// Counts a block's samples into bins.
#ifndef UNWARP_CUB_BLOCK_BLOCK_HISTOGRAM_CUH
#define UNWARP_CUB_BLOCK_BLOCK_HISTOGRAM_CUH

#include <unwarp/atomic.h>
#include <unwarp/cub/group.h>

namespace cub {

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int DimX, int Items, int Bins,
          BlockHistogramAlgorithm Algorithm = BLOCK_HISTO_SORT, int DimY = 1, int DimZ = 1,
          int LegacyArch = 0>
class BlockHistogram {
  using Block = unwarp::collective::Block<DimX * DimY * DimZ>;

public:
  using TempStorage = unwarp::collective::NoStorage;

  BlockHistogram() = default;
  BlockHistogram(TempStorage &) {}

  template <class Counter> void InitHistogram(Counter *Counts) {
    for (int Bin = Block::rank(); Bin < Bins; Bin += Block::Size)
      Counts[Bin] = 0;
  }

  template <class Counter> void Composite(const T (&Samples)[Items], Counter *Counts) {
    // The sorting algorithm has barriers inside, so its users need none after InitHistogram.
    if constexpr (Algorithm == BLOCK_HISTO_SORT)
      Block::sync();
    for (int I = 0; I < Items; ++I)
      unwarp::primitive::atomic<unwarp::AtomicOp::Add>(Counts + Samples[I], Counter(1));
    if constexpr (Algorithm == BLOCK_HISTO_SORT)
      Block::sync();
  }

  template <class Counter> void Histogram(const T (&Samples)[Items], Counter *Counts) {
    InitHistogram(Counts);
    Block::sync();
    Composite(Samples, Counts);
  }
};

} // namespace cub

#endif
