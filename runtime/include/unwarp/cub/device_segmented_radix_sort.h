// A stable radix sort of each segment of a range.
#ifndef UNWARP_CUB_DEVICE_SEGMENTED_RADIX_SORT_H
#define UNWARP_CUB_DEVICE_SEGMENTED_RADIX_SORT_H

#include <unwarp/cub/radix_sort.h>

namespace unwarp::collective {

struct DeviceSegmentedRadixSort : RadixSortForms<DeviceSegmentedRadixSort> {
  template <class Key, class Value, class Begins, class Ends>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, Index Segments, Begins Begin, Ends End,
                          int BeginBit = 0, int EndBit = 8 * sizeof(Key), UNWARP_CUB_STREAM) {
    return Sorted.run(BeginBit, EndBit, Stream, [=](auto SortRange) {
      parallel::forEach(Segments, [&](Index I) { SortRange(Begin[I], End[I]); });
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceSegmentedRadixSort {
  using Algorithms = collective::DeviceSegmentedRadixSort;
  UNWARP_CUB_CALL(SortKeys)
  UNWARP_CUB_CALL(SortKeysDescending)
  UNWARP_CUB_CALL(SortPairs)
  UNWARP_CUB_CALL(SortPairsDescending)
};
} // namespace unwarp::collective::calls

#endif
