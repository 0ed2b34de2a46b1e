// Kernels fuse multiplications with additions, as a GPU does. Host code does not.
// REQUIRES: cpu-fma

// RUN: %unwarp %s -o %t && %t | grep -x "kernel: fused, host: separate"
// RUN: %unwarp -fmad=false %s -o %t && %t | grep -x "kernel: separate, host: separate"

// Only some AMD CPUs from before 2017 report FMA4.
// RUN: %unwarp -Ofc=max -Xcompiler -mfma4 %s -o %t && %t 2>&1 | FileCheck %s
// CHECK: kernels need CPU features that this machine lacks: fma4
// CHECK: cudaErrorNoKernelImageForDevice

#include <cstdio>

// The square of 1 + 2^-13 has a last bit that only a fused operation keeps.
__global__ void residue(float *x) { x[2] = x[0] * x[0] - x[1]; }

int main(int argc, char **) {
  float *x;
  cudaMallocManaged(&x, 3 * sizeof(float));
  x[0] = argc + 0x1p-13f;
  x[1] = argc + 0x1p-12f;
  residue<<<1, 1>>>(x);
  puts(cudaGetErrorName(cudaGetLastError()));
  cudaDeviceSynchronize();
  printf("kernel: %s, host: %s\n", x[2] != 0 ? "fused" : "separate",
         x[0] * x[0] - x[1] != 0 ? "fused" : "separate");
}
