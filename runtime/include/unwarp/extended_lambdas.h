// nvcc's questions about closure types. In a file that asks any, the translator passes each
// extended lambda through extended(), which leaves its type as it is and records its kind.
#ifndef UNWARP_EXTENDED_LAMBDAS_H
#define UNWARP_EXTENDED_LAMBDAS_H

#include <type_traits>

namespace unwarp {

enum : unsigned { ForDevice = 1, ForBothSides = 2, SaysResult = 4 };

template <class Closure> struct KindQuestion {
  friend auto kindOf(KindQuestion);
};
template <class Closure, unsigned Kind> struct KindAnswer {
  using Type = Closure;
  friend auto kindOf(KindQuestion<Closure>) { return std::integral_constant<unsigned, Kind>(); }
};

template <unsigned Kind, class Closure>
constexpr typename KindAnswer<Closure, Kind>::Type extended(Closure &&Lambda) {
  return static_cast<Closure &&>(Lambda);
}

template <class T, class = void> inline constexpr unsigned LambdaKind = 0;
template <class T>
inline constexpr unsigned LambdaKind<T, decltype(void(kindOf(KindQuestion<T>())))> =
    decltype(kindOf(KindQuestion<T>()))::value;

template <unsigned Kind, class T>
inline constexpr bool IsExtendedLambda = (LambdaKind<std::remove_cv_t<T>> & Kind) == Kind;

} // namespace unwarp

#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (::unwarp::IsExtendedLambda<::unwarp::ForDevice, __VA_ARGS__>)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::unwarp::IsExtendedLambda<::unwarp::ForBothSides, __VA_ARGS__>)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::unwarp::IsExtendedLambda<::unwarp::ForDevice | ::unwarp::SaysResult, __VA_ARGS__>)

#endif
