// Copies many buffers of bytes.
#ifndef UNWARP_CUB_DEVICE_MEMCPY_H
#define UNWARP_CUB_DEVICE_MEMCPY_H

#include <unwarp/cub/device.h>

namespace unwarp::collective {

struct DeviceMemcpy {
  template <class Sources, class Targets, class Sizes>
  static cudaError_t Batched(void *Storage, size_t &Bytes, Sources Source, Targets Target,
                             Sizes Size, Index Buffers, StreamArgument Stream = {}) {
    return submit(Storage, Bytes, Stream, [=] {
      parallel::forEach(Buffers, [&](Index I) {
        if (const size_t Count = readerOf(Size)(I))
          std::memcpy(readerOf(Target)(I), readerOf(Source)(I), Count);
      });
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceMemcpy {
  using Algorithms = collective::DeviceMemcpy;
  UNWARP_CUB_CALL(Batched)
};
} // namespace unwarp::collective::calls

#endif
