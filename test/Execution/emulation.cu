// Under -deviceemu, a kernel that calls host functions has an OS thread for each CUDA thread.
// RUN: %unwarp -Ofc=max -deviceemu %s -o %t && %t 2>&1 | FileCheck %s
#include "Inputs/expect.h"

#include <cassert>
#include <cooperative_groups.h>
#include <pthread.h>
#include <sched.h>

// Returns only once all threads of the grid are blocked in it.
pthread_barrier_t everyone;

__global__ void overlap() {
  int status = pthread_barrier_wait(&everyone);
  EXPECT(status == 0 || status == PTHREAD_BARRIER_SERIAL_THREAD);
}

__global__ void synchronize(int *lock, volatile int *total) {
  __shared__ int cells[40];
  sched_yield();
  cells[threadIdx.x] = blockIdx.x;
  EXPECT(__syncthreads_count(threadIdx.x % 4 == 0) == 10 && cells[39 - threadIdx.x] == blockIdx.x);
  if (threadIdx.x >= 32)
    return;
  EXPECT(__shfl_xor_sync(0xffffffff, threadIdx.x, 5) == (threadIdx.x ^ 5));
  if (threadIdx.x < 2) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    int before = *total;
    sched_yield();
    EXPECT(*total == before);
    *total = before + 1;
    atomicExch(lock, 0);
  }
}

__global__ void whole_grid(int *count) {
  sched_yield();
  atomicAdd(count, 1);
  cooperative_groups::this_grid().sync();
  EXPECT(*count == 12);
}

__global__ void fails() {
  sched_yield();
  assert(threadIdx.x != 5 || blockIdx.x != 1);
  __syncthreads();
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  // CHECK: overlap: ok
  pthread_barrier_init(&everyone, nullptr, 32);
  overlap<<<4, 8>>>();
  verdict("overlap");
  // CHECK-NEXT: more blocks than are resident: ok
  synchronize<<<30, 40>>>(zeros<int>(1), zeros<int>(1));
  verdict("more blocks than are resident");
  // CHECK-NEXT: cooperative: ok
  int *count = zeros<int>(1);
  void *arguments[] = {&count};
  cudaLaunchCooperativeKernel((void *)whole_grid, 3, 4, arguments);
  verdict("cooperative");
  // CHECK-NEXT: block: [1,0,0], thread: [5,0,0] Assertion
  // CHECK-NEXT: cudaErrorAssert
  fails<<<3, 40>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
