// The algorithms from which Thrust builds all the others.
#ifndef UNWARP_THRUST_ALGORITHMS_H
#define UNWARP_THRUST_ALGORITHMS_H

#if __cplusplus < 201703L
#include <unwarp/thrust/sequential.h>
#else

#include <thrust/detail/function.h>
#include <thrust/detail/seq.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <unwarp/parallel/scan.h>
#include <unwarp/thrust/memory.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

using unwarp::parallel::Index;
template <class Iterator> using ValueOf = typename thrust::iterator_value<Iterator>::type;

// Device work that has waited for its stream.
class Turn {
public:
  template <class Derived>
  explicit Turn(execution_policy<Derived> &Policy)
      : Timer((awaitTurn(Policy),
               unwarp::parallel::resolve(get_stream(thrust::detail::derived_cast(Policy)))),
              "Thrust") {}

private:
  unwarp::ProfiledCall Timer;
  WorkScope Scope;
};

template <class Iterator> auto unwrapped(Iterator Position) {
  return thrust::detail::try_unwrap_contiguous_iterator(Position);
}

template <class Iterator> auto readerOf(Iterator First) {
  return [Items = unwrapped(First)](Index I) -> ValueOf<Iterator> { return *(Items + I); };
}

template <class Iterator> auto writerOf(Iterator First) {
  return [Items = unwrapped(First)](Index I, const auto &Value) { *(Items + I) = Value; };
}

template <class Derived, class Iterator, class Size, class Function>
Iterator for_each_n(execution_policy<Derived> &Policy, Iterator First, Size Count, Function Visit) {
  if (Count <= 0)
    return First;
  Turn Mine(Policy);
  const thrust::detail::wrapped_function<Function, void> Call(Visit);
  unwarp::parallel::forEach(Count, [=](Index I) { Call(*(First + I)); });
  return First + Count;
}

template <class Derived, class Iterator, class Function>
Iterator for_each(execution_policy<Derived> &Policy, Iterator First, Iterator Last,
                  Function Visit) {
  return cuda_cub::for_each_n(Policy, First, Last - First, Visit);
}

template <class Iterator>
constexpr bool IsRandomAccess =
    std::is_convertible_v<typename thrust::iterator_traversal<Iterator>::type,
                          random_access_traversal_tag>;

// Other iterators of the host, such as those of vector<bool>, are not safe to share among threads.
template <class Iterator>
constexpr bool IsShareable =
    thrust::is_contiguous_iterator<Iterator>::value ||
    (IsRandomAccess<Iterator> &&
     !std::is_same_v<typename thrust::iterator_system<Iterator>::type, cpp::tag>);

template <class Derived, class Input, class Size, class Output>
Output copy_n(execution_policy<Derived> &Policy, Input First, Size Count, Output Result) {
  if (Count <= 0)
    return Result;
  Turn Mine(Policy);
  if constexpr (IsRandomAccess<Input> && IsShareable<Output>) {
    unwarp::parallel::forEach(Count, 16384,
                              [From = unwrapped(First), To = unwrapped(Result)](Index I) {
                                *(To + I) = thrust::raw_reference_cast(*(From + I));
                              });
    return Result + Count;
  } else {
    for (; Count > 0; --Count, ++First, ++Result)
      *Result = static_cast<ValueOf<Input>>(*First);
    return Result;
  }
}

template <class Derived, class Input, class Output>
Output copy(execution_policy<Derived> &Policy, Input First, Input Last, Output Result) {
  if constexpr (IsRandomAccess<Input>) {
    return cuda_cub::copy_n(Policy, First, Last - First, Result);
  } else {
    Turn Mine(Policy);
    for (; First != Last; ++First, ++Result)
      *Result = *First;
    return Result;
  }
}

template <class Derived, class Input, class Stencil, class Output, class Predicate>
Output copy_if(execution_policy<Derived> &Policy, Input First, Input Last, Stencil Flags,
               Output Result, Predicate Keep) {
  Turn Mine(Policy);
  const thrust::detail::wrapped_function<Predicate, bool> Test(Keep);
  const auto From = unwrapped(First);
  const auto To = unwrapped(Result);
  const bool InPlace = unwarp::parallel::isInPlace(From, To);
  const auto Place = [&](Index I, bool Kept, Index Rank) {
    if (Kept)
      *(To + Rank) = thrust::raw_reference_cast(*(From + I));
  };
  return Result + unwarp::parallel::partition(
                      Last - First, [&](Index I) { return Test(*(Flags + I)); }, Place, InPlace);
}

template <class Derived, class Input, class T, class Op>
T reduce(execution_policy<Derived> &Policy, Input First, Input Last, T Initial, Op Combine) {
  Turn Mine(Policy);
  return unwarp::parallel::reduce<T>(Last - First, readerOf(First), Combine, Initial);
}

template <class Derived, class Input, class Output, class Op>
Output inclusive_scan(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                      Op Combine) {
  Turn Mine(Policy);
  unwarp::parallel::scan<true, ValueOf<Input>>(Last - First, readerOf(First), writerOf(Result),
                                               Combine, std::nullopt);
  return Result + (Last - First);
}

template <class Derived, class Input, class Output, class T, class Op>
Output exclusive_scan(execution_policy<Derived> &Policy, Input First, Input Last, Output Result,
                      T Initial, Op Combine) {
  Turn Mine(Policy);
  unwarp::parallel::scan<false, T>(Last - First, readerOf(First), writerOf(Result), Combine,
                                   Initial);
  return Result + (Last - First);
}

// The forms with a comparison run Thrust's sequential code. The shorter ones lead to those.
#define UNWARP_THRUST_SEQUENTIAL(name)                                                             \
  template <class Derived, class... Arguments,                                                     \
            class = std::enable_if_t<sizeof...(Arguments) == 6>>                                   \
  auto name(execution_policy<Derived> &Policy, Arguments... All) {                                 \
    Turn Mine(Policy);                                                                             \
    thrust::detail::seq_t Sequential;                                                              \
    return name(Sequential, All...);                                                               \
  }
UNWARP_THRUST_SEQUENTIAL(merge)
UNWARP_THRUST_SEQUENTIAL(set_difference)
UNWARP_THRUST_SEQUENTIAL(set_intersection)
UNWARP_THRUST_SEQUENTIAL(set_symmetric_difference)
UNWARP_THRUST_SEQUENTIAL(set_union)
#undef UNWARP_THRUST_SEQUENTIAL

} // namespace cuda_cub
THRUST_NAMESPACE_END

#endif
#endif
