// A kernel with two faults, for `unwarp --check`.
#include <cstdio>

// Reverses up to 64 numbers in place.
__global__ void reverse(int *data, int count) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t <= count) tile[t] = data[t];
  if (t < count) data[t] = tile[count - 1 - t];
}

int main() {
  int *data, count = 50;
  cudaMallocManaged(&data, count * sizeof(int));
  for (int i = 0; i < count; ++i) data[i] = i;
  reverse<<<1, 64>>>(data, count);
  cudaDeviceSynchronize();
  puts(data[0] == count - 1 && data[count - 1] == 0 ? "reversed" : "wrong");
}
