// The operations that C++ leaves undefined for some operands and a GPU does not. Each gives C++'s
// answer wherever there is one.
#ifndef UNWARP_ARITHMETIC_H
#define UNWARP_ARITHMETIC_H

#include <unwarp/attributes.h>

namespace unwarp {
namespace gpu {
namespace detail {

template <class T> inline constexpr bool IsSigned = T(-1) < T(0);
template <class T> inline constexpr unsigned Bits = 8 * sizeof(T);

template <unsigned Size, bool Signed> struct Integer;
template <> struct Integer<4, true> {
  using Type = int;
};
template <> struct Integer<4, false> {
  using Type = unsigned;
};
template <> struct Integer<8, true> {
  using Type = long long;
};
template <> struct Integer<8, false> {
  using Type = unsigned long long;
};
template <class T> using Unsigned = typename Integer<sizeof(T), false>::Type;

} // namespace detail

// Shifts by the type's width or more push every bit out.
template <class T> UNWARP_VECTOR constexpr T shiftLeft(T Value, unsigned Amount) {
  const T Shifted = T(detail::Unsigned<T>(Value) << (Amount & (detail::Bits<T> - 1)));
  return Amount < detail::Bits<T> ? Shifted : T(0);
}

template <class T> UNWARP_VECTOR constexpr T shiftRight(T Value, unsigned Amount) {
  const T Shifted = Value >> (Amount < detail::Bits<T> ? Amount : detail::Bits<T> - 1);
  return detail::IsSigned<T> || Amount < detail::Bits<T> ? Shifted : T(0);
}

// Dividing by zero sets every bit, and the most negative number divided by -1 wraps.
template <class T> UNWARP_VECTOR constexpr T divide(T Dividend, T Divisor) {
  const bool Negates = detail::IsSigned<T> & (Divisor == T(-1));
  const T Safe = ((Divisor == 0) | Negates) ? T(1) : Divisor;
  T Quotient = 0;
  // A double holds every 32-bit quotient closely enough, and vector units divide doubles.
  if constexpr (sizeof(T) == 4)
    Quotient = T(double(Dividend) / double(Safe));
  else
    Quotient = Dividend / Safe;
  const T Negated = T(0 - detail::Unsigned<T>(Dividend));
  return Divisor == 0 ? T(-1) : Negates ? Negated : Quotient;
}

template <class T> UNWARP_VECTOR constexpr T remainder(T Dividend, T Divisor) {
  using Word = detail::Unsigned<T>;
  const T Rest = T(Word(Dividend) - Word(divide(Dividend, Divisor)) * Word(Divisor));
  return Divisor == 0 ? T(-1) : Rest;
}

// Rounds toward zero and saturates. Types narrower than int take the low bits of a 32-bit result.
template <class To, class From> UNWARP_VECTOR constexpr To toInteger(From Value) {
  constexpr bool Signed = detail::IsSigned<To>;
  using Wide = typename detail::Integer<sizeof(To) <= 4 ? 4 : 8, Signed>::Type;
  using Word = detail::Unsigned<Wide>;
  constexpr Word TopBit = Word(1) << (detail::Bits<Wide> - 1);
  constexpr Wide Largest = Signed ? Wide(TopBit - 1) : Wide(-1);
  constexpr Wide Smallest = Signed ? Wide(TopBit) : Wide(0);
  constexpr Wide OfNaN = sizeof(From) == 4 && sizeof(Wide) == 4 ? Wide(0) : Wide(TopBit);
  constexpr From Above = From(TopBit) * (Signed ? 1 : 2);

  const From Floored = Value > From(Smallest) ? Value : From(Smallest);
  const Wide InRange = Wide(Floored < Above ? Floored : From(0));
  const Wide Clamped = Value >= Above ? Largest : InRange;
  return To(Value != Value ? OfNaN : Clamped);
}

} // namespace gpu
} // namespace unwarp

#endif
