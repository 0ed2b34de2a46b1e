// --check keeps sound code compiling and quiet, however it is spelled.
// RUN: %unwarp -Ofc=max -Xcompiler -Wall,-Werror --check %s -o %t && %t 2>&1 | FileCheck %s
// RUN: %unwarp --check %s -o %t && %t 2>&1 | FileCheck %s
// CHECK-NOT: error
// CHECK: sound: ok
// CHECK-NOT: {{.}}
#include "../Execution/Inputs/expect.h"

#include <cuda_fp16.h>
#include <new>

struct Bits {
  unsigned low : 3, high : 5;
};
struct __attribute__((packed)) Packed {
  char tag;
  int value;
};

struct alignas(64) Wide {
  int value;
};

struct Counter {
  int count;
  __device__ int next() { return ++count; }
};

struct Base {
  __device__ virtual ~Base() {}
};
struct Owner : Base {
  int *cells = new int[3]{1, 2, 3};
  __device__ ~Owner() override { delete[] cells; }
};

struct Squares {
  __device__ int operator[](int i) const { return i * i; }
};

// The same text is a load from memory in one instantiation, and a call in another.
template <class Range> __device__ int third(Range range) { return range[2]; }

__host__ __device__ constexpr int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i)
    total += values[i];
  return total;
}
constexpr int primes[] = {2, 3, 5};
static_assert(sum(primes, 3) == 10);

__device__ int *scratch() {
  static int kept[2];
  return kept;
}

struct Arguments {
  int values[3];
};

__device__ int widen(uint4 &fragment) { return uint4(fragment).x; }
__device__ int (*widener)(uint4 &) = widen;

__global__ void spellings(Bits *bits, Packed *packed, __half *halves, const Arguments arguments) {
  bits->high = 9;
  packed[1].value = 4;
  EXPECT(bits->high + packed[1].value == 13);

  // No access of a GPU needs more than 16 bytes of alignment.
  reinterpret_cast<Wide *>(halves + 8)->value = 1;

  // A GPU has a thread's own array in registers, and a program may walk through a whole struct.
  struct alignas(16) {
    int first[1], fragment[4];
  } own{{1}, {2}};
  const int *whole = own.first;
  EXPECT(widener(reinterpret_cast<uint4 &>(own.fragment)) == 2 && whole[threadIdx.x + 1] == 2);

  Counter counter{};
  int local[3] = {7, 8, 9};
  auto &[a, b, c] = local;
  auto capture = [&](int i) { return local[i] + counter.next(); };
  EXPECT(capture(1) == 9 && a + b + c == 24 && third(local) == 9 && third(Squares()) == 4);
  EXPECT(sum(arguments.values, 3) == 6 && "text"[threadIdx.x + 1] == 'e');
  for (int &each : local)
    each = 0;

  Base *owner = new Owner;
  EXPECT(static_cast<Owner *>(owner)->cells[2] == 3);
  delete owner;
  Counter *placed = new (malloc(sizeof(Counter))) Counter{5};
  EXPECT(placed->next() == 6);
  free(placed);

  scratch()[1] = 2;
  halves[0] = __float2half(scratch()[1]);
  halves[1] = halves[0];
  EXPECT(float(halves[1]) == 2);
}

__device__ void leave_early(int count) {
  if (int(threadIdx.x) >= count)
    return;
  __syncthreads();
}

__global__ void idioms() {
  __shared__ int flag, maximum, lock, guarded;
  if (threadIdx.x == 0)
    maximum = lock = guarded = 0;
  flag = 1;
  __syncthreads();

  for (int old = maximum, seen; old < int(threadIdx.x); old = seen)
    if ((seen = atomicCAS(&maximum, old, threadIdx.x)) == old)
      break;

  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  guarded += flag;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  EXPECT(maximum == 63 && guarded == 64);

  int lane = threadIdx.x % 32, total = 1;
  if (lane < 16)
    for (int gap = 8; gap > 0; gap /= 2)
      total += __shfl_down_sync(0xffff, total, gap);
  EXPECT(lane != 0 || total == 16);
  leave_early(10);
}

__global__ void wait_for(volatile int *gate) {
  while (!*gate) {
  }
}
__global__ void touch(int *cell) { EXPECT((*cell = 1)); }

int main() {
  spellings<<<1, 1>>>(zeros<Bits>(1), zeros<Packed>(2), zeros<__half>(16), {{1, 2, 3}});
  idioms<<<2, 64>>>();

  // Memory that is freed in stream order lives until the stream gets there.
  cudaStream_t stream;
  int *gate, *cell;
  cudaStreamCreate(&stream);
  cudaMallocHost(&gate, sizeof(int));
  *gate = 0;
  cudaMallocAsync(&cell, sizeof(int), stream);
  wait_for<<<1, 1, 0, stream>>>(gate);
  touch<<<1, 1, 0, stream>>>(cell);
  cudaFreeAsync(cell, stream);
  *(volatile int *)gate = 1;
  verdict("sound");
}
