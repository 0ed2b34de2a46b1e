// The algorithms from which Thrust builds all the others.
// <thrust/system/cuda/detail/cpu_algorithms.h> includes this inside Thrust's back end.

using unwarp::parallel::Index;

// Device work that has waited for its stream.
class Turn {
public:
  template <class Derived>
  explicit Turn(execution_policy<Derived> &Policy)
      : Timer((awaitTurn(Policy), streamOf(Policy)), "Thrust") {}

private:
  unwarp::ProfiledCall Timer;
  WorkScope Scope;
};

template <class Iterator> auto unwrapped(Iterator Position) {
  return thrust::try_unwrap_contiguous_iterator(Position);
}

template <class Iterator> auto readerOf(Iterator First) {
  return [Items = unwrapped(First)](Index I) -> ValueOf<Iterator> { return *(Items + I); };
}

template <class Iterator> auto writerOf(Iterator First) {
  return [Items = unwrapped(First)](Index I, const auto &Value) { *(Items + I) = Value; };
}

template <class Task, class... Passed> void requireCpu(Passed &...) {
  if (!::unwarp::canRunOnDevice<Task, Passed...>())
    throw_on_error(cudaErrorNoKernelImageForDevice, "cannot run on this CPU");
}

// Makes one of the tasks below run as device code, once it is the stream's turn.
template <class Task, class Derived, class... Passed>
void perform(execution_policy<Derived> &Policy, Passed &&...Arguments) {
  requireCpu<Task>(Arguments...);
  Turn Mine(Policy);
  unwarp::onDevice<Task>(Arguments...);
}

template <class Derived>
constexpr bool MayReturnEarly = std::is_same_v<Derived, par_nosync_t> ||
                                std::is_base_of_v<execute_on_stream_nosync_base<Derived>, Derived>;

// The same for a task with no result. Under par_nosync it is only queued, so a graph can capture
// it.
template <class Task, class Derived, class... Passed>
void start(execution_policy<Derived> &Policy, Passed... Arguments) {
#ifndef __UNWARP_PARSE__
  if constexpr (MayReturnEarly<Derived>)
    if (!::unwarp::insideDeviceCode()) {
      requireCpu<Task>(Arguments...);
      const auto Work = [Arguments...]() mutable {
        WorkScope Scope;
        // --check takes only the stack for the task's own.
        [](Passed... Own) { unwarp::onDevice<Task>(Own...); }(Arguments...);
      };
      return throw_on_error(unwarp::enqueue(streamOf(Policy), Work, "Thrust"),
                            "cannot use the stream");
    }
#endif
  perform<Task>(Policy, Arguments...);
}

struct ForEach {
  template <class Iterator, class Function>
  static void run(Iterator First, Index Count, Function &Visit) {
    const thrust::detail::wrapped_function<Function, void> Call{Visit};
    unwarp::parallel::forEach(Count, [=](Index I) { Call(*(First + I)); });
  }
};

template <class Derived, class Iterator, class Size, class Function>
Iterator for_each_n(execution_policy<Derived> &Policy, Iterator First, Size Count, Function Visit) {
  if (Count <= 0)
    return First;
  start<ForEach>(Policy, First, Index(Count), Visit);
  return First + Count;
}

template <class Derived, class Iterator, class Function>
Iterator for_each(execution_policy<Derived> &Policy, Iterator First, Iterator Last,
                  Function Visit) {
  return cuda_cub::for_each_n(Policy, First, Last - First, Visit);
}

// Thrust's own form goes by way of tuples, which take long to compile.
struct Transform {
  template <class Function, class Output, class... Input>
  static void run(Function &Convert, Index Count, Output To, Input... From) {
    unwarp::parallel::forEach(Count, [=](Index I) mutable {
      *(To + I) = Convert(thrust::raw_reference_cast(*(From + I))...);
    });
  }
};

template <class Derived, class Input, class Output, class Function>
Output transform(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                 Function Convert) {
  if (First != Last)
    start<Transform>(Policy, Convert, Index(Last - First), unwrapped(Result), unwrapped(First));
  return Result + (Last - First);
}

template <class Derived, class Input, class Other, class Output, class Function>
Output transform(execution_policy<Derived> &Policy, Input First, Input Last, Other Second,
                 Output Result, Function Convert) {
  if (First != Last)
    start<Transform>(Policy, Convert, Index(Last - First), unwrapped(Result), unwrapped(First),
                     unwrapped(Second));
  return Result + (Last - First);
}

template <class Iterator>
constexpr bool IsRandomAccess =
    std::is_convertible_v<typename thrust::iterator_traversal<Iterator>::type,
                          random_access_traversal_tag>;

// A policy that the program chose vouches for every iterator. Otherwise each speaks for itself.
template <class Derived, class Iterator>
constexpr bool IsOfHost =
    !IsRandomAccess<Iterator> ||
    (std::is_same_v<Derived, tag> &&
     std::is_same_v<typename thrust::iterator_system<Iterator>::type, cpp::tag>);

// Room for items on their way from one side to the other, which are bytes to both.
template <class T> auto stagingFor(Index Count) {
  const auto Free = [Count](T *Items) { std::allocator<T>().deallocate(Items, Count); };
  return std::unique_ptr<T[], decltype(Free)>(std::allocator<T>().allocate(Count), Free);
}

struct Copy {
  template <class Input, class Output> static void run(Input From, Index Count, Output To) {
    unwarp::marks::allowHostMemory();
    unwarp::parallel::forEach(
        Count, 16384, [=](Index I) { *(To + I) = thrust::raw_reference_cast(*(From + I)); });
  }
};

struct Stage {
  template <class Input, class T> static void run(Input From, Index Count, T *To) {
    unwarp::marks::allowHostMemory();
    unwarp::parallel::forEach(Count, 16384, [=](Index I) { new (To + I) T(readerOf(From)(I)); });
  }
};

// The host's iterators work on the host, and the device's on the device.
template <class Derived, class Input, class Size, class Output>
Output copy_n(execution_policy<Derived> &Policy, Input First, Size Count, Output Result) {
  using T = ValueOf<Input>;
  constexpr bool IsArray = thrust::is_contiguous_iterator<Input>::value;
  if (Count <= 0)
    return Result;
  if constexpr (IsOfHost<Derived, Output> && !(thrust::is_contiguous_iterator<Output>::value &&
                                               std::is_same_v<T, ValueOf<Output>>)) {
    if constexpr (IsArray || IsOfHost<Derived, Input>) {
      Turn Mine(Policy);
      for (; Count > 0; --Count, ++First, ++Result)
        *Result = static_cast<T>(*First);
      return Result;
    } else {
      const auto Staged = stagingFor<T>(Count);
      perform<Stage>(Policy, First, Index(Count), Staged.get());
      return std::copy_n(Staged.get(), Count, Result);
    }
  } else if constexpr (IsOfHost<Derived, Input> && !IsArray) {
    const auto Staged = stagingFor<T>(Count);
    std::uninitialized_copy_n(First, Count, Staged.get());
    perform<Copy>(Policy, Staged.get(), Index(Count), unwrapped(Result));
    return Result + Count;
  } else {
    start<Copy>(Policy, unwrapped(First), Index(Count), unwrapped(Result));
    return Result + Count;
  }
}

template <class Derived, class Input, class Output>
Output copy(execution_policy<Derived> &Policy, Input First, Input Last, Output Result) {
  if constexpr (IsRandomAccess<Input>) {
    return cuda_cub::copy_n(Policy, First, Last - First, Result);
  } else {
    const std::vector<ValueOf<Input>> Items(First, Last);
    Result = cuda_cub::copy_n(Policy, Items.begin(), Items.size(), Result);
    awaitTurn(Policy);
    return Result;
  }
}

struct CopyIf {
  template <class Input, class Stencil, class Output, class Predicate>
  static void run(Input From, Index &Count, Stencil Flags, Output To, Predicate &Keep) {
    const thrust::detail::wrapped_function<Predicate, bool> Test{Keep};
    const auto Place = [&](Index I, bool Kept, Index Rank) {
      if (Kept)
        *(To + Rank) = thrust::raw_reference_cast(*(From + I));
    };
    Count = unwarp::parallel::partition(
        Count, [&](Index I) { return Test(*(Flags + I)); }, Place,
        unwarp::parallel::isInPlace(From, To));
  }
};

template <class Derived, class Input, class Stencil, class Output, class Predicate>
Output copy_if(execution_policy<Derived> &Policy, Input First, Input Last, Stencil Flags,
               Output Result, Predicate Keep) {
  Index Count = Last - First;
  perform<CopyIf>(Policy, unwrapped(First), Count, Flags, unwrapped(Result), Keep);
  return Result + Count;
}

template <class Op, class Input, class T>
using Accumulator = std::decay_t<std::invoke_result_t<Op &, T, ValueOf<Input>>>;

struct Reduce {
  template <class Input, class T, class Op, class Output>
  static void run(Input First, Index Count, T &Initial, Op &Combine, Output Result) {
    using Total = Accumulator<Op, Input, T>;
    *Result = unwarp::parallel::reduce<Total>(Count, readerOf(First), Combine, Initial);
  }
};

template <class Derived, class Input, class T, class Op>
T reduce(execution_policy<Derived> &Policy, Input First, Input Last, T Total, Op Combine) {
  perform<Reduce>(Policy, First, Index(Last - First), Total, Combine, std::addressof(Total));
  return Total;
}

template <class Derived, class Input, class Size, class T, class Op>
T reduce_n(execution_policy<Derived> &Policy, Input First, Size Count, T Initial, Op Combine) {
  return cuda_cub::reduce(Policy, First, First + Count, Initial, Combine);
}

// Thrust's own form would first convert each result to T.
struct TransformReduce {
  template <class Input, class Function, class T, class Op>
  static void run(Input First, Index Count, Function &Convert, T &Total, Op &Combine) {
    const auto Get = [First, Call = Convert](Index I) mutable {
      return Call(thrust::raw_reference_cast(*(First + I)));
    };
    using Converted = std::invoke_result_t<std::decay_t<decltype(Get)> &, Index>;
    using Sum = std::decay_t<std::invoke_result_t<Op &, T, Converted>>;
    Total = unwarp::parallel::reduce<Sum>(Count, Get, Combine, Total);
  }
};

template <class Derived, class Input, class Function, class T, class Op>
T transform_reduce(execution_policy<Derived> &Policy, Input First, Input Last, Function Convert,
                   T Total, Op Combine) {
  if (First != Last)
    perform<TransformReduce>(Policy, unwrapped(First), Index(Last - First), Convert, Total,
                             Combine);
  return Total;
}

template <class Derived, class Input, class Output, class T, class Op>
void reduce_into(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                 T Initial, Op Combine) {
  start<Reduce>(Policy, First, Index(Last - First), Initial, Combine, unwrapped(Result));
}

struct Scan {
  template <class Input, class Output, class Op>
  static void run(Input First, Index Count, Output Result, Op &Combine) {
    unwarp::parallel::scan<true, ValueOf<Input>>(Count, readerOf(First), writerOf(Result), Combine,
                                                 std::nullopt);
  }
  template <class Input, class Output, class Op, class T>
  static void run(Input First, Index Count, Output Result, Op &Combine, T &Initial) {
    unwarp::parallel::scan<false, T>(Count, readerOf(First), writerOf(Result), Combine, Initial);
  }
};

template <class Derived, class Input, class Output, class Op>
Output inclusive_scan(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                      Op Combine) {
  start<Scan>(Policy, First, Index(Last - First), Result, Combine);
  return Result + (Last - First);
}

struct ScanFrom {
  template <class Input, class Output, class Op, class T>
  static void run(Input First, Index Count, Output Result, Op &Combine, T &Initial) {
    unwarp::parallel::scan<true, Accumulator<Op, Input, T>>(Count, readerOf(First),
                                                            writerOf(Result), Combine, Initial);
  }
};

template <class Derived, class Input, class Output, class T, class Op>
Output inclusive_scan(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                      T Initial, Op Combine) {
  start<ScanFrom>(Policy, First, Index(Last - First), Result, Combine, Initial);
  return Result + (Last - First);
}

template <class Derived, class Input, class Output, class T, class Op>
Output exclusive_scan(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                      T Initial, Op Combine) {
  start<Scan>(Policy, First, Index(Last - First), Result, Combine, Initial);
  return Result + (Last - First);
}

// The forms with a comparison run Thrust's sequential code. The shorter ones lead to those.
#define UNWARP_THRUST_SEQUENTIAL(name)                                                             \
  struct name##_task {                                                                             \
    template <class A, class B, class Output, class Compare>                                       \
    static void run(A FirstA, A LastA, B FirstB, B LastB, Output Result, Compare &Less,            \
                    Index &Count) {                                                                \
      thrust::detail::seq_t Sequential;                                                            \
      Count = name(Sequential, FirstA, LastA, FirstB, LastB, Result, Less) - Result;               \
    }                                                                                              \
  };                                                                                               \
  template <class Derived, class A, class B, class Output, class Compare>                          \
  Output name(execution_policy<Derived> &Policy, A FirstA, A LastA, B FirstB, B LastB,             \
              Output Result, Compare Less) {                                                       \
    Index Count = 0;                                                                               \
    perform<name##_task>(Policy, FirstA, LastA, FirstB, LastB, Result, Less, Count);               \
    return Result + Count;                                                                         \
  }
UNWARP_THRUST_SEQUENTIAL(merge)
UNWARP_THRUST_SEQUENTIAL(set_difference)
UNWARP_THRUST_SEQUENTIAL(set_intersection)
UNWARP_THRUST_SEQUENTIAL(set_symmetric_difference)
UNWARP_THRUST_SEQUENTIAL(set_union)
#undef UNWARP_THRUST_SEQUENTIAL
