// Stores a tile of items for a block.
#ifndef UNWARP_CUB_BLOCK_BLOCK_STORE_CUH
#define UNWARP_CUB_BLOCK_BLOCK_STORE_CUH

#include <unwarp/cub/transfer.h>

namespace cub {

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int DimX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT,
          int DimY = 1, int DimZ = 1, int LegacyArch = 0>
using BlockStore = unwarp::collective::Transfer<unwarp::collective::Block<DimX * DimY * DimZ>, T,
                                                Items, Algorithm>;

template <class Iterator, class T, int Items, class... Bounds>
void StoreDirectBlocked(int Rank, Iterator Tile, const T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::store<unwarp::collective::Blocked<Items>>(Rank, Tile, Mine, Valid...);
}

template <class Iterator, class T, int Items>
void StoreDirectBlockedVectorized(int Rank, Iterator Tile, const T (&Mine)[Items]) {
  StoreDirectBlocked(Rank, Tile, Mine);
}

template <int Threads, class Iterator, class T, int Items, class... Bounds>
void StoreDirectStriped(int Rank, Iterator Tile, const T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::store<unwarp::collective::Striped<Threads>>(Rank, Tile, Mine, Valid...);
}

template <class Iterator, class T, int Items, class... Bounds>
void StoreDirectWarpStriped(int Rank, Iterator Tile, const T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::store<unwarp::collective::WarpStriped<Items>>(Rank, Tile, Mine, Valid...);
}

} // namespace cub

#endif
