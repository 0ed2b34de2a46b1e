// The forms in which CUB's radix sorts take their keys and values.
#ifndef UNWARP_CUB_RADIX_SORT_H
#define UNWARP_CUB_RADIX_SORT_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/sort.h>

namespace unwarp::collective {

template <class Key, class Value> struct SortJob {
  using Columns = parallel::Columns<Key, Value>;
  void *Storage;
  size_t *Bytes;
  Columns Input, Output;
  Index Count;
  bool Descending;
  // The other half of a double buffer takes the place of temporary storage.
  bool IsDouble = false;
  Columns Other = {};

  // Calls Sort(a function that sorts from one index to another) in stream order.
  template <class Function>
  cudaError_t run(int BeginBit, int EndBit, cudaStream_t Stream, Function Sort) const {
    constexpr size_t Alignment = 256;
    const size_t KeyBytes = (Count * sizeof(Key) + Alignment - 1) / Alignment * Alignment;
    const size_t ValueBytes = std::is_same_v<Value, cub::NullType> ? 0 : Count * sizeof(Value);
    char *Base = static_cast<char *>(Storage) + -reinterpret_cast<uintptr_t>(Storage) % Alignment;
    const auto Work = [=, *this] {
      Columns Spare = Other;
      if (!IsDouble)
        Spare = {reinterpret_cast<Key *>(Base),
                 Input.Values ? reinterpret_cast<Value *>(Base + KeyBytes) : nullptr};
      Sort([&](Index First, Index Last) {
        parallel::radixSort(Input.from(First), Output.from(First), Spare.from(First), Last - First,
                            {BeginBit, EndBit, Descending});
      });
    };
    return submit(Storage, *Bytes, Stream, Work, IsDouble ? 1 : Alignment + KeyBytes + ValueBytes);
  }
};

// Gives Derived the four public sorts. Each comes with separate inputs and outputs, or with double
// buffers, and ends in Derived::sort(SortJob, what follows the count...).
template <class Derived> class RadixSortForms {
  template <bool Descending, class Key, class Value, class... Rest>
  static cudaError_t pairs(void *Storage, size_t &Bytes, const Key *KeysIn, Key *KeysOut,
                           const Value *ValuesIn, Value *ValuesOut, Index Count, Rest... More) {
    return Derived::sort(
        SortJob<Key, Value>{Storage,
                            &Bytes,
                            {const_cast<Key *>(KeysIn), const_cast<Value *>(ValuesIn)},
                            {KeysOut, ValuesOut},
                            Count,
                            Descending},
        More...);
  }

  // The result ends up in the current buffers.
  template <bool Descending, class Key, class Value, class... Rest>
  static cudaError_t pairs(void *Storage, size_t &Bytes, cub::DoubleBuffer<Key> &Keys,
                           cub::DoubleBuffer<Value> &Values, Index Count, Rest... More) {
    const parallel::Columns<Key, Value> Current = {Keys.Current(), Values.Current()};
    return Derived::sort(SortJob<Key, Value>{Storage,
                                             &Bytes,
                                             Current,
                                             Current,
                                             Count,
                                             Descending,
                                             true,
                                             {Keys.Alternate(), Values.Alternate()}},
                         More...);
  }

  template <bool Descending, class Key, class... Rest>
  static cudaError_t keys(void *Storage, size_t &Bytes, const Key *KeysIn, Key *KeysOut,
                          Rest... More) {
    cub::NullType *None = nullptr;
    return pairs<Descending>(Storage, Bytes, KeysIn, KeysOut, None, None, More...);
  }

  template <bool Descending, class Key, class... Rest>
  static cudaError_t keys(void *Storage, size_t &Bytes, cub::DoubleBuffer<Key> &Keys,
                          Rest... More) {
    cub::DoubleBuffer<cub::NullType> None;
    return pairs<Descending>(Storage, Bytes, Keys, None, More...);
  }

public:
  UNWARP_CUB_ALIAS(SortKeys, keys<false>)
  UNWARP_CUB_ALIAS(SortKeysDescending, keys<true>)
  UNWARP_CUB_ALIAS(SortPairs, pairs<false>)
  UNWARP_CUB_ALIAS(SortPairsDescending, pairs<true>)
};

} // namespace unwarp::collective

#endif
