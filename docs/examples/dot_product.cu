// A dot product as it is written for a GPU: a grid-stride loop, a tree in shared memory, and one
// atomic for each block.
#include <cstdio>

constexpr int Threads = 256;

__global__ void fill(int *a, int *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    a[i] = i % 7;
    b[i] = i % 5;
  }
}

template <class T> __global__ void dot(const T *a, const T *b, int n, T *result) {
  __shared__ T partial[Threads];
  T sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  partial[threadIdx.x] = sum;
  __syncthreads();

  for (int half = Threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(result, partial[0]);
}

int main() {
  const int n = 1 << 22;
  int *a, *b, *result;
  cudaMalloc(&a, n * sizeof(int));
  cudaMalloc(&b, n * sizeof(int));
  cudaMalloc(&result, sizeof(int));
  cudaMemset(result, 0, sizeof(int));

  fill<<<(n + Threads - 1) / Threads, Threads>>>(a, b, n);
  dot<<<64, Threads>>>(a, b, n, result);

  int got = 0;
  cudaError_t status = cudaMemcpy(&got, result, sizeof(int), cudaMemcpyDeviceToHost);
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }
  cudaFree(a);
  cudaFree(b);
  cudaFree(result);

  int expected = 0;
  for (int i = 0; i < n; ++i)
    expected += (i % 7) * (i % 5);
  printf("dot product %d, expected %d: %s\n", got, expected, got == expected ? "correct" : "WRONG");
  return got != expected;
}
