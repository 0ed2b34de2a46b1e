// Stores a tile of items for a logical warp.
#ifndef UNWARP_CUB_WARP_WARP_STORE_CUH
#define UNWARP_CUB_WARP_WARP_STORE_CUH

#include "../block/block_store.cuh"

namespace cub {

enum WarpStoreAlgorithm {
  WARP_STORE_DIRECT,
  WARP_STORE_STRIPED,
  WARP_STORE_VECTORIZE,
  WARP_STORE_TRANSPOSE
};

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpStore =
    unwarp::collective::Transfer<unwarp::collective::Warp<Threads>, T, Items, Algorithm>;

} // namespace cub

#endif
