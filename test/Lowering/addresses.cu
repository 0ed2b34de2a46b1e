// Constant pointers, address spaces and source locations all stay in lane loops.
// RUN: %unwarp -Minfo %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include "Inputs/expect.h"
#include <cassert>

__constant__ int table[2];
struct Place {
  const char *function;
  __device__ Place(const char *function = __builtin_FUNCTION()) : function(function) {}
};
__device__ constexpr int twice(int value) { return 2 * value; }
__device__ int lineOfCall(int line = twice(__builtin_LINE()), const char *file = __builtin_FILE()) {
  return file[sizeof __FILE__ - 2] == 'u' ? line / 2 : -1;
}

// CHECK: kernel 'locations' optimized: 1 barrier
__global__ void locations(int *out) {
  assert(out[threadIdx.x] == 0 && "starts empty");
  __syncthreads();
  out[threadIdx.x] = lineOfCall() - __LINE__ + Place().function[0];
}

__device__ int spaceOf(const void *p) {
  return __isGlobal(p) + 2 * __isShared(p) + 4 * __isConstant(p) + 8 * __isLocal(p);
}

// CHECK: kernel 'spaces' optimized: 1 barrier
__global__ void spaces(int *out) {
  __shared__ int fixed[32];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  fixed[t] = t, dynamic[t] = 100 * t;
  __syncthreads();
  const int *either = t % 3 == 0 ? fixed + 31 - t : t % 3 == 1 ? dynamic + 31 - t : out + 32;
  const unsigned offset = __cvta_generic_to_shared(dynamic) + 4 * t;
  const int known = spaceOf(out) + spaceOf(fixed) * 16 + spaceOf(table) * 256 + spaceOf(&t) * 4096;
  out[t] = known == 0x8421 ? *either * __isShared(either) + *(int *)__cvta_shared_to_generic(offset) : -1;
}

int main() {
  int *out = array(33);
  locations<<<1, 32>>>(out);
  expect("locations", out, 32, [](int) { return 'l'; });
  out[32] = 5;
  spaces<<<1, 32, 128>>>(out);
  expect("spaces", out, 32, [](int t) { return (t % 3 == 0 ? 1 : t % 3 == 1 ? 100 : 0) * (31 - t) + 100 * t; });
}
