// gcov counts a kernel's lines once for each thread that runs them.
// REQUIRES: gcov
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %unwarp -G -Xcompiler --coverage -c %s -o covered.o
// RUN: %unwarp -Xcompiler --coverage covered.o -o app && env OMP_NUM_THREADS=1 ./app
// RUN: gcov --stdout covered.o | grep -v '//' | FileCheck %s

// CHECK: Source:{{.*}}gcov.cu
__global__ void halve(int *data) {
  __shared__ int tile[32];
  // CHECK: {{^ +}}96: [[#@LINE+1]]: tile[threadIdx.x] =
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 8)
    // CHECK: {{^ +}}24: [[#@LINE+1]]: data[threadIdx.x] =
    data[threadIdx.x] = tile[threadIdx.x + 8];
  if (tile[0] != 0)
    // CHECK: #####: [[#@LINE+1]]: data[0] = 1
    data[0] = 1;
}

int main() {
  int *data;
  cudaMalloc(&data, 32 * sizeof(int));
  cudaMemset(data, 0, 32 * sizeof(int));
  halve<<<3, 32>>>(data);
  return cudaDeviceSynchronize();
}
