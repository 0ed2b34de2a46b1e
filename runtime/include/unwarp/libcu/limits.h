// cuda::std::numeric_limits, which also knows the 16-bit types. The standard library's is left
// alone, since programs specialize that for themselves.
#ifndef UNWARP_LIBCU_LIMITS_H
#define UNWARP_LIBCU_LIMITS_H

#include <limits>

struct __half;
struct __nv_bfloat16;

namespace unwarp {

// The limits of a 16-bit type with that many significant bits, the hidden one included.
template <class T, int Digits> struct NarrowLimits : std::numeric_limits<float> {
  static constexpr int digits = Digits, digits10 = (Digits - 1) * 301 / 1000,
                       max_digits10 = Digits * 301 / 1000 + 2;
  static constexpr int max_exponent = 1 << (15 - Digits), min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000,
                       min_exponent10 = (min_exponent - 1) * 301 / 1000;

  static constexpr T(min)() noexcept { return powerOfTwo(min_exponent - 1); }
  static constexpr T(max)() noexcept { return fromBits(Infinite - 1); }
  static constexpr T lowest() noexcept { return fromBits(0x8000 | (Infinite - 1)); }
  static constexpr T epsilon() noexcept { return powerOfTwo(1 - Digits); }
  static constexpr T round_error() noexcept { return powerOfTwo(-1); }
  static constexpr T denorm_min() noexcept { return fromBits(1); }
  static constexpr T infinity() noexcept { return fromBits(Infinite); }
  static constexpr T quiet_NaN() noexcept { return fromBits(Infinite | 1 << (Digits - 2)); }
  static constexpr T signaling_NaN() noexcept { return fromBits(Infinite | 1 << (Digits - 3)); }

private:
  static constexpr int Infinite = (2 * max_exponent - 1) << (Digits - 1);

  static constexpr T fromBits(int Bits) {
    T Value{};
    Value.__x = static_cast<unsigned short>(Bits);
    return Value;
  }
  static constexpr T powerOfTwo(int Exponent) {
    return fromBits((Exponent + max_exponent - 1) << (Digits - 1));
  }
};

} // namespace unwarp

namespace cuda::std {

template <class T> struct numeric_limits : ::std::numeric_limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <> struct numeric_limits<__half> : unwarp::NarrowLimits<__half, 11> {};
template <> struct numeric_limits<__nv_bfloat16> : unwarp::NarrowLimits<__nv_bfloat16, 8> {};

} // namespace cuda::std

#endif
