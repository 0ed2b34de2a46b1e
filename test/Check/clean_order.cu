// Every way to order blocks, streams and the host keeps --check quiet.
// RUN: %unwarp -Ofc=max -Xcompiler -Wall,-Werror --check %s -o %t && %t 2>&1 | FileCheck %s
// RUN: %unwarp --check %s -o %t && %t 2>&1 | FileCheck %s
// CHECK-NOT: error
// CHECK: ordered: ok
// CHECK-NOT: {{.}}
#include "../Execution/Inputs/expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <atomic>
#include <cassert>
#include <thread>
#include <unistd.h>
#include <vector>

namespace cg = cooperative_groups;
#define T threadIdx.x

__device__ unsigned arrived;
__device__ int lock, guarded, best = -1, found;

__global__ void between_blocks(int *parts, char *bytes) {
  bytes[blockIdx.x * blockDim.x + T] = char(T);
  found = 1;
  if (int(T) > best)
    atomicMax(&best, T);
  if (T == 1)
    parts[blockIdx.x] = 1;
  __syncthreads();
  if (T != 0)
    return;
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  ++guarded;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void last_block_sums(int *parts) {
  parts[blockIdx.x] = 2;
  __threadfence();
  if (atomicAdd(&arrived, 1) == gridDim.x - 1) {
    EXPECT(parts[0] + parts[1] + parts[2] == 6);
    arrived = 0;
  }
}

__global__ void grid_barriers(int *data) {
  __shared__ int tile[4];
  for (int round = 0; round < 3; ++round) {
    data[blockIdx.x * 4 + T] = round;
    cg::this_grid().sync();
    cg::memcpy_async(cg::this_thread_block(), tile, data + (1 - blockIdx.x) * 4, sizeof tile);
    cg::wait(cg::this_thread_block());
    EXPECT(tile[3 - T] == round);
    cg::this_grid().sync();
  }
}

struct Partly {
  int used, unused;
};
__global__ void copy_partly(Partly *items) {
  items[0].used = 1;
  const Partly copied = items[0];
  items[1] = copied;
}

__device__ int count_down(int depth) { return depth ? 1 + count_down(depth - 1) : 0; }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int (*chosen)(int) = fibonacci;
__global__ void recursions() { EXPECT(count_down(500) == 500 && chosen(10) == 55); }

__global__ void add(int *data) { data[T] += 1; }
__global__ void publish(int *data, volatile int *flag) {
  *data = 7;
  __threadfence_system();
  *flag = 1;
}
__global__ void consume(int *data, volatile int *flag) {
  while (!*flag) {
  }
  __threadfence();
  EXPECT(*data == 7);
}

int *zeroed(int count) {
  int *memory;
  cudaMalloc(&memory, count * sizeof(int));
  cudaMemset(memory, 0, count * sizeof(int));
  return memory;
}

int main() {
  int *data = zeroed(64), *pinned, *managed, *pooled;
  between_blocks<<<3, 33>>>(data, (char *)zeroed(25));
  last_block_sums<<<3, 1>>>(data);
  void *arguments[] = {&data};
  cudaLaunchCooperativeKernel((void *)grid_barriers, 2, 4, arguments);
  Partly *items;
  cudaMalloc(&items, 2 * sizeof(Partly));
  copy_partly<<<1, 1>>>(items);
  recursions<<<1, 1>>>();

  // The legacy stream, an event, a query, another thread, and a callback.
  cudaStream_t blocking, other;
  cudaEvent_t event;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaMallocManaged(&managed, 8);
  managed[0] = managed[1] = 0;
  add<<<1, 1, 0, blocking>>>(managed);
  managed[1] += 1;
  add<<<1, 1>>>(managed);
  cudaEventRecord(event);
  cudaStreamWaitEvent(other, event);
  add<<<1, 1, 0, other>>>(managed);
  while (cudaStreamQuery(other) != cudaSuccess) {
  }
  assert(managed[0] == 3);
  add<<<1, 1, 0, other>>>(managed);
  std::thread([&] { cudaStreamSynchronize(other); }).join();
  assert(managed[0] == 4);
  std::atomic<bool> called{false};
  add<<<1, 1, 0, other>>>(managed);
  cudaLaunchHostFunc(other, [](void *flag) { *(std::atomic<bool> *)flag = true; }, &called);
  while (!called) {
  }
  assert(managed[0] == 5);

  // Flags, from a kernel to the host and to another stream.
  cudaMallocHost(&pinned, 20000);
  pinned[1] = 0;
  publish<<<1, 1, 0, other>>>(pinned, pinned + 1);
  while (!*(volatile int *)(pinned + 1)) {
  }
  assert(pinned[0] == 7);
  int *flags = zeroed(2);
  cudaDeviceSynchronize();
  publish<<<1, 1, 0, other>>>(flags, flags + 1);
  consume<<<1, 1, 0, blocking>>>(flags, flags + 1);

  // The system fills one half of a buffer while the other is being copied.
  int ends[2], *large = zeroed(2500);
  assert(pipe(ends) == 0 && write(ends[1], "text", 4) == 4);
  cudaMemcpyAsync(large, pinned, 10000, cudaMemcpyHostToDevice, blocking);
  assert(read(ends[0], pinned + 2500, 4) == 4);

  // A graph with a fork and a join, and memory of its own.
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&pooled, 8, blocking);
  cudaMemsetAsync(pooled, 0, 8, blocking);
  cudaEventRecord(event, blocking);
  cudaStreamWaitEvent(other, event);
  add<<<1, 1, 0, other>>>(pooled);
  add<<<1, 1, 0, blocking>>>(pooled + 1);
  cudaEventRecord(event, other);
  cudaStreamWaitEvent(blocking, event);
  add<<<1, 2, 0, blocking>>>(pooled);
  cudaFreeAsync(pooled, blocking);
  cudaStreamEndCapture(blocking, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  for (int round = 0; round < 2; ++round)
    cudaGraphLaunch(ready, blocking);

  // An error that is read, and buffers that are held, on the host or only on the device.
  cudaMemset(data, 0, 1000);
  assert(cudaGetLastError() == cudaErrorInvalidValue);
  std::vector<int *> held;
  int **listed = (int **)zeroed(16);
  for (int round = 0; round < 8; ++round) {
    held.push_back(zeroed(1));
    int *entry = zeroed(1);
    cudaMemcpy(listed + round, &entry, sizeof entry, cudaMemcpyHostToDevice);
  }
  verdict("ordered");
}
