// What CUDA adds to the C library's math, for host and device. A host compiler sees none of it, as
// portable programs define these names themselves there.
#ifndef __MATH_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__

#include <math.h>
#include <stdlib.h>

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/math.h>
#include <unwarp/math/special.h>

// Programs, and newer C libraries, define some of these names too. A template gives way to them.
#define UNWARP_REPLACEABLE template <int = 0> UNWARP_INLINE

#define UNWARP_EXTRA(name, implementation)                                                         \
  UNWARP_REPLACEABLE double name(double X) { return unwarp::math::implementation(X); }             \
  UNWARP_REPLACEABLE float name(float X) { return unwarp::math::implementation##f(X); }            \
  UNWARP_REPLACEABLE float name##f(float X) { return unwarp::math::implementation##f(X); }

// clang-format off
UNWARP_EXTRA(cospi, cospi)
UNWARP_EXTRA(cyl_bessel_i0, besselI0)
UNWARP_EXTRA(cyl_bessel_i1, besselI1)
UNWARP_EXTRA(erfcinv, erfcinv)
UNWARP_EXTRA(erfcx, erfcx)
UNWARP_EXTRA(erfinv, erfinv)
UNWARP_EXTRA(normcdf, normcdf)
UNWARP_EXTRA(normcdfinv, normcdfinv)
UNWARP_EXTRA(rcbrt, rcbrt)
UNWARP_EXTRA(rsqrt, rsqrt)
UNWARP_EXTRA(sinpi, sinpi)
// clang-format on
#undef UNWARP_EXTRA

#define UNWARP_EXTRAS(T, f)                                                                        \
  UNWARP_REPLACEABLE T rhypot##f(T X, T Y) { return unwarp::math::rhypot##f(X, Y); }               \
  UNWARP_REPLACEABLE T norm3d##f(T X, T Y, T Z) { return unwarp::math::norm4d(X, Y, Z, T(0)); }    \
  UNWARP_REPLACEABLE T rnorm3d##f(T X, T Y, T Z) { return unwarp::math::rnorm4d(X, Y, Z, T(0)); }  \
  UNWARP_REPLACEABLE T norm4d##f(T X, T Y, T Z, T W) { return unwarp::math::norm4d(X, Y, Z, W); }  \
  UNWARP_REPLACEABLE T rnorm4d##f(T X, T Y, T Z, T W) {                                            \
    return unwarp::math::rnorm4d(X, Y, Z, W);                                                      \
  }                                                                                                \
  UNWARP_REPLACEABLE T norm##f(int Count, const T *Values) {                                       \
    return unwarp::math::norm(Count, Values, false);                                               \
  }                                                                                                \
  UNWARP_REPLACEABLE T rnorm##f(int Count, const T *Values) {                                      \
    return unwarp::math::norm(Count, Values, true);                                                \
  }                                                                                                \
  UNWARP_REPLACEABLE T fdivide##f(T X, T Y) { return X / Y; }                                      \
  UNWARP_REPLACEABLE void sincospi##f(T X, T *Sine, T *Cosine) {                                   \
    *Sine = unwarp::math::sinpi##f(X);                                                             \
    *Cosine = unwarp::math::cospi##f(X);                                                           \
  }
UNWARP_EXTRAS(float, f)
UNWARP_EXTRAS(double, )
#undef UNWARP_EXTRAS

// Float overloads that the C++ library lacks. Only an argument that is a float selects them.
namespace unwarp::math::detail {
template <class T> struct IfFloat {};
template <> struct IfFloat<float> {
  using Type = float;
};
} // namespace unwarp::math::detail
#define UNWARP_FOR_FLOAT                                                                           \
  template <class T> UNWARP_INLINE typename unwarp::math::detail::IfFloat<T>::Type
UNWARP_FOR_FLOAT exp10(T X) { return exp10f(X); }
UNWARP_FOR_FLOAT j0(T X) { return j0f(X); }
UNWARP_FOR_FLOAT j1(T X) { return j1f(X); }
UNWARP_FOR_FLOAT jn(int Order, T X) { return jnf(Order, X); }
UNWARP_FOR_FLOAT y0(T X) { return y0f(X); }
UNWARP_FOR_FLOAT y1(T X) { return y1f(X); }
UNWARP_FOR_FLOAT yn(int Order, T X) { return ynf(Order, X); }
#undef UNWARP_FOR_FLOAT
UNWARP_REPLACEABLE void sincos(float X, float *Sine, float *Cosine) { sincosf(X, Sine, Cosine); }
UNWARP_REPLACEABLE void sincospi(float X, float *Sine, float *Cosine) {
  sincospif(X, Sine, Cosine);
}

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#define UNWARP_EXTREMES(prefix, Result, First, Second)                                             \
  UNWARP_INLINE Result prefix##min(First X, Second Y) {                                            \
    const Result A = X, B = Y;                                                                     \
    return A < B ? A : B;                                                                          \
  }                                                                                                \
  UNWARP_INLINE Result prefix##max(First X, Second Y) {                                            \
    const Result A = X, B = Y;                                                                     \
    return A > B ? A : B;                                                                          \
  }
#define UNWARP_INTEGER_EXTREMES(T)                                                                 \
  UNWARP_EXTREMES(, T, T, T)                                                                       \
  UNWARP_EXTREMES(, unsigned T, unsigned T, unsigned T)                                            \
  UNWARP_EXTREMES(, unsigned T, T, unsigned T)                                                     \
  UNWARP_EXTREMES(, unsigned T, unsigned T, T)
#define UNWARP_REAL_EXTREMES(Result, f, First, Second)                                             \
  UNWARP_INLINE Result min(First X, Second Y) { return unwarp::math::fmin##f(X, Y); }              \
  UNWARP_INLINE Result max(First X, Second Y) { return unwarp::math::fmax##f(X, Y); }

UNWARP_INTEGER_EXTREMES(int)
UNWARP_INTEGER_EXTREMES(long)
UNWARP_INTEGER_EXTREMES(long long)
UNWARP_EXTREMES(u, unsigned, unsigned, unsigned)
UNWARP_EXTREMES(ll, long long, long long, long long)
UNWARP_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
UNWARP_REAL_EXTREMES(float, f, float, float)
UNWARP_REAL_EXTREMES(double, , double, double)
UNWARP_REAL_EXTREMES(double, , float, double)
UNWARP_REAL_EXTREMES(double, , double, float)

#undef UNWARP_REAL_EXTREMES
#undef UNWARP_INTEGER_EXTREMES
#undef UNWARP_EXTREMES
#pragma pop_macro("max")
#pragma pop_macro("min")

#endif
#endif
