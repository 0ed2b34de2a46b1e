// Loops that wait for another thread in a roundabout way. In lock-step, none of them would end.
// RUN: %unwarp -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include "Inputs/expect.h"

// CHECK: kernel 'poolOfLocks' not optimized
__global__ void poolOfLocks(int *uses, int *locks) {
  int slot = threadIdx.x % 4;
  while (atomicCAS(&locks[slot], 0, 1) != 0)
    slot = (slot + 1) % 4;
  atomicAdd(uses, 1);
  atomicExch(&locks[slot], 0);
}

// CHECK: kernel 'lockInLowBit' not optimized
__global__ void lockInLowBit(int *word) {
  int seen = 0, unlocked;
  do {
    unlocked = seen & ~1;
    seen = atomicCAS(word, unlocked, unlocked | 1);
  } while (seen != unlocked);
  atomicExch(word, unlocked + 2);
}

// CHECK: kernel 'throughArray' not optimized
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

// CHECK: kernel 'throughShared' not optimized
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

// A probe sequence waits for nobody.
// CHECK: kernel 'insert' optimized
__global__ void insert(int *values, int *keys) {
  int slot = 0;
  while (atomicCAS(&keys[slot], 0, threadIdx.x + 1) != 0)
    ++slot;
  atomicExch(&values[slot], 7);
}

// Nor does a walk up a tree.
// CHECK: kernel 'findRoot' optimized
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

int main() {
  int *out = array(64);
  poolOfLocks<<<1, 64>>>(out, array(4));
  lockInLowBit<<<1, 32>>>(out + 1);
  throughArray<<<1, 96>>>(out + 2, array(2));
  throughShared<<<8, 8>>>(out + 3, array(1));
  expect("waits", out, 4, [](int i) { return i == 2 ? 3 : 64; });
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
