// Accesses that are consecutive, though a widening or a stride of the launch's hides it.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %unwarp -Werror=unoptimized -march=x86-64-v2 %s -o %t && %t
#include "Inputs/expect.h"

#include <climits>

// CHECK-LABEL: namespace unwarp_rows
// CHECK-NOT: simd::gather
// CHECK-NOT: simd::scatter
__global__ void rows(int *out, const int *in, int width) {
  for (int column = threadIdx.x; column < width; column += blockDim.x) {
    const size_t at = (size_t)blockIdx.x * width + column;
    out[at] = in[at] + *(const int *)((const char *)in + (at + 1) * sizeof(int));
  }
}

// The first lane's index wraps, and that lane is idle.
// CHECK-LABEL: namespace unwarp_shifted
__global__ void shifted(int *out, const int *in, size_t row, unsigned back) {
  if (threadIdx.x >= back)
    out[threadIdx.x] = in[row + (threadIdx.x - back)];
}

// CHECK-LABEL: namespace unwarp_stepped
// CHECK: simd::scatterRun<{{.*}}simd::gatherRun<
template <class T, class Index>
__global__ void stepped(T *out, Index outStep, const T *in, Index inStep, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    if (i % 5 != 0)
      out[i * outStep] = in[i * inStep];
}

// CHECK-LABEL: namespace unwarp_optional
// CHECK: if (bias != {{.*}}nullptr) {
__global__ void optional(int *out, const int *bias, const bool *keep) {
  out[threadIdx.x] = (bias ? bias[threadIdx.x] : -1) + 100 * (!keep || keep[threadIdx.x]) + 1000 * (keep && keep[threadIdx.x]);
}

__global__ void divide(int *out, const int *dividends, int divisor) {
  out[threadIdx.x] = dividends[threadIdx.x] / divisor;
  out[64 + threadIdx.x] = unsigned(dividends[threadIdx.x]) / unsigned(divisor);
}

template <class T, class Index> void copyInSteps() {
  const T *in = array<T>(300, 1);
  for (const int outStep : {1, 2})
    for (const int inStep : {0, 1, 3}) {
      T *out = array<T>(200);
      stepped<T, Index><<<1, 64>>>(out, outStep, in, inStep, 100);
      expect("stepped", out, 100 * outStep,
             [=](int i) { return i % outStep || i / outStep % 5 == 0 ? 0 : i / outStep * inStep; });
    }
}

void divideNearMultiples(int divisor) {
  int *dividends = array(64), *out = array(128);
  for (int i = 0; i < 64; ++i)
    dividends[i] = unsigned((i < 32 ? INT_MAX : INT_MIN + 1) / divisor * divisor) - i / 3 % 10 * unsigned(divisor) + i % 3 - 1;
  divide<<<1, 64>>>(out, dividends, divisor);
  expect("divide", out, 128, [=](int i) {
    return i < 64 ? dividends[i] / divisor : int(unsigned(dividends[i - 64]) / unsigned(divisor));
  });
}

int main() {
  int *out = array(600), *in = array(601, 1);
  rows<<<3, 64>>>(out, in, 200);
  expect("rows", out, 600, [](int i) { return 2 * i + 1; });
  out = array(64);
  shifted<<<1, 64>>>(out, in, 7, 3);
  expect("shifted", out, 64, [](int i) { return i < 3 ? 0 : i + 4; });
  optional<<<1, 64>>>(out, nullptr, nullptr);
  expect("without", out, 64, [](int) { return 99; });
  optional<<<1, 64>>>(out, in, array<bool>(64, 1));
  expect("with", out, 64, [](int i) { return i ? i + 1100 : 0; });
  copyInSteps<unsigned char, int>();
  copyInSteps<float, unsigned>();
  copyInSteps<short, size_t>();
  copyInSteps<double, long>();
  for (const int divisor : {1, 3, -7, 49, 641, 65537, 1 << 30, INT_MAX, INT_MIN})
    divideNearMultiples(divisor);
}
