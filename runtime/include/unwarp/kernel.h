// What the translator writes into the user's own text: launches and kernel stubs. Every translated
// file includes it.
#ifndef UNWARP_KERNEL_H
#define UNWARP_KERNEL_H

#include <cuda_runtime.h>
#include <unwarp/extended_lambdas.h>
#include <unwarp/launch.h>
#include <unwarp/lenient.h>

namespace unwarp {
namespace {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
inline cudaStream_t orDefault(cudaStream_t Stream) { return Stream ? Stream : cudaStreamPerThread; }
#else
inline cudaStream_t orDefault(cudaStream_t Stream) { return Stream; }
#endif

// `k<<<g, b>>>(x)` becomes `(Launch(g, b), k(x))`.
struct Launch : PendingLaunch {
  Launch(dim3 Grid, dim3 Block, size_t SharedSize = 0, cudaStream_t Stream = nullptr)
      : PendingLaunch({{Grid.x, Grid.y, Grid.z},
                       {Block.x, Block.y, Block.z},
                       SharedSize,
                       orDefault(Stream)}) {}
};

} // namespace
} // namespace unwarp

#ifdef __UNWARP_PARSE__
#include <unwarp/fallback.h>
#else

#include <unwarp/binding.h>
#include <unwarp/units.h>

// What only device code used is left without a use.
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-local-typedefs"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-const-variable"
#pragma clang diagnostic ignored "-Wunused-private-field"
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#endif

// nvcc accepts narrowing in braces. The rest are warnings that a compiler would have held back had
// it seen that the code came from a macro.
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wvla-cxx-extension"
#else
// A hint that nvcc has and g++ lacks.
#define __builtin_assume(condition) ((void)sizeof(condition))
#endif

namespace unwarp {

namespace detail {

// How a parameter waits for its threads. Scalars go by value, which drops `volatile` and
// `__restrict__`, and a reference goes as a pointer.
template <class T, bool IsObject = __is_class(T) || __is_union(T)> struct Passed {
  using Stored = T;
  using Argument = T;
};
template <class T> struct Passed<T, true> : Passed<T, false> {
  using Argument = const T &;
};
template <class T> struct Passed<T &, false> {
  using Stored = T *;
  struct Argument {
    Argument(T &Object) : Address(__builtin_addressof(Object)) {}
    T *Address;
  };
};

// In a template, g++ keeps a parameter's `__restrict__` in a signature that is made from its type.
template <class T> struct Unrestricted {
  using Type = T;
};
template <class T> struct Unrestricted<T *__restrict__> {
  using Type = T *;
};
template <class T> struct Unrestricted<T &__restrict__> {
  using Type = T &;
};
template <class T> struct Passed<T *__restrict__, false> : Passed<T *> {};
template <class T> struct Passed<T &__restrict__, false> : Passed<T &> {};

} // namespace detail

namespace {

// Calls Enroll ahead of the program's own constructors, which may use the kernel. g++ drops the
// priority of a constructor function that is a template, and takes quadratic time over static
// objects whose constructors do the work themselves.
struct Enrollment {
  UNWARP_INLINE explicit Enrollment(void (*Enroll)()) { Enroll(); }
};
template <void (*Enroll)()> __attribute__((init_priority(102))) Enrollment Enrolled{Enroll};

template <class Family, class InstanceKey, class Signature> struct Stub;
template <class Family, class InstanceKey, class... Declared>
struct Stub<Family, InstanceKey, void(Declared...)> {
  // Like all that depends on the Binding, this is instantiated only at the end of the file.
  template <void (*Self)(typename detail::Unrestricted<Declared>::Type...)>
  static void launch([[maybe_unused]] typename detail::Passed<Declared>::Argument... Values) {
    if constexpr (IsBound<Family, InstanceKey>) {
      using Found = Binding<Family, InstanceKey>;
      static_assert(Found::ParameterBytes ==
                        (sizeof(typename detail::Passed<Declared>::Stored) + ... + 0),
                    "the host and the device lay out this kernel's parameters differently");
      const void *const Addresses[] = {(const void *)__builtin_addressof(Values)..., nullptr};
      (void)&Enrolled<enroll<Self, Found::Twin>>;
      launchKernel(*Found::Twin, PendingLaunch::take(), Addresses);
    } else {
      launchMissingKernel();
    }
  }

private:
  template <auto Self, auto Described> __attribute__((cold, noinline)) static void enroll() {
    static const Registration Registered(*Described, (const void *)Self);
  }
};

} // namespace
} // namespace unwarp

#endif
#endif
