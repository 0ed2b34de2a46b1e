// Each fault comes after sound accesses from the same place, so it meets the inlined test, which must
// pass it on. Unoptimized code has no such test, and must find the same.
// RUN: %unwarp -w --check %s -o %t
// RUN: env OMP_NUM_THREADS=1 not %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %unwarp -Ofc=max -w --check %s -o %t
// RUN: env OMP_NUM_THREADS=1 not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cstdio>
#include <cuda_pipeline.h>

#define T threadIdx.x

__global__ void straddles_the_end(const float4 *in, float4 *out) {
  out[T] = in[T];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (3,0,0): 16-byte read {{.*}}[out-of-bounds]
}

__global__ void last_byte(char *out) {
  out[T] = 1;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (7,0,0): 1-byte write {{.*}}[out-of-bounds]
}

__global__ void walks_down(int *out) {
  out[3 - int(T)] = 1;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (4,0,0): 4-byte write {{.*}}[out-of-bounds]
}

__global__ void loses_alignment(char *out) {
  *(double *)(out + 16 * T + (T == 2 ? 4 : 0)) = 1;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (2,0,0): 8-byte write {{.*}}[misaligned]
}

__global__ void unwritten_tail(const short *in, int *out) {
  out[T] = in[2 * T + 1];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (5,0,0): 2-byte read {{.*}}[uninitialized]
}

__global__ void second_word(int *cells) {
  if (T == 0)
    cells[7] = 1;
  ((int2 *)cells)[T] = make_int2(2, 2);
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (3,0,0): 8-byte write {{.*}}[race]
}

__global__ void neighbouring_bytes(char *bytes) {
  bytes[T == 6 ? 5 : T] = T;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (6,0,0): 1-byte write {{.*}}[race]
}

struct Pixel {
  char red, green, blue;
};
__global__ void across_words(Pixel *image, Pixel color) {
  color.blue = T;
  image[T == 2 ? 1 : T] = color;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (2,0,0): 3-byte write {{.*}}[race]
}

__global__ void read_again_after_barrier(int *cells, int *out, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    __syncthreads();
    out[T] = cells[T ^ 1];
  }
  if (T == 1)
    cells[1] = 1;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: in kernel 'read_again_after_barrier'{{.*}}[race]
}

__global__ void barrier_of_another_block(int *cells, int *out) {
  cells[blockIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x] = cells[0];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} block (1,0,0), {{.*}}[race]
}

__global__ void first_reader_writes(int *out) {
  __shared__ int cell[1];
  if (T == 0)
    cell[0] = 1;
  __syncthreads();
  out[T] = cell[0];
  __syncwarp(T < 2 ? 3 : 4);
  if (T == 0)
    cell[0] = 2;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: in kernel 'first_reader_writes'{{.*}}[race]
  // CHECK-NEXT: shortcuts.cu:[[#@LINE-5]]: note: thread (2,0,0) reads it here
}

__global__ void only_its_own_warp_has_met(int *out) {
  __shared__ int cells[64];
  cells[T] = T;
  __syncwarp();
  out[T] = cells[T == 40 ? 8 : T ^ 1];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (40,0,0): {{.*}}[race]
}

__global__ void written_since_the_warp_met(int *out, int rounds) {
  __shared__ int cells[2];
  for (int round = 0; round < rounds; ++round) {
    __syncwarp();
    cells[T] = round;
    if (round < 2)
      __syncwarp();
    if (T == 1)
      *out = cells[0];
    // CHECK: shortcuts.cu:[[#@LINE-1]]: error: in kernel 'written_since_the_warp_met'{{.*}}[race]
  }
}

__global__ void neighbouring_shared_bytes() {
  __shared__ char bytes[8];
  bytes[T == 6 ? 5 : T] = T;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (6,0,0): 1-byte write of shared {{.*}}[race]
}

__global__ void written_by_the_last_block(int *out) {
  __shared__ int cells[2];
  if (blockIdx.x == 0 || T == 0)
    cells[T] = 1;
  __syncthreads();
  out[2 * blockIdx.x + T] = cells[T];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} block (1,0,0), thread (1,0,0): {{.*}}[uninitialized]
}

__global__ void own_copy_in_flight(const int *in, int *out) {
  __shared__ int cells[2];
  __pipeline_memcpy_async(&cells[T], &in[T], sizeof(int));
  __pipeline_commit();
  if (T == 0)
    __pipeline_wait_prior(0);
  out[T] = cells[T];
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (1,0,0): {{.*}}[unordered]
}

__global__ void counts_without_a_lock(int *out) {
  __shared__ int count, most;
  __shared__ float sum;
  if (T == 0)
    sum = count = most = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  atomicMax(&most, int(T));
  atomicAdd(&sum, 0.5f);
  __syncthreads();
  if (T == 0)
    printf("%d %d %g\n", count, most, sum);
}

__global__ void either_space(int *cells) {
  __shared__ int own[4];
  (T < 2 ? own : cells)[T == 4 ? 3 : T] = T;
  // CHECK: shortcuts.cu:[[#@LINE-1]]: error: {{.*}} thread (4,0,0): {{.*}}[race]
}

__global__ void fill(int *out) { out[blockIdx.x * blockDim.x + T] = 1; }

template <class Type = int> Type *device(size_t bytes, size_t written = ~size_t(0)) {
  Type *memory;
  cudaMalloc(&memory, bytes);
  cudaMemset(memory, 0, written < bytes ? written : bytes);
  return memory;
}

int main() {
  int *out = device(256);
  straddles_the_end<<<1, 4>>>(device<float4>(60), (float4 *)out);
  last_byte<<<1, 8>>>(device<char>(7));
  walks_down<<<1, 5>>>(out);
  loses_alignment<<<1, 3>>>((char *)out);
  unwritten_tail<<<1, 6>>>(device<short>(24, 20), out);
  second_word<<<1, 4>>>(out);
  neighbouring_bytes<<<1, 7>>>((char *)out);
  across_words<<<1, 3>>>((Pixel *)out, {});
  read_again_after_barrier<<<1, 2>>>(device(8), out, 3);
  barrier_of_another_block<<<2, 1>>>(device(8), out);
  first_reader_writes<<<1, 3>>>(out);
  only_its_own_warp_has_met<<<1, 64>>>(out);
  written_since_the_warp_met<<<1, 2>>>(out, 3);
  neighbouring_shared_bytes<<<1, 7>>>();
  written_by_the_last_block<<<2, 2>>>(out);
  own_copy_in_flight<<<1, 2>>>(device(8), out);
  either_space<<<1, 5>>>(out);

  // Each page needs its mark, and not only the one that the place came to first.
  int *managed;
  cudaMallocManaged(&managed, 4 * 4096);
  fill<<<3, 1024>>>(managed);
  managed[3 * 1024] = 2;
  managed[2 * 1024 + 5] = 2;
  // CHECK: error: host code writes at offset 8212 {{.*}}[unordered]
  cudaDeviceSynchronize();

  counts_without_a_lock<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  fflush(stdout);
  // CHECK: 64 63 32
}
