// Sorts a logical warp's items by any comparison.
#ifndef UNWARP_CUB_WARP_WARP_MERGE_SORT_CUH
#define UNWARP_CUB_WARP_WARP_MERGE_SORT_CUH

#include <unwarp/cub/merge_sort.h>

namespace cub {

template <class Key, int Items, int Threads = 32, class Value = NullType, int LegacyArch = 0>
using WarpMergeSort =
    unwarp::collective::MergeSort<unwarp::collective::Warp<Threads>, Key, Items, Value>;

} // namespace cub

#endif
