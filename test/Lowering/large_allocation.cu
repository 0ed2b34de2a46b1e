// Only a launch that can index a very large allocation gives up its lane loops.
// RUN: %unwarp -Ofc=max -Werror=unoptimized %s -o %t -lcuda
// RUN: env UNWARP_PROFILE=1 %t 2>&1 | FileCheck %s --implicit-check-not="'direct' ran without" --implicit-check-not="'inRecord' ran without" --implicit-check-not="'inPool' ran without"
// CHECK-DAG: 'onLarge' ran without its lane loops in 1 of 1
// CHECK-DAG: 'indirect' ran without its lane loops in 1 of 1
#include "Inputs/expect.h"

#include <cuda.h>

struct Span {
  int start;
  char *bytes;
};

__global__ void direct(char *bytes, float *large, int start) { bytes[start + (int)threadIdx.x] = large[threadIdx.x] = 1; }
__global__ void inRecord(Span span) { span.bytes[span.start + (int)threadIdx.x] += 1; }
__global__ void indirect(char **bytes, int start) { (*bytes)[start + (int)threadIdx.x] += 1; }
__global__ void onLarge(Span span) { span.bytes[span.start + (int)threadIdx.x] = 1; }

// The pointer is moved so far that only the largest indices lead back to its allocation.
__global__ void atTop(int *values, unsigned first) { values[first + threadIdx.x] += 1; }
__global__ void movedHere(int *values, unsigned first) { (values - first)[first + threadIdx.x] += 1; }

__global__ void inPool(int *out, int *pool, int start) { out[threadIdx.x] = pool[start + (int)threadIdx.x] = 7; }

// Addresses that are only reserved do not count.
void usePool(int *out) {
  const CUmemAllocationProp where{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE}};
  const CUmemAccessDesc access{where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr pool;
  CUmemGenericAllocationHandle part;
  if (cuMemAddressReserve(&pool, 32ul << 30, 0, 0, 0) || cuMemCreate(&part, 2 << 20, &where, 0) ||
      cuMemMap(pool, 2 << 20, 0, part, 0) || cuMemSetAccess(pool, 2 << 20, &access, 1))
    std::exit(1);
  inPool<<<1, 64>>>(out, (int *)pool, 0);
  expect("pool", out, 64, [](int) { return 7; });
}

int main() {
  usePool(array(64));
  int *values = array(64);
  const unsigned first = -64;
  atTop<<<1, 64>>>(values - first, first);
  movedHere<<<1, 64>>>(values, first);
  movedHere<<<1, 64>>>(values, 5);
  expect("moved", values, 64, [](int) { return 3; });

  char *small = array<char>(64), **holder, *large;
  if (cudaMallocManaged(&holder, sizeof small) || cudaMalloc(&large, 2ul << 30))
    return 1;
  *holder = small;
  direct<<<1, 64>>>(small, (float *)large, 0);
  inRecord<<<1, 64>>>({0, small});
  indirect<<<1, 64>>>(holder, 0);
  onLarge<<<1, 64>>>({0, large + 100});
  expect("small", small, 64, [](int) { return 3; });
}
