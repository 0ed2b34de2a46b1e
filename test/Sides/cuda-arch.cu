// Each side gets its own view of code that depends on __CUDA_ARCH__.
// RUN: %unwarp -Ofc=max --extended-lambda -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
// clang-format off
#ifndef __CUDA_ARCH__
#include <string>
static std::string hostOnly() { return "host"; }
#endif

#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double) { return -1; }
#endif

#ifdef __CUDA_ARCH__
#define SIDE 1
#define TABLE __constant__
__device__ int definedTwice() { return 10; }
#else
#define SIDE 2
#define TABLE
int definedTwice() { return 20; }
#endif

TABLE int table[] = {5, 6};

__host__ __device__ int twoBodies()
#ifdef __CUDA_ARCH__
{ return 100; }
#else
{ return 200; }
#endif

__host__ __device__ int jumps(int n) {
again:
  if (n < 10 * SIDE) { n += 7; goto again; }
  return n;
}

__host__ __device__ constexpr int folded() { return SIDE; }

template <class T> struct Pair {
  T first;
  __host__ __device__ Pair() : first(0) { first += SIDE; }
  __host__ __device__ auto get() const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    __syncwarp();
    return first + threadIdx.x * T(0);
#else
    return first + 0u * T(hostOnly().size());
#endif
  }
};

template <class F> __global__ void show(F f) {
  printf("device %d %d %d %d %d %d %d\n", definedTwice(), twoBodies(), jumps(0), folded(),
         int(Pair<int>().get()), table[1], f());
}

int main() {
  auto both = [] __host__ __device__ { return SIDE; };
  show<<<1, 1>>>([] __device__ { return SIDE; });
  show<<<1, 1>>>(both);
  cudaDeviceSynchronize();
  // CHECK-COUNT-2: device 10 100 14 1 1 6 1
#ifndef __CUDA_ARCH__
  printf("%s %d %d %d %d %d %d %d\n", hostOnly().c_str(), definedTwice(), twoBodies(), jumps(0),
         folded(), int(Pair<int>().get()), table[1], both());
#endif
  // CHECK: host 20 200 21 2 2 6 2
}
