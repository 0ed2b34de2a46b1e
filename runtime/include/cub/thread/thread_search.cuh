// Binary searches by one thread.
#ifndef UNWARP_CUB_THREAD_THREAD_SEARCH_CUH
#define UNWARP_CUB_THREAD_THREAD_SEARCH_CUH

#include "../util_type.cuh"

namespace unwarp::collective {

// How many of the first items pass the test, if those all precede the others.
template <class Offset, class Test> Offset partitionPoint(Offset Count, Test Passes) {
  Offset Low = 0;
  while (Low < Count)
    if (const Offset Middle = Low + (Count - Low) / 2; Passes(Middle))
      Low = Middle + 1;
    else
      Count = Middle;
  return Low;
}

} // namespace unwarp::collective

namespace cub {

template <class Iterator, class Offset, class T>
Offset LowerBound(Iterator Input, Offset Count, T Value) {
  return unwarp::collective::partitionPoint(Count, [&](Offset I) { return Input[I] < Value; });
}

template <class Iterator, class Offset, class T>
Offset UpperBound(Iterator Input, Offset Count, T Value) {
  return unwarp::collective::partitionPoint(Count, [&](Offset I) { return !(Value < Input[I]); });
}

} // namespace cub

#endif
