// What CUDA 13 no longer has or cannot link here: CUB's own operators and iterators, collectives
// with private storage, and cuFFT's callbacks. CUB's classes leave a kernel optimized.
// RUN: %unwarp -Ofc=max -Minfo %s -lcufft -o %t 2>&1 | FileCheck %s --check-prefix=VERDICT
// RUN: %t | FileCheck %s
#include <cub/cub.cuh>
#include <cufftXt.h>

struct Square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};

// VERDICT: kernel 'largest' optimized: {{[0-9]+}} barriers split into loops
__global__ void largest(const float *values, int *result) {
  using Pair = cub::KeyValuePair<int, float>;
  using Reduce = cub::BlockReduce<Pair, 96>;
  using Scan = cub::BlockScan<int, 96>;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Scan::TempStorage scan;
  int positive, total;
  Scan(scan).ExclusiveSum(values[threadIdx.x] > 0, positive, total);
  Pair best = Reduce(reduce).Reduce(Pair(threadIdx.x, values[threadIdx.x]), cub::ArgMax());
  if (threadIdx.x == 0)
    result[0] = best.key, result[1] = total;
}

// VERDICT: kernel 'without_storage' optimized
__global__ void without_storage(int *result) {
  int most = cub::BlockReduce<int, 96>().Reduce(threadIdx.x * 7 % 90, cub::Max());
  if (threadIdx.x == 0)
    result[2] = most;
}

__device__ cufftReal ramp(void *, size_t offset, void *scale, void *) {
  return offset * *static_cast<float *>(scale);
}
__device__ void keep_real(void *out, size_t offset, cufftComplex value, void *, void *) {
  static_cast<float *>(out)[offset] = value.x;
}
__device__ cufftCallbackLoadR load = ramp;
__device__ cufftCallbackStoreC store = keep_real;

int main() {
  float *values;
  int *result;
  cudaMallocManaged(&values, 96 * sizeof(float));
  cudaMallocManaged(&result, 4 * sizeof(int));
  for (int i = 0; i < 96; i++)
    values[i] = i % 40 - 10;
  largest<<<1, 96>>>(values, result);
  without_storage<<<1, 96>>>(result);

  using Counter = cub::CountingInputIterator<int>;
  cub::TransformInputIterator<int, Square, Counter> squares(Counter(1), Square());
  cub::CachingDeviceAllocator allocator(true);
  void *temp = nullptr;
  size_t bytes = 0;
  for (int pass = 0; pass < 2; pass++) {
    CubDebugExit(cub::DeviceReduce::Reduce(temp, bytes, squares, result + 3, 100, cub::Sum(), 0, 0, true));
    CubDebugExit(pass ? allocator.DeviceFree(temp) : allocator.DeviceAllocate(&temp, bytes));
  }
  cudaDeviceSynchronize();
  printf("at %d, positive %d, most %d, squares %d\n", result[0], result[1], result[2], result[3]);
  // CHECK: at 39, positive 63, most 89, squares 338350

  cufftHandle plan;
  void *reader, *writer, *scale = values + 12;
  cudaMemcpyFromSymbol(&reader, load, sizeof reader);
  cudaMemcpyFromSymbol(&writer, store, sizeof writer);
  cufftPlan1d(&plan, 4, CUFFT_R2C, 1);
  printf("wrong type %d\n", cufftXtSetCallback(plan, &reader, CUFFT_CB_LD_COMPLEX, &scale));
  cufftXtSetCallback(plan, &reader, CUFFT_CB_LD_REAL, &scale);
  cufftXtSetCallback(plan, &writer, CUFFT_CB_ST_COMPLEX, nullptr);
  cufftExecR2C(plan, values + 50, (cufftComplex *)values);
  cudaDeviceSynchronize();
  printf("spectrum %g %g %g, next %g\n", values[0], values[1], values[2], values[3]);
  // CHECK: wrong type 3
  // CHECK: spectrum 12 -4 -4, next -7
}
