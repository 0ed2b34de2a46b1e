// Reductions of a whole range.
#ifndef UNWARP_CUB_DEVICE_REDUCE_H
#define UNWARP_CUB_DEVICE_REDUCE_H

#include <unwarp/cub/reduce.h>

namespace unwarp::collective {

struct DeviceReduce {
  template <class In, class Out, class Op, class T>
  static cudaError_t Reduce(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                            Op Combine, T Initial, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream,
                  [=] { *Output = reduceRange(Input, 0, Count, Combine, Initial); });
  }

  template <class In, class Out, class Op, class Transform, class T>
  static cudaError_t TransformReduce(void *Storage, size_t &Bytes, In Input, Out Output,
                                     Index Count, Op Combine, Transform Convert, T Initial,
                                     UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=]() mutable {
      const auto Get = [&](Index I) { return Convert(readerOf(Input)(I)); };
      using Total = std::decay_t<decltype(Combine(Initial, Get(0)))>;
      *Output = parallel::reduce<Total>(Count, Get, Combine, Initial);
    });
  }

  template <class In, class Out>
  static cudaError_t Sum(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                         UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Count, ::cuda::std::plus<>(),
                  StoredBy<Out, ValueOf<In>>{}, Stream);
  }

  template <class In, class Out>
  static cudaError_t Min(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                         UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Count, ::cuda::minimum<>(), (Limits<In>::max)(),
                  Stream);
  }

  template <class In, class Out>
  static cudaError_t Max(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                         UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Count, ::cuda::maximum<>(), Limits<In>::lowest(),
                  Stream);
  }

  template <class In, class Out>
  static cudaError_t ArgMin(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                            UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] { *Output = findMin<int>(Input, 0, Count); });
  }

  template <class In, class Out, class PlaceOut, class = ValueOf<PlaceOut>>
  static cudaError_t ArgMin(void *Storage, size_t &Bytes, In Input, Out Output, PlaceOut Place,
                            Index Count, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream,
                  [=] { split(findMin<Index>(Input, 0, Count), Output, Place); });
  }

  template <class In, class Out>
  static cudaError_t ArgMax(void *Storage, size_t &Bytes, In Input, Out Output, Index Count,
                            UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] { *Output = findMax<int>(Input, 0, Count); });
  }

  template <class In, class Out, class PlaceOut, class = ValueOf<PlaceOut>>
  static cudaError_t ArgMax(void *Storage, size_t &Bytes, In Input, Out Output, PlaceOut Place,
                            Index Count, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream,
                  [=] { split(findMax<Index>(Input, 0, Count), Output, Place); });
  }

  template <class Keys, class UniqueOut, class Values, class TotalsOut, class CountOut, class Op>
  static cudaError_t ReduceByKey(void *Storage, size_t &Bytes, Keys Key, UniqueOut Unique,
                                 Values Value, TotalsOut Totals, CountOut Runs, Op Combine,
                                 Index Count, UNWARP_CUB_STREAM) {
    return submit(Storage, Bytes, Stream, [=] {
      const auto KeyAt = readerOf(Key);
      *Runs = parallel::forRuns(
          Count, [&](Index A, Index B) { return KeyAt(A) == KeyAt(B); },
          [&](Index Run, Index First, Index Last) {
            Unique[Run] = KeyAt(First);
            Totals[Run] = parallel::fold<Accumulator<Op, ValueOf<Values>, Values>>(
                First, Last, readerOf(Value), Combine);
          });
    });
  }

private:
  template <class Pair, class Out, class PlaceOut>
  static void split(const Pair &Found, Out Output, PlaceOut Place) {
    *Output = Found.value;
    *Place = Found.key;
  }
};

} // namespace unwarp::collective

namespace unwarp::collective::calls {
struct DeviceReduce {
  using Algorithms = collective::DeviceReduce;
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(Reduce, 5)
  UNWARP_CUB_CALL(TransformReduce)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(Sum, 3)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(Min, 3)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(Max, 3)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(ArgMin, 4)
  UNWARP_CUB_CALL_WITH_ENVIRONMENT(ArgMax, 4)
  UNWARP_CUB_CALL(ReduceByKey)
};
} // namespace unwarp::collective::calls

#endif
