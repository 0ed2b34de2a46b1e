// Rearranges items among a block's threads.
#ifndef UNWARP_CUB_BLOCK_BLOCK_EXCHANGE_CUH
#define UNWARP_CUB_BLOCK_BLOCK_EXCHANGE_CUH

#include <unwarp/cub/exchange.h>

namespace cub {

template <class T, int DimX, int Items, bool TimeSliced = false, int DimY = 1, int DimZ = 1,
          int LegacyArch = 0>
using BlockExchange =
    unwarp::collective::Exchange<unwarp::collective::Block<DimX * DimY * DimZ>, T, Items>;

} // namespace cub

#endif
