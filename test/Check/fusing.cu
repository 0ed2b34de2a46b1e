// A check between a product and its sum leaves them fused or not, as they are without --check.
// RUN: %unwarp --lowering=fibers %s -o %t && %t > %t.plain
// RUN: %unwarp --check %s -o %t && %t | diff - %t.plain
#include <cstdio>

__device__ float terms[] = {1 + 0x1p-20f, -1 - 0x1p-19f};

__global__ void sum(float factor) { printf("%a\n", factor * terms[0] + terms[1]); }

int main() {
  sum<<<1, 1>>>(1 + 0x1p-20f);
  cudaDeviceSynchronize();
}
