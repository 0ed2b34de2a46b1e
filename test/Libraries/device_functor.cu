// Thrust's functors are device code on the device, and host code on the host.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s
// RUN: UNWARP_PROFILE=1 %t 2>&1 | grep -E " 1 .*\[Thrust\]"
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

struct Side {
  __host__ __device__ int operator()(int) const {
#ifdef __CUDA_ARCH__
    return blockDim.x;
#else
    return -1;
#endif
  }
};

// CHECK: 1 -1
int main() {
  int *sides;
  cudaMallocManaged(&sides, 2 * sizeof(int));
  thrust::tabulate(thrust::device, sides, sides + 1, Side());
  thrust::tabulate(thrust::host, sides + 1, sides + 2, Side());
  std::printf("%d %d\n", sides[0], sides[1]);
}
