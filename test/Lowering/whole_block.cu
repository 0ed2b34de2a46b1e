// What is done once for a block, and not once for each of its rows.
// RUN: %unwarp --translate -march=x86-64-v4 %s -o - | FileCheck %s
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %unwarp -Werror=unoptimized -march=x86-64-v2 %s -o %t && %t
#include "Inputs/expect.h"

// CHECK-LABEL: namespace unwarp_append
// CHECK-LABEL: void block_16x8x1
// CHECK: lanes::orderLoads();
// CHECK-NEXT: simd::gather
// CHECK: lanes::addInTurn({{.*}}, 0, 128);
__global__ void append(int *list, int *size, const volatile int *wanted, const int *order) {
  const int i = order[(blockIdx.x * 8 + threadIdx.y) * 16 + threadIdx.x];
  if (wanted[i] % 3 == 0)
    list[atomicAdd(size, 1)] = i;
}

// CHECK-LABEL: namespace unwarp_march
// CHECK-LABEL: void block_16x4x1
// CHECK: sampleRow({{.*}}, 0, 64,
__global__ void march(float *out, cudaTextureObject_t volume) {
  float sum = 0;
  for (int z = 0; z < int(threadIdx.y); ++z)
    sum += tex3D<float>(volume, threadIdx.x + 1.0f, 1.5f, z + 0.75f);
  out[threadIdx.y * 16 + threadIdx.x] = sum;
}

// The records are stored as they were loaded.
// CHECK-LABEL: namespace unwarp_copy
// CHECK-LABEL: void block_64x1x1
// CHECK: [[FIRST:words[_0-9]*]] = simd::loadWords(
// CHECK: simd::storeWords({{.*}}, [[FIRST]]);
__global__ void copy(int4 *out, const int4 *in) { out[threadIdx.x] = in[threadIdx.x]; }

// CHECK-LABEL: namespace unwarp_scan
// CHECK-LABEL: void block_32x1x1
// CHECK-NOT: __shared__
// CHECK-LABEL: select(
__global__ void scan(float *out, const float *in) {
  extern __shared__ float tree[];
  const int t = threadIdx.x;
  tree[t] = in[t];
  tree[t + 32] = in[t + 32];
  for (int step = 1; step <= 32; step *= 2) {
    __syncthreads();
    if (t < 32 / step)
      tree[(2 * t + 2) * step - 1] += tree[(2 * t + 1) * step - 1];
  }
  for (int step = 16; step > 0; step /= 2) {
    __syncthreads();
    if (t < 32 / step - 1)
      tree[(2 * t + 3) * step - 1] += tree[(2 * t + 2) * step - 1];
  }
  __syncthreads();
  out[t] = tree[t] - tree[63];
  out[t + 32] = tree[t + 32] - tree[63];
}

// Each texel is its number.
cudaTextureObject_t countingVolume(cudaExtent extent) {
  float *texels = array<float>(extent.width * extent.height * extent.depth, 1);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms transfer = {};
  cudaMalloc3DArray(&transfer.dstArray, &format, extent);
  transfer.srcPtr = make_cudaPitchedPtr(texels, extent.width * sizeof(float), extent.width, extent.height);
  transfer.extent = extent;
  transfer.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&transfer);
  cudaResourceDesc resource = {};
  resource.res.array.array = transfer.dstArray;
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  for (cudaTextureAddressMode &mode : sampling.addressMode)
    mode = cudaAddressModeClamp;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

int main() {
  int *list = array(384), *size = array(1), *seen = array(384), *numbers = array(384, 1);
  append<<<3, dim3(16, 8)>>>(list, size, numbers, numbers);
  expect("size", size, 1, [](int) { return 128; });
  for (int slot = 0; slot < 128; ++slot)
    ++seen[list[slot]];
  expect("list", seen, 384, [](int i) { return i % 3 == 0; });

  float *sums = array<float>(64);
  march<<<1, dim3(16, 4)>>>(sums, countingVolume({16, 2, 4}));
  expect("march", sums, 64, [](int i) {
    const int steps = i / 16;
    return steps * (std::fmin(i % 16 + 0.5, 15) + 16 + 8) + 16 * steps * (steps - 1);
  });

  copy<<<1, 64>>>((int4 *)list, (int4 *)numbers);
  expect("copy", list, 256, [](int i) { return i; });

  scan<<<1, 32, 64 * sizeof(float)>>>(sums, array<float>(64, 1));
  expect("scan", sums, 64, [](int i) { return i * (i + 1) / 2 - 2016; });
}
