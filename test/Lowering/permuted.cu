// Loads and stores whose indices lie together are permutations, and the others still gather.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 %s -o %t && %t %}
// RUN: %unwarp -Xcompiler -march=x86-64-v3 %s -o %t && %t
#include "Inputs/expect.h"

#include <sys/mman.h>

// CHECK-LABEL: namespace unwarp_butterfly
// CHECK: simd::gatherNear<
__global__ void butterfly(float *out, int bits) {
  extern __shared__ float values[];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (const unsigned partner = threadIdx.x ^ bits; partner < blockDim.x)
    out[threadIdx.x] = values[partner];
}

// CHECK-LABEL: namespace unwarp_clamped
// CHECK: simd::gatherNear<
__global__ void clamped(int *out, int last) {
  __shared__ int tile[3][16];
  tile[threadIdx.y][threadIdx.x] = threadIdx.y * 16 + threadIdx.x;
  __syncthreads();
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.y][min(int(threadIdx.x) + 1, last)];
}

// CHECK-LABEL: namespace unwarp_lookUp
// CHECK-NOT: simd::gatherNear<
// CHECK: UNWARP_END_LOOPS
__global__ void lookUp(int *out, const int *keys) {
  __shared__ int table[64];
  table[threadIdx.x] = 2 * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = table[keys[threadIdx.x] % 64];
}

// The two swaps become one, which loads the partner once.
// CHECK-LABEL: namespace unwarp_sortStep
// CHECK: simd::gatherNear<
// CHECK: simd::scatterNear<
__global__ void sortStep(int *keys, unsigned size, unsigned gap) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x, other = own ^ gap;
  if (other > own) {
    if ((own & size) == 0) {
      if (keys[own] > keys[other]) {
        const int kept = keys[own];
        keys[own] = keys[other];
        keys[other] = kept;
      }
    } else if (keys[own] < keys[other]) {
      const int kept = keys[own];
      keys[own] = keys[other];
      keys[other] = kept;
    }
  }
}

// CHECK-LABEL: namespace unwarp_pairStep
// CHECK: simd::scatterNear<
template <class T> __global__ void pairStep(T *keys, unsigned size, unsigned gap) {
  const unsigned pair = blockIdx.x * blockDim.x + threadIdx.x, low = 2 * pair - (pair & (gap - 1));
  const T first = keys[low], second = keys[low + gap];
  if ((first > second) == ((low & size) == 0)) {
    keys[low] = second;
    keys[low + gap] = first;
  }
}

struct Triple {
  int a, b, c;
};
__global__ void someRecords(int *out, const Triple *in, int shift, int count, unsigned wanted) {
  if (const int i = threadIdx.x + shift; (wanted >> threadIdx.x % 32 & 1) && i >= 0 && i < count)
    out[threadIdx.x] = in[i].a + in[i].b * in[i].c;
}

// No load may reach into the page after the last element's, or the one before the first's.
__global__ void wrapped(int *out, const int *in, int count, int shift) {
  out[threadIdx.x] = threadIdx.x % 3 != 0 ? in[min(max(int(threadIdx.x) + shift, 0), count - 1)] : -1;
}

template <class T, class Step> static void sort(const char *name, Step step) {
  constexpr int Count = 1024;
  T *keys = array<T>(Count + 3) + 3;
  for (int i = 0; i < Count; ++i)
    keys[i] = T(i * 389 % Count);
  for (unsigned size = 2; size <= Count; size *= 2)
    for (unsigned gap = size / 2; gap > 0; gap /= 2)
      step(keys, size, gap);
  expect(name, keys, Count, [](int i) { return i; });
}

static void nextToGuardPages() {
  constexpr int Page = 4096, Count = Page / sizeof(int);
  char *pages = (char *)mmap(nullptr, 3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + Page, Page, PROT_READ | PROT_WRITE);
  int *in = (int *)(pages + Page), *out = array(64);
  for (int i = 0; i < Count; ++i)
    in[i] = i;
  cudaHostRegister(in, Page, cudaHostRegisterMapped);
  for (int shift : {-70, -9, Count - 40, Count - 3}) {
    wrapped<<<1, 64>>>(out, in, Count, shift);
    expect("wrapped", out, 64, [=](int i) { return i % 3 ? min(max(i + shift, 0), Count - 1) : -1; });
  }
  for (int shift : {-70, -9, Count / 3 - 40, Count / 3 - 3}) {
    out = array(64);
    someRecords<<<1, 64>>>(out, (const Triple *)in, shift, Count / 3, ~4u);
    expect("someRecords", out, 64, [=](int lane) {
      const int i = 3 * (lane + shift);
      return lane % 32 != 2 && i >= 0 && i + 2 < Count ? i + (i + 1) * (i + 2) : 0;
    });
  }
}

int main() {
  sort<int>("sortStep", [](int *keys, int size, int gap) { sortStep<<<8, 128>>>(keys, size, gap); });
  const auto byPairs = [](auto *keys, int size, int gap) { pairStep<<<4, 128>>>(keys, size, gap); };
  sort<float>("pairStep<float>", byPairs);
  sort<double>("pairStep<double>", byPairs);
  nextToGuardPages();
  for (int bits : {1, 15, 16, 37, 64}) {
    float *out = array<float>(100);
    butterfly<<<1, 100, 400>>>(out, bits);
    expect("butterfly", out, 100, [=](int i) { return (i ^ bits) < 100 ? i ^ bits : 0; });
  }
  int *out = array(64);
  clamped<<<1, dim3(16, 3)>>>(out, 15);
  expect("clamped", out, 48, [](int i) { return i % 16 == 15 ? i : i + 1; });
  lookUp<<<1, 64>>>(out, array(64, 7));
  expect("lookUp", out, 64, [](int i) { return 2 * (7 * i % 64); });
}
