// A launch is held to the limits of -arch, and the device reports the same ones.
// RUN: %unwarp --strict -arch=sm_86 --lowering=fibers -Ofc=max %s -o %t && %t | FileCheck %s
// CHECK: 99 KiB, 1536 threads: cudaSuccess cudaErrorInvalidValue 1

// RUN: not %unwarp --strict -arch=sm_70 -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: nvcc 13 has no -arch=sm_70

// Of several architectures, the oldest must have what its own view uses.
// RUN: not %unwarp --strict -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80 \
// RUN:   -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=BOTH --implicit-check-not=error:
// RUN: %unwarp --strict -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=NONE
#include <cstdio>

__global__ void sum(int *out) {
#if __CUDA_ARCH__ >= 800
  *out = __reduce_max_sync(1, 0);
#endif
  // BOTH: limits.cu:[[@LINE+2]]:11: error: '__reduce_add_sync' needs -arch=sm_80
  // NONE: limits.cu:[[@LINE+1]]:11: warning: '__reduce_add_sync' needs -arch=sm_80
  *out += __reduce_add_sync(1, 1);
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const int most = int(device.sharedMemPerBlockOptin);
  const auto ask = [](int bytes) {
    return cudaGetErrorName(cudaFuncSetAttribute(sum, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  };
  const char *within = ask(most), *beyond = ask(most + 1);
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  sum<<<1, 1, most>>>(out);
  sum<<<1, 1, most + 1>>>(out + 1000000000);
  cudaDeviceSynchronize();
  printf("%d KiB, %d threads: %s %s %d\n", most >> 10, device.maxThreadsPerMultiProcessor, within, beyond, *out);
}
