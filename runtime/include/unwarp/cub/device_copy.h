// Copies many ranges of items.
#ifndef UNWARP_CUB_DEVICE_COPY_H
#define UNWARP_CUB_DEVICE_COPY_H

#include <unwarp/cub/device.h>

namespace unwarp::collective {

struct DeviceCopy {
  template <class Sources, class Targets, class Sizes>
  static cudaError_t Batched(void *Storage, size_t &Bytes, Sources Source, Targets Target,
                             Sizes Size, Index Ranges, StreamArgument Stream = {}) {
    return submit(Storage, Bytes, Stream, [=] {
      parallel::forEach(Ranges, [&](Index Range) {
        const auto Get = readerOf(readerOf(Source)(Range));
        const auto Put = writerOf(readerOf(Target)(Range));
        for (Index I = 0, Count = readerOf(Size)(Range); I < Count; ++I)
          Put(I, Get(I));
      });
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceCopy {
  using Algorithms = collective::DeviceCopy;
  UNWARP_CUB_CALL(Batched)
};
} // namespace unwarp::collective::calls

#endif
