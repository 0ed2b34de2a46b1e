// Loads a tile of items for a logical warp.
#ifndef UNWARP_CUB_WARP_WARP_LOAD_CUH
#define UNWARP_CUB_WARP_WARP_LOAD_CUH

#include "../block/block_load.cuh"

namespace cub {

enum WarpLoadAlgorithm {
  WARP_LOAD_DIRECT,
  WARP_LOAD_STRIPED,
  WARP_LOAD_VECTORIZE,
  WARP_LOAD_TRANSPOSE
};

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpLoad =
    unwarp::collective::Transfer<unwarp::collective::Warp<Threads>, T, Items, Algorithm>;

} // namespace cub

#endif
