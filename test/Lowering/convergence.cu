// Lane loops run only where threads are proved to meet at the same statements.
// RUN: %unwarp -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include "Inputs/expect.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// Each warp gets a fiber.
// CHECK: kernel 'skipsFirstBarrier' optimized
__global__ void skipsFirstBarrier(int *out, int zero) {
  __shared__ int box[64];
  const int t = threadIdx.x;
  box[t] = 0;
  __syncthreads();
  for (int turn = 0; turn < 2 + zero; ++turn)
    if (t / 32 == turn) {
      box[t] = t;
      __syncthreads();
      out[t] = box[t ^ 32];
    }
}

// CHECK: kernel 'resultUnused' not optimized
// CHECK: [divergent-warp-sync]
__global__ void resultUnused(int *out, int) {
  const int t = threadIdx.x;
  if (t % 2)
    out[t] = out[t ^ 1] = __shfl_xor_sync(~0u, t, 1);
  else
    __shfl_xor_sync(~0u, t, 1);
}

// CHECK: kernel 'leavesLoopEarly' not optimized
__global__ void leavesLoopEarly(int *out, int) {
  const int t = threadIdx.x;
  int sum = 0;
  for (int i = 0; i < 1 + t % 2; ++i)
    sum += __shfl_xor_sync(~0u, t + i, 1);
  if (t % 2 == 0)
    sum += __shfl_xor_sync(~0u, 100, 1);
  out[t] = sum;
}

// CHECK: kernel 'staleBallot' not optimized
__global__ void staleBallot(int *out, int zero) {
  int t = threadIdx.x, turn = zero, got = 0;
  const unsigned mask = __ballot_sync(~0u, turn == 0);
  turn += t % 2;
  if (turn == 0)
    got = __shfl_xor_sync(mask, t, 1);
  if (turn == 1)
    got = __shfl_xor_sync(mask, t, 1);
  out[t] = got;
}

// Those that leave store first, and load before the others overwrite.
// CHECK: kernel 'leavesInTurn' optimized
__global__ void leavesInTurn(int *out, int zero) {
  __shared__ int box[64], round;
  const int t = threadIdx.x;
  box[t] = round = zero;
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < (t < 32 ? 3 : 1); ++i) {
    __syncthreads();
    if (i == 1) {
      sum += box[t + 32];
      round = 9;
    }
  }
  if (t >= 32)
    box[t] = t + round;
  out[t] = sum + (t < 32 ? 0 : round);
}

// CHECK: kernel 'leavesBranch' optimized
__global__ void leavesBranch(int *out, int zero) {
  __shared__ int box[64];
  const int t = threadIdx.x;
  if (t < 32 + zero)
    __syncthreads();
  if (t < 32)
    out[t] = out[t + 32] = box[t + 32];
  else
    box[t] = t;
}

// CHECK: kernel 'leavesWarp' optimized
__global__ void leavesWarp(int *out, int zero) {
  __shared__ int box[64];
  const int t = threadIdx.x;
  box[t] = zero;
  int sum = 0;
  for (int i = 0; i < 3; ++i) {
    if (t % 2 && i == 1)
      break;
    __syncwarp();
    if (i >= 1)
      sum += box[t + 1];
  }
  if (t % 2)
    box[t] = t;
  out[t] = sum;
}

// Each mask is proved to leave out the lanes that are elsewhere.
// CHECK: kernel 'ownMasks' optimized
__global__ void ownMasks(int *out, int zero) {
  const int t = threadIdx.x, lane = t % 32;
  int sum = 0;
  if (lane < 10)
    sum += __shfl_sync(0x3ff, 1, 9);
  if (lane % 2)
    sum += __shfl_sync(0xaaaaaaaa, 2, 1);
  const unsigned low = __ballot_sync(~0u, lane < 7 + zero);
  if (lane < 7 + zero)
    sum += __shfl_sync(low, 4, 0);
  else
    sum += __shfl_sync(~low, 8, 31);
  int i = lane;
  for (unsigned mask = __ballot_sync(~0u, i < 40 + zero); i < 40 + zero;) {
    sum += __shfl_sync(mask, 16, 0);
    i += 32;
    mask = __ballot_sync(mask, i < 40 + zero);
  }
  if (t % 3 == zero)
    sum += __shfl_sync(__activemask(), 64, lane);
  out[t] = sum + __shfl_sync(~0u, zero, 0) + __ballot_sync(~0u, zero);
}

// CHECK: kernel 'ownGroups' optimized
__global__ void ownGroups(int *out, int zero) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto tile = cg::tiled_partition<8>(warp);
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 8;
  int sum = 0;
  for (int i = zero; i < row; ++i)
    sum += tile.shfl(1, 3);
  sum = cg::reduce(tile, sum, cg::plus<int>());
  const bool odd = (threadIdx.x + zero) % 2;
  const auto half = cg::binary_partition(warp, odd);
  if (odd)
    sum += half.shfl(100, 0);
  else
    sum += half.shfl(200, 0);
  for (int i = warp.thread_rank(); i < 64 * (1 + zero); i += 32)
    sum += warp.shfl(1000, 0);
  out[threadIdx.x] = sum + warp.shfl(zero, 0);
}

// The launch tests whether the bound takes whole blocks or warps.
// CHECK: kernel 'wholeBlocks' optimized
struct Sizes {
  int unused, threads;
};
__global__ void wholeBlocks(int *out, Sizes sizes) {
  __shared__ int box[64];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  box[t] = t;
  if (i < sizes.threads) {
    __syncthreads();
    out[t] = box[t ^ 32];
  }
  if (i >= sizes.threads) {
    box[t] = -t;
    __syncthreads();
  }
}

// CHECK: kernel 'wholeWarps' optimized
__global__ void wholeWarps(int *out, int n) {
  int sum = 0;
  for (int k = threadIdx.x % 32; k < n; k += 32)
    sum += __shfl_xor_sync(~0u, 1, 16);
  out[threadIdx.x] = sum + __shfl_xor_sync(~0u, 10, 16);
}

int main() {
  int *out = array(64);
  skipsFirstBarrier<<<1, 64>>>(out, 0);
  expect("skipsFirstBarrier", out, 64, [](int t) { return t ^ 32; });
  resultUnused<<<1, 64>>>(out, 0);
  expect("resultUnused", out, 64, [](int t) { return t & ~1; });
  leavesLoopEarly<<<1, 64>>>(out, 0);
  expect("leavesLoopEarly", out, 64, [](int t) { return t % 2 ? t + 99 : 2 * t + 3; });
  staleBallot<<<1, 64>>>(out, 0);
  expect("staleBallot", out, 64, [](int t) { return t ^ 1; });
  leavesInTurn<<<1, 64>>>(out, 0);
  expect("leavesInTurn", out, 64, [](int t) { return t < 32 ? t + 32 : 0; });
  leavesBranch<<<1, 64>>>(out, 0);
  expect("leavesBranch", out, 64, [](int t) { return t | 32; });
  leavesWarp<<<1, 64>>>(out, 0);
  expect("leavesWarp", out, 64, [](int t) { return t % 2 ? 0 : 2 * t + 2; });
  ownMasks<<<1, 64>>>(out, 0);
  expect("ownMasks", out, 64, [](int t) {
    const int lane = t % 32;
    return (lane < 10) + t % 2 * 2 + (lane < 7 ? 4 : 8) + (lane < 8 ? 32 : 16) + (t % 3 ? 0 : 64);
  });
  ownGroups<<<1, 64>>>(out, 0);
  expect("ownGroups", out, 64, [](int t) { return t / 8 * 8 + (t % 2 ? 2100 : 2200); });
  wholeBlocks<<<1, 64>>>(out, {0, 64});
  expect("a whole block", out, 64, [](int t) { return t ^ 32; });
  wholeBlocks<<<1, 64>>>(out, {0, 32});
  expect("half a block", out, 32, [](int t) { return -32 - t; });
  wholeWarps<<<1, 64>>>(out, 64);
  expect("whole warps", out, 64, [](int) { return 12; });
  wholeWarps<<<1, 64>>>(out, 48);
  expect("half a warp", out + 16, 16, [](int) { return 2; });
}
