#include "lock.h"

// </script><script>document.title = "injected"</script> <!-- <img src=x onerror=alert(1)> &amp;
template <int N> __global__ void scale(float *x) {
  __shared__ float tile[N];
  tile[threadIdx.x] = x[threadIdx.x]; // <b>not bold</b> @REPORT@
  __syncthreads();
  x[threadIdx.x] = 2 * tile[threadIdx.x ^ 1];
}

__global__ void drain(int *lock, int *count) {
  __syncthreads();
  acquire(lock);
  *count -= __popc(__activemask());
  atomicExch(lock, 0);
}

int main() {
  int *memory;
  cudaMalloc(&memory, 256);
  cudaMemset(memory, 0, 256);
  for (int i = 0; i < 3; ++i)
    scale<32><<<1, 32>>>(reinterpret_cast<float *>(memory + 32));
  drain<<<1, 32>>>(memory, memory + 1);
  return cudaDeviceSynchronize();
}
