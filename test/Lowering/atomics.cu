// Additions whose results are unused wait in their worker, unless the kernel could tell.
// RUN: %unwarp --translate %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && env OMP_NUM_THREADS=1 %t && env OMP_NUM_THREADS=3 %t
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_histogram
// CHECK: lanes::watch({{.*}}keys
// CHECK: lanes::Summed
// CHECK: lanes::withSums
template <class T> __global__ void histogram(T *bins, const int *keys, int n, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[keys[i] % count], T(2));
}

// CHECK-LABEL: namespace unwarp_readsBack
// CHECK: lanes::Summed
__global__ void readsBack(int *out, int *counts, const int *maybeCounts) {
  atomicAdd(&counts[threadIdx.x], 3);
  out[threadIdx.x] = maybeCounts[threadIdx.x];
}

__global__ void readsAt(int *out, int *counts, const int *other, long distance) {
  atomicAdd(&counts[threadIdx.x], 3);
  out[threadIdx.x] = other[distance + threadIdx.x];
}

// CHECK-LABEL: namespace unwarp_lastBlock
// CHECK-NOT: lanes::Summed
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
// CHECK-NOT: lanes::Summed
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

// Each addition rounds, and only those in global memory flush.
// CHECK-LABEL: namespace unwarp_floats
// CHECK: lanes::Queued
__global__ void floats(float *sums, float *fromShared, float small, float tiny) {
  __shared__ float own[2];
  const int t = threadIdx.x;
  if (t < 2)
    own[t] = 1 - t;
  __syncthreads();
  atomicAdd(own, small);
  atomicAdd(own + 1, tiny);
  __syncthreads();
  fromShared[t % 2] = own[t % 2];
  atomicAdd(sums, small);
  atomicAdd(sums + 1, tiny);
  atomicAdd(sums + 2 + t % 2, small);
  if (blockIdx.x == 0)
    for (int k = 0; k < 3; ++k)
      atomicAdd(sums + 4 + t, k == 0 ? 1e8f : k == 1 ? -1e8f : 1);
}

__global__ void eitherFloat(float *out, bool shared, float tiny) {
  __shared__ float own;
  own = 0;
  __syncthreads();
  float *sum = shared ? &own : out;
  for (int k = 0; k < 2; ++k, sum = shared ? out : &own)
    if (threadIdx.x == 0)
      atomicAdd(sum, tiny);
  __syncthreads();
  out[1] = own;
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

  int *other = array(4096);
  counts = array(64);
  readsAt<<<1, 64>>>(out, counts, other, counts - other);
  expect("through another array", out, 64, [](int) { return 3; });

  const float tiny = 0x1p-140f;
  float *sums = array<float>(68), *fromShared = array<float>(2);
  for (int i = 0; i < 68; ++i)
    sums[i] = i != 1;
  floats<<<900, 64>>>(sums, fromShared, 1e-8f, tiny);
  expect("global floats", sums, 68, [](int i) { return i != 1; });
  expect("shared floats", fromShared, 2, [&](int i) { return i == 0 ? 1 : 64 * tiny; });
  eitherFloat<<<1, 32>>>(sums = array<float>(2), true, tiny);
  expect("either float", sums, 2, [&](int i) { return i * tiny; });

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
