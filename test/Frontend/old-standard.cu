// Code from before C++17: its globals win over the names that std has gained since, and its
// functions may list what they throw.
// RUN: %unwarp -std=c++14 -Ofc=max %s -o %t && %t | FileCheck %s
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
using namespace std;

namespace types {
typedef unsigned char byte;
}
using namespace types;
template <class T> __device__ T clamp(T x, T low, T high) { return x < low ? low : min(x, high); }
const int size = 4;
__managed__ byte data[size];
__shared__ byte empty[size];

__global__ void reverse(byte first) {
  empty[threadIdx.x] = clamp<int>(first + threadIdx.x, 0, 99) + clamp(1, 0, 0);
  __syncthreads();
  data[threadIdx.x] = empty[size - 1 - threadIdx.x];
}

struct Guard {
  ~Guard() throw(int, array<byte, 2>);
};
Guard::~Guard() throw(int, array<byte, 2>) { throw(7); }

// CHECK: 13 10 2
// CHECK: caught 7
main() {
  reverse<<<1, size>>>(10);
  cudaDeviceSynchronize();
  const array<byte, 2> ends = {data[0], data[size - 1]};
  const int size = ends.size();
  printf("%d %d %d\n", ends[0], ends[1], size);
  try {
    Guard guard;
  } catch (int thrown) {
    printf("caught %d\n", thrown);
  }
}
