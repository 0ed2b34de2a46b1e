// Since CUDA 12.4 Thrust's tuples are libcu++'s, so programs mix the two libraries' functions.
#ifndef UNWARP_UNWARP_THRUST_TUPLES_H
#define UNWARP_UNWARP_THRUST_TUPLES_H

#if __cplusplus >= 201703L

#include <cuda/std/tuple>
#include <thrust/pair.h>
#include <thrust/tuple.h>

THRUST_NAMESPACE_BEGIN

template <class Iterators> class zip_iterator;

template <class... Iterators>
zip_iterator<tuple<Iterators...>> make_zip_iterator(std::tuple<Iterators...> All) {
  return std::apply([](Iterators... Each) { return tuple<Iterators...>(Each...); }, All);
}

template <class... Ts> tuple(Ts...) -> tuple<Ts...>;
template <class First, class Second> pair(First, Second) -> pair<First, Second>;

// For structured bindings, as are the traits below.
template <int N, class Head, class Tail> decltype(auto) get(detail::cons<Head, Tail> &&All) {
  using Element = typename tuple_element<N, detail::cons<Head, Tail>>::type;
  return static_cast<Element &&>(THRUST_NS_QUALIFIER::get<N>(All));
}

namespace detail {
template <class...> class tuple_of_iterator_references;
} // namespace detail

THRUST_NAMESPACE_END

template <class... Ts>
struct std::tuple_size<THRUST_NS_QUALIFIER::tuple<Ts...>>
    : std::integral_constant<
          size_t, THRUST_NS_QUALIFIER::tuple_size<THRUST_NS_QUALIFIER::tuple<Ts...>>::value> {};
template <size_t N, class... Ts>
struct std::tuple_element<N, THRUST_NS_QUALIFIER::tuple<Ts...>>
    : std::tuple_element<N, std::tuple<Ts...>> {};

template <class... Ts>
struct std::tuple_size<THRUST_NS_QUALIFIER::detail::tuple_of_iterator_references<Ts...>>
    : std::tuple_size<std::tuple<Ts...>> {};
template <size_t N, class... Ts>
struct std::tuple_element<N, THRUST_NS_QUALIFIER::detail::tuple_of_iterator_references<Ts...>>
    : std::tuple_element<N, std::tuple<Ts...>> {};

// A declaration in cuda::std itself would hide the standard library's functions.
namespace unwarp::thrust_tuples {
using THRUST_NS_QUALIFIER::get;
} // namespace unwarp::thrust_tuples

namespace cuda::std {
using namespace unwarp::thrust_tuples;
} // namespace cuda::std

#endif
#endif
