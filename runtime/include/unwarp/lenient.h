// What the translator writes into code that nvcc accepts and C++ does not.
#ifndef UNWARP_LENIENT_H
#define UNWARP_LENIENT_H

#include <stddef.h>
#include <type_traits>

namespace unwarp {

// A `void *`, or a reference to one, that counts in bytes.
template <class Pointer> struct BytePointer {
  Pointer Value;

  auto operator+(ptrdiff_t Bytes) const { return decltype(+Value)((char *)Value + Bytes); }
  auto operator-(ptrdiff_t Bytes) const { return *this + -Bytes; }
  Pointer operator+=(ptrdiff_t Bytes) const { return Value = *this + Bytes; }
  Pointer operator-=(ptrdiff_t Bytes) const { return Value = *this - Bytes; }
};

template <class Reference> struct IncrementableBool {
  Reference Value;

  constexpr bool operator++() const { return Value = true; }
  constexpr bool operator++(int) const {
    const bool Earlier = Value;
    Value = true;
    return Earlier;
  }
};

// Goes around an operand that the parser refused. Other types pass through, so that the text of a
// template serves all its instantiations.
template <class T> constexpr decltype(auto) lenient(T &&Operand) {
  using Plain = std::decay_t<T>;
  if constexpr (std::is_void_v<std::remove_pointer_t<Plain>>)
    return BytePointer<T>{Operand};
  else if constexpr (std::is_same_v<Plain, bool>)
    return IncrementableBool<T>{Operand};
  else
    return static_cast<T &&>(Operand);
}

// `a * Wrapping() * b` is a constant even if the product overflows.
struct Wrapping {};
template <class T> struct LeftOperand {
  T Value;
};

#define UNWARP_WRAPPING(op, IsShift)                                                               \
  template <class T> constexpr LeftOperand<T> operator op(T A, Wrapping) { return {A}; }           \
  template <class T, class U> constexpr auto operator op(LeftOperand<T> A, U B) {                  \
    using Result = decltype(A.Value op B);                                                         \
    if constexpr (std::is_integral_v<Result>)                                                      \
      return IsShift && size_t(B) >= 8 * sizeof(Result)                                            \
                 ? 0                                                                               \
                 : Result(std::make_unsigned_t<Result>(A.Value) op B);                             \
    else                                                                                           \
      return A.Value op B;                                                                         \
  }
UNWARP_WRAPPING(+, false)
UNWARP_WRAPPING(-, false)
UNWARP_WRAPPING(*, false)
UNWARP_WRAPPING(<<, true)
#undef UNWARP_WRAPPING

template <class T> constexpr auto constantAbs(T X) { return X <= 0 ? 0 - X : X; }

constexpr double constantCeil(double X) {
  // A larger number has no fraction.
  const double Whole = constantAbs(X) < 0x1p52 ? double((long long)X) : X;
  return Whole < X ? Whole + 1 : Whole;
}

// The result of a function that should return a reference, and runs off its end.
struct AnyReference {
  template <class T> operator T &() const {
    alignas(64) static char Zeros[256];
    return *(T *)Zeros;
  }
};

} // namespace unwarp

#endif
