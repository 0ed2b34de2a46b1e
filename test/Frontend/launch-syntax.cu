// Every way to spell a launch, and the C++ that nvcc accepts but Clang's defaults do not.
// RUN: %unwarp -Ofc=max --lowering=fibers -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
// clang-format off
#include <cinttypes>
#include <iostream>

__managed__ int total;
__global__ void add(int amount) { atomicAdd(&total, amount); }

template <class T> struct Box { static constexpr int size = sizeof(T); };
template <class T> __global__ void addSize() { atomicAdd(&total, T::size); }
template <class T> int blocks(int n) { return n; }
template <bool Flag, int N = 1> __global__ void addIf() { atomicAdd(&total, Flag * N); }
namespace outer { template <int N> __global__ void addFixed() { atomicAdd(&total, N); } }

using Kernel = void (*)(int);
struct Table {
  Kernel entries[2] = {add, add};
  Kernel get() const { return add; }
  template <int N> static Kernel pick() { return add; }
};
template <class T> void throughDependentName() { T::template pick<1>()<<<1, 1>>>(1); }

// None of these is a launch.
template <class T> struct Shown;
template <class T> std::ostream &operator<<(std::ostream &out, const Shown<T> &);
template <class T> struct Shown { friend std::ostream &operator<< <T>(std::ostream &, const Shown &); };
template <class T> struct Tight { friend std::ostream &operator<<<T>(std::ostream &, const Shown<T> &); };

static void show(const char *label) {
  cudaDeviceSynchronize();
  printf("%s %d\n", label, total);
  total = 0;
}

__noinline__ __host__ __device__ int narrow(double x) {
  register int narrowed[] = {x, 4000000000u};
  return narrowed[0];
}

inline __forceinline__ __device__ void twiceInline() {}
#if __has_builtin(__builtin_debugtrap)
void trap() { __builtin_debugtrap(); }
#endif

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#include <cstddef>
#include <complex>
template <class T> T neverInstantiated(T x) { using ::arg; return arg(x); }

int main(int argc, char **) {
  add << < 2, 3 >> > (1);
  add < < < 1, 1 > > > (10);
  add
      <<<1,
         1>>>
      (100);
  show("spaced"); // CHECK: spaced 116

  addSize<Box<Box<char>>><<<1, 1>>>();
  addIf<(2 > 1), 1 << 2><<<1, 8 >> 3>>>();
  addIf<1 < 2, 10><<<1, 1>>>();
  add<<<blocks<Box<Box<int>>>(2), Box<Box<char>>::size>>>(100);
  show("angles"); // CHECK: angles 215

  Table table, *pointer = &table;
  if (argc) (*table.entries[1])<<<1, 1>>>(1);
  if (!argc) {} else ::outer::addFixed<1><<<::dim3(1), 1>>>();
  pointer->get()<<<1, 1>>>(1);
  (void)(argc ? add : nullptr)<<<1, 1>>>(1);
  throughDependentName<Table>();
  for (int i = 0; i < 2; ++i) add<<<1, 1>>>(1), add<<<1, 1>>>(1);
  show("callees"); // CHECK: callees 9

  add<<<([] { add<<<1, 1>>>(1000); return 2; })(), 1>>>((add<<<1, 3>>>(100), 1));
  show("nested"); // CHECK: nested 1302

  try {
    add<<<5, 5>>>(argc ? throw 1 : 0);
  } catch (int) {
    add<<<1, 1>>>(7);
  }
  show("thrown"); // CHECK: thrown 7

  int lengths[argc + 1] = {narrow(2.5)};
  printf("old %" PRId64 "\n", int64_t(lengths[0])); // CHECK: old 2
}
