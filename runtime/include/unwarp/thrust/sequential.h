// What a C++ file from before C++17 gets of the back end: enough to make and copy vectors, which is
// all that NVIDIA's gives any C++ file.
#ifndef UNWARP_THRUST_SEQUENTIAL_H
#define UNWARP_THRUST_SEQUENTIAL_H

#include <thrust/detail/function.h>
#include <unwarp/thrust/memory.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {
inline namespace sequential {

template <class Derived, class Iterator, class Size, class Function>
Iterator for_each_n(execution_policy<Derived> &Policy, Iterator First, Size Count, Function Visit) {
  awaitTurn(Policy);
  WorkScope Scope;
  const thrust::detail::wrapped_function<Function, void> Call(Visit);
  for (; Count > 0; --Count, ++First)
    Call(*First);
  return First;
}

template <class Derived, class Iterator, class Function>
Iterator for_each(execution_policy<Derived> &Policy, Iterator First, Iterator Last,
                  Function Visit) {
  return cuda_cub::for_each_n(Policy, First, Last - First, Visit);
}

template <class Derived, class Input, class Output>
Output copy(execution_policy<Derived> &Policy, Input First, Input Last, Output Result) {
  awaitTurn(Policy);
  WorkScope Scope;
  for (; First != Last; ++First, ++Result)
    *Result = static_cast<typename thrust::iterator_value<Input>::type>(*First);
  return Result;
}

template <class Derived, class Input, class Size, class Output>
Output copy_n(execution_policy<Derived> &Policy, Input First, Size Count, Output Result) {
  awaitTurn(Policy);
  WorkScope Scope;
  for (; Count > 0; --Count, ++First, ++Result)
    *Result = static_cast<typename thrust::iterator_value<Input>::type>(*First);
  return Result;
}

} // namespace sequential
} // namespace cuda_cub
THRUST_NAMESPACE_END

#endif
