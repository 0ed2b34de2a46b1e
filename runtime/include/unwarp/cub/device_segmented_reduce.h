// A reduction of each segment of a range.
#ifndef UNWARP_CUB_DEVICE_SEGMENTED_REDUCE_H
#define UNWARP_CUB_DEVICE_SEGMENTED_REDUCE_H

#include <unwarp/cub/reduce.h>

namespace unwarp::collective {

// The offsets of segments that all have one size.
struct EvenOffsets {
  Index Size, First;
  Index operator[](Index Segment) const { return First + Segment * Size; }
};

// The form of a call that takes a size in place of the offsets.
#define UNWARP_CUB_EVEN_SEGMENTS(name)                                                             \
  template <class In, class Out, class... Rest>                                                    \
  static cudaError_t name(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,      \
                          Index Size, Rest... More) {                                              \
    return name(Storage, Bytes, Input, Output, Segments, EvenOffsets{Size, 0},                     \
                EvenOffsets{Size, Size}, More...);                                                 \
  }

struct DeviceSegmentedReduce {
  template <class Begins> using IfOffsets = std::enable_if_t<!std::is_integral_v<Begins>, int>;

  template <class In, class Out, class Begins, class Ends, class Op, class T, IfOffsets<Begins> = 0>
  static cudaError_t Reduce(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, Op Combine, T Initial, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End, [=](Index First, Index Last) {
      return reduceRange(Input, First, Last, Combine, Initial);
    });
  }

  template <class In, class Out, class Begins, class Ends, IfOffsets<Begins> = 0>
  static cudaError_t Sum(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, ::cuda::std::plus<>(),
                  StoredBy<Out, ValueOf<In>>{}, Stream);
  }

  template <class In, class Out, class Begins, class Ends, IfOffsets<Begins> = 0>
  static cudaError_t Min(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, ::cuda::minimum<>(),
                  (Limits<In>::max)(), Stream);
  }

  template <class In, class Out, class Begins, class Ends, IfOffsets<Begins> = 0>
  static cudaError_t Max(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                         Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return Reduce(Storage, Bytes, Input, Output, Segments, Begin, End, ::cuda::maximum<>(),
                  Limits<In>::lowest(), Stream);
  }

  template <class In, class Out, class Begins, class Ends, IfOffsets<Begins> = 0>
  static cudaError_t ArgMin(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End,
                [=](Index First, Index Last) { return findMin<int>(Input, First, Last); });
  }

  template <class In, class Out, class Begins, class Ends, IfOffsets<Begins> = 0>
  static cudaError_t ArgMax(void *Storage, size_t &Bytes, In Input, Out Output, Index Segments,
                            Begins Begin, Ends End, UNWARP_CUB_STREAM) {
    return each(Storage, Bytes, Stream, Output, Segments, Begin, End,
                [=](Index First, Index Last) { return findMax<int>(Input, First, Last); });
  }

  UNWARP_CUB_EVEN_SEGMENTS(Reduce)
  UNWARP_CUB_EVEN_SEGMENTS(Sum)
  UNWARP_CUB_EVEN_SEGMENTS(Min)
  UNWARP_CUB_EVEN_SEGMENTS(Max)
  UNWARP_CUB_EVEN_SEGMENTS(ArgMin)
  UNWARP_CUB_EVEN_SEGMENTS(ArgMax)
#undef UNWARP_CUB_EVEN_SEGMENTS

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

namespace unwarp::collective::calls {
struct DeviceSegmentedReduce {
  using Algorithms = collective::DeviceSegmentedReduce;
  UNWARP_CUB_CALL(Reduce)
  UNWARP_CUB_CALL(Sum)
  UNWARP_CUB_CALL(Min)
  UNWARP_CUB_CALL(Max)
  UNWARP_CUB_CALL(ArgMin)
  UNWARP_CUB_CALL(ArgMax)
};
} // namespace unwarp::collective::calls

#endif
