// Each instantiation of each kind of kernel finds its own binding, with both compilers.
// RUN: %unwarp -Ofc=max --extended-lambda -Werror=unoptimized -Xcompiler -Wall,-Werror %s -o %t
// RUN: %t | FileCheck %s
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 -Ofc=max --extended-lambda -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s %}
// clang-format off
#include <array>
#include <sys/stat.h>
#include <type_traits>
using namespace std;

// The runtime learns a kernel's shared size only from its binding, so that shows which it found.
template <class Kernel> static void showBinding(Kernel *kernel) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernel);
  printf("%d ", int(attributes.sharedSizeBytes));
}
#define RESERVE(bytes) __shared__ char reserved[bytes]; reserved[0] = 0

namespace { struct Hidden { char bytes[3]; }; }
typedef struct { char bytes[5]; } Unnamed;
enum class Mode : long { Low = -4, High = 7 };
template <class T> struct Outer { struct Inner { T values[2]; }; };
template <class T, int N> struct Fixed { T values[N]; };
template <class T> struct Twice { T values[2]; };
__device__ float halve(float x) { return x / 2; }
__device__ int halve(int x) { return x / 2; }

template <class T> __global__ void byType() { RESERVE(sizeof(T)); }
template <Mode M, unsigned long long U, char C> __global__ void byValue() { RESERVE(long(M) + U % 10 + C); }
template <template <class> class Wrap, class... Ts> __global__ void byTemplate() { RESERVE((sizeof(Wrap<Ts>) + ...)); }
template <int (*F)(int), int..., class = void> __global__ void byFunction() { RESERVE(9); }
struct Pair { int first; __device__ int second() const { return 2; } };
template <int Pair::*, int (Pair::*)() const> __global__ void byMember() { RESERVE(7); }
template <class T, enable_if_t<is_integral_v<T>, int> = 0> __global__ void chosen(T) { RESERVE(1); }
template <class T, enable_if_t<!is_integral_v<T>, int> = 0> __global__ void chosen(T) { RESERVE(2); }

int destroyed;
struct Owner {
  int value = 4;
  Owner() = default;
  Owner(const Owner &other) : value(other.value + 1) {}
  ~Owner() { ++destroyed; }
};
__global__ void owns(Owner owner) { printf("owner %d\n", owner.value++); }
__global__ void scale(int, float scale, const int (*)[2] = nullptr) { printf("%s %g\n", "scale", scale); }
__global__ void named(volatile int n) { decltype(n) copy = n; copy = 0; __builtin_assume(n > 0); printf("%s %d\n", __PRETTY_FUNCTION__, n); }
__global__ void refers(int &cell) { cell = 8; }
__managed__ int cell;

class Secret {
  int value = 9;
  struct Private { char bytes[11]; };
  friend __global__ void reveal(Secret);
public:
  static void launch() { byType<Private><<<1, 1>>>(); }
};
__global__ void reveal(Secret secret) { printf("secret %d\n", secret.value); }

template <class F> __global__ void apply(F f) { RESERVE(sizeof(F)); printf("lambda %g\n", double(f())); }
template <class F> void run(F f) {
  showBinding(apply<F>);
  fflush(stdout);
  apply<<<1, 1>>>(f);
  cudaDeviceSynchronize();
}
template <class T> struct Holder {
  T member;
  template <int N> void go();
};
template <class U> template <int N> void Holder<U>::go() {
  const U copy = member;
  const char small = char(N + member * 0);
  run([=] __device__ { return small + copy; });
}

// Closures keep their types, and may stand anywhere in a kernel's arguments.
template <class F> struct Wrapper {
  template <int N> struct Nested {
    F f;
    __device__ auto operator()() const { return f() * N; }
  };
};
template <class F> void nested(F f) { run(typename Wrapper<F>::template Nested<2>{f}); }
template <class T, class... Rest> void uneven(T first, double second, Rest... rest) {
  run([=] __device__ {
    if constexpr (sizeof(T) == 1)
      return (first + ... + rest);
    else
      return second + first;
  });
}
template <class T> void local() {
  struct Local {
    T value;
    __device__ T operator()() const { return value; }
  };
  run(Local{3});
}
__device__ int one, two;
template <int &Cell> __global__ void byReference() { RESERVE(&Cell == &one ? 1 : 2); }
template <template <class, int> class Wrap> __global__ void byMixedTemplate() { RESERVE(sizeof(Wrap<char, 3>)); }
template <class T, int N> struct Padded { T values[N + 1]; };
template <template <class, class, int, bool> class Wrap> __global__ void byLongTemplate() { RESERVE(sizeof(Wrap<char, short, 2, true>)); }
template <class A, class B, int N, bool> struct Firsts { A values[N]; };
template <class A, class B, int N, bool> struct Seconds { B values[N]; };
template <class T> __global__ void byElement() { RESERVE(sizeof(remove_extent_t<T>)); }
template <int N, class... Ts> __global__ void constPointers(const Ts *const... cells) { printf("%d ", (N + ... + *cells)); }
template <int N, class... Ts> __global__ void constValues(const Fixed<const Ts, 1>... values) { printf("%d\n", (N + ... + values.values[0])); }

// The host compiler has no warning for a member that takes the name of its own type.
template <class T> struct Renaming { using Twice = Twice<T>; Twice pair; Mode Mode; };

int main(int argc, char **) {
  showBinding(byType<Hidden>);
  showBinding(byType<const Unnamed>);
  showBinding(byType<Outer<short>::Inner[3]>);
  showBinding(byType<Fixed<int (*)(float), 2>>);
  showBinding(byType<array<struct stat *, 3>>);
  showBinding(byValue<Mode::Low, ~0ULL, 3>);
  showBinding(byValue<Mode::High, 1, -2>);
  showBinding(byTemplate<Twice, char, int>);
  showBinding(byFunction<halve, 1, 2>);
  showBinding(byMember<&Pair::first, &Pair::second>);
  showBinding(static_cast<void (*)(int)>(chosen));
  showBinding(static_cast<void (*)(float)>(chosen));
  printf("\n");
  // CHECK: 3 5 12 16 24 4 6 10 9 7 1 2

  owns<<<1, 2>>>(Owner());
  scale<<<1, 1>>>(0, 1.5f);
  named<<<1, 1>>>(3);
  refers<<<1, 1>>>(cell);
  reveal<<<1, 1>>>(Secret());
  Secret::launch();
  cudaDeviceSynchronize();
  printf("destroyed %d, cell %d\n", destroyed, cell);
  // CHECK-COUNT-2: owner 4
  // CHECK-NEXT: scale 1.5
  // CHECK-NEXT: void named(volatile int) 3
  // CHECK-NEXT: secret 9
  // CHECK-NEXT: destroyed 1, cell 8

  Holder<char>{1}.go<1>();
  Holder<double>{0.5}.go<1>();
  Holder<int>{5}.go<2>();
  const short outer = short(argc);
  auto inner = [=] __device__ { return outer; };
  run([=, extra = 2L] __device__ { return inner() + extra; });
  // CHECK-NEXT: 2 lambda 2
  // CHECK-NEXT: 16 lambda 1.5
  // CHECK-NEXT: 8 lambda 7
  // CHECK-NEXT: 16 lambda 3

  nested(inner);
  nested([] __device__ { return 4; });
  uneven('\1', 0.5, 2, 3);
  uneven(1, 0.5);
  local<short>();
  local<long>();
  // CHECK-NEXT: 2 lambda 2
  // CHECK-NEXT: 1 lambda 8
  // CHECK-NEXT: lambda 6
  // CHECK-NEXT: lambda 1.5
  // CHECK-NEXT: 2 lambda 3
  // CHECK-NEXT: 8 lambda 3

  showBinding(byReference<one>);
  showBinding(byReference<two>);
  showBinding(byMixedTemplate<Fixed>);
  showBinding(byMixedTemplate<Padded>);
  showBinding(byLongTemplate<Firsts>);
  showBinding(byLongTemplate<Seconds>);
  showBinding(byElement<char[]>);
  showBinding(byElement<double[]>);
  fflush(stdout);
  constPointers<1><<<1, 1>>>(&cell, &cell);
  constValues<2><<<1, 1>>>(Fixed<const int, 1>{{3}});
  cudaDeviceSynchronize();
  // CHECK-NEXT: 1 2 3 4 2 4 1 8 17 5
}
