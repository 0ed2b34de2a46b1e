// Code that nvcc accepts and Clang does not. The test of __CUDA_ARCH__ gives the file a host view,
// which must be repaired alike.
// RUN: %unwarp -std=c++14 -Ofc=max -Werror=unoptimized %s -o %t 2>&1 | not grep -E "error|CUDA_ARCH"
// RUN: %t | FileCheck %s
// RUN: %unwarp -std=c++14 -Ofc=max --check %s -o %t && %t | FileCheck %s
#include <cstdio>

__host__ __device__ int at(const void *base, int bytes) {
#ifdef __CUDA_ARCH__
  bytes += 4;
#endif
  base += bytes;
  return *static_cast<const int *>(base + 8 - 8);
}
template <class T> __device__ T *next(T *p) { return p + 4; }

__device__ int first(int2 *pair) { return pair->x; }
__device__ int nothing(bool early) {
  if (early)
    return;
  return 1;
}

__global__ void pointers(int *numbers, char *null, cudaTextureObject_t __restrict__ unused) {
  char *none = '\0';
  bool flag = false;
  const bool earlier = flag++;
  int *__shared__ kept;
  kept = numbers;
  printf("%d %d %d\n", at(kept, 4), *(int *)next<void>(numbers), *next(numbers));
  printf("%d %d %d %d\n", numbers > 0, null <= NULL, none != '\0', (int)(numbers + 1) & 255);
  printf("%d %d %d %d\n", earlier, ++flag, first(&make_int2(5, 6)), nothing(false));
}

__global__ void jumps(int *out) {
  switch (threadIdx.x) {
  case 0:
    const int a = 10, b = a + 1;
    out[0] = b;
    break;
  case 1:
    int shared = 20;
    float own = 1;
    out[1] = shared + own;
    break;
  case 2:
    shared = 30;
    out[2] = shared;
  default:
  }
}

template <class T> struct Base {
  static constexpr int One = 1;
  __device__ T twice(T x) { return 2 * x; }
  template <int N> __device__ T plus(T x) { return x + N; }
};
template <class T> struct Derived : Base<T> {
  __device__ T both(T x, Base<T> other) {
    x = other.plus<0>(x);
    constexpr int one = this->One;
    return twice(x) + other.plus<one>(x);
  }
  T get(T x);
  // Nothing instantiates these.
  void broken() const { value = this->absent; }
  __device__ void alsoBroken(Derived &other) { value = other.absent; }
  T value;
};
template <class T> T Derived<T>::get(T x = 0) { return x; }

template <class T> __device__ __forceinline__ T same(T x) { return x; }
template __device__ __forceinline__ int same<int>(int);
namespace library {
template <class T> struct Box {};
} // namespace library
using namespace library;
template struct Box<int>;

const double Scale = 2.5;
const int Count = Scale * 4;
template <int N> struct Constant {
  Constant::Constant() {}
  int2 int2;
  static constexpr int Value = N;
};
int valueOf(const Constant<Count> &constant) {
  constexpr int value = constant.Value;
  return value;
}

__device__ int declaredInside() {
  __device__ int later();
  return later();
}
__device__ int later() { return 7; }

// nvcc compiles none of these calls for the device.
int onHost() { return 0; }
inline __device__ int neverCalled() { return onHost(); }

const float Ratio = 1.5f;
const int Width = Ratio * 2;

template <int N> __global__ void templates() {
  __shared__ char rounded[(int)ceil(N / 2.0)];
  static_assert(sizeof rounded == std::abs(-2), "");
  if constexpr (false)
    onHost();
  const float half = 0.5f;
  printf("%d %g %d %d\n", Derived<int>().both(3, {}), [] { return half * 1; }(), declaredInside(),
         int(strlen("abc")));
}

constexpr int Most = (1 << 31) - 1, Mask = ~0 << 4;
static_assert(Most == 2147483647 && Mask == -16 && Constant<65536 * 65536 + 3>::Value == 3, "");
enum Side { Left, Right };
constexpr Side Neither = Side(-1);
static_assert(Neither < Left, "");

template <class T> __device__ int pointsToShared(__shared__ int *p, T object) {
  return object.template twice(*p);
}
template __device__ int pointsToShared(int *, Base<int>);

int main(unsigned argc, char **) {
  int *numbers;
  cudaMallocManaged(&numbers, 8 * sizeof(int) * sizeof(void));
  for (int i = 0; i < 8; ++i)
    numbers[i] = i;

  // CHECK: 2 1 4
  // CHECK-NEXT: 1 1 0 4
  // CHECK-NEXT: 0 1 5 1
  pointers<<<1, 1>>>(numbers, nullptr, 0);
  // CHECK-NEXT: 10 0.5 7 3
  templates<Width><<<1, 1>>>();
  jumps<<<1, 4>>>(numbers);
  cudaDeviceSynchronize();

  const int width = argc + 1;
  int zeros[width][width] = {{0}};
  int(*rows)[width] = zeros;
  rows = (int(*)[width])numbers;
  int(&square)[width][width] = *(int(*)[width][width])numbers;
  // CHECK-NEXT: 11 21 30 0 10
  printf("%d %d %d %d %d\n", rows[0][0], at(numbers, 4), square[1][0], zeros[1][1], valueOf({}));
}
