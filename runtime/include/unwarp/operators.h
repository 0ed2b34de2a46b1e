// Puts GPU arithmetic into the user's own text: `a / b` becomes `a / operand(b)`, and a conversion
// to an integer type becomes `to<T>(x)`. Both are harmless for the types that need neither, so
// that one text serves every instantiation of a template.
#ifndef UNWARP_OPERATORS_H
#define UNWARP_OPERATORS_H

#include <unwarp/arithmetic.h>

namespace unwarp {
namespace gpu {
namespace detail {

template <class T> inline constexpr bool IsInteger = false;
template <> inline constexpr bool IsInteger<char> = true;
template <> inline constexpr bool IsInteger<signed char> = true;
template <> inline constexpr bool IsInteger<unsigned char> = true;
template <> inline constexpr bool IsInteger<short> = true;
template <> inline constexpr bool IsInteger<unsigned short> = true;
template <> inline constexpr bool IsInteger<int> = true;
template <> inline constexpr bool IsInteger<unsigned> = true;
template <> inline constexpr bool IsInteger<long> = true;
template <> inline constexpr bool IsInteger<unsigned long> = true;
template <> inline constexpr bool IsInteger<long long> = true;
template <> inline constexpr bool IsInteger<unsigned long long> = true;
template <class T> inline constexpr bool IsInteger<const T> = IsInteger<T>;
template <class T> inline constexpr bool IsInteger<volatile T> = IsInteger<T>;
template <class T> inline constexpr bool IsInteger<const volatile T> = IsInteger<T>;

template <class T> inline constexpr bool IsReal = false;
template <> inline constexpr bool IsReal<float> = true;
template <> inline constexpr bool IsReal<double> = true;

template <class T> struct Bare {
  using Type = T;
};
template <class T> struct Bare<T &> : Bare<T> {};
template <class T> struct Bare<volatile T> : Bare<T> {};
template <class T> struct Bare<const T> : Bare<T> {};
template <class T> struct Bare<const volatile T> : Bare<T> {};

template <class T> inline constexpr bool IsClass = __is_class(T) || __is_union(T);
template <bool> struct Only {};
template <> struct Only<true> {
  using Type = int;
};

} // namespace detail

// Numbers go by value, since no reference binds to a bit-field.
template <class To, class From, typename detail::Only<!detail::IsClass<From>>::Type = 0>
UNWARP_INLINE constexpr auto to(From Value) {
  using Target = typename detail::Bare<To>::Type;
  if constexpr (detail::IsReal<From> && detail::IsInteger<Target>)
    return toInteger<Target>(Value);
  else
    return Value;
}

template <class To, class From,
          typename detail::Only<detail::IsClass<typename detail::Bare<From>::Type>>::Type = 0>
UNWARP_INLINE constexpr From &&to(From &&Object) {
  return static_cast<From &&>(Object);
}

template <class T> struct Operand {
  T Value;
};

template <class T> UNWARP_INLINE constexpr Operand<T> operand(T Value) { return {Value}; }

#define UNWARP_ASSIGNING(op, ...)                                                                  \
  template <class L, class R> UNWARP_INLINE constexpr L &operator op## = (L & A, Operand<R> B) {   \
    const auto Result = __VA_ARGS__;                                                               \
    A = typename detail::Bare<L>::Type(to<L>(Result));                                             \
    return A;                                                                                      \
  }

#define UNWARP_GUARDED(op, function, Amount)                                                       \
  template <class L, class R> UNWARP_INLINE constexpr auto operator op(L A, Operand<R> B) {        \
    using Result = decltype(A op B.Value);                                                         \
    if constexpr (detail::IsInteger<Result>)                                                       \
      return function<Result>(Result(A), Amount(B.Value));                                         \
    else                                                                                           \
      return A op B.Value;                                                                         \
  }                                                                                                \
  UNWARP_ASSIGNING(op, A op B)

UNWARP_GUARDED(/, divide, Result)
UNWARP_GUARDED(%, remainder, Result)
UNWARP_GUARDED(<<, shiftLeft, unsigned)
UNWARP_GUARDED(>>, shiftRight, unsigned)
UNWARP_ASSIGNING(+, A + B.Value)
UNWARP_ASSIGNING(-, A - B.Value)
UNWARP_ASSIGNING(*, A *B.Value)

#undef UNWARP_GUARDED
#undef UNWARP_ASSIGNING

} // namespace gpu
} // namespace unwarp

#endif
