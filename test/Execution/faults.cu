// A kernel that goes wrong says where, and gives CUDA's error, whichever way it runs.
// RUN: %unwarp -Ofc=max %s -o %t
// RUN: %unwarp -Ofc=max --lowering=fibers %s -o %t.fibers
// RUN: seq 0 7 | xargs -n 1 %t 2>&1 | FileCheck %s
// RUN: seq 0 7 | xargs -n 1 %t.fibers 2>&1 | FileCheck %s
#include <cassert>
#include <cooperative_groups.h>
#include <csignal>
#include <pthread.h>
#include <unistd.h>

// CHECK: faults.cu:[[#@LINE+4]]: {{.*}}asserts{{.*}}: block: [2,0,0], thread: [37,0,0] Assertion `{{.*}} != 165` failed.
// CHECK-NEXT: 0: cudaErrorAssert
__global__ void asserts() {
  __syncthreads();
  assert(blockIdx.x * 64 + threadIdx.x != 165);
  __syncthreads();
}

// CHECK-NEXT: faults.cu:[[#@LINE+2]]: error: in kernel 'traps'{{.*}}: trap
// CHECK-NEXT: 1: cudaErrorLaunchFailure
__global__ void traps() { __trap(); }

// CHECK-NEXT: faults.cu:[[#@LINE+2]]: error: in kernel 'stores'{{.*}}: illegal access at address
// CHECK-NEXT: 2: cudaErrorIllegalAddress
__global__ void stores(int *out) { out[threadIdx.x] = 1; }

__device__ int descend(int depth) {
  volatile int frame[64];
  frame[depth % 64] = depth;
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 64];
}

// CHECK-NEXT: in kernel 'recurses', block (0,0,0), thread (1,0,0): stack overflow; {{.*}}cudaLimitStackSize
// CHECK-NEXT: 3: cudaErrorIllegalAddress
// CHECK-NEXT: 4: cudaSuccess
__global__ void recurses(int depth, int *out) {
  __syncthreads();
  if (threadIdx.x == 1)
    *out = descend(depth);
}

// CHECK-NEXT: in kernel 'deadlocks': deadlock in block (0,0,0): 32 threads from (0,0,0) wait at a block barrier; 32 threads from (32,0,0) wait at barrier 3
// CHECK-NEXT: 5: cudaErrorLaunchTimeout
__global__ void deadlocks() {
  if (threadIdx.x < 32)
    __syncthreads();
  else
    __barrier_sync_count(3, 64);
}

// CHECK-NEXT: in kernel 'uncooperative'{{.*}} only after cudaLaunchCooperativeKernel
// CHECK-NEXT: 6: cudaErrorLaunchFailure
__global__ void uncooperative() { cooperative_groups::this_grid().sync(); }

// A host thread with a small stack can launch a kernel with large local arrays, and the host's own
// crashes still reach its own handler.
// CHECK-NEXT: sum 50000
// CHECK-NEXT: host handler
__global__ void large_locals(int count, int *out) {
  int cells[50000];
  for (int i = 0; i < count; ++i)
    cells[i * 7 % count] = 1;
  for (int i = 0; i < count; ++i)
    *out += cells[i];
}

void *launch_large(void *out) {
  large_locals<<<1, 1>>>(50000, (int *)out);
  cudaDeviceSynchronize();
  printf("sum %d\n", *(int *)out);
  fflush(stdout);
  return nullptr;
}

void crash_on_host(int *out) {
  signal(SIGSEGV, [](int) { _exit(write(1, "host handler\n", 13) != 13); });
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 * 1024);
  pthread_t thread;
  pthread_create(&thread, &small, launch_large, out);
  pthread_join(thread, nullptr);
  volatile int *volatile nowhere = nullptr;
  *nowhere = 1;
}

int main(int, char **argv) {
  int fault = atoi(argv[1]), *out;
  cudaMallocManaged(&out, sizeof(int));
  *out = 0;
  switch (fault) {
  case 0: asserts<<<8, 64>>>(); break;
  case 1: traps<<<8, 64>>>(); break;
  case 2: stores<<<8, 64>>>(nullptr); break;
  case 4: cudaDeviceSetLimit(cudaLimitStackSize, 400000); [[fallthrough]];
  case 3: recurses<<<1, 2>>>(5000, out); break;
  case 5: deadlocks<<<1, 64>>>(); break;
  case 6: uncooperative<<<2, 32>>>(); break;
  case 7: crash_on_host(out);
  }
  printf("%d: %s\n", fault, cudaGetErrorName(cudaDeviceSynchronize()));
}
