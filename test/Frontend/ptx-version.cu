// Libraries ask a kernel which architecture it was compiled for, to launch it as it expects.
// RUN: %unwarp -Ofc=max -arch=sm_35 %s -run | FileCheck %s
// CHECK: host 35 350, device 350
#include <cub/util_device.cuh>

__global__ void show(int attribute, int library) {
#ifdef __CUDA_ARCH__
  printf("host %d %d, device %d\n", attribute, library, __CUDA_ARCH__);
#endif
}

int main() {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, show);
  int version;
  cub::PtxVersion(version);
  show<<<1, 1>>>(attributes.ptxVersion, version);
  return cudaDeviceSynchronize();
}
