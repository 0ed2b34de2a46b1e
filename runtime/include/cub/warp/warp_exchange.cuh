// Rearranges items among a logical warp's threads.
#ifndef UNWARP_CUB_WARP_WARP_EXCHANGE_CUH
#define UNWARP_CUB_WARP_WARP_EXCHANGE_CUH

#include <unwarp/cub/exchange.h>

namespace cub {

enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };

template <class T, int Items, int Threads = 32, WarpExchangeAlgorithm = WARP_EXCHANGE_SMEM>
using WarpExchange = unwarp::collective::Exchange<unwarp::collective::Warp<Threads>, T, Items>;

} // namespace cub

#endif
