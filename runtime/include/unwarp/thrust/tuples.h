// Since CUDA 12.4 Thrust's tuples are libcu++'s, so programs mix the two libraries' functions.
#ifndef UNWARP_UNWARP_THRUST_TUPLES_H
#define UNWARP_UNWARP_THRUST_TUPLES_H

#include <cuda/std/tuple>
#include <thrust/tuple.h>

THRUST_NAMESPACE_BEGIN

template <class Iterators> class zip_iterator;

template <class... Iterators>
zip_iterator<tuple<Iterators...>> make_zip_iterator(std::tuple<Iterators...> All) {
  return std::apply([](Iterators... Each) { return tuple<Iterators...>(Each...); }, All);
}

THRUST_NAMESPACE_END

// A declaration in cuda::std itself would hide the standard library's functions.
namespace unwarp::thrust_tuples {
using THRUST_NS_QUALIFIER::get;
} // namespace unwarp::thrust_tuples

namespace cuda::std {
using namespace unwarp::thrust_tuples;
} // namespace cuda::std

#endif
