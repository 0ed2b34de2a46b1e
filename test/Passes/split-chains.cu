// The pass looks into math functions, whose bodies printed IR does not have.
// RUN: %unwarp -fsyntax-only -march=x86-64-v3 -Minfo %s 2>&1 | FileCheck %s

// CHECK: 'inTurn' optimized: 3 of 3 loops
__global__ void inTurn(double *x) {
  const double first = exp(x[threadIdx.x]);
  const double second = log(first + 1) * first;
  const double third = exp(second) * second;
  x[threadIdx.x] = third * third;
}

// CHECK: 'sideBySide' optimized: 1 of 1 loops
__global__ void sideBySide(double *x) {
  const double first = exp(x[threadIdx.x]);
  const double second = log(x[threadIdx.x]);
  x[threadIdx.x] = first * first + second * second;
}
