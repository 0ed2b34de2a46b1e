// Built twice: by nvcc for a GPU, and by unwarp for the CPU.
__global__ void add_squares(unsigned long long *sum, int count) {
  const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    atomicAdd(sum, i * i);
}

extern "C" bool has_device() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

extern "C" bool sum_of_squares(int count, unsigned long long *result) {
  unsigned long long *sum = nullptr;
  cudaMalloc(&sum, sizeof *sum);
  cudaMemset(sum, 0, sizeof *sum);
  add_squares<<<(count + 255) / 256, 256>>>(sum, count);
  cudaMemcpy(result, sum, sizeof *sum, cudaMemcpyDeviceToHost);
  cudaFree(sum);
  return cudaGetLastError() == cudaSuccess;
}
