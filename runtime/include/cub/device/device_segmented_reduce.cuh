// A reduction of each segment of a range.
#ifndef UNWARP_CUB_DEVICE_DEVICE_SEGMENTED_REDUCE_CUH
#define UNWARP_CUB_DEVICE_DEVICE_SEGMENTED_REDUCE_CUH

#include <unwarp/cub/reduce.h>

namespace unwarp::collective {

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  static cudaError_t Reduce(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, Op Combine, T Initial, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End, [=](Index First, Index Last) {
      return reduceRange(Input, First, Last, Combine, Initial);
    });
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t Sum(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, cub::Sum(),
                  StoredBy<Out, ValueOf<In>>{}, Stream);
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t Min(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, cub::Min(),
                  cub::Traits<ValueOf<In>>::Max(), Stream);
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t Max(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, cub::Max(),
                  cub::Traits<ValueOf<In>>::Lowest(), Stream);
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t ArgMin(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End,
                [=](Index First, Index Last) { return findMin<int>(Input, First, Last); });
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t ArgMax(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End,
                [=](Index First, Index Last) { return findMax<int>(Input, First, Last); });
  }

private:
  template <class Out, class Begins, class Ends, class Function>
  static cudaError_t each(void *Storage, size_t &Bytes, cudaStream_t Stream, Out Output,
                          Index Segments, Begins Begin, Ends End, Function Summarize) {
    return submit(Storage, Bytes, Stream, [=] {
      parallel::forEach(Segments, [&](Index I) { Output[I] = Summarize(Begin[I], End[I]); });
    });
  }
};

} // namespace unwarp::collective

namespace cub {
struct DeviceSegmentedReduce {
  using Algorithms = unwarp::collective::DeviceSegmentedReduce;
  UNWARP_CUB_CALL(Reduce)
  UNWARP_CUB_CALL(Sum)
  UNWARP_CUB_CALL(Min)
  UNWARP_CUB_CALL(Max)
  UNWARP_CUB_CALL(ArgMin)
  UNWARP_CUB_CALL(ArgMax)
};
} // namespace cub

#endif
