// What do the libraries cost, next to doing the same job without them?
#include "../bench.h"
#include "direct.h"

#include <cmath>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cusparse.h>
#include <cufftXt.h>
#include <cusolverDn.h>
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
             Library library, Peer peer, double tolerance = 0) {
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
  const std::vector<T> ours(answers[0].begin(), answers[0].end()),
      theirs(answers[1].begin(), answers[1].end());
  double error = 0, size = 0;
  for (size_t i = 0; i < ours.size(); ++i)
    error = std::hypot(error, double(ours[i]) - theirs[i]), size = std::hypot(size, theirs[i]);
  bench::check(!(error <= tolerance * size), name);
  std::printf("%-26s %9.3f ms   %-18s %9.3f ms   speed %.2f\n", name, 1e3 * seconds[0], peer_name,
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

void compare_solvers() {
  const int n = 768;
  cusolverDnHandle_t handle;
  CHECK(cusolverDnCreate(&handle));
  auto start = integers<double>(n * n, 5, 9), a = start;
  for (int i = 0; i < n; ++i) start[i * n + i] += 9 * n;
  thrust::device_vector<double> values(n), work(1);
  thrust::device_vector<int> pivots(n), info(1);
  const auto reset = [&] { a = start; };
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  double *m = data(a), *v = data(values), *w = data(work);
  int* outcome = data(info);
  compare(
      "cusolverDnDgetrf", "LAPACK", a, reset,
      [&] { CHECK(cusolverDnDgetrf(handle, n, n, m, n, w, data(pivots), outcome)); },
      [&] { direct_dgetrf(n, m, data(pivots)); }, 1e-12);
  compare(
      "cusolverDnDpotrf", "LAPACK", a, reset,
      [&] { CHECK(cusolverDnDpotrf(handle, lower, n, m, n, w, 1, outcome)); },
      [&] { direct_dpotrf(n, m); }, 1e-12);
  compare(
      "cusolverDnDgeqrf", "LAPACK", a, reset,
      [&] { CHECK(cusolverDnDgeqrf(handle, n, n, m, n, v, w, 1, outcome)); },
      [&] { direct_dgeqrf(n, m, v); }, 1e-12);
  compare(
      "cusolverDnDsyevd", "LAPACK", values, reset,
      [&] {
        CHECK(cusolverDnDsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, lower, n, m, n, v, w, 1, outcome));
      },
      [&] { direct_dsyevd(n, m, v); }, 1e-12);
  compare(
      "cusolverDnDgesvd", "LAPACK", values, reset,
      [&] {
        CHECK(cusolverDnDgesvd(handle, 'O', 'N', n, n, m, n, v, w, n, w, n, w, 1, w, outcome));
      },
      [&] { direct_dgesvd(n, m, v); }, 1e-12);
  CHECK(cusolverDnDestroy(handle));
}

void compare_fft(const char* name, std::vector<int> sizes, int batch, cufftType type) {
  size_t count = batch;
  for (int size : sizes) count *= size;
  thrust::device_vector<float> in(2 * count), out(2 * count);
  const auto peer = direct_fft(sizes, batch, type == CUFFT_R2C, data(in), data(out));
  const auto signal = integers<float>(2 * count, 6, 9);
  thrust::transform(signal.begin(), signal.end(), in.begin(), thrust::placeholders::_1 - 4.5f);
  cufftHandle plan;
  CHECK(
      cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch));
  compare(
      name, "FFTW", out, [] {},
      [&] { CHECK(cufftXtExec(plan, data(in), data(out), CUFFT_FORWARD)); }, peer, 1e-6);
  CHECK(cufftDestroy(plan));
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
  thrust::device_vector<float> norm(1);
  compare(
      "cublasSnrm2", "cblas_snrm2", norm, [] {},
      [&] { CHECK(cublasSnrm2(handle, n * n, data(a), 1, data(norm))); },
      [&] { *data(norm) = direct_snrm2(n * n, data(a)); }, 1e-6);
  compare_solvers();
  compare_fft("cuFFT 4096", {4096}, 1, CUFFT_C2C);
  compare_fft("cuFFT 65536", {65536}, 1, CUFFT_C2C);
  compare_fft("cuFFT 1048576", {1 << 20}, 1, CUFFT_C2C);
  compare_fft("cuFFT 1048576, real", {1 << 20}, 1, CUFFT_R2C);
  compare_fft("cuFFT 100003", {100003}, 1, CUFFT_C2C);
  compare_fft("cuFFT 256, 1024 times", {256}, 1024, CUFFT_C2C);
  compare_fft("cuFFT 1024, 256 times", {1024}, 256, CUFFT_C2C);
  compare_fft("cuFFT 256 x 256", {256, 256}, 1, CUFFT_C2C);
  compare_fft("cuFFT 1024 x 1024", {1024, 1024}, 1, CUFFT_C2C);
  compare_fft("cuFFT 1000 x 1000, real", {1000, 1000}, 1, CUFFT_R2C);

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
