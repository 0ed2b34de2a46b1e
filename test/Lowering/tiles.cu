// Tiles in shared memory: transposed copies, rows that share their loads, and long strides.
// RUN: %unwarp --translate %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -Xcompiler -march=x86-64-v2 %s -o %t && %t %}
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_gram
// CHECK: lanes::copyTransposed<272, 17>(tile_transposed
template <class T> __global__ void gram(T *out, const T *in) {
  __shared__ T tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 16 + threadIdx.x];
  __syncthreads();
  T sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += tile[threadIdx.y][k] * tile[threadIdx.x][k];
  out[threadIdx.y * 16 + threadIdx.x] = sum;
}

// The offset may be negative, and the array ends within a row of the copy.
// CHECK-LABEL: namespace unwarp_decimate
// CHECK: lanes::copyTransposed<140, 3>(
__global__ void decimate(int *out, int first, int taps) {
  __shared__ int signal[140];
  for (int i = threadIdx.x; i < 140; i += 32)
    signal[i] = i;
  __syncthreads();
  int sum = 0;
  for (int pass = 0; pass < taps; ++pass)
    for (int tap = 0; tap < taps; ++tap)
      sum += signal[(threadIdx.x + 2) * 3 + first + tap];
  out[threadIdx.x] = sum;
}

// A copy would go stale.
// CHECK-LABEL: namespace unwarp_prefixes
// CHECK-NOT: copyTransposed
// CHECK: UNWARP_END_LOOPS
__global__ void prefixes(int *out, int passes) {
  __shared__ int rows[32][5];
  for (int k = 0; k < 5; ++k)
    rows[threadIdx.x][k] = 1;
  __syncthreads();
  for (int pass = 0; pass < passes; ++pass)
    for (int k = 1; k < 5; ++k)
      rows[threadIdx.x][k] += rows[threadIdx.x][k - 1];
  out[threadIdx.x] = rows[threadIdx.x][4];
}

// Each vector is used by all its rows at once.
// CHECK-LABEL: namespace unwarp_blur
// CHECK: += tile[row * 4 + 4][lane] *
// CHECK-NEXT: += tile[row * 4 + 4][lane] *
// CHECK-NEXT: += tile[row * 4 + 4][lane] *
__global__ void blur(float *out, const float *in) {
  __shared__ float tile[12][36];
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 12 * 36; i += 256)
    tile[i / 36][i % 36] = in[i / 36 * 50 + i % 36];
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < 5; ++y)
    for (int x = 0; x < 5; ++x)
      sum += tile[threadIdx.y + y][threadIdx.x + x] * (y == 3 && x == 0 ? 1.0f : 2.0f);
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}

// Along a diagonal, every access has a long stride, and a scalar loop does better than gathers.
// CHECK-LABEL: namespace unwarp_paths
// CHECK-LABEL: void block_16x1x1
// CHECK: while
// CHECK-NOT: lanes::transpose
// CHECK-NOT: lanes::hidden
// CHECK: ways[{{.*}} = ways[
__global__ void paths(int *out, int diagonals) {
  __shared__ int ways[17][17];
  const int x = threadIdx.x + 1;
  ways[0][x] = ways[x][0] = 1;
  for (int diagonal = 2; diagonal <= diagonals; ++diagonal) {
    __syncthreads();
    if (const int y = diagonal - x; y >= 1 && y <= 16)
      ways[y][x] = ways[y - 1][x] + ways[y][x - 1];
  }
  out[threadIdx.x] = ways[2][x];
}

template <class T> static void checkGram() {
  T *out = array<T>(256);
  gram<<<1, dim3(16, 16)>>>(out, array<T>(256, 1));
  expect("gram", out, 256, [](int i) {
    int sum = 0;
    for (int k = 0; k < 16; ++k)
      sum += (i / 16 * 16 + k) * (i % 16 * 16 + k);
    return sum;
  });
}

int main() {
  checkGram<float>();
  checkGram<double>();
  int *out = array(32);
  for (int first : {-6, -4, 0, 37}) {
    decimate<<<1, 32>>>(out, first, 4);
    expect("decimate", out, 32, [=](int i) { return 16 * ((i + 2) * 3 + first) + 24; });
  }
  prefixes<<<1, 32>>>(out, 2);
  expect("prefixes", out, 32, [](int) { return 15; });
  float *image = array<float>(256);
  blur<<<1, dim3(32, 8)>>>(image, array<float>(600, 1));
  expect("blur", image, 256, [](int i) {
    const int corner = i / 32 * 50 + i % 32;
    return 50 * (corner + 102) - (corner + 150);
  });
  paths<<<1, 16>>>(out, 32);
  expect("paths", out, 16, [](int i) { return (i + 3) * (i + 2) / 2; });
}
