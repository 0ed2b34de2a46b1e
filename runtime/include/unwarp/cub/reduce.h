// One reduction of a range of items, for the whole input or a segment.
#ifndef UNWARP_CUB_REDUCE_H
#define UNWARP_CUB_REDUCE_H

#include <unwarp/cub/device.h>
#include <unwarp/parallel/scan.h>

namespace unwarp::collective {

template <class Input, class Op, class T>
auto reduceRange(Input Items, Index First, Index Last, Op Combine, T Initial) {
  return parallel::reduce<Accumulator<Op, T, Input>>(Last - First, readerOf(Items, First), Combine,
                                                     Initial);
}

// The extreme item and its place in the range. CUB gives an empty range the place 1.
template <class Place, class Input, class Op, class T>
cub::KeyValuePair<Place, T> findExtreme(Input Items, Index First, Index Last, Op Pick, T IfEmpty) {
  using Pair = cub::KeyValuePair<Place, T>;
  const auto Get = [&](Index I) { return Pair(static_cast<Place>(I), Items[First + I]); };
  return parallel::reduce<Pair>(Last - First, Get, Pick).value_or(Pair(1, IfEmpty));
}

template <class Place, class Input> auto findMin(Input Items, Index First, Index Last) {
  return findExtreme<Place>(Items, First, Last, cub::ArgMin(), (Limits<Input>::max)());
}

template <class Place, class Input> auto findMax(Input Items, Index First, Index Last) {
  return findExtreme<Place>(Items, First, Last, cub::ArgMax(), Limits<Input>::lowest());
}

} // namespace unwarp::collective

#endif
