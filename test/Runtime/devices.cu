// Several devices: each has its own streams, variables and sticky error.
// RUN: %unwarp -Ofc=max %s -o %t && env UNWARP_DEVICES=3 %t 2> %t.errors
// RUN: not env UNWARP_DEVICES=many %t 2>&1 | FileCheck %s

// CHECK: UNWARP_DEVICES must be a number from 1 to 64, not 'many'

#include "Inputs/expect.h"

__constant__ int Factor = 1;
__device__ int Launches;

__global__ void scale(int *Value) {
  *Value = *Value * Factor + ++Launches;
  if (*Value < 0)
    __trap();
}

__global__ void countOnDevice(int *Count, int Wanted) {
  int Ordinal = -1;
  cudaGetDevice(&Ordinal);
  for (long long Start = clock64(); clock64() - Start < 100000;) {
  }
  atomicAdd(Count, Ordinal == Wanted);
}

int main() {
  int Count, *Values[3];
  cudaStream_t Streams[3];
  cudaGetDeviceCount(&Count);
  if (Count != 3)
    return 1;
  for (int Device = 0; Device < 3; ++Device) {
    OK(cudaSetDevice(Device));
    Values[Device] = zeroed<int>();
    cudaStreamCreate(&Streams[Device]);
    int Own = 10 * Device;
    if (Device)
      OK(cudaMemcpyToSymbol(Factor, &Own, sizeof Own));
  }
  for (int Launch = 0; Launch < 9; ++Launch) {
    cudaSetDevice(Launch % 3);
    scale<<<1, 1, 0, Streams[Launch % 3]>>>(Values[Launch % 3]);
  }
  for (int Device = 0; Device < 3; ++Device) {
    cudaPointerAttributes Attributes;
    cudaPointerGetAttributes(&Attributes, Values[Device]);
    EXPECT(Attributes.device, Device);
    cudaSetDevice(Device);
    EXPECT(fetch(Values[Device]), Device ? 100 * Device * Device + 20 * Device + 3 : 6);
  }

  scale<<<1, 1, 0, Streams[0]>>>(Values[0]);
  EXPECT(cudaGetLastError(), cudaErrorInvalidResourceHandle);
  OK(cudaDeviceEnablePeerAccess(1, 0));
  EXPECT(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  EXPECT(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
  OK(cudaMemcpyPeer(Values[0], 0, Values[1], 1, sizeof(int)));

  cudaMemset(Values[2], 0xff, sizeof(int));
  scale<<<1, 1>>>(Values[2]);
  EXPECT(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&Count, Factor, sizeof Count));
  EXPECT(Count, 1);
  cudaSetDevice(1);
  OK(cudaMemcpyFromSymbol(&Count, Factor, sizeof Count));
  EXPECT(Count, 10);
  EXPECT(fetch(Values[0]), 123);

  // Whichever worker runs a block, the block is on its launch's device.
  int *Blocks = zeroed<int>();
  countOnDevice<<<200, 1>>>(Blocks, 1);
  EXPECT(fetch(Blocks), 200);
  return finish();
}
