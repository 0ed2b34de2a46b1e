// Subtracts each item from its neighbour. The item with none is copied.
#ifndef UNWARP_CUB_DEVICE_ADJACENT_DIFFERENCE_H
#define UNWARP_CUB_DEVICE_ADJACENT_DIFFERENCE_H

#include <unwarp/cub/device.h>

namespace unwarp::collective {

struct DeviceAdjacentDifference {
  template <class In, class Out, class Op = ::cuda::std::minus<>>
  static cudaError_t SubtractLeftCopy(void *Storage, size_t &Bytes, In Input, Out Output,
                                      Index Count, Op Subtract = {}, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      const auto Get = readerOf(Input);
      parallel::forEach(
          Count, [&](Index I) { Output[I] = I == 0 ? Get(I) : Subtract(Get(I), Get(I - 1)); });
    });
  }

  template <class Both, class Op = ::cuda::std::minus<>>
  static cudaError_t SubtractLeft(void *Storage, size_t &Bytes, Both Data, Index Count,
                                  Op Subtract = {}, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      for (Index I = Count - 1; I > 0; --I)
        Data[I] = Subtract(readerOf(Data)(I), readerOf(Data)(I - 1));
    });
  }

  template <class In, class Out, class Op = ::cuda::std::minus<>>
  static cudaError_t SubtractRightCopy(void *Storage, size_t &Bytes, In Input, Out Output,
                                       Index Count, Op Subtract = {}, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      const auto Get = readerOf(Input);
      parallel::forEach(Count, [&](Index I) {
        Output[I] = I == Count - 1 ? Get(I) : Subtract(Get(I), Get(I + 1));
      });
    });
  }

  template <class Both, class Op = ::cuda::std::minus<>>
  static cudaError_t SubtractRight(void *Storage, size_t &Bytes, Both Data, Index Count,
                                   Op Subtract = {}, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      for (Index I = 0; I < Count - 1; ++I)
        Data[I] = Subtract(readerOf(Data)(I), readerOf(Data)(I + 1));
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceAdjacentDifference {
  using Algorithms = collective::DeviceAdjacentDifference;
  UNWARP_CUB_CALL(SubtractLeftCopy)
  UNWARP_CUB_CALL(SubtractLeft)
  UNWARP_CUB_CALL(SubtractRightCopy)
  UNWARP_CUB_CALL(SubtractRight)
};
} // namespace unwarp::collective::calls

#endif
