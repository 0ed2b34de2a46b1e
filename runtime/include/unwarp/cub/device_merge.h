// Merges two sorted ranges. Of equal keys, those of the first range come first.
#ifndef UNWARP_CUB_DEVICE_MERGE_H
#define UNWARP_CUB_DEVICE_MERGE_H

#include <unwarp/cub/device.h>

namespace unwarp::collective {

// How many of the first items pass the test, if those all precede the others.
template <class Test> Index partitionPoint(Index Count, Test Passes) {
  Index Low = 0;
  while (Low < Count)
    if (const Index Middle = Low + (Count - Low) / 2; Passes(Middle))
      Low = Middle + 1;
    else
      Count = Middle;
  return Low;
}

struct DeviceMerge {
  template <class KeysA, class KeysB, class Keys, class Compare = ::cuda::std::less<>>
  static cudaError_t MergeKeys(void *Storage, size_t &Bytes, KeysA KeyA, Index CountA, KeysB KeyB,
                               Index CountB, Keys Key, Compare Less = {},
                               StreamArgument Stream = {}) {
    return submit(Storage, Bytes, Stream,
                  [=] { merge(KeyA, CountA, KeyB, CountB, Key, Less, [](Index, bool, Index) {}); });
  }

  template <class KeysA, class ValuesA, class KeysB, class ValuesB, class Keys, class Values,
            class Compare = ::cuda::std::less<>>
  static cudaError_t MergePairs(void *Storage, size_t &Bytes, KeysA KeyA, ValuesA ValueA,
                                Index CountA, KeysB KeyB, ValuesB ValueB, Index CountB, Keys Key,
                                Values Value, Compare Less = {}, StreamArgument Stream = {}) {
    return submit(Storage, Bytes, Stream, [=] {
      merge(KeyA, CountA, KeyB, CountB, Key, Less, [&](Index To, bool FromB, Index From) {
        Value[To] = FromB ? readerOf(ValueB)(From) : readerOf(ValueA)(From);
      });
    });
  }

private:
  template <class KeysA, class KeysB, class Keys, class Compare, class Function>
  static void merge(KeysA KeyA, Index CountA, KeysB KeyB, Index CountB, Keys Key, Compare Less,
                    Function Moved) {
    const auto A = readerOf(KeyA);
    const auto B = readerOf(KeyB);
    parallel::Tiles{CountA + CountB}.each([&](Index, Index First, Index Last) {
      Index I = partitionPoint(First < CountA ? First : CountA, [&](Index FromA) {
        return First - FromA > CountB || !Less(B(First - FromA - 1), A(FromA));
      });
      for (Index To = First, J = First - I; To < Last; ++To) {
        const bool FromB = I == CountA || (J < CountB && Less(B(J), A(I)));
        Key[To] = FromB ? B(J) : A(I);
        Moved(To, FromB, FromB ? J++ : I++);
      }
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceMerge {
  using Algorithms = collective::DeviceMerge;
  UNWARP_CUB_CALL(MergeKeys)
  UNWARP_CUB_CALL(MergePairs)
};
} // namespace unwarp::collective::calls

#endif
