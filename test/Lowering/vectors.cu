// Each operation that vector code spells out for itself gives what a thread alone gets, on each
// instruction set.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %unwarp -march=x86-64-v2 %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -march=x86-64-v3 %s -o %t && %t %}
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

constexpr int Count = 24, Results = 64;
using U64 = unsigned long long;

template <class T> __device__ U64 bitsOf(T value) {
  if constexpr (T(0.5) == 0)
    return value;
  else if constexpr (sizeof(T) == 4)
    return value != value ? 1 : __float_as_uint(value);
  else
    return value != value ? 1 : __double_as_longlong(value);
}

template <class Put> __device__ void compute(long long a, long long b, double x, const Put &put) {
  const int i = a, j = b;
  const unsigned u = a, v = b;
  const float f = x;
  put(i / j), put(i % j), put(u / v), put(u % v), put(a / b), put(a % b), put(U64(a) / b), put(U64(a) % b);
  put(a / 8), put(a % 8), put(a / 7), put(i / 7), put(u % 7);
  put(i << v), put(i >> v), put(u >> v), put(a << v), put(a >> v), put(U64(a) >> v);
  put(int(f)), put(unsigned(f)), put((long long)f), put(U64(f)), put(short(f));
  put(int(x)), put(unsigned(x)), put((long long)x), put(U64(x));
  put(float(i)), put(float(u)), put(float(a)), put(float(U64(a)));
  put(double(i)), put(double(u)), put(double(a)), put(double(U64(a)));
  put((signed char)a), put((unsigned short)i), put(min(a, b)), put(max(u, v)), put(u < v), put(U64(a) < b);
  put(f < j ? f : float(j)), put(fmaxf(f, j)), put(floor(x)), put(rintf(f)), put(sqrt(x)), put(fabs(x));
  put(__dp4a(i, j, 5)), put(__dp4a(u, v, 5u)), put(__popc(u)), put(__brev(u));
  put(__half_as_ushort(__float2half(f))), put(__half2float(__ushort_as_half(u)));
}

__global__ void inVectors(U64 *out, const long long *integers, const double *reals) {
  const int own = blockIdx.x * Count + threadIdx.x;
  int next = 0;
  compute(integers[threadIdx.x], integers[blockIdx.x], reals[threadIdx.x],
          [&](auto value) { out[next++ * Count * Count + own] = bitsOf(value); });
}

// Recursion leaves this to the fallback, whose arithmetic is LLVM's.
__device__ void alone(U64 *out, const long long *integers, const double *reals, int own) {
  if (own > 0)
    alone(out, integers, reals, own - 1);
  int next = 0;
  compute(integers[own], integers[blockIdx.x], reals[own],
          [&](auto value) { out[next++ * Count * Count + blockIdx.x * Count + own] = bitsOf(value); });
}
__global__ void byThread(U64 *out, const long long *integers, const double *reals) {
  alone(out, integers, reals, Count - 1);
}

template <class T, int N> T *managed(const T (&values)[N]) {
  T *copy;
  cudaMallocManaged(&copy, sizeof values);
  return static_cast<T *>(memcpy(copy, values, sizeof values));
}

U64 zeros[Results * Count * Count];

int main() {
  const long long *integers = managed<long long, Count>(
      {0, 1, -1, 2, 7, -7, 31, 32, 63, 64, 0x7c01, 0x83ff, 0x7fffffff, -0x80000000LL, 0x80000000, 0xffffffff,
       0x100000000, 0x80ff7f01, 0x1000001000000001, 0x7fffffffffffffff, -0x7fffffffffffffff - 1, -1000003,
       123456789012, -0x1234567812345678});
  const double *reals = managed<double, Count>(
      {0, -0.0, 0.5, -0.5, 2.5, -3.5, 1e-7, 1e-40, 65519, 65520, 0x1p31 - 0.5, 0x1p31, -0x1p31 - 1, 3e9, 0x1p32,
       0x1p63, -0x1p63, 1e19, 0x1p64, 1e300, -1e300, INFINITY, -INFINITY, NAN});
  U64 *got = managed(zeros), *wanted = managed(zeros);
  inVectors<<<Count, Count>>>(got, integers, reals);
  byThread<<<Count, 1>>>(wanted, integers, reals);
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < Results * Count * Count; ++i)
    if (got[i] != wanted[i] && wrong++ < 10)
      printf("result %d of operands %d and %d is %llx, not %llx\n", i / Count / Count, i % Count,
             i / Count % Count, got[i], wanted[i]);
  return wrong != 0;
}
