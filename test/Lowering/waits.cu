// Loops that wait for another thread in a roundabout way. Unless they give way, none would end.
// RUN: %unwarp -Minfo=all %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include "Inputs/expect.h"

// CHECK-LABEL: kernel 'poolOfLocks' optimized
// CHECK: a fiber for each
__global__ void poolOfLocks(int *uses, int *locks) {
  int slot = threadIdx.x % 4;
  while (atomicCAS(&locks[slot], 0, 1) != 0)
    slot = (slot + 1) % 4;
  atomicAdd(uses, 1);
  atomicExch(&locks[slot], 0);
}

// CHECK-LABEL: kernel 'lockInLowBit' optimized
// CHECK: a fiber for each
__global__ void lockInLowBit(int *word) {
  int seen = 0, unlocked;
  do {
    unlocked = seen & ~1;
    seen = atomicCAS(word, unlocked, unlocked | 1);
  } while (seen != unlocked);
  atomicExch(word, unlocked + 2);
}

// CHECK-LABEL: kernel 'throughArray' optimized
// CHECK: a fiber for each
__global__ void throughArray(int *out, volatile int *flags) {
  if (threadIdx.x == 0) {
    int seen[2];
    do {
      for (int k = 0; k < 2; ++k)
        seen[k] = flags[k];
    } while (!seen[0] || !seen[1]);
    *out = 3;
  } else if (threadIdx.x % 32 == 0) {
    flags[threadIdx.x / 32 - 1] = 1;
  }
}

// CHECK-LABEL: kernel 'throughShared' optimized
// CHECK: a fiber for each
__global__ void throughShared(int *out, volatile int *flag) {
  __shared__ int seen;
  if (blockIdx.x == gridDim.x - 1)
    *flag = 1;
  do {
    __syncthreads();
    if (threadIdx.x == 0)
      seen = *flag;
    __syncthreads();
  } while (!seen);
  atomicAdd(out, 1);
}

// CHECK-LABEL: kernel 'inOtherBits' optimized
// CHECK: a fiber for each
__global__ void inOtherBits(int *out, unsigned *word) {
  if (threadIdx.x == 0)
    for (*out = 0; (atomicAdd(word, 2) & 1) == 0;) {
    }
  if (threadIdx.x == 32)
    atomicOr(word, 1);
  *out = 64;
}

// CHECK-LABEL: kernel 'inRing' optimized
// CHECK: a fiber for each
__global__ void inRing(int *out, int *flags) {
  if (threadIdx.x == 0) {
    int i = 0;
    for (; flags[i % 2] == 0; ++i)
      __threadfence();
    *out = flags[1];
  }
  if (threadIdx.x == 32)
    flags[1] = 64;
}

// CHECK-LABEL: kernel 'untilPositive' optimized
// CHECK: a fiber for each
__global__ void untilPositive(int *out, int *word) {
  if (threadIdx.x == 0) {
    int seen = 0;
    while (seen <= 0)
      seen = atomicCAS(word, seen, seen - seen % 2);
    *out = seen;
  }
  if (threadIdx.x == 32)
    atomicExch(word, 64);
}

// CHECK-LABEL: kernel 'freedBySwap' optimized
// CHECK: a fiber for each
__global__ void freedBySwap(int *uses, int *locks) {
  int slot = threadIdx.x % 2;
  while (atomicCAS(&locks[slot], 0, 1) != 0)
    slot ^= 1;
  atomicAdd(uses, 1);
  atomicCAS(locks + (slot & 1), 1, 0);
}

// CHECK-LABEL: kernel 'barrierNotReached' not optimized
// CHECK: [spin-wait]
__global__ void barrierNotReached(int *out, int never) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == 0)
    while (!flag)
      if (never)
        __syncthreads();
  if (threadIdx.x == 32)
    flag = 1;
  *out = 64;
}

// Each of these loops is proved to end while the other threads stand still.
// CHECK-LABEL: kernel 'neverWaits' optimized
// CHECK-NOT: a fiber for each
__global__ void neverWaits(int *out, float *most, int *next, volatile int *text, int one) {
  __shared__ int table[128];
  __shared__ volatile int more;
  table[threadIdx.x] = table[threadIdx.x + 64] = -1;
  __syncthreads();
  for (int slot = threadIdx.x % 3;; slot = (slot + 1) % 128)
    if (const int key = atomicCAS(&table[slot], -1, threadIdx.x / 2); key == -1 || key == threadIdx.x / 2)
      break;
  for (float seen = *most; seen < threadIdx.x;) {
    const float assumed = seen;
    seen = __int_as_float(atomicCAS((int *)most, __float_as_int(assumed), __float_as_int(threadIdx.x)));
    if (seen == assumed)
      break;
  }
  for (int job; (job = atomicAdd(next, one)) < 100;)
    atomicAdd(out, job % 2);
  int length = 0;
  while (text[length] < 14)
    ++length;
  for (int round = 0;; ++round) {
    __syncthreads();
    more = round < 2;
    __syncthreads();
    if (!more)
      break;
  }
  if (threadIdx.x == 0)
    atomicAdd(out, length + int(*most) - 63);
}

// A probe sequence waits for nobody.
// CHECK-LABEL: kernel 'insert' optimized
// CHECK-NOT: a fiber for each
__global__ void insert(int *values, int *keys) {
  int slot = 0;
  while (atomicCAS(&keys[slot], 0, threadIdx.x + 1) != 0)
    ++slot;
  atomicExch(&values[slot], 7);
}

// Nor does a walk up a tree.
// CHECK-LABEL: kernel 'findRoot' optimized
// CHECK-NOT: a fiber for each
__global__ void findRoot(int *roots, volatile int *parent) {
  int node = threadIdx.x, next;
  while (node > (next = parent[node]))
    node = next;
  roots[threadIdx.x] = node;
}

// CHECK: kernel 'meetInTwoIfs' not optimized
__global__ void meetInTwoIfs(int *out) {
  int t = threadIdx.x, other = 0;
  if (t & 1)
    other = __shfl_xor_sync(~0u, t, 1);
  if (!(t & 1))
    other = __shfl_xor_sync(~0u, t, 1);
  out[t] = other;
}

// CHECK: kernel 'meetByOtherName' not optimized
__global__ void meetByOtherName(int *out, unsigned all) {
  int t = threadIdx.x;
  out[t] = t & 1 ? __shfl_xor_sync(all, t, 1) : __shfl_xor_sync(~0u, t, 1);
}

// With one array for both, the probe sequence waits for a slot to be freed.
__global__ void freedByOtherName(int *uses, int *slots, int *values, int value) {
  int slot = threadIdx.x % 4;
  while (atomicCAS(&slots[slot], 0, 1) != 0)
    slot = (slot + 1) % 4;
  atomicAdd(uses, 1);
  atomicExch(&values[slot], value);
}

int main() {
  int *out = array(64), *slots = array(4);
  freedByOtherName<<<1, 64>>>(out + 10, slots, slots, 0);
  poolOfLocks<<<1, 64>>>(out, array(4));
  lockInLowBit<<<1, 32>>>(out + 1);
  throughArray<<<1, 96>>>(out + 2, array(2));
  throughShared<<<8, 8>>>(out + 3, array(1));
  inOtherBits<<<1, 64>>>(out + 4, array<unsigned>(1));
  inRing<<<1, 64>>>(out + 5, array(2));
  untilPositive<<<1, 64>>>(out + 6, array(1));
  freedBySwap<<<1, 64>>>(out + 7, array(2));
  barrierNotReached<<<1, 64>>>(out + 8, 0);
  neverWaits<<<1, 64>>>(out + 9, array<float>(1), array(1), array(20, 1), 1);
  expect("waits", out, 11, [](int i) { return i == 2 ? 3 : 64; });
  insert<<<1, 64>>>(out, array(64));
  expect("insert", out, 64, [](int) { return 7; });
  int *parent = array(64);
  for (int i = 0; i < 64; ++i)
    parent[i] = i % 16 ? i - 1 : i;
  findRoot<<<1, 64>>>(out, parent);
  expect("findRoot", out, 64, [](int i) { return i / 16 * 16; });
  meetInTwoIfs<<<1, 32>>>(out);
  meetByOtherName<<<1, 32>>>(out + 32, ~0u);
  expect("meet", out, 64, [](int i) { return i % 32 ^ 1; });
}
