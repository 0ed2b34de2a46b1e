// Device functions that few programs call: the __nv_atomic family, address spaces, copies and
// barriers in nvcuda::experimental, and the overloads of cooperative groups.
// Then the PTX that only newer GPUs, or several threads, can show.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: %unwarp --check %s -o %t && %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=error:
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda_awbarrier.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
namespace ex = nvcuda::experimental;

#define ORDER __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE
struct alignas(8) Two { int first, second; };
struct Cells { unsigned bits, turn, tally; long long least; double sum; float real; Two two; };

__global__ void atomics(Cells *c) {
  const unsigned own = threadIdx.x;
  __nv_atomic_or(&c->bits, 1u << own % 8, ORDER);
  __nv_atomic_min(&c->least, -(long long)own, ORDER);
  __nv_atomic_fetch_sub(&c->sum, 0.5, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_add(&c->real, 2.0f, ORDER);
  for (unsigned seen = 0; !__nv_atomic_compare_exchange_n(&c->tally, &seen, seen + 3, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);) {
  }
  while (__nv_atomic_load_n(&c->turn, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) != 63 - own) {
  }
  Two fresh = {int(own), 0}, old;
  __nv_atomic_load(&c->two, &old, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  fresh.second = old.second + old.first;
  __nv_atomic_exchange(&c->two, &fresh, &old, ORDER);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_store_n(&c->turn, 64 - own, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
}

__constant__ int table[2] = {4, 5};
__device__ __noinline__ int spaces(const void *p) { return __isGridConstant(p) * 100 + __isLocal(p) * 10 + __isConstant(p); }
__global__ void addresses(const __grid_constant__ Two fixed, Two copy) {
  int local[2] = {6, 7};
  // CHECK: 100 10 10 1
  // CHECK-NEXT: 2 5 7
  printf("%d %d %d %d\n", spaces(&fixed.second), spaces(&copy), spaces(local), spaces(table));
  printf("%d %d %d\n", *(int *)__cvta_grid_constant_to_generic(__cvta_generic_to_grid_constant(&fixed.second)),
         *(int *)__cvta_constant_to_generic(__cvta_generic_to_constant(table) + 4),
         *(int *)__cvta_local_to_generic(__cvta_generic_to_local(local + 1)));
}

__global__ void staged(const int *in, int *out) {
  __shared__ ex::awbarrier barrier;
  __shared__ __mbarrier_t second;
  __shared__ __align__(16) int tile[64], more[4];
  if (threadIdx.x == 0)
    init(&barrier, 64), __mbarrier_init(&second, 64);
  __syncthreads();
  ex::pipeline pipe;
  ex::memcpy_async(tile[threadIdx.x], in[threadIdx.x], pipe);
  if (threadIdx.x == 5)
    __nv_memcpy_async_shared_global_16(more, in + 8, 8);
  pipe.arrive_on(barrier);
  barrier.arrive_and_wait();
  const int value = tile[63 - threadIdx.x] + more[threadIdx.x % 4];
  __mbarrier_arrive(&second);
  while (!__mbarrier_test_wait_parity(&second, false)) {
  }
  out[threadIdx.x] = value;
}

__global__ void groups(int *out) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16, cg::thread_block>(block);
  const cg::coalesced_group part = cg::labeled_partition<int, 16>(tile, threadIdx.x % 3);
  const cg::coalesced_group half = cg::binary_partition(part, part.thread_rank() < 2);
  const auto alone = cg::this_thread();
  out[threadIdx.x] = cg::reduce(half, int(threadIdx.x), cg::plus<int>()) * 1000 + half.size() * 10 + half.meta_group_rank() +
                     alone.size();
}

#define PTX(text, ...) [&] { unsigned d; asm volatile(text : "=r"(d) : __VA_ARGS__ : "memory"); return d; }()
__global__ void newer(unsigned *cells) {
  __shared__ __align__(16) unsigned rows[32];
  const unsigned own = threadIdx.x;
  asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};" ::"r"(unsigned(__cvta_generic_to_shared(rows + own % 8 * 4))),
               "r"(2 * own | (2 * own + 1) << 16) : "memory");
  __syncwarp();
  if (!PTX("{ .reg .pred p; elect.sync _|p, %1; selp.u32 %0, 1, 0, p; }", "r"(~0u)))
    return;
  asm volatile("st.relaxed.gpu.v4.u32 [%0], {1, 2, 3, 4}; st.volatile.global.v2.u16 [%0 + 4], {5, 6};" ::"l"(cells) : "memory");
  // CHECK-NEXT: 90001 60005 2 387e 3c005f00 c0000000 128
  printf("%x %x %x %x %x %x %u\n", rows[4], PTX("ld.acquire.gpu.v4.u32 {_, %0, _, _}, [%1];", "l"(cells)),
         PTX("ld.relaxed.gpu.v2.u32 {%0, _}, [%1 + 8];", "l"(cells)) - 1,
         PTX("{ .reg .b16 h; cvt.rn.satfinite.e4m3x2.f32 h, 1.0, %1; cvt.u32.u16 %0, h; }", "f"(1e9f)),
         PTX("cvt.rn.f16x2.e4m3x2 %0, %1;", "h"((unsigned short)0x387e)),
         PTX("min.xorsign.abs.f32 %0, 2.0, %1;", "f"(-3.0f)), PTX("mov.u32 %0, %%total_smem_size;", "n"(0)));
  // CHECK-NEXT: 1 0
  printf("%u %u\n", cg::this_cluster().num_blocks(), __clusterRelativeBlockRank());
}

__global__ void number(unsigned long long *out) { asm("mov.u64 %0, %%gridid;" : "=l"(*out)); }
__global__ void __cluster_dims__(2, 1, 1) clustered() {}

int main() {
  Cells *c;
  int *data;
  cudaMallocManaged(&c, sizeof *c);
  cudaMallocManaged(&data, 160 * sizeof(int));
  *c = {};
  for (int i = 0; i < 64; i++)
    data[i] = i * i;
  atomics<<<1, 64>>>(c);
  addresses<<<1, 1>>>({1, 2}, {3, 4});
  staged<<<1, 64>>>(data, data + 64);
  groups<<<1, 32>>>(data + 128);
  newer<<<1, 32>>>((unsigned *)data);
  number<<<1, 1>>>((unsigned long long *)data + 2);
  number<<<1, 1>>>((unsigned long long *)data + 3);
  const cudaError_t status = cudaDeviceSynchronize();
  clustered<<<2, 1>>>();
  // CHECK-NEXT: cudaSuccess cudaErrorInvalidClusterSize 1
  // CHECK-NEXT: 255 64 192 -63 -32 128 2016
  // CHECK-NEXT: 4033 3925 0, 3022 42041 106041
  printf("%s %s %d\n", cudaGetErrorName(status), cudaGetErrorName(cudaGetLastError()), data[4] != data[6]);
  printf("%u %u %u %lld %g %g %d\n", c->bits, c->turn, c->tally, c->least, c->sum, c->real, c->two.second);
  printf("%d %d %d, %d %d %d\n", data[64], data[65], data[127], data[128], data[140], data[159]);
}
