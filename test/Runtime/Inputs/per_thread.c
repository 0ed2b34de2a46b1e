#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda_runtime.h>

unsigned long long perThreadId(void) {
  unsigned long long Id = 0;
  cudaStreamGetId(0, &Id);
  return Id;
}
