// Finds the runs of equal items.
#ifndef UNWARP_CUB_DEVICE_RUN_LENGTH_ENCODE_H
#define UNWARP_CUB_DEVICE_RUN_LENGTH_ENCODE_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

struct DeviceRunLengthEncode {
  template <class In, class UniqueOut, class LengthsOut, class CountOut>
  static cudaError_t Encode(void *Storage, size_t &Bytes, In Input, UniqueOut Unique,
                            LengthsOut Lengths, CountOut Runs, Index Count, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      const auto Get = readerOf(Input);
      *Runs = parallel::forRuns(
          Count, [&](Index A, Index B) { return Get(A) == Get(B); },
          [&](Index Run, Index First, Index Last) {
            Unique[Run] = Get(First);
            Lengths[Run] = Last - First;
          });
    });
  }

  template <class In, class OffsetsOut, class LengthsOut, class CountOut>
  static cudaError_t NonTrivialRuns(void *Storage, size_t &Bytes, In Input, OffsetsOut Offsets,
                                    LengthsOut Lengths, CountOut Runs, Index Count,
                                    UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      const auto Get = readerOf(Input);
      Index Found = 0;
      for (Index First = 0, Last = 1; First < Count; First = Last++) {
        while (Last < Count && Get(Last - 1) == Get(Last))
          ++Last;
        if (Last - First > 1) {
          Offsets[Found] = First;
          Lengths[Found++] = Last - First;
        }
      }
      *Runs = Found;
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceRunLengthEncode {
  using Algorithms = collective::DeviceRunLengthEncode;
  UNWARP_CUB_CALL(Encode)
  UNWARP_CUB_CALL(NonTrivialRuns)
};
} // namespace unwarp::collective::calls

#endif
