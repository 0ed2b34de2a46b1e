// Warps are rows, shuffles are permutes, and atomics lock as little as they can.
// RUN: %unwarp -Minfo=all -Werror=unoptimized --translate %s -o %t.cpp 2> %t.remarks
// RUN: FileCheck %s < %t.cpp
// RUN: FileCheck %s --check-prefix=NOTE < %t.remarks
// RUN: g++ -O2 -Wall -Wextra -Werror $(%unwarp --cflags) %t.cpp $(%unwarp --libs) -o %t && %t
#include "Inputs/expect.h"

__device__ int warpSum(int value) {
  for (int gap = 16; gap > 0; gap /= 2)
    value += __shfl_xor_sync(~0u, value, gap);
  return value;
}

// NOTE: kernel 'rows' optimized
// NOTE-NEXT: in rows of 32 lanes
// NOTE-NOT: gathers
// CHECK-LABEL: namespace unwarp_rows
// CHECK: void block_96x1x1(
// CHECK: lanes::permute<16u, 17u,
__global__ void rows(int *out, const int *in, int width) {
  int warp = threadIdx.x / 32, sum = 0;
  for (int i = threadIdx.x % 32; i < width; i += 32)
    sum += in[warp * width + i];
  out[threadIdx.x] = warpSum(sum);
}

// NOTE: kernel 'tally' optimized
// NOTE: a row's lanes share one atomic here
// CHECK-LABEL: namespace unwarp_tally
// CHECK: lanes::atomic<lanes::Op::Add, lanes::InBlock>(bins
// CHECK: lanes::combinedAtomic<lanes::Op::Max, lanes::Locked>(out
__global__ void tally(int *out, const int *in) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x] % 5], 1);
  __syncthreads();
  atomicMax(out, bins[threadIdx.x]);
}

int main() {
  int *in = array(300, 1), *out = array(96), *most = array(1);
  rows<<<1, 96>>>(out, in, 100);
  expect("rows", out, 96, [](int i) { return 4950 + i / 32 * 10000; });
  // No version foresees this shape.
  void *arguments[] = {&out, &in, &in[100]};
  volatile unsigned width = 64;
  cudaLaunchKernel((void *)rows, 1, width, arguments);
  expect("rows in general", out, 64, [](int i) { return 4950 + i / 32 * 10000; });
  tally<<<3, 64>>>(most, in);
  expect("tally", most, 1, [](int) { return 13; });
}
