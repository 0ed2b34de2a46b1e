// Each function has one planted fault between blocks, streams or the host. Nothing else is reported.
// RUN: %unwarp -Ofc=max -w --check %s -o %t -lcublas
// RUN: not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda_pipeline.h>

#include <cstring>
#include <numeric>

#define T threadIdx.x

int *device(int count) {
  int *memory;
  cudaMalloc(&memory, count * sizeof(int));
  cudaMemset(memory, 0, count * sizeof(int));
  cudaDeviceSynchronize();
  return memory;
}

cudaStream_t left, right;

// Within a kernel.

__global__ void within_block(int *bins) {
  bins[T % 4] += 1;
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'within_block', block (0,0,0), thread (4,0,0): 4-byte read at offset 0 of an allocation of 256 bytes races with another thread [race]
  // CHECK-NEXT: order.cu:[[#@LINE-2]]: note: block (0,0,0), thread (0,0,0) writes it here, with no barrier between
  // CHECK-NEXT: order.cu:{{[0-9]+}}: note: launched here
}

__global__ void no_fence(int *data) {
  data[blockIdx.x] = 1;
  if (atomicAdd(data + 2, 1) == 1)
    data[3] = data[1 - blockIdx.x];
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'no_fence'{{.*}}[race]
  // CHECK-NEXT: order.cu:[[#@LINE-4]]: note: {{.*}}with no fence and flag between
}

__global__ void one_grid_barrier_short(int *data) {
  cooperative_groups::this_grid().sync();
  data[blockIdx.x] = data[1 - blockIdx.x] + 1;
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'one_grid_barrier_short'{{.*}}[race]
  cooperative_groups::this_grid().sync();
}

__global__ void never_written(int *data) {
  data[T] = data[32 + T];
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'never_written', block (0,0,0), thread (8,0,0){{.*}}which nothing has written [uninitialized]
  // CHECK-NEXT: note: allocated here
}

__global__ void waits_for_too_few(int *data) {
  __shared__ int tile[2][32];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[stage][T], data + T, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  data[T] = tile[0][T];
  data[T] += tile[1][T];
  // CHECK: order.cu:[[#@LINE-1]]: error: {{.*}}races with an asynchronous copy [unordered]
  // CHECK-NEXT: order.cu:[[#@LINE-7]]: note: thread (0,0,0) starts the copy here
}

__global__ void reuses_stage_early(int *data) {
  __shared__ int tile[32];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[T], data + 32 * stage + T, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  data[T] = tile[T];
  // CHECK: order.cu:[[#@LINE-1]]: error: {{.*}}races with an asynchronous copy [unordered]
  __pipeline_wait_prior(0);
  data[T] += tile[T];
}

__global__ void no_wait_in_ptx(int *data) {
  __shared__ int cell;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(unsigned(__cvta_generic_to_shared(&cell))), "l"(data));
  *data = cell;
  // CHECK: order.cu:[[#@LINE-1]]: error: {{.*}}races with an asynchronous copy [unordered]
}

struct Shape {
  __host__ __device__ virtual int sides() const { return 4; }
};

__global__ void hosts_object(Shape shape, int *out) {
  const Shape *volatile hidden = &shape;
  *out = hidden->sides();
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'hosts_object'{{.*}}[host-function]
}

__device__ int mix(int depth) {
  const int rest = depth ? mix(depth - 1) : 1;
  // CHECK: order.cu:[[#@LINE-1]]: error: in kernel 'too_deep'{{.*}}1024 bytes{{.*}}[stack-overflow]
  return rest ^ (rest << 1);
}
__global__ void too_deep(int *out) { *out = mix(500); }

void kernels() {
  int *data = device(64), *fresh;
  within_block<<<1, 8>>>(data);
  no_fence<<<2, 1>>>(device(4));
  void *arguments[] = {&data};
  cudaLaunchCooperativeKernel((void *)one_grid_barrier_short, 2, 1, arguments);
  cudaMalloc(&fresh, 256);
  cudaMemset(fresh, 0, 160);
  never_written<<<1, 32>>>(fresh);
  waits_for_too_few<<<1, 32>>>(data);
  reuses_stage_early<<<1, 32>>>(device(64));
  no_wait_in_ptx<<<1, 1>>>(data);
  hosts_object<<<1, 1>>>(Shape(), data);
  too_deep<<<1, 1>>>(data);
}

// Between streams.

__global__ void set(int *data, int value) { data[T] = value; }
__global__ void copy(int *to, const int *from) { to[T] = from[T]; }

void waits_for_old_event() {
  int *data = device(4), *out = device(4);
  cudaEvent_t early;
  cudaEventCreate(&early);
  cudaEventRecord(early, left);
  set<<<1, 4, 0, left>>>(data, 1);
  cudaStreamWaitEvent(right, early);
  copy<<<1, 4, 0, right>>>(out, data);
  // CHECK: error: in kernel 'copy'{{.*}}races with other work [unordered]
  // CHECK-NEXT: note: kernel 'set' in stream {{[0-9]+}} writes it here
  // CHECK-NEXT: order.cu:[[#@LINE-5]]: note: that work was launched here
  // CHECK-NEXT: order.cu:[[#@LINE-4]]: note: launched here
}

void pageable_upload() {
  int values[4] = {}, *data = device(4), *out = device(4);
  cudaMemcpyAsync(data, values, sizeof values, cudaMemcpyHostToDevice, left);
  cudaMemcpyAsync(out, data, sizeof values, cudaMemcpyDeviceToDevice, right);
  // CHECK: order.cu:[[#@LINE-1]]: error: in a copy: {{.*}}[unordered]
  // CHECK-NEXT: order.cu:[[#@LINE-3]]: note: a copy in stream
}

void waits_for_one_reader() {
  int *data = device(4), *first = device(4), *second = device(4);
  cudaMemcpyAsync(first, data, 16, cudaMemcpyDeviceToDevice, left);
  cudaMemcpyAsync(second, data, 16, cudaMemcpyDeviceToDevice, right);
  cudaMemsetAsync(data, 1, 16, right);
  // CHECK: order.cu:[[#@LINE-1]]: error: in a memset: {{.*}}[unordered]
  // CHECK-NEXT: order.cu:[[#@LINE-4]]: note: a copy in stream {{[0-9]+}} reads it
}

void allocations_in_order() {
  int *data;
  cudaMallocAsync(&data, 16, left);
  cudaMemsetAsync(data, 0, 16, right);
  // CHECK: order.cu:[[#@LINE-1]]: error: {{.*}}may not have made yet [unordered]
  cudaFreeAsync(data, left);
  // CHECK: order.cu:[[#@LINE-1]]: error: in a stream-ordered free: {{.*}}[unordered]
}

void missing_edge() {
  int *data = device(4);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphNode_t node;
  cudaGraphCreate(&graph, 0);
  for (unsigned value = 0; value < 2; ++value) {
    cudaMemsetParams fill = {data, 0, value, 4, 4, 1};
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
  }
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, left);
  // CHECK: order.cu:[[#@LINE-1]]: error: in a memset: {{.*}}[unordered]
}

// The host.

__device__ int table[4];
__managed__ int total;

void host_accesses() {
  int *data = device(4), own[4] = {};
  own[0] = std::accumulate(data, data + 4, 0);
  // CHECK: order.cu:[[#@LINE-1]]: error: host code reads device memory, at offset 0 of an allocation of 16 bytes [host-access]
  memcpy(table, own, sizeof own - own[0]);
  // CHECK: order.cu:[[#@LINE-1]]: error: host code writes to the device's variable 'table'{{.*}}[host-access]
  set<<<1, 1>>>(&table[1], 0);
  // CHECK: order.cu:[[#@LINE-1]]: error: host code passes on its own address of the device's variable 'table'

  int *managed;
  cudaMallocManaged(&managed, 32);
  managed[4] = 1;
  set<<<1, 4>>>(managed, 2);
  own[0] = managed[4];
  own[1] = managed[3];
  // CHECK: order.cu:[[#@LINE-1]]: error: host code reads at offset 12 of a managed allocation of 32 bytes that unfinished work uses [unordered]
  // CHECK-NEXT: note: kernel 'set' in the default stream writes it here, and the host has not waited for that

  set<<<1, 1>>>(&total, 2);
  own[0] = total;
  // CHECK: order.cu:[[#@LINE-1]]: error: host code reads at offset 0 of 'total'{{.*}}[unordered]

  int *pinned;
  cudaMallocHost(&pinned, 16);
  cudaMemcpyAsync(data, pinned, 16, cudaMemcpyHostToDevice, left);
  cudaStreamSynchronize(right);
  own[0] = pinned[0];
  pinned[0] = 1;
  // CHECK: order.cu:[[#@LINE-1]]: error: host code writes at offset 0 of a pinned allocation{{.*}}[unordered]
}

void library_operands() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  float own[16] = {}, one = 1, *square = (float *)device(16), *small = (float *)device(12);
  cublasSaxpy(blas, 16, &one, own, 1, square, 1);
  // CHECK: order.cu:[[#@LINE-1]]: error: in cuBLAS: 'x', 64 bytes of host memory{{.*}}[host-pointer]
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 4, 4, 4, &one, square, 4, square, 4, &one, small, 4);
  // CHECK: order.cu:[[#@LINE-1]]: error: in cuBLAS: 'C', 64 bytes at offset 0 of an allocation of 48 bytes [out-of-bounds]
  cudaDeviceSynchronize();
  cudaMemsetAsync(square, 0, 64, left);
  cublasSscal(blas, 16, &one, square, 1);
  // CHECK: order.cu:[[#@LINE-1]]: error: in cuBLAS: {{.*}}[unordered]
  cublasSetStream(nullptr, left);
  // CHECK: order.cu:[[#@LINE-1]]: error: cublasSetStream{{.*}} fails with status 1, which the program ignores [unread-error]
}

cudaError_t clear(int *data, int count) { return cudaMemset(data, 0, count * sizeof(int)); }

void at_the_exit() {
  set<<<1, 2048>>>(nullptr, 0);
  // CHECK: order.cu:[[#@LINE-1]]: error: this fails with cudaErrorInvalidValue (kernel 'set' with (1,1,1) blocks of (2048,1,1) threads{{.*}}[unread-error]
  clear(device(1), 2);
  // CHECK: order.cu:[[#@LINE-1]]: error: this fails with cudaErrorInvalidValue, which the program never reads [unread-error]
  for (int round = 0; round < 8; ++round) {
    int *lost;
    cudaMalloc(&lost, 100);
    // CHECK: order.cu:[[#@LINE-1]]: error: 8 allocations of 800 bytes in all pile up{{.*}}[leak]
  }
}

int main() {
  cudaStreamCreateWithFlags(&left, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&right, cudaStreamNonBlocking);
  kernels();
  waits_for_old_event();
  pageable_upload();
  waits_for_one_reader();
  allocations_in_order();
  missing_edge();
  host_accesses();
  library_operands();
  at_the_exit();
}
