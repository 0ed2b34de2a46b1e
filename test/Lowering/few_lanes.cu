// Work that few lanes need is done only for those, and a flag in memory may be any byte.
// RUN: %unwarp --translate %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
#include "Inputs/expect.h"

// CHECK-LABEL: void block_64x1x1
// CHECK: omp simd
// CHECK: sinfOfModerate
// CHECK: for (const int lane : lanes::Active(
// CHECK-NEXT: sinfOfHuge
__global__ void sines(int *out, const float *angles) { out[threadIdx.x] = 100 * sinf(angles[threadIdx.x]); }

__global__ void scatter(int *out, const bool *flags) {
  if (flags[threadIdx.x])
    out[threadIdx.x * 5 % 64] = 1;
}

// CHECK-LABEL: namespace unwarp_manyCases
// CHECK-NOT: lanes::any
#define FOUR(n) case n: return 3 * n; case n + 1: return n; case n + 2: return -n; case n + 3: return key / 2;
__host__ __device__ int lookUp(int key) {
  switch (key) { FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28) }
  return 1;
}
__global__ void manyCases(int *out) { out[threadIdx.x] = lookUp(threadIdx.x * 7 % 40); }

// A block that lies along y gets whole rows of lanes, whatever its height.
// CHECK-LABEL: namespace unwarp_column
// CHECK: launch.BlockDim.x == 1 && launch.BlockDim.z == 1
__global__ void column(int *out) {
  __shared__ int ranks[128];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x;
  ranks[rank] = rank;
  __syncthreads();
  int value = ranks[blockDim.x * blockDim.y - 1 - rank];
  if (threadIdx.y * blockDim.x / 32 == 0)
    value = __shfl_xor_sync(~0u, value, 1);
  out[rank] = value;
}

void testColumn(int width, int height) {
  const int count = width * height;
  int *out = array(count);
  column<<<1, dim3(width, height)>>>(out);
  expect("column", out, count, [=](int i) { return count - 1 - (i < 32 ? i ^ 1 : i); });
}

int main(int argc, char **) {
  testColumn(1, 96 * argc);
  testColumn(1, 45 * argc);
  testColumn(2 * argc, 32 * argc);
  int *out = array(64);
  float *angles = array<float>(64, 1);
  angles[9] = 1e20f;
  sines<<<1, 64>>>(out, angles);
  expect("sines", out, 64, [=](int i) { return 100 * sin(double(angles[i])); });
  bool *flags = array<bool>(64);
  cudaMemset(flags, 0xfe, 1);
  scatter<<<1, 64>>>(out = array(64), flags);
  expect("scatter", out, 64, [](int i) { return i == 0; });
  manyCases<<<1, 64>>>(out);
  expect("manyCases", out, 64, [](int i) { return lookUp(i * 7 % 40); });
}
