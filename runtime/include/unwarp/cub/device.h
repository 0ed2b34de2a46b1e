// What CUB's device-wide algorithms share. These headers come by way of
// <cub/device/cpu_algorithms.cuh>, which first includes what they need of CCCL.
#ifndef UNWARP_CUB_DEVICE_H
#define UNWARP_CUB_DEVICE_H

#include <cstring>
#include <tuple>
#include <unwarp/parallel/loop.h>
#include <unwarp/task.h>

namespace unwarp::collective {

using parallel::Index;
template <class Iterator>
using ValueOf = typename ::cuda::std::iterator_traits<Iterator>::value_type;
template <class Iterator> using Limits = ::cuda::std::numeric_limits<ValueOf<Iterator>>;

// A stream, also where a literal 0 has lost its meaning by being forwarded.
struct StreamArgument {
  cudaStream_t Handle = nullptr;

  StreamArgument() = default;
  template <class T, std::enable_if_t<std::is_convertible_v<T, cudaStream_t>, int> = 0>
  StreamArgument(const T &Stream) : Handle(Stream) {}
  StreamArgument(long) {}
  operator cudaStream_t() const { return Handle; }
};

// The last arguments of a device-wide call. Older programs also pass a flag for debugging.
#define UNWARP_CUB_STREAM StreamArgument Stream = {}, bool = false

#define UNWARP_CUB_ALIAS(name, ...)                                                                \
  template <class... Arguments> static cudaError_t name(Arguments &&...All) {                      \
    return __VA_ARGS__(All...);                                                                    \
  }

// What a program calls. The whole call, its place in the stream included, is made as device code.
// Template arguments that the program spells out say nothing that the others do not.
#define UNWARP_CUB_TASK(name, ...)                                                                 \
  struct name##Task {                                                                              \
    template <class... Passed> static void run(cudaError_t &Status, Passed &...All) {              \
      Status = Algorithms::__VA_ARGS__(All...);                                                    \
    }                                                                                              \
  };

#define UNWARP_CUB_CALL(name)                                                                      \
  UNWARP_CUB_TASK(name, name)                                                                      \
  template <class..., class... Passed>                                                             \
  static cudaError_t name(void *Storage, size_t &Bytes, Passed... All) {                           \
    return ::unwarp::collective::call<name##Task>(Storage, Bytes, All...);                         \
  }

// Also the form that finds its own storage, and may have an environment after so many arguments.
#define UNWARP_CUB_CALL_WITH_ENVIRONMENT(name, arguments)                                          \
  UNWARP_CUB_CALL(name)                                                                            \
  template <class In, class Out, class... Passed, class = ValueOf<Out>>                            \
  static cudaError_t name(In Input, Out Output, Passed... All) {                                   \
    return callInEnvironment<name##Task>(std::make_index_sequence<arguments>(),                    \
                                         std::tie(Input, Output, All...));                         \
  }

#define UNWARP_CUB_CALL_WITH_CHANNELS(name)                                                        \
  template <int Channels, int Active>                                                              \
  UNWARP_CUB_TASK(name, name<Channels, Active>)                                                    \
  template <int Channels, int Active, class..., class... Passed>                                   \
  static cudaError_t name(void *Storage, size_t &Bytes, Passed... All) {                           \
    return ::unwarp::collective::call<name##Task<Channels, Active>>(Storage, Bytes, All...);       \
  }

template <class Task, class... Passed> cudaError_t call(Passed &...Arguments) {
  if (!canRunOnDevice<Task, cudaError_t, Passed...>())
    return cudaErrorNoKernelImageForDevice;
  cudaError_t Status = cudaSuccess;
  onDevice<Task>(Status, Arguments...);
  return Status;
}

template <class Environment, class Query = ::cuda::get_stream_t>
cudaStream_t streamIn(const Environment &Around) {
  if constexpr (std::is_convertible_v<Environment, cudaStream_t>)
    return Around;
  else if constexpr (std::conjunction_v<std::negation<std::is_empty<Environment>>,
                                        std::is_invocable<Query, const Environment &>>)
    return Query()(Around).get();
  else
    return nullptr;
}

// An environment matters only for its stream: the algorithms that take one need no storage, and
// always add in the same order.
template <class Task, size_t... Taken, class... Passed>
cudaError_t callInEnvironment(std::index_sequence<Taken...>, std::tuple<Passed &...> All) {
  static_assert(sizeof...(Passed) <= sizeof...(Taken) + 1, "too many arguments");
  cudaStream_t Stream = nullptr;
  if constexpr (sizeof...(Passed) > sizeof...(Taken))
    Stream = streamIn(std::get<sizeof...(Taken)>(All));
  size_t Bytes = 1;
  void *Storage = &Bytes;
  return call<Task>(Storage, Bytes, std::get<Taken>(All)..., Stream);
}

template <class Task> cudaError_t submit(cudaStream_t Stream, Task Work) {
  if (::unwarp::insideDeviceCode()) {
    Work();
    return cudaSuccess;
  }
  return enqueue(
      parallel::resolve(Stream),
      [Work]() mutable {
        parallel::WorkScope Scope;
        Work();
      },
      "CUB");
}

// A call without storage only asks how much it needs, and is never told zero.
template <class Task>
cudaError_t submit(void *Storage, size_t &Bytes, cudaStream_t Stream, Task Work,
                   size_t Needed = 1) {
  if (!Storage) {
    Bytes = Needed;
    return cudaSuccess;
  }
  if (Bytes < Needed)
    return cudaErrorInvalidValue;
  // A GPU would use it. A call in an environment has none.
  if (Storage != &Bytes && !::unwarp::insideDeviceCode())
    declareOperand({"the temporary storage", Operand::Written, Storage, Bytes});
  return submit(Stream, Work);
}

// The type that Output stores, or Otherwise if it does not say.
template <class Output, class Otherwise>
using StoredBy = std::conditional_t<std::is_void_v<ValueOf<Output>> ||
                                        std::is_same_v<ValueOf<Output>, cub::NullType> ||
                                        std::is_empty_v<ValueOf<Output>>,
                                    Otherwise, ValueOf<Output>>;

template <class Op, class Initial, class Input>
using Accumulator = std::decay_t<std::invoke_result_t<Op &, Initial, ValueOf<Input>>>;

template <class Iterator> auto readerOf(Iterator Input, Index First = 0) {
  return [=](Index I) -> ValueOf<Iterator> { return Input[First + I]; };
}

template <class Iterator> auto writerOf(Iterator Output, Index First = 0) {
  return [=](Index I, const auto &Value) { Output[First + I] = Value; };
}

} // namespace unwarp::collective

#endif
