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

int main() {
  int *out = array(64);
  poolOfLocks<<<1, 64>>>(out, array(4));
  lockInLowBit<<<1, 32>>>(out + 1);
  throughArray<<<1, 96>>>(out + 2, array(2));
  throughShared<<<8, 8>>>(out + 3, array(1));
  expect("waits", out, 4, [](int i) { return i == 2 ? 3 : 64; });
  insert<<<1, 64>>>(out, array(64));
  expect("insert", out, 64, [](int) { return 7; });
}
