#include <cuda_runtime_api.h>
#include <stdio.h>

void scaleOnDevice(int *values, int count);

int main(void) {
  int values[] = {1, 2, 3};
  void *device;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  scaleOnDevice(device, 3);
  cudaError_t status = cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  printf("scaled: %d %d %d\n", values[0], values[1], values[2]);
  return status;
}
