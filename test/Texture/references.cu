// References follow their fields between launches, and are found by name. Views and objects that
// are destroyed while a kernel is still queued work too.
// RUN: %unwarp -Ofc=mid %s -o %t && %t | FileCheck %s
#include <cstdio>

texture<float, 2> Image;
namespace inner {
static texture<unsigned char, 1, cudaReadModeNormalizedFloat> Bytes;
}

template <class Reference> __device__ float middle(Reference Passed) { return tex2D(Passed, 1, 0.5f); }
__global__ void fromReferences() { printf("%g %g\n", middle(Image), tex1Dfetch(inner::Bytes, 1)); }
__global__ void fromObject(cudaTextureObject_t Object) {
  printf("%g\n", tex1DLayered<float>(Object, 0.5f, 0));
}

static void show() {
  fromReferences<<<1, 1>>>();
  cudaDeviceSynchronize();
}

int main() {
  // CHECK: 0 0
  show();

  const float Texels[2] = {10, 20};
  const unsigned char Levels[4] = {0, 51, 255, 0};
  cudaArray_t Array;
  unsigned char *Memory;
  cudaMallocArray(&Array, &Image.channelDesc, 2, 1);
  cudaMemcpyToArray(Array, 0, 0, Texels, sizeof Texels, cudaMemcpyHostToDevice);
  cudaMalloc(&Memory, sizeof Levels);
  cudaMemcpy(Memory, Levels, sizeof Levels, cudaMemcpyHostToDevice);
  const textureReference *Named = nullptr;
  cudaGetTextureReference(&Named, "Image");
  cudaBindTextureToArray(Named, Array, &Image.channelDesc);
  cudaBindTexture(nullptr, inner::Bytes, Memory);
  // CHECK-NEXT: 20 0.2
  show();

  Image.filterMode = cudaFilterModeLinear;
  cudaUnbindTexture(inner::Bytes);
  // CHECK-NEXT: 15 0
  show();

  // CHECK-NEXT: cudaErrorInvalidTexture cudaErrorInvalidTextureBinding
  size_t Offset;
  printf("%s ", cudaGetErrorName(cudaGetTextureReference(&Named, "Missing")));
  printf("%s\n", cudaGetErrorName(cudaGetTextureAlignmentOffset(&Offset, inner::Bytes)));

  cudaResourceDesc Layers = {};
  const cudaChannelFormatDesc Words = cudaCreateChannelDesc<unsigned>();
  cudaMalloc3DArray(&Layers.res.array.array, &Words, make_cudaExtent(1, 0, 2), cudaArrayLayered);
  cudaMemcpy3DParms Copy = {};
  Copy.srcPtr = make_cudaPitchedPtr(const_cast<float *>(Texels), 4, 1, 1);
  Copy.dstArray = Layers.res.array.array;
  Copy.extent = make_cudaExtent(1, 1, 2);
  Copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&Copy);
  const cudaTextureDesc Settings = {};
  const cudaResourceViewDesc SecondAsFloat = {cudaResViewFormatFloat1, 1, 0, 2, 0, 0, 1, 1};
  cudaTextureObject_t Object;
  cudaCreateTextureObject(&Object, &Layers, &Settings, &SecondAsFloat);
  cudaStream_t Stream;
  cudaStreamCreate(&Stream);
  // CHECK-NEXT: 20
  fromObject<<<1, 1, 0, Stream>>>(Object);
  cudaDestroyTextureObject(Object);
  cudaDeviceSynchronize();
  // CHECK-NEXT: cudaErrorInvalidValue
  printf("%s\n", cudaGetErrorName(cudaDestroyTextureObject(Object)));
}
