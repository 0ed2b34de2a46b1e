// Loads from shared memory whose indices lie together are permutations, and the others still gather.
// RUN: %unwarp --translate %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 %s -o %t && %t %}
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_butterfly
// CHECK: lanes::gatherNear(
__global__ void butterfly(float *out, int bits) {
  extern __shared__ float values[];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (const unsigned partner = threadIdx.x ^ bits; partner < blockDim.x)
    out[threadIdx.x] = values[partner];
}

// CHECK-LABEL: namespace unwarp_clamped
// CHECK: lanes::gatherNear(
__global__ void clamped(int *out, int last) {
  __shared__ int tile[3][16];
  tile[threadIdx.y][threadIdx.x] = threadIdx.y * 16 + threadIdx.x;
  __syncthreads();
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.y][min(int(threadIdx.x) + 1, last)];
}

// CHECK-LABEL: namespace unwarp_lookUp
// CHECK-NOT: lanes::gatherNear(
// CHECK: UNWARP_END_LOOPS
__global__ void lookUp(int *out, const int *keys) {
  __shared__ int table[64];
  table[threadIdx.x] = 2 * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = table[keys[threadIdx.x] % 64];
}

int main() {
  for (int bits : {1, 15, 16, 37, 64}) {
    float *out = array<float>(100);
    butterfly<<<1, 100, 400>>>(out, bits);
    expect("butterfly", out, 100, [=](int i) { return (i ^ bits) < 100 ? i ^ bits : 0; });
  }
  int *out = array(64);
  clamped<<<1, dim3(16, 3)>>>(out, 15);
  expect("clamped", out, 48, [](int i) { return i % 16 == 15 ? i : i + 1; });
  lookUp<<<1, 64>>>(out, array(64, 7));
  expect("lookUp", out, 64, [](int i) { return 2 * (7 * i % 64); });
}
