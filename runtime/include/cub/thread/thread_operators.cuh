// The operators that CUB's reductions and scans take.
#ifndef UNWARP_CUB_THREAD_THREAD_OPERATORS_CUH
#define UNWARP_CUB_THREAD_THREAD_OPERATORS_CUH

#include "../util_type.cuh"
#include <cuda/functional>

namespace cub {

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

// Of equal values, both keep the one with the lower key.
struct ArgMax {
  template <class Pair> Pair operator()(const Pair &A, const Pair &B) const {
    return B.value > A.value || (A.value == B.value && B.key < A.key) ? B : A;
  }
};

struct ArgMin {
  template <class Pair> Pair operator()(const Pair &A, const Pair &B) const {
    return B.value < A.value || (A.value == B.value && B.key < A.key) ? B : A;
  }
};

template <class To> struct CastOp {
  template <class From> To operator()(const From &Value) const { return static_cast<To>(Value); }
};

template <class T, int Items, class Op> T ThreadReduce(const T (&Input)[Items], Op Combine) {
  T Result = Input[0];
  for (int I = 1; I < Items; ++I)
    Result = Combine(Result, Input[I]);
  return Result;
}

template <class T, int Items, class Op, class Prefix>
auto ThreadReduce(const T (&Input)[Items], Op Combine, Prefix First) {
  std::decay_t<decltype(Combine(First, Input[0]))> Result = First;
  for (int I = 0; I < Items; ++I)
    Result = Combine(Result, Input[I]);
  return Result;
}

namespace internal {
using cub::ThreadReduce;
} // namespace internal

} // namespace cub

#endif
