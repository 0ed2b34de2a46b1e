// A stable radix sort of a whole range.
#ifndef UNWARP_CUB_DEVICE_DEVICE_RADIX_SORT_CUH
#define UNWARP_CUB_DEVICE_DEVICE_RADIX_SORT_CUH

#include <unwarp/cub/radix_sort.h>

namespace unwarp::collective {

struct DeviceRadixSort : RadixSortForms<DeviceRadixSort> {
  template <class Key, class Value>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, int BeginBit = 0,
                          int EndBit = 8 * sizeof(Key), UNWARP_CUB_STREAM) {
    return Sorted.run(BeginBit, EndBit, Stream,
                      [Count = Sorted.Count](auto SortRange) { SortRange(0, Count); });
  }
};

} // namespace unwarp::collective

namespace cub {
struct DeviceRadixSort {
  using Algorithms = unwarp::collective::DeviceRadixSort;
  UNWARP_CUB_CALL(SortKeys)
  UNWARP_CUB_CALL(SortKeysDescending)
  UNWARP_CUB_CALL(SortPairs)
  UNWARP_CUB_CALL(SortPairsDescending)
};
} // namespace cub

#endif
