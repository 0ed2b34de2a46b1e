// Calls a function on each index or item.
#ifndef UNWARP_CUB_DEVICE_DEVICE_FOR_CUH
#define UNWARP_CUB_DEVICE_DEVICE_FOR_CUH

#include <unwarp/cub/device.h>

namespace unwarp::collective {

struct DeviceFor {
  template <class Size, class Op>
  static cudaError_t Bulk(Size Count, Op Visit, StreamArgument Stream = {}) {
    return submit(Stream, [=] {
      parallel::forEach(Count, [Visit](Index I) mutable { Visit(static_cast<Size>(I)); });
    });
  }

  template <class Iterator, class Op>
  static cudaError_t ForEachN(Iterator First, Index Count, Op Visit, StreamArgument Stream = {}) {
    return Bulk(Count, [=](Index I) mutable { Visit(First[I]); }, Stream);
  }

  template <class Iterator, class Op>
  static cudaError_t ForEach(Iterator First, Iterator Last, Op Visit, StreamArgument Stream = {}) {
    return ForEachN(First, Last - First, Visit, Stream);
  }

  UNWARP_CUB_ALIAS(ForEachCopyN, ForEachN)
  UNWARP_CUB_ALIAS(ForEachCopy, ForEach)
};

} // namespace unwarp::collective

namespace cub {
struct DeviceFor {
  using Algorithms = unwarp::collective::DeviceFor;
  UNWARP_CUB_CALL_WITHOUT_STORAGE(Bulk)
  UNWARP_CUB_CALL_WITHOUT_STORAGE(ForEachN)
  UNWARP_CUB_CALL_WITHOUT_STORAGE(ForEach)
  UNWARP_CUB_CALL_WITHOUT_STORAGE(ForEachCopyN)
  UNWARP_CUB_CALL_WITHOUT_STORAGE(ForEachCopy)
};
} // namespace cub

#endif
