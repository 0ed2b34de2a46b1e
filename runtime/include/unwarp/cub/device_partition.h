// Puts the selected items first, in order, and the others last, in reverse.
#ifndef UNWARP_CUB_DEVICE_PARTITION_H
#define UNWARP_CUB_DEVICE_PARTITION_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

struct DevicePartition {
  template <class In, class Out, class CountOut, class Predicate>
  static cudaError_t If(void *Storage, size_t &Bytes, In Input, Out Output, CountOut Selected,
                        Index Count, Predicate Keep, UNWARP_CUB_STREAM) {
    return split(Storage, Bytes, Stream, Input, Input, Output, Selected, Count, Keep);
  }

  // Three parts, each in order. Selected gets the sizes of the first two.
  template <class In, class FirstOut, class SecondOut, class RestOut, class CountOut,
            class FirstTest, class SecondTest,
            class = std::invoke_result_t<SecondTest &, ValueOf<In>>>
  static cudaError_t If(void *Storage, size_t &Bytes, In Input, FirstOut First, SecondOut Second,
                        RestOut Rest, CountOut Selected, Index Count, FirstTest InFirst,
                        SecondTest InSecond, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      const auto Item = readerOf(Input);
      const auto Fill = [&](int Part, auto Output) {
        return parallel::partition(
            Count,
            [&](Index I) {
              return Part == (InFirst(Item(I)) ? 0 : InSecond(Item(I)) ? 1 : 2);
            },
            [&](Index I, bool Kept, Index Rank) {
              if (Kept)
                Output[Rank] = Item(I);
            });
      };
      Selected[0] = Fill(0, First);
      Selected[1] = Fill(1, Second);
      Fill(2, Rest);
    });
  }

  template <class In, class Flags, class Out, class CountOut>
  static cudaError_t Flagged(void *Storage, size_t &Bytes, In Input, Flags Flag, Out Output,
                             CountOut Selected, Index Count, UNWARP_CUB_STREAM) {
    return split(Storage, Bytes, Stream, Input, Flag, Output, Selected, Count, cub::CastOp<bool>());
  }

private:
  template <class In, class Flags, class Out, class CountOut, class Predicate>
  static cudaError_t split(void *Storage, size_t &Bytes, cudaStream_t Stream, In Input, Flags Flag,
                           Out Output, CountOut Selected, Index Count, Predicate Keep) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      *Selected = parallel::partition(
          Count, [&](Index I) { return Keep(readerOf(Flag)(I)); },
          [&](Index I, bool Kept, Index Rank) {
            Output[Kept ? Rank : Count - 1 - (I - Rank)] = readerOf(Input)(I);
          });
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DevicePartition {
  using Algorithms = collective::DevicePartition;
  UNWARP_CUB_CALL(If)
  UNWARP_CUB_CALL(Flagged)
};
} // namespace unwarp::collective::calls

#endif
