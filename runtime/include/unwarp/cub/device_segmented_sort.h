// A stable sort of each segment of a range.
#ifndef UNWARP_CUB_DEVICE_SEGMENTED_SORT_H
#define UNWARP_CUB_DEVICE_SEGMENTED_SORT_H

#include <unwarp/cub/device_segmented_radix_sort.h>

namespace unwarp::collective {

struct DeviceSegmentedSort : RadixSortForms<DeviceSegmentedSort> {
  template <class Key, class Value, class Begins, class Ends>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, Index Segments, Begins Begin, Ends End,
                          UNWARP_CUB_STREAM) {
    return DeviceSegmentedRadixSort::sort(Sorted, Segments, Begin, End, 0, 8 * sizeof(Key), Stream);
  }

  UNWARP_CUB_ALIAS(StableSortKeys, SortKeys)
  UNWARP_CUB_ALIAS(StableSortKeysDescending, SortKeysDescending)
  UNWARP_CUB_ALIAS(StableSortPairs, SortPairs)
  UNWARP_CUB_ALIAS(StableSortPairsDescending, SortPairsDescending)
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceSegmentedSort {
  using Algorithms = collective::DeviceSegmentedSort;
  UNWARP_CUB_CALL(SortKeys)
  UNWARP_CUB_CALL(SortKeysDescending)
  UNWARP_CUB_CALL(SortPairs)
  UNWARP_CUB_CALL(SortPairsDescending)
  UNWARP_CUB_CALL(StableSortKeys)
  UNWARP_CUB_CALL(StableSortKeysDescending)
  UNWARP_CUB_CALL(StableSortPairs)
  UNWARP_CUB_CALL(StableSortPairsDescending)
};
} // namespace unwarp::collective::calls

#endif
