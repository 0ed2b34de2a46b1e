// Prefix scans of a whole range. A form without an output works in place.
#ifndef UNWARP_CUB_DEVICE_SCAN_H
#define UNWARP_CUB_DEVICE_SCAN_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

struct DeviceScan {
  template <class In, class Out, class Op, class T, class = ValueOf<Out>>
  static cudaError_t ExclusiveScan(void *Storage, size_t &Bytes, In Input, Out Output, Op Combine,
                                   T Initial, Index Count, UNWARP_CUB_STREAM) {
    return scan<false, Accumulator<Op, T, In>>(Storage, Bytes, Stream, Input, Output, Combine,
                                               Initial, Count);
  }

  template <class In, class Out, class Op, class T, class Iterator, class = ValueOf<Out>>
  static cudaError_t ExclusiveScan(void *Storage, size_t &Bytes, In Input, Out Output, Op Combine,
                                   cub::FutureValue<T, Iterator> Initial, Index Count,
                                   UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      parallel::scan<false, Accumulator<Op, T, In>>(Count, readerOf(Input), writerOf(Output),
                                                    Combine, T(Initial));
    });
  }

  template <class In, class Out, class Op, class T>
  static cudaError_t InclusiveScanInit(void *Storage, size_t &Bytes, In Input, Out Output,
                                       Op Combine, T Initial, Index Count, UNWARP_CUB_STREAM) {
    return scan<true, Accumulator<Op, T, In>>(Storage, Bytes, Stream, Input, Output, Combine,
                                              Initial, Count);
  }

  template <class In, class Out, class Op, class = ValueOf<Out>>
  static cudaError_t InclusiveScan(void *Storage, size_t &Bytes, In Input, Out Output, Op Combine,
                                   Index Count, UNWARP_CUB_STREAM) {
    return scan<true, Accumulator<Op, ValueOf<In>, In>>(Storage, Bytes, Stream, Input, Output,
                                                        Combine, std::nullopt, Count);
  }

  template <class In, class Out, class = ValueOf<Out>>
  static cudaError_t ExclusiveSum(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                                  UNWARP_CUB_STREAM) {
    return ExclusiveScan(Storage, Bytes, Input, Output, ::cuda::std::plus<>(), ValueOf<In>{}, Count,
                         Stream);
  }

  template <class In, class Out, class = ValueOf<Out>>
  static cudaError_t InclusiveSum(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                                  UNWARP_CUB_STREAM) {
    return InclusiveScan(Storage, Bytes, Input, Output, ::cuda::std::plus<>(), Count, Stream);
  }

  template <class Both, class Op, class T>
  static cudaError_t ExclusiveScan(void *Storage, size_t &Bytes, Both Data, Op Combine, T Initial,
                                   Index Count, UNWARP_CUB_STREAM) {
    return ExclusiveScan(Storage, Bytes, Data, Data, Combine, Initial, Count, Stream);
  }

  template <class Both, class Op>
  static cudaError_t InclusiveScan(void *Storage, size_t &Bytes, Both Data, Op Combine, Index Count,
                                   UNWARP_CUB_STREAM) {
    return InclusiveScan(Storage, Bytes, Data, Data, Combine, Count, Stream);
  }

  template <class Both>
  static cudaError_t ExclusiveSum(void *Storage, size_t &Bytes, Both Data, Index Count,
                                  UNWARP_CUB_STREAM) {
    return ExclusiveSum(Storage, Bytes, Data, Data, Count, Stream);
  }

  template <class Both>
  static cudaError_t InclusiveSum(void *Storage, size_t &Bytes, Both Data, Index Count,
                                  UNWARP_CUB_STREAM) {
    return InclusiveSum(Storage, Bytes, Data, Data, Count, Stream);
  }

  template <class Keys, class In, class Out, class Op, class T,
            class Equal = ::cuda::std::equal_to<>>
  static cudaError_t ExclusiveScanByKey(void *Storage, size_t &Bytes, Keys Key, In Input,
                                        Out Output, Op Combine, T Initial, Index Count,
                                        Equal Same = {}, UNWARP_CUB_STREAM) {
    return scanRuns<false, Accumulator<Op, T, In>>(Storage, Bytes, Stream, Key, Same, Input, Output,
                                                   Combine, Initial, Count);
  }

  template <class Keys, class In, class Out, class Op, class Equal = ::cuda::std::equal_to<>>
  static cudaError_t InclusiveScanByKey(void *Storage, size_t &Bytes, Keys Key, In Input,
                                        Out Output, Op Combine, Index Count, Equal Same = {},
                                        UNWARP_CUB_STREAM) {
    return scanRuns<true, Accumulator<Op, ValueOf<In>, In>>(
        Storage, Bytes, Stream, Key, Same, Input, Output, Combine, std::nullopt, Count);
  }

  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>>
  static cudaError_t ExclusiveSumByKey(void *Storage, size_t &Bytes, Keys Key, In Input, Out Output,
                                       Index Count, Equal Same = {}, UNWARP_CUB_STREAM) {
    return ExclusiveScanByKey(Storage, Bytes, Key, Input, Output, ::cuda::std::plus<>(),
                              ValueOf<In>{}, Count, Same, Stream);
  }

  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>>
  static cudaError_t InclusiveSumByKey(void *Storage, size_t &Bytes, Keys Key, In Input, Out Output,
                                       Index Count, Equal Same = {}, UNWARP_CUB_STREAM) {
    return InclusiveScanByKey(Storage, Bytes, Key, Input, Output, ::cuda::std::plus<>(), Count,
                              Same, Stream);
  }

private:
  template <bool Inclusive, class T, class In, class Out, class Op>
  static cudaError_t scan(void *Storage, size_t &Bytes, cudaStream_t Stream, In Input, Out Output,
                          Op Combine, std::optional<T> Initial, Index Count) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      parallel::scan<Inclusive>(Count, readerOf(Input), writerOf(Output), Combine, Initial);
    });
  }

  template <bool Inclusive, class T, class Keys, class Equal, class In, class Out, class Op>
  static cudaError_t scanRuns(void *Storage, size_t &Bytes, cudaStream_t Stream, Keys Key,
                              Equal Same, In Input, Out Output, Op Combine,
                              std::optional<T> Initial, Index Count) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      parallel::forRuns(
          Count, [&](Index A, Index B) { return Same(readerOf(Key)(A), readerOf(Key)(B)); },
          [&](Index, Index First, Index Last) {
            parallel::scan<Inclusive>(Last - First, readerOf(Input, First), writerOf(Output, First),
                                      Combine, Initial);
          });
    });
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceScan {
  using Algorithms = collective::DeviceScan;
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(ExclusiveScan, 5)
  UNWARP_CUB_CALL(InclusiveScanInit)
  UNWARP_CUB_CALL(InclusiveScan)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(ExclusiveSum, 3)
  UNWARP_CUB_CALL(InclusiveSum)
  UNWARP_CUB_CALL(ExclusiveScanByKey)
  UNWARP_CUB_CALL(InclusiveScanByKey)
  UNWARP_CUB_CALL(ExclusiveSumByKey)
  UNWARP_CUB_CALL(InclusiveSumByKey)
};
} // namespace unwarp::collective::calls

#endif
