// Puts the selected items first, in order, and the others last, in reverse.
#ifndef UNWARP_CUB_DEVICE_DEVICE_PARTITION_CUH
#define UNWARP_CUB_DEVICE_DEVICE_PARTITION_CUH

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

struct DevicePartition {
  template <class In, class Out, class CountOut, class Predicate>
  static cudaError_t If(void *Storage, size_t &Bytes, In Input, Out Output, CountOut Selected,
                        Index Count, Predicate Keep, UNWARP_CUB_STREAM) {
    return split(Storage, Bytes, Stream, Input, Input, Output, Selected, Count, Keep);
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

namespace cub {
using unwarp::collective::DevicePartition;
} // namespace cub

#endif
