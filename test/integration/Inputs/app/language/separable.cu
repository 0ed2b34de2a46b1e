#include <cstdio>

__device__ int twice(int value);
__global__ void print() { printf("twice: %d\n", twice(21)); }

int main() {
  print<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
