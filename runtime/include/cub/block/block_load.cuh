// Loads a tile of items for a block.
#ifndef UNWARP_CUB_BLOCK_BLOCK_LOAD_CUH
#define UNWARP_CUB_BLOCK_BLOCK_LOAD_CUH

#include <unwarp/cub/transfer.h>

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int DimX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT,
          int DimY = 1, int DimZ = 1, int LegacyArch = 0>
using BlockLoad = unwarp::collective::Transfer<unwarp::collective::Block<DimX * DimY * DimZ>, T,
                                               Items, Algorithm>;

template <class Iterator, class T, int Items, class... Bounds>
void LoadDirectBlocked(int Rank, Iterator Tile, T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::load<unwarp::collective::Blocked<Items>>(Rank, Tile, Mine, Valid...);
}

template <class Iterator, class T, int Items>
void LoadDirectBlockedVectorized(int Rank, Iterator Tile, T (&Mine)[Items]) {
  LoadDirectBlocked(Rank, Tile, Mine);
}

template <int Threads, class Iterator, class T, int Items, class... Bounds>
void LoadDirectStriped(int Rank, Iterator Tile, T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::load<unwarp::collective::Striped<Threads>>(Rank, Tile, Mine, Valid...);
}

template <class Iterator, class T, int Items, class... Bounds>
void LoadDirectWarpStriped(int Rank, Iterator Tile, T (&Mine)[Items], Bounds... Valid) {
  unwarp::collective::load<unwarp::collective::WarpStriped<Items>>(Rank, Tile, Mine, Valid...);
}

} // namespace cub

#endif
