// Affine values, the interior version, lane bounds and sweeps.
// RUN: %unwarp -Minfo=all -Werror=unoptimized --translate %s -o %t.cpp 2> %t.remarks
// RUN: FileCheck %s < %t.cpp
// RUN: FileCheck %s --check-prefix=NOTE < %t.remarks
// RUN: g++ -O2 -Wall -Wextra -Werror $(%unwarp --cflags) %t.cpp $(%unwarp --libs) -o %t && %t
#include "Inputs/expect.h"

// NOTE: kernel 'scale' optimized: 1 of 1 loops vectorizable
// NOTE: blocks away from the edges skip 1 bounds check
// CHECK-LABEL: namespace unwarp_scale
// CHECK: void block_64x1x1(
// CHECK: return general(
// CHECK-NEXT: #pragma omp simd
// CHECK-NEXT: for (int lane = 0; lane < 64; ++lane) {
// CHECK-NEXT: out[(long)i + lane] = in[(long)i + lane] * 2;
__global__ void scale(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] * 2;
}

// The test for the edge comes before any load that it guards.
// CHECK-LABEL: namespace unwarp_guarded
// CHECK: void block_64x1x1(
// CHECK-NOT: in[
// CHECK: return general(
__global__ void guarded(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i < n ? in[i] : -1;
  out[i] = value;
}

// NOTE: kernel 'halve' optimized: 2 barriers split into loops
// CHECK-LABEL: namespace unwarp_halve
// CHECK: void block_64x1x1(
// CHECK: // __syncthreads(), line [[#@LINE+7]]
// CHECK-NEXT: #pragma omp simd
// CHECK-NEXT: for (int lane = 0; lane < 32; ++lane) {
// CHECK-NEXT: tile[lane] += tile[(long)lane + 32L];
__global__ void halve(int *out, const int *in) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half)
      tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  out[threadIdx.x] = tile[0];
}

// NOTE: kernel 'sweep' optimized
// NOTE: this loop runs without a mask while every lane takes part
// NOTE: this loop prefetches its next runs
// CHECK-LABEL: namespace unwarp_sweep
// CHECK: void block_64x1x1(
// CHECK: lanes::prefetch(
// CHECK: out[i + lane] = in[i + lane] + 1;
__global__ void sweep(int *out, const int *in, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i] + 1;
}

// NOTE: kernel 'byRows' optimized
// NOTE-NEXT: in rows of 16 lanes along y
__global__ void byRows(int *out, const int *in, int width) {
  int row = threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * width + column] = in[row * width + column] + row;
}

// NOTE: kernel 'dot' optimized
// NOTE: each lane loop does 8 iterations of this loop
__global__ void dot(int *out, const int *in, int count) {
  int sum = 0;
  for (int k = 0; k < count; ++k)
    sum += in[k] * in[k * 64 + threadIdx.x];
  out[threadIdx.x] = sum;
}

int main() {
  int *in = array(1024, 1), *out = array(1024);
  scale<<<4, 64>>>(out, in, 200);
  expect("scale", out, 256, [](int i) { return i < 200 ? 2 * i : 0; });
  guarded<<<4, 64>>>(out, nullptr, 0);
  expect("guarded", out, 256, [](int) { return -1; });
  halve<<<1, 64>>>(out, in);
  expect("halve", out, 64, [](int) { return 63 * 32; });
  sweep<<<3, 64>>>(out, in, 1001);
  expect("sweep", out, 1002, [](int i) { return i < 1001 ? i + 1 : 0; });
  byRows<<<dim3(1, 2), dim3(8, 16)>>>(out, in, 32);
  expect("byRows", out, 256, [](int i) { return i + i / 32; });
  dot<<<1, 64>>>(out, in, 11);
  expect("dot", out, 64, [](int i) { return 64 * 385 + 55 * i; });
}
