// Threads that each walk a row or a record of their own load it without gathers, and keep their sums
// in registers.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -Xcompiler -march=x86-64-v2 %s -o %t && %t %}
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_product
// CHECK-LABEL: void block_44x1x1
// CHECK: lanes::apart(
// CHECK-NEXT: return general(
// CHECK: simd::loadPieces<16>(records[0], records[4], records[8], records[12])
template <class T> __global__ void product(T *out, const T *matrix, const T *vector, int n) {
  const int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    out[i] += matrix[i * n + j] * vector[j];
}

template <class T> __global__ void inPlace(T *out, const T *matrix, const T *vector, int n) {
  const int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    out[i * n] += matrix[i * n + j] * vector[j];
}

// CHECK-LABEL: namespace unwarp_neighbours
// CHECK: simd::Records records({{.*}}, taken
// CHECK: simd::loadPieces<
struct Body {
  float x, y;
  int kind;
  float unused;
};
__global__ void neighbours(float *out, const Body *bodies, const int *which) {
  if (const int other = which[threadIdx.x]; other >= 0) {
    const Body body = bodies[other];
    out[threadIdx.x] = body.x + body.y * body.kind;
  }
}

// A store between the loads may change the later ones.
__global__ void rewritten(int *out, int *rows, const int *same, int n) {
  const int first = same[threadIdx.x * n];
  rows[threadIdx.x * n + 1] = first;
  out[threadIdx.x] = same[threadIdx.x * n + 1];
}

// CHECK-LABEL: namespace unwarp_tile
// CHECK-LABEL: void block_16x1x1
// CHECK: while
// CHECK: sums[v] = sums[v] +
// CHECK-NOT: sums_5_5[v] = sums_5_5[v] +
// CHECK: sums_2_3[v] = sums_2_3[v] +
// CHECK-NEXT: sums[v] = sums[v] +
__global__ void tile(float *out, const float *in, int n) {
  float sums[6][6] = {};
  for (int k = 0; k < n; ++k) {
    float left[6], right[6];
    for (int i = 0; i < 6; ++i)
      left[i] = in[k + i], right[i] = in[k + 16 * i + threadIdx.x];
    for (int i = 0; i < 6; ++i)
      for (int j = 0; j < 6; ++j)
        sums[i][j] += left[i] * right[j];
  }
  for (int i = 0; i < 36; ++i)
    out[i * 16 + threadIdx.x] = sums[i / 6][i % 6];
}

// CHECK-LABEL: namespace unwarp_scale
// CHECK-LABEL: void block_32x1x1
// CHECK: out_next{{.*}} = 2.0f * {{.*}}in_next
__global__ void scale(float *out, const float *in, int n) {
  for (int j = 0; j < n; ++j) {
    const int at = threadIdx.x * n + j;
    out[at] = 2 * in[at];
  }
}

struct Best {
  int value, where;
};
// CHECK-LABEL: namespace unwarp_best
// CHECK: where_stored
__global__ void best(Best *found, const int *in, int n) {
  for (int j = 0; j < n; ++j)
    if (in[threadIdx.x * n + j] > found[threadIdx.x].value)
      found[threadIdx.x] = {in[threadIdx.x * n + j], j};
}

template <class T> void testProduct() {
  constexpr int n = 19;
  T *matrix = array<T>(44 * n, 1), *vector = array<T>(n, 1), *out = array<T>(44, 1);
  product<<<1, 44>>>(out, matrix, vector, n);
  expect("product", out, 44, [](int i) { return i + i * n * 171 + 2109; });
  // Each thread's sum is also the second element of its row.
  T *both = array<T>(89), *ones = array<T>(2);
  both[0] = 5, ones[0] = ones[1] = 1;
  inPlace<<<1, 44>>>(both + 1, both, ones, 2);
  expect("in place", both, 2, [](int i) { return i == 0 ? 5 : 10; });
}

int main() {
  testProduct<float>();
  testProduct<double>();

  Body *bodies;
  cudaMallocManaged(&bodies, 50 * sizeof(Body));
  int *which = array(50);
  for (int i = 0; i < 50; ++i)
    bodies[i] = {float(i), 2, i % 3, 0}, which[i] = i % 4 ? 49 - i : -2000000000;
  float *out = array<float>(36 * 16);
  neighbours<<<1, 50>>>(out, bodies, which);
  expect("neighbours", out, 50, [](int i) { return i % 4 ? 49 - i + 2 * ((49 - i) % 3) : 0; });

  int *rows = array(32 * 9, 1);
  rewritten<<<1, 32>>>(which, rows, rows, 9);
  expect("rewritten", which, 32, [](int i) { return 9 * i; });

  float *rowsOfFloats = array<float>(32 * 37 + 1, 1);
  scale<<<1, 32>>>(rowsOfFloats, rowsOfFloats, 37);
  expect("scale", rowsOfFloats, 32 * 37 + 1, [](int i) { return i < 32 * 37 ? 2 * i : i; });

  int *pairs = array(64, 5);
  best<<<1, 32>>>((Best *)pairs, array(32 * 9, 1), 9);
  expect("best", pairs, 64, [](int i) { return i >= 16 ? 5 * i : i % 2 ? 8 : i / 2 * 9 + 8; });

  tile<<<1, 16>>>(out, array<float>(200, 1), 11);
  expect("tile", out, 36 * 16, [](int at) {
    int sum = 0;
    for (int k = 0; k < 11; ++k)
      sum += (k + at / 96) * (k + at % 96);
    return sum;
  });
}
