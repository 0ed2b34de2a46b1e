// Masks, jumps, and loops that threads leave at different times.
// RUN: %unwarp -Minfo=all -Werror=unoptimized --translate %s -o %t.cpp 2> %t.remarks
// RUN: FileCheck %s < %t.cpp
// RUN: FileCheck %s --check-prefix=NOTE < %t.remarks
// RUN: g++ -O2 -Wall -Wextra -Werror $(%unwarp --cflags) %t.cpp $(%unwarp --libs) -o %t && %t
#include "Inputs/expect.h"

// The counter stays uniform although lanes break out, so its load is made once.
// NOTE: kernel 'search' optimized
// CHECK-LABEL: namespace unwarp_search
// CHECK: void block_40x1x1(
// CHECK: while (any) {
// CHECK: const int in_value = in[k];
__global__ void search(int *out, const int *in, int n) {
  int found = -1;
  for (int k = 0; k < n; ++k)
    if (in[k] >= int(threadIdx.x)) {
      found = in[k];
      break;
    }
  out[threadIdx.x] = found;
}

// No lane takes the branch, so its uniform load must not happen.
// CHECK-LABEL: namespace unwarp_never
// CHECK: void block_40x1x1(
// CHECK: if (any) {
// CHECK-NEXT: = *missing;
__global__ void never(int *out, const int *in, const int *missing) {
  out[threadIdx.x] = in[threadIdx.x] < 0 ? *missing : 7;
}

// What a thread stores on its way out is there after the barrier.
__global__ void leave(int *out) {
  __shared__ int left[40];
  if (threadIdx.x % 2 == 0) {
    __syncthreads();
    out[threadIdx.x / 2] = left[threadIdx.x + 1];
    return;
  }
  left[threadIdx.x] = threadIdx.x;
}

// NOTE: kernel 'jump' optimized
__global__ void jump(int *out) {
  int value = threadIdx.x, steps = 0;
  if (value % 2)
    goto inside;
  while (steps < 3) {
    value += 100;
  inside:
    ++steps;
  }
again:
  value += 1000;
  if (++steps < 5)
    goto again;
  out[threadIdx.x] = value;
}

// NOTE: kernel 'chase' optimized
// NOTE: each thread runs this loop by itself
__global__ void chase(int *out, const int *next) {
  int at = threadIdx.x, hops = 0;
  for (; at != 0 && at < 100; at = next[at])
    ++hops;
  out[threadIdx.x] = hops;
}

// NOTE: kernel 'scatter' optimized
// NOTE: this store scatters
// CHECK-LABEL: namespace unwarp_scatter
// CHECK: void block_40x1x1(
// CHECK: for (const int lane : lanes::Active(mask, 0, 40)) {
__global__ void scatter(int *out, const int *in) {
  if (in[threadIdx.x] % 2 == 0)
    out[in[threadIdx.x] / 6] = threadIdx.x;
}

int main() {
  int *in = array(128, 3), *out = array(40);
  search<<<1, 40>>>(out, in, 10);
  expect("search", out, 40, [](int i) { return i <= 27 ? (i + 2) / 3 * 3 : -1; });
  never<<<1, 40>>>(out, in, nullptr);
  expect("never", out, 40, [](int) { return 7; });
  leave<<<1, 40>>>(out);
  expect("leave", out, 20, [](int i) { return 2 * i + 1; });
  jump<<<1, 40>>>(out);
  expect("jump", out, 40, [](int i) { return i + (i % 2 ? 2200 : 2300); });
  chase<<<1, 40>>>(out, in);
  expect("chase", out, 40, [](int i) { return i == 0 ? 0 : i == 1 ? 5 : i < 4 ? 4 : i < 12 ? 3 : i < 34 ? 2 : 1; });
  scatter<<<1, 40>>>(out, in);
  expect("scatter", out, 20, [](int i) { return 2 * i; });
}
