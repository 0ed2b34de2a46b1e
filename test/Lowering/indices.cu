// Index arithmetic that is not affine as it stands, and the loops that it should still give.
// RUN: %unwarp -Werror=unoptimized -Minfo=all %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include "Inputs/expect.h"
#include <initializer_list>

// CHECK-LABEL: kernel 'coordinates' optimized
// CHECK-COUNT-2: this division is done once for each run
// CHECK-NOT: gathers
__global__ void coordinates(int *out, const int *in, int first, int width, int height) {
  int i = first + (int)(blockIdx.x * blockDim.x + threadIdx.x), rest = i % (width * height);
  out[i - first] = in[1000 + rest % width] * 10000 + rest / width * 100 + i / (width * height);
}

// CHECK-LABEL: kernel 'edges' optimized
// CHECK: blocks away from the edges skip
// CHECK-NOT: gathers
__global__ void edges(int *out, const int *in, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, below = x - 2;
  if (below < 0)
    below = 0;
  if (below >= width)
    below = width - 1;
  out[x] = in[min(max(x + 1, 0), width - 1)] + 2 * in[(x + width - 1) % width] + 4 * in[(x + 3) % width] +
           8 * in[below];
}

// The specialized version is for the blocks that do the work.
// RUN: %unwarp --translate %s -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: namespace unwarp_afterMargin
// CODE: void block_64x1x1
// CODE: if (!((int)(blockIdx.x * 64u) >= margin))
__global__ void afterMargin(int *out, int margin) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < margin)
    return;
  out[i] = -1;
}

// CHECK-LABEL: kernel 'enqueue' optimized
// CHECK: a row's lanes share one atomic here
__global__ void enqueue(int *queue, int *length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, slot = -1;
  if (i % 3 == 0)
    slot = atomicAdd(length, 2);
  if (slot >= 0)
    queue[slot] = queue[slot + 1] = i;
}

// CHECK-LABEL: kernel 'rowSums' optimized
// CHECK: each lane loads 8 neighbouring values at once
__global__ void rowSums(float *out, const float *in, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k)
    sum += in[threadIdx.x * width + k];
  out[threadIdx.x] = sum;
}

// CHECK-LABEL: kernel 'rowScans' optimized
// CHECK: a few threads at a time run this loop
__global__ void rowScans(float *rows, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k)
    rows[threadIdx.x * width + k] = sum += rows[threadIdx.x * width + k];
}

// g++ would drop the stores, which seem to be to other rows than the loads.
__global__ void acrossRows(int *out, int step) {
  __shared__ int tile[4][8];
  tile[3][threadIdx.x] = threadIdx.x;
  tile[0][threadIdx.x] = 5;
  __syncthreads();
  out[threadIdx.x] = tile[1][16 + threadIdx.x * step] + (tile[2] - 16)[0];
}

// CHECK-LABEL: kernel 'smooth' optimized
// CHECK: each lane loop does 8 rows, which share their loads
__global__ void smooth(int *out, const int *in, int width) {
  int x = blockIdx.x * 16 + threadIdx.x, y = threadIdx.y, sum = 0;
  for (int j = 0; j < 4; ++j)
    for (int i = 0; i < 4; ++i)
      sum += in[(y + j) * width + x + i] * (j + 1);
  out[y * 32 + x] = sum;
}

// Each row runs the first loop by itself, but not the second, whose counter is needed after it.
// CHECK-LABEL: kernel 'manySums' optimized
__global__ void manySums(int *out, const int *in, int count) {
  int t = threadIdx.y * 16 + threadIdx.x, sums[20] = {}, total = 0, later = 0;
  for (int k = 0; k < count; ++k)
    for (int i = 0; i < 20; ++i)
      sums[i] += in[k + t] * i;
  for (; later < count; ++later)
    for (int i = 0; i < 20; ++i)
      sums[i] += in[later + t];
  for (int i = 0; i < 20; ++i)
    total += sums[i];
  out[t] = total + later;
}

int main() {
  int *in = array(2000, 1), *out = array(512);
  for (int first : {0, -300, 2147483400})
    for (int width : {3, 8, 50, 700, -9}) {
      coordinates<<<2, 256>>>(out, in, first, width, 3);
      expect("coordinates", out, 512, [=](unsigned place) {
        int i = first + place, rest = i % (width * 3);
        return (1000 + rest % width) * 10000 + rest / width * 100 + i / (width * 3);
      });
    }
  edges<<<8, 64>>>(out, in, 500);
  expect("edges", out, 512, [](int x) {
    return min(x + 1, 499) + 2 * ((x + 499) % 500) + 4 * ((x + 3) % 500) + 8 * min(max(x - 2, 0), 499);
  });
  afterMargin<<<3, 64>>>(out = array(512), 5);
  expect("afterMargin", out, 192, [](int i) { return i < 5 ? 0 : -1; });
  int *length = array(1), *seen = array(300);
  enqueue<<<3, 100>>>(out, length);
  expect("length", length, 1, [](int) { return 200; });
  for (int i = 0; i < 200; ++i)
    ++seen[out[i]];
  expect("enqueue", seen, 300, [](int i) { return i % 3 == 0 ? 2 : 0; });
  float *sums = array<float>(20);
  rowSums<<<1, 20>>>(sums, array<float>(2000, 1), 43);
  expect("rowSums", sums, 20, [](int i) { return i * 43 * 43 + 43 * 21; });
  rowScans<<<1, 20>>>(sums = array<float>(860, 1), 43);
  expect("rowScans", sums, 860, [](int i) { return (i % 43 + 1) * (2 * i - i % 43) / 2; });
  smooth<<<2, dim3(16, 8)>>>(out, in, 50);
  expect("smooth", out, 256, [](int i) { return 40 * (i / 32 * 50 + i % 32) + 4060; });
  manySums<<<1, dim3(16, 16)>>>(out, in, 3);
  expect("manySums", out, 256, [](int t) { return 210 * (3 * t + 3) + 3; });
  acrossRows<<<1, 8>>>(out, 1);
  expect("acrossRows", out, 8, [](int i) { return i + 5; });
}
