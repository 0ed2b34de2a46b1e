// The arms of a branch on the mask cannot meet, unless they name some other mask.
// RUN: %unwarp -Minfo %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// CHECK: 0 wrong
#include <cstdio>
#include <initializer_list>

// The first warp is one group, and the second has two.
__device__ unsigned group() { return threadIdx.x < 32 ? ~0u : threadIdx.x < 48 ? 0xffffu : 0xffff0000u; }

// REMARK: 'library' optimized
__global__ void library(int *out) { out[threadIdx.x] = __reduce_max_sync(group(), int(threadIdx.x)); }

// REMARK: 'equal' optimized
__global__ void equal(int *out) {
  const unsigned mask = __ballot_sync(group(), 1);
  if (mask == ~0u)
    out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x, 31);
  else
    out[threadIdx.x] = __shfl_sync(mask, threadIdx.x, 31 - __clz(mask));
}

// REMARK: 'unequal' optimized
__global__ void unequal(int *out) {
  const unsigned mask = __ballot_sync(group(), 1);
  if (mask != ~0u)
    out[threadIdx.x] = __shfl_sync(mask, threadIdx.x, 31 - __clz(mask));
  else
    out[threadIdx.x] = __shfl_sync(mask, threadIdx.x, 31);
}

// REMARK: 'both_full' not optimized
// REMARK: [divergent-warp-sync]
__global__ void both_full(int *out) {
  const unsigned mask = out[threadIdx.x] | (threadIdx.x % 2 ? ~0u : 0u);
  if (mask == ~0u)
    out[threadIdx.x] = __shfl_sync(mask, threadIdx.x | 15, threadIdx.x < 32 ? 30 : threadIdx.x - 1);
  else
    out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x | 15, threadIdx.x < 32 ? 31 : threadIdx.x + 1);
}

// REMARK: 'widened' not optimized
// REMARK: [divergent-warp-sync]
__global__ void widened(int *out) {
  unsigned mask = out[threadIdx.x] | (threadIdx.x % 2 ? ~0u : 0u);
  if (mask == ~0u) {
    out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x | 15, threadIdx.x < 32 ? 30 : threadIdx.x - 1);
  } else {
    while (mask != ~0u)
      mask = mask * 2 + 1;
    out[threadIdx.x] = __shfl_sync(mask, threadIdx.x | 15, threadIdx.x < 32 ? 31 : threadIdx.x + 1);
  }
}

int main() {
  int *out, wrong = 0;
  cudaMallocManaged(&out, 64 * sizeof(int));
  for (auto kernel : {library, equal, unequal, both_full, widened}) {
    cudaMemset(out, 0, 64 * sizeof(int));
    kernel<<<1, 64>>>(out);
    wrong += cudaDeviceSynchronize() != cudaSuccess;
    for (int t = 0; t < 64; ++t)
      wrong += out[t] != (t < 32 ? 31 : t | 15);
  }
  printf("%d wrong\n", wrong);
}
