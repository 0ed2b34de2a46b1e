// A namespace of its own keeps this Thrust apart from the one in compare.cu.
#define THRUST_WRAPPED_NAMESPACE direct
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP

#include "direct.h"

#include <cblas.h>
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

void direct_sort(unsigned* keys, size_t n) {
  direct::thrust::sort(direct::thrust::omp::par, keys, keys + n);
}
