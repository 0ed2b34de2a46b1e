// Lane loops compute in words, whatever the size of what they load and store.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -Xcompiler -march=x86-64-v2 %s -o %t && %t %}
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_brighten
// CHECK-LABEL: void block_16x2x1
// CHECK: simd::store((unsigned *)(out + {{.*}}simd::load((unsigned *)(in +
__global__ void brighten(uchar4 *out, const uchar4 *in) {
  const int i = threadIdx.y * 16 + threadIdx.x;
  out[i].x = in[i].x + 200;
  out[i].y = in[i].y;
  out[i].z = in[i].w;
  out[i].w = in[i].w * 2;
}

// In place, each field takes the new value of the one before.
__global__ void smear(uchar4 *out, const uchar4 *in) {
  out[threadIdx.x].x = 7;
  out[threadIdx.x].y = in[threadIdx.x].x;
  out[threadIdx.x].z = in[threadIdx.x].y;
  out[threadIdx.x].w = in[threadIdx.x].z;
}

// CHECK-LABEL: namespace unwarp_average
// CHECK-LABEL: void block_27x1x1
// CHECK: left = simd::load(in + (long)lane, active);
// CHECK: simd::store(out + (long)lane, {{.*}}, active);
template <class T> __global__ void average(T *out, const T *in) {
  const T left = in[threadIdx.x], right = in[threadIdx.x + 1];
  out[threadIdx.x] = 0.5f * left + 0.5f * right;
}

template <class T> void testAverage(int step) {
  T *in = array<T>(28, step), *out = array<T>(28);
  average<<<1, 27>>>(out, in);
  expect("average", out, 28, [=](int i) { return i < 27 ? (in[i] + in[i + 1]) / 2 : 0; });
}

int main() {
  unsigned char *in = array<unsigned char>(128, 3), *out = array<unsigned char>(128);
  brighten<<<1, dim3(16, 2)>>>((uchar4 *)out, (uchar4 *)in);
  expect("brighten", out, 128, [=](int i) {
    return i % 4 == 0 ? in[i] + 200 : i % 4 == 1 ? in[i] : i % 4 == 2 ? in[i + 1] : 2 * in[i];
  });
  smear<<<1, 32>>>((uchar4 *)in, (uchar4 *)in);
  expect("smear", in, 128, [](int) { return 7; });
  testAverage<unsigned char>(13);
  testAverage<signed char>(13);
  testAverage<unsigned short>(3001);
  testAverage<short>(3001);
}
