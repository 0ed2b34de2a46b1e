// A call that only computes a type is not inlined, however many calls it makes. One that does more
// still does it.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
#include "Inputs/expect.h"

template <int N> struct Number {};

template <int A, int B> __device__ constexpr Number<A + B> operator+(Number<A>, Number<B>) { return {}; }
template <int N> __device__ constexpr int valueOf(Number<N>) { return N; }

template <int N> __device__ constexpr auto power(Number<N>) {
  if constexpr (N == 0)
    return Number<1>();
  else
    return power(Number<N - 1>()) + power(Number<N - 1>());
}

__device__ constexpr Number<1> bump(int &count) {
  ++count;
  return {};
}
__device__ constexpr Number<2> bumpAtRunTime(int *count) {
  if (!__builtin_is_constant_evaluated())
    *count += 10;
  return {};
}

__global__ void compute(int *out) {
  int count = threadIdx.x;
  const auto large = power(Number<16>());
  const auto small = bump(count) + bumpAtRunTime(&count) + bump(out[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] += valueOf(large + small) + count;
}

int main() {
  int *out = array(32);
  compute<<<1, 32>>>(out);
  expect("compute", out, 32, [](int i) { return 1 + 65536 + 4 + i + 11; });
}
