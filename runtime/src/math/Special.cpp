// Each function is worked out in a wider type than its result, which leaves one rounding error.
#include <unwarp/math/special.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace unwarp::math {
namespace {

template <class T> constexpr T Epsilon = std::numeric_limits<T>::epsilon();
template <class T> constexpr T Infinity = std::numeric_limits<T>::infinity();
template <class T> constexpr T NotANumber = std::numeric_limits<T>::quiet_NaN();
template <class T> constexpr T InverseRootPi = std::numbers::inv_sqrtpi_v<T>;

// The X at which erf or erfc (whose slope has the given sign) is Target, by Halley's method.
template <class T, class Function> T solve(Function Evaluate, T Sign, T Target, T X) {
  for (int Round = 0; Round < 8; ++Round) {
    const T Ratio = (Evaluate(X) - Target) / (Sign * 2 * InverseRootPi<T> * std::exp(-X * X));
    const T Step = Ratio / (1 + X * Ratio);
    X -= Step;
    // The error is cubed each round.
    if (std::abs(Step) <= T(2e-8) * std::abs(X))
      break;
  }
  return X;
}

template <class T> T inverseErfNearZero(T Y) {
  const T Linear = Y / (2 * InverseRootPi<T>);
  if (Y == 0)
    return Y;
  return solve([](T X) { return std::erf(X); }, T(1), Y, Linear * (1 + Linear * Linear / 3));
}

template <class T> T inverseErfc(T Y) {
  if (!(Y >= 0 && Y <= 2))
    return NotANumber<T>;
  if (Y > T(1.5))
    return -inverseErfc(2 - Y);
  if (Y >= T(0.5))
    return inverseErfNearZero(1 - Y);
  if (Y == 0)
    return Infinity<T>;
  // Far out, erfc(x) is close to exp(-x^2) / (x sqrt(pi)).
  const T Log = -std::log(Y);
  const T Guess = std::sqrt(Log - std::log(std::numbers::pi_v<T> * Log + T(0.3)) / 2);
  return solve([](T X) { return std::erfc(X); }, T(-1), Y, Guess);
}

template <class T> T inverseErf(T Y) {
  return std::abs(Y) <= T(0.5) ? inverseErfNearZero(Y)
                               : std::copysign(inverseErfc(1 - std::abs(Y)), Y);
}

template <class T> T inverseNormal(T Probability) {
  return 0 - std::numbers::sqrt2_v<T> * inverseErfc(2 * Probability);
}

// 1 plus the running products of Ratio(1), Ratio(2) and so on.
template <class T, class Function> T sumSeries(Function Ratio) {
  T Sum = 1;
  T Term = 1;
  for (int Index = 1; std::abs(Term) > Epsilon<T> * Sum; ++Index) {
    Term *= Ratio(T(Index));
    Sum += Term;
  }
  return Sum;
}

template <class T> T scaledErfc(T X) {
  if (!(X > 12))
    return std::exp(X * X) * std::erfc(X);
  return InverseRootPi<T> / X * sumSeries<T>([X](T Index) { return (T(0.5) - Index) / (X * X); });
}

template <class T> T besselI(int Order, T X) {
  const T Size = std::abs(X);
  T Result = Infinity<T>;
  if (!(Size > 30)) {
    Result = (Order == 1 ? Size / 2 : 1) *
             sumSeries<T>([=](T Index) { return X * X / (4 * Index * (Index + Order)); });
  } else if (Size < Infinity<T>) {
    const T Correction = sumSeries<T>([=](T Index) {
      return ((2 * Index - 1) * (2 * Index - 1) - 4 * Order) / (8 * Index * Size);
    });
    Result = std::exp(Size) * InverseRootPi<T> / std::sqrt(2 * Size) * Correction;
  }
  return Order == 1 ? std::copysign(Result, X) : Result;
}

template <class T> T length(int Count, const T *Values, bool Reciprocal) {
  long double Sum = 0;
  for (int Index = 0; Index < Count; ++Index) {
    if (std::isinf(Values[Index]))
      return Reciprocal ? 0 : Infinity<T>;
    Sum += static_cast<long double>(Values[Index]) * Values[Index];
  }
  return T(Reciprocal ? 1 / std::sqrt(Sum) : std::sqrt(Sum));
}

} // namespace

double besselI0(double X) { return double(besselI<long double>(0, X)); }
float besselI0f(float X) { return float(besselI<double>(0, X)); }
double besselI1(double X) { return double(besselI<long double>(1, X)); }
float besselI1f(float X) { return float(besselI<double>(1, X)); }
double erfcinv(double X) { return double(inverseErfc<long double>(X)); }
float erfcinvf(float X) { return float(inverseErfc<double>(X)); }
double erfcx(double X) { return double(scaledErfc<long double>(X)); }
float erfcxf(float X) { return float(scaledErfc<double>(X)); }
double erfinv(double X) { return double(inverseErf<long double>(X)); }
float erfinvf(float X) { return float(inverseErf<double>(X)); }
double normcdfinv(double X) { return double(inverseNormal<long double>(X)); }
float normcdfinvf(float X) { return float(inverseNormal<double>(X)); }

float norm(int Count, const float *Values, bool Reciprocal) {
  return length(Count, Values, Reciprocal);
}
double norm(int Count, const double *Values, bool Reciprocal) {
  return length(Count, Values, Reciprocal);
}

} // namespace unwarp::math
