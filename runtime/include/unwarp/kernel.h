// What the translator writes into the user's own text: launches, kernel stubs, shared variables
// and registrations. Every translated file includes it.
#ifndef UNWARP_KERNEL_H
#define UNWARP_KERNEL_H

#include <cuda_runtime.h>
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

#ifndef __UNWARP_PARSE__

#include <unwarp/operators.h>
#include <unwarp/primitives.h>
#include <unwarp/target.h>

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

// The parts of a key, which tells the instantiations of a template apart.
template <class...> struct Key;
template <auto> struct Value;
template <template <class...> class> struct Template;
template <class T> using Type = T;
template <class T, class Class> using MemberPointer = T Class::*;

// Something for `decltype` to look at.
template <class T> struct Sample {
  static T Object;
};

// A closure that can be told from others without its name: by the place of its lambda, and by the
// key of the function around that.
template <int Place, class Around, class Closure> struct Tagged : Closure {};

template <int Place, class Around, class Closure>
constexpr Tagged<Place, Around, Closure> tag(Closure &&Lambda) {
  return {static_cast<Closure &&>(Lambda)};
}

// Picks the side in a function whose body depends on __CUDA_ARCH__.
UNWARP_INLINE constexpr bool onDevice() {
  return !__builtin_is_constant_evaluated() && insideDeviceCode();
}

// The end of the file specializes this for each kernel, and for each instantiation with a key.
template <class Number, class InstanceKey> struct Binding : Binding<Number, void> {};

namespace detail {

// How a parameter waits for its threads. Scalars go by value, which drops `volatile` and
// `__restrict__`, and a reference goes as a pointer.
template <class T, bool IsObject = __is_class(T) || __is_union(T)> struct Passed {
  using Stored = T;
  using Argument = T;
  static T &get(const void *Address) { return *(T *)Address; }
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
  static T &get(const void *Address) { return **(T *const *)Address; }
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
template <class T> struct Passed<T *__restrict__> : Passed<T *> {};
template <class T> struct Passed<T &__restrict__> : Passed<T &> {};

// A thread's own copy of a parameter, made as on a GPU: with no constructor and no destructor.
template <class T> struct Copied {
  alignas(T) char Bytes[sizeof(T)];
  T &get(const void *Address) { return *(T *)__builtin_memcpy(Bytes, Address, sizeof(T)); }
};

template <class Declared, class Taken> struct Source : Passed<Declared> {};
template <class T> struct Source<T, T &> : Copied<T> {};

template <size_t...> struct Indices {};
#ifdef __clang__
template <class T, T... I> struct Sequence {
  using Type = Indices<I...>;
};
template <size_t N> using IndicesUpTo = typename __make_integer_seq<Sequence, size_t, N>::Type;
#else
template <size_t N> using IndicesUpTo = Indices<__integer_pack(N)...>;
#endif

template <class Thread, class Declared, class Taken, class Positions> struct Entry;
template <class Thread, class... Declared, class... Taken, size_t... I>
struct Entry<Thread, void(Declared...), void (*)(Taken...), Indices<I...>> {
  UNWARP_KERNEL_TARGET static void run([[maybe_unused]] const void *const *Arguments) {
    Thread::unwarpEntry()(Source<Declared, Taken>().get(Arguments[I])...);
  }
};

} // namespace detail

namespace {

template <int> struct KernelNumber;

// Calls Enroll ahead of the program's own constructors, which may use the kernel. g++ drops the
// priority of a constructor function that is a template, and takes quadratic time over static
// objects whose constructors do the work themselves.
struct Enrollment {
  UNWARP_INLINE explicit Enrollment(void (*Enroll)()) { Enroll(); }
};
template <void (*Enroll)()> __attribute__((init_priority(102))) Enrollment Enrolled{Enroll};

// Not forced inline, since gcov would then count each line that uses it twice.
template <class Tag, size_t Size, size_t Alignment> inline void *sharedAddress() {
  static constexpr SharedVariable Described{
      Size, alignof(Tag) > Alignment ? alignof(Tag) : Alignment, Tag::name()};
  return staticShared(Described);
}

template <int Number, class InstanceKey, class Signature> struct Stub;
template <int Number, class InstanceKey, class... Declared>
struct Stub<Number, InstanceKey, void(Declared...)> {
  // Like all that depends on the Binding, this is instantiated only at the end of the file.
  template <void (*Self)(typename detail::Unrestricted<Declared>::Type...), class Thread>
  static void launch(typename detail::Passed<Declared>::Argument... Values) {
    const void *const Addresses[] = {(const void *)__builtin_addressof(Values)..., nullptr};
    (void)&Enrolled<enroll<Self, Thread>>;
    launchKernel(Described<Thread>, PendingLaunch::take(), Addresses);
  }

private:
  static constexpr Parameter Parameters[] = {{sizeof(typename detail::Passed<Declared>::Stored),
                                              alignof(typename detail::Passed<Declared>::Stored),
                                              nullptr, nullptr}...,
                                             {}};

  template <class Thread, class Bound = Binding<KernelNumber<Number>, InstanceKey>>
  static constexpr Kernel describe() {
    static_assert(Bound::ParameterBytes == 0 ||
                      Bound::ParameterBytes ==
                          (sizeof(typename detail::Passed<Declared>::Stored) + ... + 0),
                  "the translator and the host compiler lay out a kernel's parameters differently");
    Kernel Result = Bound::describe();
    Result.Architecture = __CUDA_ARCH_LIST__;
    Result.Parameters = Parameters;
    Result.ParameterCount = sizeof...(Declared);
    Result.RunThread = detail::Entry<Thread, void(Declared...), decltype(Thread::unwarpEntry()),
                                     detail::IndicesUpTo<sizeof...(Declared)>>::run;
    return Result;
  }

  template <class Thread> static inline Kernel Described = describe<Thread>();

  template <auto Self, class Thread> __attribute__((cold, noinline)) static void enroll() {
    static const Registration Registered(Described<Thread>, (const void *)Self);
  }
};

} // namespace
} // namespace unwarp

// A `__shared__` declaration becomes a typedef and a tag, which is a new type in each
// instantiation. Each use casts the block's copy to that typedef, and so depends on no more
// template parameters than it did. Nothing constructs the variable, as on a GPU.
#define UNWARP_SHARED_TAG(Tag, text, alignment)                                                    \
  struct alignas(alignment) Tag {                                                                  \
    static constexpr const char *name() { return text; }                                           \
  }
#define UNWARP_SHARED(Type, Tag)                                                                   \
  (*(Type *)::unwarp::sharedAddress<Tag, sizeof(Type), alignof(Type)>())
#define UNWARP_DYNAMIC_SHARED(Type) (*(Type *)::unwarp::primitive::dynamicShared())

#define UNWARP_REGISTER_VARIABLE(number, space, name, linkName, ...)                               \
  __attribute__((constructor(102), cold)) static void unwarpEnrollVariable##number() {             \
    static const ::unwarp::Variable Described{                                                     \
        name, linkName, (void *)__builtin_addressof(__VA_ARGS__), sizeof(__VA_ARGS__),             \
        ::unwarp::VariableSpace::space};                                                           \
    static const ::unwarp::Registration Registered(Described);                                     \
  }

#endif
#endif
