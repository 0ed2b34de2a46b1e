// A stable radix sort of a whole range.
#ifndef UNWARP_CUB_DEVICE_RADIX_SORT_H
#define UNWARP_CUB_DEVICE_RADIX_SORT_H

#include <unwarp/cub/radix_sort.h>

namespace unwarp::collective {

struct DeviceRadixSort : RadixSortForms<DeviceRadixSort> {
  template <class Key, class Value>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, int BeginBit = 0,
                          int EndBit = 8 * sizeof(Key), UNWARP_CUB_STREAM) {
    return Sorted.run(BeginBit, EndBit, Stream,
                      [Count = Sorted.Count](auto SortRange) { SortRange(0, Count); });
  }

  // Keys of any type, of which Fields gives the numbers, the most significant first.
  template <class Key, class Value, class Decomposer,
            class = std::invoke_result_t<Decomposer &, Key &>>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, Decomposer Fields, int BeginBit,
                          int EndBit, StreamArgument Stream = {}) {
    return submit(Sorted.Storage, *Sorted.Bytes, Stream, [=] {
      const auto Less = [=](Key &A, Key &B) mutable {
        return comesFirst(Fields(A), Fields(B), BeginBit, EndBit, Sorted.Descending);
      };
      Sorted.Input.copyTo(Sorted.Output, Sorted.Count);
      if (Sorted.Output.Values)
        parallel::mergeSortPairs(Sorted.Output.Keys, Sorted.Output.Values, Sorted.Count, Less);
      else
        parallel::mergeSortKeys(Sorted.Output.Keys, Sorted.Count, Less);
    });
  }

  template <class Key, class Value, class Decomposer,
            class = std::invoke_result_t<Decomposer &, Key &>>
  static cudaError_t sort(const SortJob<Key, Value> &Sorted, Decomposer Fields,
                          StreamArgument Stream = {}) {
    return sort(Sorted, Fields, 0, __INT_MAX__, Stream);
  }

private:
  // Compares from field number Next on. Bits count from the low end of the last field.
  template <size_t Next = 0, class... Field>
  static bool comesFirst(const ::cuda::std::tuple<Field...> &A,
                         const ::cuda::std::tuple<Field...> &B, int BeginBit, int EndBit,
                         bool Descending) {
    if constexpr (Next == sizeof...(Field)) {
      return false;
    } else {
      using Order = RadixKey<std::decay_t<decltype(::cuda::std::get<Next>(A))>>;
      constexpr int Sizes[] = {8 * sizeof(Field)...};
      int Below = 0;
      for (size_t Later = Next + 1; Later < sizeof...(Field); ++Later)
        Below += Sizes[Later];
      const Order WordOf{std::max(BeginBit - Below, 0), std::min(EndBit - Below, Order::Bits),
                         Descending};
      const auto OfA = WordOf(::cuda::std::get<Next>(A)), OfB = WordOf(::cuda::std::get<Next>(B));
      return OfA != OfB ? OfA < OfB : comesFirst<Next + 1>(A, B, BeginBit, EndBit, Descending);
    }
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceRadixSort {
  using Algorithms = collective::DeviceRadixSort;
  UNWARP_CUB_CALL(SortKeys)
  UNWARP_CUB_CALL(SortKeysDescending)
  UNWARP_CUB_CALL(SortPairs)
  UNWARP_CUB_CALL(SortPairsDescending)
};
} // namespace unwarp::collective::calls

#endif
