// A warp's reduction computes only the lanes that are read, and sums of halves stay unpacked.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %unwarp -Werror=unoptimized -march=x86-64-v2 %s -o %t && %t
#include "Inputs/expect.h"

#include <cuda_fp16.h>

template <int From, class Combine> __device__ int butterfly(int value, Combine combine) {
  for (int distance = From; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(~0u, value, distance));
  return value;
}

// CHECK-LABEL: namespace unwarp_wholeWarp
// CHECK: const unsigned reduced =
__global__ void wholeWarp(int *out, const int *in) {
  out[threadIdx.x] = butterfly<16>(in[threadIdx.x], [](int a, int b) { return a + b; }) - threadIdx.x;
}

// CHECK-LABEL: namespace unwarp_halfWarps
// CHECK-NOT: reduced =
__global__ void halfWarps(int *out, const int *in) {
  out[threadIdx.x] = butterfly<8>(in[threadIdx.x], [](int a, int b) { return a + b; });
}

__global__ void asymmetric(int *out, const int *in) {
  out[threadIdx.x] = butterfly<16>(in[threadIdx.x], [](int a, int b) { return 2 * a + b; });
}

// CHECK-LABEL: namespace unwarp_keepsEveryStep
__global__ void keepsEveryStep(int *out, const int *in, int rounds) {
  int value = in[threadIdx.x], firsts = 0;
  for (int round = 0; round < rounds; ++round) {
    value += __shfl_xor_sync(~0u, value, 16);
    firsts += __shfl_sync(~0u, value, 0);
  }
  out[threadIdx.x] = firsts;
}

// CHECK-LABEL: namespace unwarp_sumHalves
// CHECK: simd::roundedToHalf(
__global__ void sumHalves(float *out, const float *in, int count) {
  half sum = 2048;
  for (int i = 0; i < count; ++i)
    sum += half(in[threadIdx.x]);
  out[threadIdx.x] = sum;
}

int weighted(int lane, int distance) {
  return distance == 32 ? lane : 2 * weighted(lane, 2 * distance) + weighted(lane ^ distance, 2 * distance);
}

int main() {
  int *out = array(64), *in = array(64, 1);
  wholeWarp<<<1, 64>>>(out, in);
  expect("wholeWarp", out, 64, [](int i) { return 496 + i / 32 * 1024 - i; });
  halfWarps<<<1, 64>>>(out, in);
  expect("halfWarps", out, 64, [](int i) { return 120 + i / 16 * 256; });
  asymmetric<<<1, 64>>>(out, in);
  expect("asymmetric", out, 64, [](int i) { return weighted(i, 1); });
  keepsEveryStep<<<1, 32>>>(out, in, 3);
  expect("keepsEveryStep", out, 32, [](int) { return 16 + 32 + 64; });

  float *sums = array<float>(32);
  sumHalves<<<1, 32>>>(sums, array<float>(32, 1), 9);
  expect("sumHalves", sums, 32, [](int lane) {
    half sum = 2048;
    for (int i = 0; i < 9; ++i)
      sum = __float2half(__half2float(sum) + lane);
    return float(sum);
  });
}
