// A namespace of its own keeps this Thrust apart from the one in compare.cu.
#define THRUST_WRAPPED_NAMESPACE direct
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP

#include "direct.h"

#include <cblas.h>
#include <fftw3.h>
#include <lapacke.h>
#include <omp.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

void direct_sgemm(int n, const float* a, const float* b, float* c) {
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
}

void direct_spmv(int rows, const int* starts, const int* columns, const float* values,
                 const float* x, float* y) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}

float direct_snrm2(int n, const float* x) { return cblas_snrm2(n, x, 1); }
void direct_dgetrf(int n, double* a, int* pivots) {
  LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, a, n, pivots);
}
void direct_dpotrf(int n, double* a) { LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, a, n); }
void direct_dgeqrf(int n, double* a, double* tau) {
  LAPACKE_set_nancheck(0);
  LAPACKE_dgeqrf(LAPACK_COL_MAJOR, n, n, a, n, tau);
}
void direct_dsyevd(int n, double* a, double* values) {
  LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, a, n, values);
}
void direct_dgesvd(int n, double* a, double* values) {
  std::vector<double> spare(n);
  LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'O', 'N', n, n, a, n, values, nullptr, n, nullptr, n,
                 spare.data());
}

std::function<void()> direct_fft(std::vector<int> sizes, int batch, bool real, float* in,
                                 float* out) {
  int count = 1;
  for (int size : sizes) count *= size;
  fftwf_init_threads();
  // Threads only slow a short transform down.
  fftwf_plan_with_nthreads(count * batch > 1 << 14 ? omp_get_max_threads() : 1);
  auto* spectrum = reinterpret_cast<fftwf_complex*>(out);
  const fftwf_plan plan =
      real ? fftwf_plan_many_dft_r2c(sizes.size(), sizes.data(), batch, in, nullptr, 1, count,
                                     spectrum, nullptr, 1,
                                     count / sizes.back() * (sizes.back() / 2 + 1), FFTW_MEASURE)
           : fftwf_plan_many_dft(sizes.size(), sizes.data(), batch,
                                 reinterpret_cast<fftwf_complex*>(in), nullptr, 1, count, spectrum,
                                 nullptr, 1, count, FFTW_FORWARD, FFTW_MEASURE);
  return [plan] { fftwf_execute(plan); };
}

void direct_sort(unsigned* keys, size_t n) {
  direct::thrust::sort(direct::thrust::omp::par, keys, keys + n);
}
