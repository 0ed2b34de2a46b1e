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

void direct_sort(unsigned* keys, size_t n) {
  direct::thrust::sort(direct::thrust::omp::par, keys, keys + n);
}
