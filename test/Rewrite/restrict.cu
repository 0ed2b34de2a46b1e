// Parameters of a kernel template may be restricted pointers.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s
// RUN: %unwarp -Ofc=max --lowering=fibers %s -o %t && %t | FileCheck %s
#include <cstdio>

template <class T, int N>
__global__ void add(const T *const __restrict__ in, T *__restrict__ out, const T step) {
  *out++ = *in + N * step;
}

// CHECK: 7
int main() {
  int *values;
  cudaMallocManaged(&values, 2 * sizeof(int));
  values[0] = 1;
  add<int, 2><<<1, 1>>>(values, values + 1, 3);
  cudaDeviceSynchronize();
  std::printf("%d\n", values[1]);
}
