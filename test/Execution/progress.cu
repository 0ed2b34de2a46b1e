// Threads that wait for one another make progress with any number of workers.
// RUN: %unwarp -Ofc=mid %s -o %t
// RUN: env OMP_NUM_THREADS=1 %t | FileCheck %s
// RUN: env OMP_NUM_THREADS=2 %t | FileCheck %s
// RUN: env OMP_NUM_THREADS=7 %t | FileCheck %s
#include "Inputs/expect.h"

#include <cooperative_groups.h>

// Each block keeps its shared memory while later ones run.
__global__ void wait_for_next_block(volatile int *done) {
  __shared__ int own;
  if (threadIdx.x == 0) {
    own = blockIdx.x;
    while (blockIdx.x + 1 < gridDim.x && !done[blockIdx.x + 1]) {
    }
    done[blockIdx.x] = 1;
  }
  __syncthreads();
  EXPECT(own == blockIdx.x);
}

__global__ void hand_made_grid_barrier(int *arrived) {
  for (int round = 1; round <= 3; ++round) {
    __syncthreads();
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      while (atomicAdd(arrived, 0) < round * gridDim.x) {
      }
    }
    __syncthreads();
    EXPECT(atomicAdd(arrived, 0) >= round * gridDim.x);
  }
}

// The lanes that wait are earlier in the program than the one that they wait for.
__global__ void take_turns() {
  __shared__ volatile int turn;
  if (threadIdx.x == 0)
    turn = blockDim.x - 1;
  __syncthreads();
  while (turn != threadIdx.x) {
  }
  turn = threadIdx.x - 1;
  __syncthreads();
  EXPECT(turn == -1);
}

// A lock passes from lane to lane without waking the rest. That must not starve a lane that polls
// something else, nor one whose memory never changes.
__global__ void hand_over(int *cells) {
  int *ticket = cells, *served = cells + 1, *lock = cells + 2, *never = cells + 3;
  volatile int *count = cells + 4;
  for (int tries = 0; tries < 3 && !atomicAdd(never, 0); ++tries) {
  }
  for (int mine = atomicAdd(ticket, 1); atomicAdd(served, 0) != mine;) {
  }
  atomicAdd(served, 1);
  for (bool counted = false, all = false; !all; counted = true) {
    while (atomicCAS(lock, 0, 1)) {
    }
    *count = *count + !counted;
    all = *count == gridDim.x * blockDim.x;
    atomicExch(lock, 0);
  }
  EXPECT(atomicAdd(served, 0) == gridDim.x * blockDim.x);
}

// Lanes that skip a branch or leave a loop early wait for the rest.
__global__ void lock_step() {
  __shared__ volatile int cells[32];
  int lane = threadIdx.x;
  cells[lane] = 1;
  for (int gap = 1; gap < 32; gap *= 2)
    if (lane >= gap)
      cells[lane] += cells[lane - gap];
  EXPECT(cells[31 - lane] == 32 - lane);
  if (lane == 7)
    for (int i = 0; i < 100; ++i)
      cells[0] = cells[0] + 1;
  EXPECT(cells[0] == 101);
}

__global__ void grid_with_exits(int *counts) {
  if (blockIdx.x == 1 || threadIdx.x >= 40)
    return;
  for (int round = 0; round < 3; ++round) {
    atomicAdd(&counts[round], 1);
    cooperative_groups::this_grid().sync();
    EXPECT(counts[round] == 40 * (gridDim.x - 1));
  }
}

__global__ void wait_for_clock() {
  clock_t start = clock();
  long long precise = clock64();
  while (clock() - start < 2000000) {
  }
  EXPECT(clock64() - precise >= 1000000 && clock64() - precise < 1000000000000);
}

int main() {
  // CHECK: later blocks: ok
  wait_for_next_block<<<40, 64>>>(zeros<int>(40));
  verdict("later blocks");
  // CHECK-NEXT: grid barrier: ok
  hand_made_grid_barrier<<<24, 96>>>(zeros<int>(1));
  verdict("grid barrier");
  // CHECK-NEXT: turns: ok
  take_turns<<<3, 64>>>();
  verdict("turns");
  // CHECK-NEXT: locks: ok
  hand_over<<<3, 80>>>(zeros<int>(5));
  verdict("locks");
  // CHECK-NEXT: lock-step: ok
  lock_step<<<3, 32>>>();
  verdict("lock-step");
  // CHECK-NEXT: cooperative: ok
  int *counts = zeros<int>(3);
  void *arguments[] = {&counts};
  cudaLaunchCooperativeKernel((void *)grid_with_exits, 9, 64, arguments);
  verdict("cooperative");
  // CHECK-NEXT: clock: ok
  wait_for_clock<<<1, 1>>>();
  verdict("clock");
}
