// Parameters of a kernel template may be restricted pointers and references, also in a pack.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s
// RUN: %unwarp -Ofc=max --lowering=fibers %s -o %t && %t | FileCheck %s
#include <cstdio>

template <class T, int N>
__global__ void add(const T *const __restrict__ in, T *__restrict__ out, const T step) {
  *out++ = *in + N * step;
}

template <class T> __global__ void twice(T &__restrict__ value) { value *= 2; }

template <class... T> __global__ void increment(T *__restrict__... values);
template <class... T> __global__ void increment(T *__restrict__... values) { (++*values, ...); }

// CHECK: 3 8
int main() {
  int *values;
  cudaMallocManaged(&values, 2 * sizeof(int));
  values[0] = 1;
  add<int, 2><<<1, 1>>>(values, values + 1, 3);
  twice<<<1, 1>>>(values[0]);
  increment<<<1, 1>>>(values, values + 1);
  cudaDeviceSynchronize();
  std::printf("%d %d\n", values[0], values[1]);
}
