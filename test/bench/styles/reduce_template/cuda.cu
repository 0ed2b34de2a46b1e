#include "../upload.h"
#include "problem.h"

template <class T, class Op>
__device__ T warp_reduce(T value, Op op) {
  for (int gap = warpSize / 2; gap > 0; gap /= 2) value = op(value, __shfl_down_sync(~0u, value, gap));
  return value;
}

template <int Threads, class T, class Op>
__device__ T block_reduce(T value, Op op) {
  __shared__ T partial[Threads / 32];
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  value = warp_reduce(value, op);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  value = threadIdx.x < Threads / 32 ? partial[lane] : T();
  return warp == 0 ? warp_reduce(value, op) : value;
}

template <int Threads, class T>
__global__ void sum_squares(T* total, const T* in, int n) {
  T sum = 0;
  for (int i = blockIdx.x * Threads + threadIdx.x; i < n; i += Threads * gridDim.x) sum += in[i] * in[i];
  sum = block_reduce<Threads>(sum, [](T a, T b) { return a + b; });
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

int main() {
  Problem p;
  unsigned *values = upload(p.values), *total = upload(p.result);
  double seconds = bench::best_seconds([&] {
    CHECK(cudaMemset(total, 0, sizeof *total));
    sum_squares<256><<<1024, 256>>>(total, values, N);
    CHECK(cudaDeviceSynchronize());
  });
  download_and_report(seconds, p.result, total);
}
