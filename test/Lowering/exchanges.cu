// Within a warp, shared memory passes values without a barrier, as it does on a GPU.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
#include "Inputs/expect.h"

__global__ void reverse(int *out) {
  __shared__ int passed[32];
  passed[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = passed[31 - threadIdx.x];
}

__global__ void shift(int *out) {
  __shared__ int passed[33];
  passed[threadIdx.x] = threadIdx.x;
  __syncthreads();
  passed[threadIdx.x + 1] = passed[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = passed[threadIdx.x + 1];
}

__global__ void butterfly(int *out) {
  __shared__ int passed[128];
  const int t = threadIdx.x;
  if (t < 32) {
    passed[t] = 3 * t;
    out[t] = passed[t ^ 16];
  }
}

__global__ void patch(int *out, int at) {
  __shared__ int passed[32];
  passed[threadIdx.x] = 0;
  if (threadIdx.x % 8 == 0)
    passed[at + threadIdx.x / 8] = 7;
  __syncwarp();
  out[threadIdx.x] = passed[threadIdx.x];
}

int main() {
  int *out = array(32);
  reverse<<<1, 32>>>(out);
  expect("reverse", out, 32, [](int i) { return 31 - i; });
  shift<<<1, 32>>>(out);
  expect("shift", out, 32, [](int i) { return i; });
  butterfly<<<1, 128>>>(out);
  expect("butterfly", out, 32, [](int i) { return 3 * (i ^ 16); });
  patch<<<1, 32>>>(out, 24);
  expect("patch", out, 32, [](int i) { return i / 4 == 6 ? 7 : 0; });
}
