// A thread may read its own array through a wider type, as it may in a GPU's registers.
// RUN: %unwarp --lowering=fibers %s -o %t && %t | FileCheck %s
// RUN: %unwarp %s -o %t && %t | FileCheck %s
// CHECK: 4 5 6 7 1 2 3 4
#include <cstdio>

struct Registers {
  float first, values[8];
};

__device__ __noinline__ void store(float4 &to, const float4 &from) { to = from; }

__global__ void spill(float4 *out) {
  alignas(16) Registers own;
  for (int i = 0; i < 8; ++i)
    own.values[i] = i + threadIdx.x;
  out[0] = reinterpret_cast<float4 *>(own.values)[1];
  store(*reinterpret_cast<float4 *>(own.values), make_float4(1, 2, 3, 4));
  store(out[1], reinterpret_cast<float4 *>(own.values)[0]);
}

int main() {
  float *out;
  cudaMallocManaged(&out, 8 * sizeof(float));
  spill<<<1, 1>>>(reinterpret_cast<float4 *>(out));
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; ++i)
    printf("%g ", out[i]);
}
