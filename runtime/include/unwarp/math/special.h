// CUDA's rarer functions, most of which the runtime library computes one value at a time.
#ifndef UNWARP_MATH_SPECIAL_H
#define UNWARP_MATH_SPECIAL_H

#include <unwarp/math/exponential.h>

namespace unwarp::math {

#define UNWARP_SPECIAL(name)                                                                       \
  UNWARP_PURE double name(double X);                                                               \
  UNWARP_PURE float name##f(float X);

// clang-format off
UNWARP_SPECIAL(besselI0)
UNWARP_SPECIAL(besselI1)
UNWARP_SPECIAL(erfcinv)
UNWARP_SPECIAL(erfcx)
UNWARP_SPECIAL(erfinv)
UNWARP_SPECIAL(normcdfinv)
// clang-format on
#undef UNWARP_SPECIAL

// The length of a vector, or its reciprocal.
UNWARP_OPAQUE float norm(int Count, const float *Values, bool Reciprocal);
UNWARP_OPAQUE double norm(int Count, const double *Values, bool Reciprocal);

template <class T> UNWARP_VECTOR T norm4d(T X, T Y, T Z, T W) {
  return detail::length<false>(X, Y, Z, W);
}
template <class T> UNWARP_VECTOR T rnorm4d(T X, T Y, T Z, T W) {
  return detail::length<true>(X, Y, Z, W);
}

} // namespace unwarp::math

#endif
