// Stable sorts of a whole range by any comparison.
#ifndef UNWARP_CUB_DEVICE_MERGE_SORT_H
#define UNWARP_CUB_DEVICE_MERGE_SORT_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/sort.h>

namespace unwarp::collective {

struct DeviceMergeSort {
  template <class Keys, class Compare>
  static cudaError_t SortKeys(void *Storage, size_t &Bytes, Keys Key, Index Count, Compare Less,
                              UNWARP_CUB_STREAM) {
    return SortKeysCopy(Storage, Bytes, Key, Key, Count, Less, Stream);
  }

  template <class Keys, class Values, class Compare>
  static cudaError_t SortPairs(void *Storage, size_t &Bytes, Keys Key, Values Value, Index Count,
                               Compare Less, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream,
                  [=] { parallel::mergeSortPairs(Key, Value, Count, Less); });
  }

  template <class In, class Keys, class Compare>
  static cudaError_t SortKeysCopy(void *Storage, size_t &Bytes, In Input, Keys Key, Index Count,
                                  Compare Less, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      parallel::mergeSort<ValueOf<Keys>>(Count, readerOf(Input), writerOf(Key), Less);
    });
  }

  template <class KeysIn, class ValuesIn, class Keys, class Values, class Compare>
  static cudaError_t SortPairsCopy(void *Storage, size_t &Bytes, KeysIn KeyIn, ValuesIn ValueIn,
                                   Keys Key, Values Value, Index Count, Compare Less,
                                   UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      parallel::forEach(Count, [&](Index I) {
        Key[I] = readerOf(KeyIn)(I);
        Value[I] = readerOf(ValueIn)(I);
      });
      parallel::mergeSortPairs(Key, Value, Count, Less);
    });
  }

  UNWARP_CUB_ALIAS(StableSortKeys, SortKeys)
  UNWARP_CUB_ALIAS(StableSortPairs, SortPairs)
  UNWARP_CUB_ALIAS(StableSortKeysCopy, SortKeysCopy)
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceMergeSort {
  using Algorithms = collective::DeviceMergeSort;
  UNWARP_CUB_CALL(SortKeys)
  UNWARP_CUB_CALL(SortPairs)
  UNWARP_CUB_CALL(SortKeysCopy)
  UNWARP_CUB_CALL(SortPairsCopy)
  UNWARP_CUB_CALL(StableSortKeys)
  UNWARP_CUB_CALL(StableSortPairs)
  UNWARP_CUB_CALL(StableSortKeysCopy)
};
} // namespace unwarp::collective::calls

#endif
