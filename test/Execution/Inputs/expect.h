// Counts the expectations that fail in device code, and remembers the line of one.
#include <cstdio>

__device__ int failures, failed_line, expectations;

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    atomicAdd(&expectations, 1);                                                                   \
    if (!(condition)) {                                                                            \
      atomicAdd(&failures, 1);                                                                     \
      atomicExch(&failed_line, __LINE__);                                                          \
    }                                                                                              \
  } while (0)

template <class T> T take(T &symbol) {
  T value{}, zero{};
  cudaMemcpyFromSymbol(&value, symbol, sizeof value);
  cudaMemcpyToSymbol(symbol, &zero, sizeof zero);
  return value;
}

inline void verdict(const char *name) {
  cudaError_t status = cudaDeviceSynchronize();
  int made = take(expectations), failed = take(failures);
  if (status == cudaSuccess && made > 0 && failed == 0)
    printf("%s: ok\n", name);
  else
    printf("%s: %s, %d of %d failed, one on line %d\n", name, cudaGetErrorName(status), failed,
           made, take(failed_line));
}

template <class T> T *zeros(int count) {
  T *memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}
