// The fallback gets a GPU's answers, in every instantiation of a template.
// RUN: %unwarp -Ofc=max --lowering=fibers -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
// RUN: %unwarp --translate --lowering=fibers %s -o %t.cpp && FileCheck %s --check-prefix TEXT < %t.cpp
// RUN: c++ $(%unwarp --cflags) -Wall -Werror %t.cpp $(%unwarp --libs) -o %t && %t | FileCheck %s
// RUN: %if clang++-22 %{ clang++-22 -Wall -Werror $(%unwarp --cflags) -fsyntax-only %t.cpp %}
// clang-format off
#include <climits>

struct Wide {
  float value;
  __host__ __device__ Wide(float value) : value(value) {}
  __host__ __device__ Wide(double value) : value(value) {}
};
template <class T> __host__ __device__ Wide operator/(Wide a, T b) { return a.value / Wide(float(b)).value; }

template <class A, class B> __device__ auto quotient(A a, B b) { return a / b; }
template <class A, class B> __device__ auto mixed(A a, B b) { return a / b; }
template <class... Ts> __device__ int folded(Ts... values) { return (... / values); }
template <class To, class From> __device__ To cast(From x) { return (To)x; }
template <class To, class From> __device__ To returned(From x) { return x; }
template <class To, class From> __device__ To assigned(From x) { To a = x, b = a; b = x; return a == b ? a : 1; }
__device__ int identity(int x) { return x; }
template <class From> __device__ int passed(From x) { return identity(x); }
constexpr int shifted(int x, int n) { return x << n; }
static_assert(shifted(1, 4) == 16);

// Constants that cannot trap are left alone.
// TEXT: (s32)x / (s32)3U{{.*}}(s32)x >> (s32)2U{{.*}}srem32
__device__ int plain(int x, int y) { return x / 3 + (x >> 2) + x % y; }

__global__ void probe(int zero, int minusOne, int forty, float huge) {
  printf("%d %d %g %g %d %d\n", quotient(INT_MIN, minusOne), INT_MIN % minusOne, quotient(1.0, 4),
         mixed(Wide(3.0), 2).value, mixed(7, 2), folded(100, 5, 2));
  // CHECK: -2147483648 0 0.25 1.5 3 10
  volatile int sink = forty / zero + plain(1, zero);
  sink %= zero;

  long long wide = 1;
  unsigned char narrow = 200;
  wide <<= forty;
  narrow >>= forty;
  printf("%d %d %u %lld %d %d\n", 1 << forty, -8 >> forty, 8u >> forty, wide, narrow, shifted(1, forty));
  // CHECK-NEXT: 0 -1 0 1099511627776 0 0

  int sum = 5;
  sum += huge;
  printf("%d %d %u %d %d %g %g\n", sum, cast<int>(-huge), returned<unsigned>(-huge), assigned<int>(huge),
         cast<int>(7L), cast<Wide>(2.5f).value, assigned<float>(0.5));
  // CHECK-NEXT: 2147483647 -2147483648 0 2147483647 7 2.5 0.5
  printf("%d %d\n", passed(huge), passed(double(huge)));
  // CHECK-NEXT: 2147483647 2147483647

  struct { unsigned bits : 3; } field{6};
  const int negative = field.bits / minusOne;
  field.bits /= forty / 20;
  printf("%d %d\n", negative, field.bits);
  // CHECK-NEXT: -6 3

  const int tooFar = 40, none = 0;
  const float tooLarge = 1e20f;
  printf("%d %d %d %d\n", 1 << tooFar, -8 >> tooFar, 7 / none, int(tooLarge));
  // CHECK-NEXT: 0 -1 -1 2147483647
}

int main() {
  probe<<<1, 1>>>(0, -1, 40, 1e20f);
  return cudaDeviceSynchronize();
}
