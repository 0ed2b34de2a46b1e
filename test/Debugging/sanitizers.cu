// The sanitizers follow fibers: they pass a sound kernel, and name the line of an unsound one.
// REQUIRES: sanitizers
// RUN: %unwarp -G -Xcompiler -fsanitize=address %s -o %t.address
// RUN: env ASAN_OPTIONS=detect_stack_use_after_return=1 %sanitized %t.address none 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not %sanitized %t.address global 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: not %sanitized %t.address shared 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: not %sanitized %t.address local 2>&1 | FileCheck %s --check-prefix=LOCAL
// RUN: %unwarp -g -Xcompiler -fsanitize=address %s -o %t.optimized
// RUN: not %sanitized %t.optimized shared 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %unwarp -G -Xcompiler -fsanitize=thread %s -o %t.thread
// RUN: env OMP_NUM_THREADS=3 %sanitized %t.thread none 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: env OMP_NUM_THREADS=2 not %sanitized %t.thread race 2>&1 | FileCheck %s --check-prefix=RACE
#include <cassert>
#include <cstdio>
#include <cstring>
#include <thread>

__global__ void rotate(int *data, int global, int shared, int local) {
  __shared__ int tile[40];
  int own[4] = {};
  tile[threadIdx.x] = data[blockIdx.x * 40 + threadIdx.x];
  __syncthreads();
  // LOCAL: stack-buffer-overflow
  // LOCAL: #0 {{.*}}sanitizers.cu:[[#@LINE+1]]
  own[threadIdx.x % 4 + local] = 1;
  // SHARED: AddressSanitizer: use-after-poison
  // SHARED: #0 {{.*}}sanitizers.cu:[[#@LINE+1]]
  int next = tile[(threadIdx.x + 1) % 40 + shared];
  // GLOBAL: heap-buffer-overflow
  // GLOBAL: #0 {{.*}}sanitizers.cu:[[#@LINE+1]]
  data[blockIdx.x * 40 + threadIdx.x + global] = next + own[threadIdx.x % 4];
}

// A wait that the runtime does not see, so that it does not start the other block on this worker.
extern "C" __device__ void meetUnseen(int *arrived) __asm__("meet");
extern "C" void meet(int *arrived) {
  __atomic_fetch_add(arrived, 1, __ATOMIC_RELAXED);
  while (__atomic_load_n(arrived, __ATOMIC_RELAXED) < 2) {
  }
}

__global__ void collide(int *data) {
  __syncthreads();
  // RACE: ThreadSanitizer: data race
  // RACE: #0 {{.*}}sanitizers.cu:[[#@LINE+1]]
  data[threadIdx.x] = blockIdx.x;
  if (threadIdx.x == 0)
    meetUnseen(data + 100);
}

__global__ void give_up() {
  __syncthreads();
  assert(threadIdx.x != 3);
}

int main(int, char **argv) {
  auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
  int *data, last = 0;
  cudaMalloc(&data, 240 * sizeof(int));
  cudaMemset(data, 0, 240 * sizeof(int));
  // Either thread may be the one that sets up the runtime's table of streams.
  cudaStream_t streams[2];
  std::thread other(cudaStreamCreate, streams);
  cudaStreamCreate(streams + 1);
  other.join();
  if (is("race"))
    collide<<<2, 2>>>(data);
  for (int i = 0; i < 5; ++i)
    rotate<<<6, 40>>>(data, is("global"), is("shared"), is("local"));
  cudaMemcpy(&last, data + 239, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(data);
  give_up<<<1, 8>>>();
  // NONE-NOT: {{Sanitizer|WARNING}}
  // NONE: 5 cudaErrorAssert
  // NONE-NOT: {{Sanitizer|WARNING}}
  fprintf(stderr, "%d %s\n", last, cudaGetErrorName(cudaDeviceSynchronize()));
}
