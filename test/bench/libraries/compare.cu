// What do cuBLAS, cuSPARSE, Thrust and CUB cost, next to doing the same job without them?
#include "../bench.h"
#include "direct.h"

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cusparse.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

constexpr int threads = 256;

__global__ void sum_with_cub(const float* values, float* sums) {
  using Reduce = cub::BlockReduce<float, threads>;
  __shared__ Reduce::TempStorage storage;
  float sum = Reduce(storage).Sum(values[blockIdx.x * threads + threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum_with_shuffles(const float* values, float* sums) {
  __shared__ float partial[threads / 32];
  float sum = warp_sum(values[blockIdx.x * threads + threadIdx.x]);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < threads / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
  }
}

template <class T>
T* data(thrust::device_vector<T>& values) {
  return values.data().get();
}

// Both jobs leave their answer in result, and take turns so that they meet the same noise.
template <class T, class Reset, class Library, class Peer>
void compare(const char* name, const char* peer_name, thrust::device_vector<T>& result, Reset reset,
             Library library, Peer peer) {
  double seconds[2] = {1e9, 1e9};
  thrust::device_vector<T> answers[2];
  for (int turn = 0; turn < 6; ++turn) {
    const auto job = [&] {
      turn % 2 ? peer() : library();
      CHECK(cudaDeviceSynchronize());
    };
    seconds[turn % 2] = std::min(seconds[turn % 2], bench::best_seconds(reset, job));
    answers[turn % 2] = result;
  }
  bench::check(answers[0] != answers[1], name);
  std::printf("%-18s %9.3f ms   %-18s %9.3f ms   speed %.2f\n", name, 1e3 * seconds[0], peer_name,
              1e3 * seconds[1], seconds[1] / seconds[0]);
}

template <class T>
thrust::device_vector<T> integers(size_t n, int seed, int highest) {
  const bench::Array<T> values = bench::integers<T>(n, seed, 0, highest);
  return {values.begin(), values.end()};
}

// Each row has `shortest` to `longest` entries near the diagonal.
void compare_spmv(const char* name, int rows, int shortest, int longest) {
  bench::Array<int> offsets{0};
  for (int length : bench::integers(rows, 5, shortest, longest))
    offsets.push_back(offsets.back() + length);
  bench::Array<int> places = bench::integers(offsets.back(), 6, 1, 64);  // the gaps, summed below
  for (int row = 0; row < rows; ++row)
    for (int i = offsets[row], column = row; i < offsets[row + 1]; ++i)
      places[i] = (column += places[i]) % rows;
  thrust::device_vector<int> starts(offsets.begin(), offsets.end());
  thrust::device_vector<int> columns(places.begin(), places.end());
  auto values = integers<float>(places.size(), 7, 9), x = integers<float>(rows, 8, 9), y = x;

  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t in, out;
  const float one = 1, zero = 0;
  CHECK(cusparseCreate(&handle));
  CHECK(cusparseCreateCsr(&matrix, rows, rows, values.size(), data(starts), data(columns),
                          data(values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&in, rows, data(x), CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&out, rows, data(y), CUDA_R_32F));
  compare(
      name, "OpenMP loop", y, [] {},
      [&] {
        CHECK(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                           CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr));
      },
      [&] { direct_spmv(rows, data(starts), data(columns), data(values), data(x), data(y)); });
}

int main() {
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  const int n = 1024;
  const float one = 1, zero = 0;
  auto a = integers<float>(n * n, 1, 9), b = integers<float>(n * n, 2, 9), c = a;
  compare(
      "cublasSgemm", "cblas_sgemm", c, [] {},
      [&] {
        CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, data(a), n, data(b), n,
                          &zero, data(c), n));
      },
      [&] { direct_sgemm(n, data(a), data(b), data(c)); });

  compare_spmv("SpMV, 8-88 a row", 400009, 8, 88);
  compare_spmv("SpMV, 5 a row", 2000003, 5, 5);

  const int count = 1 << 22;
  auto unsorted = integers<unsigned>(count, 3, 1 << 30), keys = unsorted;
  compare(
      "thrust::sort", "OpenMP back end", keys, [&] { keys = unsorted; },
      [&] { thrust::sort(keys.begin(), keys.end()); }, [&] { direct_sort(data(keys), count); });

  auto values = integers<float>(count, 4, 99);
  thrust::device_vector<float> sums(count / threads);
  compare(
      "cub::BlockReduce", "shuffles", sums, [] {},
      [&] { sum_with_cub<<<count / threads, threads>>>(data(values), data(sums)); },
      [&] { sum_with_shuffles<<<count / threads, threads>>>(data(values), data(sums)); });
  return cublasDestroy(handle);
}
