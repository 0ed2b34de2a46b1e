// To nvcc, Thrust's algorithms are kernels. The rules find no fault in the libraries themselves.
// RUN: not %unwarp --strict --extended-lambda -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cuda/std/array>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

void visit(int *p) {
  thrust::for_each(thrust::host, p, p + 1, [](int &x) { ++x; });
  thrust::for_each(thrust::device, p, p + 1, [] __device__(int &x) { x = cuda::std::array<int, 2>{1, 2}[x]; });
  // CHECK: algorithms.cu:[[@LINE+1]]:{{.*}} error: a kernel's template argument cannot be a lambda of the host's
  thrust::for_each(thrust::device, p, p + 1, [](int &x) { ++x; });
}
