// Every shape of __shared__ declaration, on the fallback.
// RUN: %unwarp -Ofc=max --lowering=fibers -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -G -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s %}
// clang-format off
namespace space { __device__ __shared__ int outer, second[2]; }
struct Counted { int value; Counted() {} };

template <class T> __device__ T *scratch() { static __shared__ T cells[2]; return cells; }

__global__ void shapes(int which) {
  constexpr int size = 3;
  __shared__ char first;
  __align__(64) volatile __shared__ int aligned[size], *pointer;
  __shared__ union { int whole; char part; };
  __shared__ struct { int x, y; } point;
  __shared__ Counted counted;
  extern __shared__ int dynamic[];
  switch (which) {
    __shared__ int jumpedOver;
  case 1:
    jumpedOver = 1;
    goto stored;
  }
  __shared__ int late;
stored:
  auto store = [](int value) { late = value; };
  if (threadIdx.x == 1) {
    first = 1, aligned[2] = 2, pointer = aligned, whole = 3, point.y = 4, counted.value = 5;
    store(6);
    space::outer = 7, ::space::second[1] = 8, *scratch<int>() = 9, *scratch<short>() = 10, dynamic[1] = 11;
    __shared__ char first;
    first = 0;
  }
  __syncthreads();
  using space::outer;
  decltype(point) copy = point;
  if (threadIdx.x == 0)
    printf("%d %d %d %d %d %d %d %d %d %d %d, size %d, offset %d\n", first, pointer[2], part, copy.y,
           counted.value, late, outer, space::second[1], *scratch<int>(), *scratch<short>(), dynamic[1],
           int(sizeof aligned), int(size_t(aligned) % 64));
}

// A shared object depends on no more template parameters than its type does.
template <int N> struct Tile {
  int cells[N];
  template <int I> __device__ int &at() { return cells[I]; }
  __device__ static int run() {
    alignas(128) __shared__ Tile tile;
    extern __shared__ int dynamic[];
    return tile.at<1>() = dynamic[0] = N + int(size_t(&tile) % 128);
  }
};
template <int N> __global__ void members() {
  __shared__ Tile<2> fixed;
  printf("%d\n", fixed.at<0>() = Tile<N>::run());
}

int main() {
  shapes<<<1, 2, 8>>>(1);
  // CHECK: 1 2 3 4 5 6 7 8 9 10 11, size 12, offset 0
  members<3><<<1, 1, 4>>>(); // CHECK-NEXT: 3
  return cudaDeviceSynchronize();
}
