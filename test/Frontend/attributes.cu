// A standard attribute may follow one of CUDA's keywords, which may be spelled as attributes.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s
// RUN: %unwarp -Ofc=max --lowering=fibers %s -o %t && %t | FileCheck %s
#include <cstdio>

__constant__ alignas(128) char constant[3];
__device__ [[nodiscard]] inline int offset(const void *address) { return size_t(address) % 128; }

__attribute__((global)) void show() {
  __attribute__((shared))char first;
  __shared__ alignas(128) char fixed[3];
  extern __shared__ alignas(128) char dynamic[];
  first = 1;
  printf("%d %d %d %d\n", first, offset(fixed), offset(dynamic), offset(constant));
}

// CHECK: 1 0 0 0
int main() {
  show<<<1, 1, 8>>>();
  return cudaDeviceSynchronize();
}
