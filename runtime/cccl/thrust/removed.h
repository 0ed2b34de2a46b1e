// Names that CUDA 13 removed from Thrust. A program's own versions of them come first.
#pragma once

#include <thrust/functional.h>
#include <thrust/iterator/iterator_traits.h>

THRUST_NAMESPACE_BEGIN
namespace removed {

template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

template <class T = void> struct identity : unary_function<T, T> {
  __host__ __device__ constexpr const T &operator()(const T &Value) const { return Value; }
};
template <> struct identity<void> : ::cuda::std::identity {};

template <class Predicate> __host__ __device__ auto not1(const Predicate &Test) {
  return ::cuda::std::not_fn(Test);
}
template <class Predicate> __host__ __device__ auto not2(const Predicate &Test) {
  return ::cuda::std::not_fn(Test);
}

} // namespace removed
using namespace removed;
THRUST_NAMESPACE_END
