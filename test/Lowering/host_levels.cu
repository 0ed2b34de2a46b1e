// Tile operations are calls, which the host compiler must keep at every level of optimization.
// RUN: %unwarp -Werror=unoptimized -Ofc=mid %s -o %t && %t
// RUN: %unwarp -Werror=unoptimized -Ofc=min %s -o %t && %t
#include "Inputs/expect.h"

__global__ void loadFour(int *out) {
  __shared__ __align__(16) int tiles[128];
  for (int i = threadIdx.x; i < 128; i += 32)
    tiles[i] = i + 1;
  __syncwarp();
  int *own = out + threadIdx.x;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(own[0]), "=r"(own[32]), "=r"(own[64]), "=r"(own[96])
               : "r"(unsigned(__cvta_generic_to_shared(tiles + 4 * threadIdx.x))));
}

int main() {
  int *out = array(128);
  loadFour<<<1, 32>>>(out);
  expect("loadFour", out, 128, [](int i) { return i + 1; });
}
