// Each kernel has one planted fault, which --check finds at its line. Nothing else is reported.
// RUN: %unwarp -Ofc=max -w --check %s -o %t
// RUN: env UNWARP_CHECK_TIMEOUT=0.2 not %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %unwarp -w --check %s -o %t
// RUN: env UNWARP_CHECK_TIMEOUT=0.2 not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cooperative_groups.h>
#include <cuda/std/utility>

namespace cg = cooperative_groups;
#define T threadIdx.x

// Races.

__global__ void read_after_write(int *out) {
  __shared__ int cells[64];
  cells[T] = T;
  if (T >= 32)
    out[T] = cells[T - 32];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'read_after_write', block (0,0,0), thread (32,0,0): 4-byte read of shared 'cells' races with another thread [race]
  // CHECK-NEXT: faults.cu:[[#@LINE-4]]: note: thread (0,0,0) writes it here, with no barrier between
}

__global__ void write_after_read(int *out) {
  __shared__ int tile[64];
  for (int round = 0; round < 2; ++round) {
    tile[T] = round + T;
    __syncthreads();
    if (T < 32)
      out[T] += tile[T + 32];
  }
  // CHECK: faults.cu:[[#@LINE-5]]: error: in kernel 'write_after_read'{{.*}}[race]
  // CHECK-NEXT: faults.cu:[[#@LINE-3]]: note: thread (0,0,0) reads it here
}

__global__ void write_after_write() {
  __shared__ int last;
  last = T;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'write_after_write'{{.*}}[race]
}

__global__ void missing_atomic() {
  __shared__ int count;
  if (T == 0)
    count = 0;
  __syncthreads();
  ++count;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'missing_atomic'{{.*}}[race]
}

__global__ void atomic_before_barrier() {
  __shared__ int bins[4];
  if (T < 4)
    bins[T] = 0;
  atomicAdd(&bins[T % 4], 1);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'atomic_before_barrier'{{.*}}atomic{{.*}}[race]
}

template <class V> __device__ void fold(V *cells, int gap) {
  if (T < gap)
    cells[T] += cells[T + gap];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'missing_syncwarp<float>'{{.*}}dynamic shared memory{{.*}}[race]
}

template <class V> __global__ void missing_syncwarp() {
  extern __shared__ V dynamic[];
  dynamic[T] = T;
  __syncwarp();
  fold(dynamic, 16);
  fold(dynamic, 8);
}

__global__ void syncwarp_is_not_enough(float4 *out) {
  __shared__ float4 cells[64];
  cells[T] = make_float4(T, 0, 0, 0);
  __syncwarp();
  out[T] = cells[T % 32];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'syncwarp_is_not_enough'{{.*}}16-byte read{{.*}}[race]
}

__global__ void fence_is_not_enough(int *out) {
  __shared__ int value;
  if (T == 0)
    value = 1;
  __threadfence_block();
  out[T] = value;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'fence_is_not_enough'{{.*}}[race]
}

// Barriers.

__global__ void skipped_barrier() {
  if (T < 40)
    __syncthreads();
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'skipped_barrier'{{.*}}thread (40,0,0) has gone past{{.*}}[divergent-barrier]
}

__global__ void two_barriers() {
  if (T % 2 == 0)
    __syncthreads();
  else
    cg::this_thread_block().sync();
  // CHECK: faults.cu:[[#@LINE-3]]: error: in kernel 'two_barriers'{{.*}}[divergent-barrier]
  // CHECK-NEXT: faults.cu:[[#@LINE-2]]: note: thread (1,0,0) waits here
}

__global__ void uneven_loop(int count) {
  for (int i = T; i < count; i += blockDim.x)
    __syncthreads();
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'uneven_loop'{{.*}}[divergent-barrier]
}

__device__ void wait_for_all() { __syncthreads(); }

__global__ void two_calls() {
  if (T < 32)
    wait_for_all();
  else
    wait_for_all();
  // CHECK: faults.cu:[[#@LINE-3]]: error: in kernel 'two_calls'{{.*}}[divergent-barrier]
}

// Masks.

__global__ void caller_not_in_mask(int *out) {
  out[T] = __shfl_sync(0xffff, 1, 0);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'caller_not_in_mask', block (0,0,0), thread (16,0,0): mask 0x0000ffff lacks the calling lane, 16 [bad-mask]
}

__global__ void full_mask_in_branch(int *out) {
  if (T < 8)
    out[T] = __ballot_sync(0xffffffff, T & 1);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'full_mask_in_branch'{{.*}}never arrive (0xffffff00) [bad-mask]
  __syncthreads();
}

__global__ void source_not_in_mask(int *out) {
  if (T < 16)
    out[T] = __shfl_sync(0xffff, T, 20);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'source_not_in_mask'{{.*}}reads lane 20{{.*}}[bad-mask]
}

__global__ void source_skips_branch(int *out) {
  if (T < 20)
    out[T] = __shfl_down_sync(0xffffffff, T, 16);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'source_skips_branch'{{.*}}[bad-mask]
}

// Bounds.

__global__ void past_the_end(int *out, int count) {
  if (T <= count)
    out[T] = 1;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'past_the_end', block (0,0,0), thread (10,0,0): 4-byte write 0 bytes after an allocation of 40 bytes [out-of-bounds]
}

__global__ void before_the_start(const int *in, int *out) {
  out[T] = *(in + T - 1);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'before_the_start'{{.*}}read 4 bytes before an allocation{{.*}}[out-of-bounds]
}

struct Pair {
  int first, second;
};

__global__ void null_pointer(Pair *pair) {
  pair->second = 1;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'null_pointer'{{.*}}null pointer [out-of-bounds]
}

__global__ void shared_overrun() {
  __shared__ int cells[32];
  int *volatile next = cells + 1;
  next[T] = 0;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'shared_overrun', block (0,0,0), thread (31,0,0): 4-byte write 0 bytes after shared 'cells', which has 128 bytes [out-of-bounds]
}

__global__ void no_dynamic_size() {
  extern __shared__ int unsized[];
  unsized[T] = 0;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'no_dynamic_size'{{.*}}dynamic shared memory, which has 0 bytes [out-of-bounds]
}

__global__ void local_overrun(int *out) {
  int own[4] = {};
  out[T] = own[T];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'local_overrun', block (0,0,0), thread (4,0,0){{.*}}index 4 of 'own', which has 4 elements [out-of-bounds]
}

struct Stack {
  int items[4], top;
  __device__ void push(int item) { items[top++] = item; }
};

__global__ void member_overrun(int count) {
  Stack own{};
  for (int i = 0; i < count; ++i)
    own.push(i);
  // CHECK: faults.cu:[[#@LINE-7]]: error: in kernel 'member_overrun'{{.*}}index 4 of an array in 'own', which has 4 elements [out-of-bounds]
  __shared__ struct {
    int before[2], rows[2][2], after[2];
  } tile;
  tile.rows[count - 3][0] = 1;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'member_overrun'{{.*}}index 2 of an array in 'tile', which has 2 elements [out-of-bounds]
}

__constant__ int table[8], next_table[8];

__global__ void constant_overrun(int *out) {
  out[T] = table[T];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'constant_overrun', block (0,0,0), thread (8,0,0){{.*}}[out-of-bounds]
}

__global__ void heap_overrun() {
  char *text = (char *)malloc(10);
  memset(text, 0, 11);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'heap_overrun'{{.*}}11-byte write{{.*}}[out-of-bounds]
  // CHECK-NEXT: faults.cu:[[#@LINE-3]]: note: allocated here
  free(text);
}

__global__ void misaligned(int *data) {
  *(float4 *)(data + 1) = float4{};
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'misaligned'{{.*}}[misaligned]
}

// Freed memory.

__global__ void after_cuda_free(int *freed) {
  atomicAdd(freed + 2, 1);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'after_cuda_free'{{.*}}at offset 8 of a freed allocation of 256 bytes [use-after-free]
}

__global__ void after_free(int *out) {
  int *cell = (int *)malloc(sizeof(int));
  free(cell);
  *out = *cell;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'after_free'{{.*}}[use-after-free]
  // CHECK-NEXT: faults.cu:[[#@LINE-3]]: note: freed here
}

__global__ void after_delete(int *out) {
  Pair *pair = new Pair{1, 2};
  delete pair;
  *out = pair->first;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'after_delete'{{.*}}[use-after-free]
}

__global__ void freed_twice() {
  void *memory = malloc(8);
  free(memory);
  free(memory);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'freed_twice'{{.*}}[bad-free]
}

// Uninitialized shared memory. What an earlier block wrote does not count.

__global__ void partly_written(int *out) {
  __shared__ int cells[64];
  if (T < 50 || blockIdx.x == 0)
    cells[T] = 1;
  __syncthreads();
  out[blockIdx.x * 64 + T] = cells[63 - T];
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'partly_written', block (1,0,0), thread (0,0,0): 4-byte read at offset 252 of shared 'cells', which no thread has written [uninitialized]
}

__global__ void never_zeroed() {
  __shared__ float sum;
  atomicAdd(&sum, 1.0f);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'never_zeroed'{{.*}}[uninitialized]
}

// Libraries, at the line that calls them.

__global__ void inside_library(int *out) {
  cuda::std::swap(out[0], out[10]);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'inside_library'{{.*}}[out-of-bounds]
}

__global__ void inside_ptx(int *out) {
  asm volatile("st.global.u32 [%0], 1;" ::"l"(out + 10));
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'inside_ptx'{{.*}}[out-of-bounds]
}

// Host pointers.

__global__ void host_stack(int *data) {
  data[0] = 1;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'host_stack'{{.*}}[host-pointer]
}

__global__ void host_heap(const int *data, int *out) {
  *out = __ldg(data);
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'host_heap'{{.*}}[host-pointer]
}

struct View {
  int *data;
  __device__ int &operator[](int i) const { return data[i]; }
};

__global__ void host_global(View view) {
  view[3] = 1;
  // CHECK: faults.cu:[[#@LINE-1]]: error: in kernel 'host_global'{{.*}}[host-pointer]
}

// Deadlocks, each of which ends the process's use of the device.

__global__ void endless_wait(volatile int *flag) {
  while (*flag != 12345) {
  }
  // CHECK: faults.cu:[[#@LINE-2]]: error: in kernel 'endless_wait'{{.*}}[deadlock]
}

__global__ void crossed_barriers() {
  if (T < 32)
    __barrier_sync_count(1, 64);
  else
    __barrier_sync_count(2, 64);
  // CHECK: error: in kernel 'crossed_barriers': deadlock{{.*}}barrier 1 ({{.*}}faults.cu:[[#@LINE-3]]){{.*}}barrier 2 ({{.*}}faults.cu:[[#@LINE-1]])
}

// CHECK: unwarp: --check found {{[0-9]+}} faults

int host_array[8];

int *device(int count) {
  int *memory;
  cudaMalloc(&memory, count * sizeof(int));
  cudaMemset(memory, 0, count * sizeof(int));
  return memory;
}

int main() {
  int *out = device(64), *freed = device(64), local[4];
  cudaFree(freed);
  int *reused = device(64);

  read_after_write<<<1, 64>>>(out);
  write_after_read<<<1, 64>>>(out);
  write_after_write<<<1, 2>>>();
  missing_atomic<<<1, 64>>>();
  atomic_before_barrier<<<1, 64>>>();
  missing_syncwarp<float><<<1, 32, 128>>>();
  syncwarp_is_not_enough<<<1, 64>>>((float4 *)device(256));
  fence_is_not_enough<<<1, 64>>>(out);
  skipped_barrier<<<1, 64>>>();
  two_barriers<<<1, 64>>>();
  uneven_loop<<<1, 64>>>(100);
  two_calls<<<1, 64>>>();
  caller_not_in_mask<<<1, 32>>>(out);
  full_mask_in_branch<<<1, 32>>>(out);
  source_not_in_mask<<<1, 32>>>(out);
  source_skips_branch<<<1, 32>>>(out);
  past_the_end<<<1, 32>>>(device(10), 10);
  before_the_start<<<1, 32>>>(reused, out);
  null_pointer<<<1, 1>>>(nullptr);
  shared_overrun<<<1, 32>>>();
  no_dynamic_size<<<1, 32>>>();
  local_overrun<<<1, 8>>>(out);
  member_overrun<<<1, 1>>>(5);
  constant_overrun<<<1, 9>>>(out);
  heap_overrun<<<1, 1>>>();
  misaligned<<<1, 1>>>(out);
  after_cuda_free<<<1, 1>>>(freed);
  after_free<<<1, 1>>>(out);
  after_delete<<<1, 1>>>(out);
  freed_twice<<<1, 1>>>();
  partly_written<<<2, 64>>>(device(128));
  never_zeroed<<<1, 32>>>();
  inside_library<<<1, 1>>>(device(10));
  inside_ptx<<<1, 1>>>(device(10));
  host_stack<<<1, 1>>>(local);
  host_heap<<<1, 1>>>(new int[4], out);
  host_global<<<1, 1>>>(View{host_array});
  endless_wait<<<1, 1>>>(out);
  cudaDeviceReset();
  crossed_barriers<<<1, 64>>>();
  cudaDeviceSynchronize();
}
