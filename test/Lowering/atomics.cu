// Additions whose results are unused wait in their worker, unless the kernel could tell.
// RUN: %unwarp --translate %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && env OMP_NUM_THREADS=1 %t && env OMP_NUM_THREADS=3 %t
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_histogram
// CHECK: lanes::deferSumsIf(lanes::apart(
// CHECK: lanes::Deferred
// CHECK: lanes::withSums
template <class T> __global__ void histogram(T *bins, const int *keys, int n, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[keys[i] % count], T(2));
}

// CHECK-LABEL: namespace unwarp_readsBack
// CHECK: lanes::Deferred
__global__ void readsBack(int *out, int *counts, const int *maybeCounts) {
  atomicAdd(&counts[threadIdx.x], 3);
  out[threadIdx.x] = maybeCounts[threadIdx.x];
}

// CHECK-LABEL: namespace unwarp_lastBlock
// CHECK-NOT: lanes::Deferred
// CHECK: UNWARP_END_LOOPS
__device__ unsigned finished;
__global__ void lastBlock(int *out, int *total) {
  atomicAdd(total, 1);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0 && atomicInc(&finished, gridDim.x) == gridDim.x - 1)
    *out = atomicAdd(total, 0);
}

// CHECK-LABEL: namespace unwarp_eitherSpace
// CHECK-NOT: lanes::Deferred
// CHECK: UNWARP_END_LOOPS
__global__ void eitherSpace(int *out, bool shared) {
  __shared__ int own;
  atomicAdd(shared ? &own : out, 1);
}

// Lanes that tried together would make each other fail.
// CHECK-LABEL: namespace unwarp_retries
// CHECK-LABEL: void block_64x1x1
// CHECK-NOT: lanes::any
// CHECK: compareAndSwap
__global__ void retries(int *product) {
  int seen = *product, expected;
  do {
    expected = seen;
    seen = atomicCAS(product, expected, expected * 3 % 1001);
  } while (seen != expected);
}

template <class T> void testHistogram(int count) {
  T *bins = array<T>(count);
  histogram<<<30, 64>>>(bins, array(3 * count, 1), 3 * count, count);
  expect("histogram", bins, count, [](int) { return 6; });
}

int main() {
  testHistogram<int>(1000);
  testHistogram<float>(70000);
  testHistogram<double>(7);
  testHistogram<unsigned long long>(20000);

  int *out = array(64), *counts = array(64, 1);
  readsBack<<<1, 64>>>(out, counts, counts);
  expect("the same array", out, 64, [](int i) { return i + 3; });
  readsBack<<<1, 64>>>(out, counts, array(64, 2));
  expect("another array", counts, 64, [](int i) { return i + 6; });

  lastBlock<<<50, 32>>>(out, array(1));
  expect("lastBlock", out, 1, [](int) { return 50 * 32; });
  eitherSpace<<<5, 32>>>(out = array(1), false);
  expect("eitherSpace", out, 1, [](int) { return 160; });

  *out = 1;
  retries<<<4, 64>>>(out);
  expect("retries", out, 1, [](int) {
    int product = 1;
    for (int i = 0; i < 256; ++i)
      product = product * 3 % 1001;
    return product;
  });
}
