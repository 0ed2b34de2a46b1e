// Each instantiation pads a string to its own array's length.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t | FileCheck %s
// RUN: env UNWARP_LOWERING=fibers %t | FileCheck %s
#include <cstdio>

template <int N> __device__ int digest(int first) {
  char plain[N] = "ab";
  unsigned char braced[N + 1] = {"\1\2"};
  int sum = 0;
  for (int i = 0; i < N; ++i)
    sum = 2 * sum + plain[(first + i) % N] + braced[(first + i) % N];
  return sum;
}

// CHECK: 592 37888 1184
__global__ void show(int first) { printf("%d %d %d\n", digest<3>(first), digest<9>(first), digest<4>(first)); }

int main() {
  show<<<1, 1>>>(0);
  return cudaDeviceSynchronize();
}
