// Sorts a block's items by any comparison.
#ifndef UNWARP_CUB_BLOCK_BLOCK_MERGE_SORT_CUH
#define UNWARP_CUB_BLOCK_BLOCK_MERGE_SORT_CUH

#include <unwarp/cub/merge_sort.h>

namespace cub {

template <class Key, int DimX, int Items, class Value = NullType, int DimY = 1, int DimZ = 1>
using BlockMergeSort =
    unwarp::collective::MergeSort<unwarp::collective::Block<DimX * DimY * DimZ>, Key, Items, Value>;

} // namespace cub

#endif
