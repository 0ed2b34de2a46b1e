// Warp functions and cooperative groups beyond what the conformance cases reach.
// RUN: %unwarp -Ofc=max %s -o %t && %t | FileCheck %s
// RUN: %unwarp -Ofc=max --check %s -o %t.checked && %t.checked | FileCheck %s
#include "Inputs/expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

// Old programs bring their own.
__device__ double atomicAdd(double *address, double) { return *address = -1; }

__global__ void own_overload(double *cell) { EXPECT(atomicAdd(cell, 5.0) == -1); }

__global__ void large_tiles() {
  __shared__ cg::block_tile_memory<256> memory;
  auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
  int rank = tile.thread_rank(), base = 1000 * tile.meta_group_rank();
  EXPECT(tile.meta_group_size() == 2 && rank == threadIdx.x % 128);
  // The two tiles synchronize different numbers of times.
  for (unsigned i = 0; i <= tile.meta_group_rank(); ++i)
    EXPECT(cg::reduce(tile, rank + base, cg::plus<int>()) == 127 * 64 + 128 * base);
  EXPECT(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
  EXPECT(cg::exclusive_scan(tile, 2.0) == 2.0 * rank);
  EXPECT(tile.shfl(rank + base, 77) == 77 + base);
  EXPECT(tile.any(threadIdx.x == 200) == (base != 0) && tile.all(threadIdx.x != 200) == !base);
}

struct Triple {
  char a;
  short b;
  double c;
};

__global__ void scattered_lanes() {
  int lane = threadIdx.x % 32;
  if (lane % 3 != 0)
    return;
  int rank = lane / 3;
  EXPECT(__reduce_min_sync(0xffffffff, lane + 5) == 5);
  EXPECT(__reduce_add_sync(0xffffffff, lane) == 165);
  cg::coalesced_group group = cg::coalesced_threads();
  EXPECT(group.size() == 11 && group.thread_rank() == rank);
  EXPECT(group.shfl_down(rank, 2) == (rank < 9 ? rank + 2 : rank));
  EXPECT(group.shfl_up(rank, 4) == (rank >= 4 ? rank - 4 : rank));
  EXPECT(group.ballot(rank % 2) == 0x2aa && group.match_any(rank / 8) == (rank < 8 ? 0xff : 0x700));
  Triple got = group.shfl(Triple{char(rank), short(-rank), rank * 0.5}, 10);
  EXPECT(got.a == 10 && got.b == -10 && got.c == 5);
  cg::coalesced_group part = cg::tiled_partition(group, 4);
  EXPECT(part.thread_rank() == rank % 4 && part.size() == (rank < 8 ? 4 : 3));
  EXPECT(cg::invoke_one_broadcast(part, [](int x) { return x + 1; }, rank) == rank / 4 * 4 + 1);
}

__device__ __noinline__ unsigned active() { return __activemask(); }

__global__ void convergence() {
  int lane = threadIdx.x % 32;
  unsigned mask = lane < 4 ? active() : lane < 16 ? active() : 0;
  EXPECT(mask == (lane < 4 ? 0xfu : lane < 16 ? 0xfff0u : 0));
  EXPECT(active() == 0xffffffff);
  for (int i = 0; i < lane / 8; ++i)
    EXPECT(active() == 0xffffff00u << 8 * i);
  EXPECT(active() == 0xffffffff);
}

__global__ void copies() {
  __shared__ int from[100], to[100];
  cg::thread_block block = cg::this_thread_block();
  for (int i = threadIdx.x; i < 100; i += blockDim.x)
    from[i] = 0x01010101 * (i + 1), to[i] = 0;
  block.sync();
  cg::memcpy_async(block, to, from, 50 * sizeof(int) + 1);
  cg::memcpy_async(block, to + 60, 40, from, 30);
  cg::wait(block);
  EXPECT(to[49] == from[49] && to[50] == 51 && to[51] == 0 && to[89] == from[29] && to[90] == 0);
  int local = 0;
  EXPECT(__isShared(to) && __isLocal(&local) && __isGlobal(&failures) && !__isGlobal(to));
  EXPECT(__cvta_shared_to_generic(unsigned(__cvta_generic_to_shared(to + 3))) == to + 3);
}

// Warps 0 and 1 meet at one barrier, and warps 2 and 3 twice as often at another.
__global__ void named_barriers() {
  __shared__ int cells[128];
  int half = threadIdx.x / 64;
  for (int round = 0; round <= half; ++round) {
    cells[threadIdx.x] = threadIdx.x + round;
    __barrier_sync_count(1 + half, 64);
    EXPECT(cells[threadIdx.x ^ 32] == (threadIdx.x ^ 32) + round);
    __barrier_sync_count(1 + half, 64);
  }
}

int main() {
  // CHECK: own overload: ok
  own_overload<<<1, 1>>>(zeros<double>(1));
  verdict("own overload");
  // CHECK-NEXT: large tiles: ok
  large_tiles<<<3, 256>>>();
  verdict("large tiles");
  // CHECK-NEXT: scattered lanes: ok
  scattered_lanes<<<2, 64>>>();
  verdict("scattered lanes");
  // CHECK-NEXT: convergence: ok
  convergence<<<2, 64>>>();
  verdict("convergence");
  // CHECK-NEXT: copies: ok
  copies<<<2, 48>>>();
  verdict("copies");
  // CHECK-NEXT: named barriers: ok
  named_barriers<<<2, 128>>>();
  verdict("named barriers");
}
