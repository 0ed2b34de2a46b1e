// Kernels that wait keep their lane loops, on a fiber for each block or for each warp.
// RUN: %unwarp -Minfo=all -Werror=unoptimized -Ofc=mid %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 %t
// RUN: env OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive %t
#include "Inputs/expect.h"
#include <cooperative_groups.h>
#include <cuda/barrier>
namespace cg = cooperative_groups;

// Each block keeps more across the barrier than the stack holds.
// CHECK-LABEL: kernel 'gridSync'
// CHECK: a fiber for each block
__global__ void gridSync(int *out, int *posted, int one) {
  int own[300];
  const cg::grid_group grid = cg::this_grid();
  const int g = grid.thread_rank();
  if (!grid.is_valid())
    return;
  for (int i = 0; i < 300 * one; ++i)
    own[i] = g + i;
  posted[g] = g;
  grid.sync();
  out[g] = own[299 * one] + posted[grid.size() - 1 - g];
}

// CHECK-LABEL: kernel 'handMadeBarrier'
// CHECK: a fiber for each block
__global__ void handMadeBarrier(int *out, unsigned *arrived, volatile int *released) {
  const int g = blockIdx.x * blockDim.x + threadIdx.x, n = gridDim.x * blockDim.x;
  for (int step = 1; step <= 6; ++step) {
    out[step % 2 * n + g] = out[(step - 1) % 2 * n + (g + 64) % n] + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      if (atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1)
        *released = step;
      else
        while (*released < step) {
        }
      __threadfence();
    }
    __syncthreads();
  }
}

// A warp's lanes poll as one, so all have seen their turn before the first passes it on.
// CHECK-LABEL: kernel 'warpsInTurn'
// CHECK: a fiber for each warp
__global__ void warpsInTurn(int *out) {
  __shared__ volatile int turn;
  turn = 2;
  __syncthreads();
  while (turn != threadIdx.x / 32) {
  }
  out[threadIdx.x] = turn;
  if (threadIdx.x % 32 == 0)
    turn = turn - 1;
}

// The blocks wait for later ones, so one worker has to hold them all.
// CHECK-LABEL: kernel 'lookAhead'
// CHECK: a fiber for each block
// CHECK-NOT: take turns
__global__ void lookAhead(int *out, volatile int *sums) {
  __shared__ int before;
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0)
      sums[blockIdx.x] = blockIdx.x + 1;
    int seen;
    do
      seen = threadIdx.x < gridDim.x ? sums[threadIdx.x] : -1;
    while (__any_sync(~0u, seen == 0));
    for (int gap = 1; gap < 32; gap *= 2)
      seen += __shfl_xor_sync(~0u, seen, gap);
    if (threadIdx.x == 0)
      sums[32 + blockIdx.x] = before = seen;
  }
  const int odd = __syncthreads_count(threadIdx.x % 2);
  out[blockIdx.x * blockDim.x + threadIdx.x] = before + odd;
}

// A GPU does not get through this: its lanes take their first locks in step, and all give them back.
// CHECK-LABEL: kernel 'twoLocks'
// CHECK: a fiber for each block
// CHECK: threads take turns from this wait
__global__ void twoLocks(volatile int *accounts, int *locks) {
  const int from = threadIdx.x % 4, to = (from + 1) % 4;
  for (int round = 0; round < 3; ++round)
    for (bool done = false; !done;)
      if (atomicCAS(&locks[from], 0, 1) == 0) {
        if ((done = atomicCAS(&locks[to], 0, 1) == 0)) {
          accounts[from] -= from;
          accounts[to] += from;
          __threadfence();
          atomicExch(&locks[to], 0);
        }
        atomicExch(&locks[from], 0);
      }
}

// Only the critical section runs lane after lane.
// CHECK-LABEL: kernel 'workThenLock'
// CHECK: waiting.cu:[[@LINE+4]]:{{.*}}[vector-loop]
__global__ void workThenLock(volatile int *sums, int *locks, int steps) {
  for (int i = threadIdx.x; i < 200; i += blockDim.x) {
    int value = i;
    for (int step = 0; step < steps; ++step) value = (value * 5 + 200) % 200;
    while (atomicCAS(&locks[i % 3], 0, 1) != 0) {
    }
    sums[i % 3] += value + 1;
    __threadfence();
    atomicExch(&locks[i % 3], 0);
  }
}

// CHECK-LABEL: kernel 'lockForWarp'
// CHECK: a fiber for each
__global__ void lockForWarp(volatile int *sums, int *lock) {
  const int lane = threadIdx.x % 32;
  for (int round = 0; round < 2; ++round) {
    if (lane == 0)
      while (atomicExch(lock, 1) != 0) {
      }
    __syncwarp();
    sums[lane] += lane;
    __threadfence();
    __syncwarp();
    if (lane == 0)
      atomicExch(lock, 0);
  }
}

// A row of a triangular system needs up to two later ones, in its own warp or in another block.
// CHECK-LABEL: kernel 'solve'
// CHECK: threads take turns from this wait
__global__ void solve(volatile int *depth, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n)
    return;
  int deepest = 0;
  for (int other = row + 1; other < min(n, row + 40); other += 1 + row % 37) {
    while (depth[other] == 0) {
    }
    deepest = max(deepest, depth[other]);
  }
  depth[row] = deepest + 1;
}

// A fence that only acquires is no signal, so the lanes stay in step.
// CHECK-LABEL: kernel 'solveByWarps'
// CHECK-NOT: take turns
__global__ void solveByWarps(int *depth, volatile int *ready) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  int deepest = 0;
  for (int other = row - 1 - lane; other >= 0; other -= 32) {
    while (!ready[other]) {
    }
    __threadfence();
    deepest = max(deepest, depth[other]);
  }
  deepest = __reduce_max_sync(~0u, deepest);
  if (lane == 0) {
    depth[row] = deepest + 1;
    __threadfence();
    ready[row] = 1;
  }
}

// CHECK-LABEL: kernel 'namedBarriers'
// CHECK: a fiber for each warp
__global__ void namedBarriers(int *out) {
  extern __shared__ int slots[];
  __shared__ int scale;
  scale = 2;
  int sum = 0, lane = threadIdx.x % 32;
  for (int step = 0; step < 5; ++step)
    if (threadIdx.x < 32) {
      slots[lane] = lane + step;
      asm volatile("bar.arrive 1, 64;");
      asm volatile("bar.sync 2, 64;");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;");
      sum += scale * slots[31 - lane];
      asm volatile("bar.arrive 2, 64;");
    }
  if (threadIdx.x / 32 == 1)
    out[blockIdx.x * 32 + lane] = sum;
}

// CHECK-LABEL: kernel 'memoryBarriers'
// CHECK: a fiber for each
__global__ void memoryBarriers(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int slots[96];
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  int value = threadIdx.x;
  for (int step = 0; step < 6; ++step) {
    if (step % 2)
      value = slots[(threadIdx.x + 33) % 96];
    else
      slots[threadIdx.x] = value;
    barrier.arrive_and_wait();
  }
  out[blockIdx.x * 96 + threadIdx.x] = value;
}

// CHECK-LABEL: kernel 'trapsWhileOthersWait'
__global__ void trapsWhileOthersWait(volatile int *flag) {
  if (blockIdx.x == 2)
    __trap();
  while (*flag == 0) {
  }
}

int main() {
  int *out = array(1024), *posted = array(1024), one = 1;
  void *arguments[] = {&out, &posted, &one};
  cudaLaunchCooperativeKernel(gridSync, 6, 128, arguments);
  expect("gridSync", out, 768, [](int) { return 299 + 767; });

  handMadeBarrier<<<7, 64>>>(out = array(1024, 1), array<unsigned>(1), array(1));
  expect("handMadeBarrier", out, 448, [](int i) { return (i + 6 * 64) % 448 + 6; });

  warpsInTurn<<<1, 96>>>(out);
  expect("warpsInTurn", out, 96, [](int i) { return i / 32; });

  lookAhead<<<10, 100>>>(out, array(64));
  expect("lookAhead", out, 1000, [](int) { return 55 - 22 + 50; });

  twoLocks<<<5, 40>>>(out = array(4), array(4));
  expect("twoLocks", out, 4, [](int i) { return 150 * ((i + 3) % 4 - i); });

  workThenLock<<<4, 64>>>(out = array(3), array(3), 2);
  expect("workThenLock", out, 3, [](int lock) {
    int sum = 0;
    for (int i = lock; i < 200; i += 3)
      sum += 4 * (i * 25 % 200 + 1);
    return sum;
  });

  lockForWarp<<<5, 96>>>(out = array(32), array(1));
  expect("lockForWarp", out, 32, [](int i) { return 30 * i; });

  solve<<<5, 64>>>(out = array(1024), 300);
  expect("solve", out, 300, [](int i) { return 300 - i; });

  solveByWarps<<<20, 128>>>(out, array(80));
  expect("solveByWarps", out, 80, [](int i) { return i + 1; });

  namedBarriers<<<3, 96, 128>>>(out);
  expect("namedBarriers", out, 96, [](int i) { return 10 * (31 - i % 32) + 20; });

  memoryBarriers<<<3, 96>>>(out);
  expect("memoryBarriers", out, 288, [](int i) { return (i + 99) % 96; });

  trapsWhileOthersWait<<<4, 64>>>(array(1));
  return cudaDeviceSynchronize() != cudaErrorLaunchFailure;
}
