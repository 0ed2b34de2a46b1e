// Addresses that are a uniform base plus a constant for each lane become whole loads and stores, and
// permutations. They touch nothing beyond the first and the last element, with or without a mask.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %unwarp -march=x86-64-v2 %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -march=x86-64-v3 %s -o %t && %t %}
#include "Inputs/expect.h"

#include <sys/mman.h>

// CHECK-LABEL: namespace unwarp_quantized
// CHECK-LABEL: void block_32x1x1
// CHECK-NOT: gather
// CHECK: simd::permute<
// CHECK-NOT: gather
// CHECK: simd::dotOfSmallBytes(
// CHECK: select(const
struct Packed {
  short scale;
  unsigned short halves[4];
};
__global__ void quantized(int *out, const Packed *in) {
  const Packed &own = in[threadIdx.x / 2];
  const int first = threadIdx.x % 2 * 2;
  out[threadIdx.x] = own.scale * __dp4a(own.halves[first] | own.halves[first + 1] << 16, 0x01020304, 0);
}

// Many steps lead from the lane to these addresses, and a few bytes are loaded under a mask.
// CHECK-LABEL: namespace unwarp_nested
// CHECK-LABEL: void block_32x2x1
// CHECK-NOT: {{gather|Records|sameQuotient}}
// CHECK: select(const
struct Groups {
  unsigned short scales[8];
  int values[32];
};
__host__ __device__ int nestedValue(const Groups *in, int thread) {
  const Groups &own = in[thread / 16];
  const int place = 2 * (thread % 16), pair = 2 * (place / 2 / 4), group = pair / 2;
  const int *values = own.values + 4 * pair + place / 2 % 4;
  const int last = place - place % 8 + place % 8 / 4;
  int scale;
  if (group < 2)
    scale = own.scales[group] + own.scales[group + 2];
  else
    scale = own.scales[group - 2] * own.scales[group + 2];
  return scale * (values[0] - 3 * values[4]) + own.values[(last + 6) % 8];
}
__global__ void nested(int *out, const Groups *in) {
  const int thread = 32 * threadIdx.y + threadIdx.x;
  out[thread] = nestedValue(in, thread);
}

// The sums stay in registers, and a store to one address is no scatter.
// CHECK-LABEL: namespace unwarp_ownSum
// CHECK-LABEL: void block_64x1x1
// CHECK-NOT: {{gather|scatter}}
// CHECK: select(const
__global__ void ownSum(int *out, const int *in, int count) {
  __shared__ int firsts[2];
  int sums[3] = {};
  for (int i = 0; i < count; ++i)
    for (int j = 0; j < 3; ++j)
      sums[j] += in[i * 64 + threadIdx.x] * (j + 1);
  if (in[threadIdx.x] % 32 == 5)
    firsts[threadIdx.x / 32] = sums[1];
  __syncwarp();
  out[threadIdx.x] = sums[threadIdx.x % 3] + firsts[threadIdx.x / 32];
}

template <class T, int N> struct Record {
  T parts[N];
};

// CHECK-LABEL: namespace unwarp_rotate
// CHECK-LABEL: void block_32x1x1
// CHECK-NOT: scatter
// CHECK: simd::storeWords(
// CHECK-NOT: scatter
// CHECK: select(const
template <class T, int N> __global__ void rotate(Record<T, N> *out, const Record<T, N> *in, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  const Record<T, N> old = in[i];
  for (int k = 0; k < N; ++k)
    out[i].parts[k] = old.parts[(k + 1) % N];
}

__global__ void indirect(float4 *out, const float4 *in, const int *which) {
  if (threadIdx.x % 3 != 0)
    out[which[threadIdx.x]] = in[31 - which[threadIdx.x]];
}

__global__ void crossed(int *out, const int *in) {
  out[(threadIdx.x ^ 5) * 2 + 1] = in[threadIdx.x % 8 * 9 + threadIdx.x / 8] + in[63 - threadIdx.x];
}

// The extremes of small bytes, against those of the other factor.
__global__ void smallFactors(int *out, int ones) {
  const unsigned small = ones & 0x3f3f3f3f;
  out[threadIdx.x] = threadIdx.x % 2 ? __dp4a(int(0x80808080 + threadIdx.x), int(small), 1)
                                     : int(__dp4a(small, ~0u - threadIdx.x, 1u));
}

// Ends where a page that faults begins.
template <class T> T *guarded(int count) {
  constexpr int Page = 1 << 16;
  char *pages = static_cast<char *>(mmap(0, 2 * Page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + Page, Page, PROT_NONE);
  cudaHostRegister(pages, Page, cudaHostRegisterMapped);
  T *values = reinterpret_cast<T *>(pages + Page) - count;
  for (int i = 0; i < count; ++i)
    values[i] = T(i);
  return values;
}

template <class T, int N> void checkRotation(int count) {
  T *out = guarded<T>(count * N), *in = guarded<T>(count * N);
  rotate<<<2, 32>>>((Record<T, N> *)out, (Record<T, N> *)in, count);
  expect("rotate", out, count * N, [](int i) { return i / N * N + (i + 1) % N; });
}

int main() {
  int *out = guarded<int>(32);
  quantized<<<1, 32>>>(out, (Packed *)guarded<short>(16 * 5));
  expect("quantized", out, 32, [](int i) {
    const int scale = i / 2 * 5, low = scale + 1 + i % 2 * 2;
    return scale * (4 * low + 2 * (low + 1));
  });

  int *wide = guarded<int>(64);
  const auto *groups = (Groups *)guarded<int>(4 * 36);
  nested<<<1, dim3(32, 2)>>>(wide, groups);
  expect("nested", wide, 64, [&](int i) { return nestedValue(groups, i); });

  ownSum<<<1, 64>>>(wide, guarded<int>(128), 2);
  expect("ownSum", wide, 64,
         [](int i) { return (2 * i + 64) * (i % 3 + 1) + 2 * (2 * (i / 32 * 32 + 5) + 64); });

  smallFactors<<<1, 32>>>(out, -1);
  expect("smallFactors", out, 32, [](int i) { return 1 + 63 * (i % 2 ? i - 4 * 128 : 4 * 255 - i); });

  for (const int count : {37, 64}) {
    checkRotation<float, 3>(count);
    checkRotation<double, 5>(count);
    checkRotation<double, 4>(count);
    checkRotation<short, 3>(count);
  }

  float *moved = guarded<float>(4 * 32);
  indirect<<<1, 32>>>((float4 *)moved, (float4 *)guarded<float>(4 * 32), guarded<int>(32));
  expect("indirect", moved, 4 * 32, [](int i) { return i / 4 % 3 == 0 ? i : (31 - i / 4) * 4 + i % 4; });

  out = guarded<int>(64);
  crossed<<<1, 32>>>(out, guarded<int>(67));
  expect("crossed", out, 64, [](int i) {
    const int t = i / 2 ^ 5;
    return i % 2 == 0 ? i : t % 8 * 9 + t / 8 + 63 - t;
  });
}
