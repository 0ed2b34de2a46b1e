// Prints each function's largest distance, in ulp, from the correctly rounded result.
#include <unwarp/math.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string_view>

using namespace unwarp::math::detail;
using Wide = long double;

static Wide sinpil(Wide X) {
  const Wide Rest = fmodl(X, 2), Whole = rintl(Rest);
  if (Rest == Whole)
    return copysignl(0, X);
  return sinl((Rest - Whole) * M_PIl) * (fabsl(Whole) == 1 ? -1 : 1);
}
static Wide cospil(Wide X) { return sinpil(0.5L - fabsl(remainderl(X, 2))) + 0; }
static Wide normcdfl(Wide X) { return erfcl(-X * M_SQRT1_2l) / 2; }
static Wide rcbrtl(Wide X) { return 1 / cbrtl(X); }
static Wide rhypotl(Wide X, Wide Y) { return 1 / hypotl(X, Y); }
static Wide rsqrtl(Wide X) { return 1 / sqrtl(X); }
static Wide modfl(Wide X) { return modfl(X, &X); }
static Wide frexpl(Wide X) {
  int Exponent;
  return frexpl(X, &Exponent);
}

template <class T> static bool isExempt(std::string_view Label, T X, T Y) {
  if (sizeof(T) == 4)
    Label.remove_suffix(1);
  if (Label == "sin" || Label == "cos" || Label == "tan")
    return isHugeAngle(X);
  if (Label == "fmax" || Label == "fmin")
    return X == 0 && Y == 0;
  return Label == "fmod" && isLongDivision(X, Y);
}

template <class T> static double distance(T Got, T Want) {
  constexpr double Wrong = 1e9;
  if (Got != Got || Want != Want)
    return Got != Got && Want != Want ? 0 : Wrong;
  if (std::signbit(Got) != std::signbit(Want))
    return Wrong;
  return double(toBits(Got) > toBits(Want) ? toBits(Got) - toBits(Want)
                                           : toBits(Want) - toBits(Got));
}

static std::mt19937_64 Random;
static int Batches = 16;

template <class T> static T sample(int Batch, double Low, double High) {
  const double Within = std::uniform_real_distribution<double>(Low, High)(Random);
  switch (Batch % 6) {
  case 0:
    return fromBits<T>(Bits<T>(Random()));
  case 1:
    return T(std::ldexp(Within, int(Random() % 64) - 40));
  case 2:
    return T(Within / 8);
  case 3:
    return T(Within / 128);
  default:
    return T(Within);
  }
}

template <class T>
static bool check(const char *Label, int Bound, void (*Ours)(const T *, const T *, T *),
                  Wide (*Reference)(T, T), double Low, double High) {
  using Limits = std::numeric_limits<T>;
  const T Special[16] = {0,
                         1,
                         2,
                         3,
                         0.5,
                         1.5,
                         2.5,
                         1e10,
                         T(M_PI),
                         1e-9,
                         Limits::max(),
                         Limits::denorm_min(),
                         NAN,
                         INFINITY,
                         Limits::min(),
                         FirstWhole<T> + 1};
  static T Xs[1024], Ys[1024], Results[1024];
  double Worst = -1;
  T WorstX = 0, WorstY = 0;
  for (int Batch = 0; Batch < Batches; ++Batch) {
    for (int Lane = 0; Lane < 1024; ++Lane) {
      Xs[Lane] = Batch ? sample<T>(Batch, Low, High) : Special[Lane % 16] * (Lane & 16 ? -1 : 1);
      Ys[Lane] = Batch ? sample<T>(Batch, Low, High) : Special[Lane / 64] * (Lane & 32 ? -1 : 1);
      // C and CUDA differ on signalling NaNs.
      for (T *Value : {Xs + Lane, Ys + Lane})
        if (*Value != *Value)
          *Value = NAN;
    }
    Ours(Xs, Ys, Results);
    for (int Lane = 0; Lane < 1024; ++Lane) {
      const T X = Xs[Lane], Y = Ys[Lane];
      if (isExempt(Label, X, Y))
        continue;
      const Wide Want = Reference(X, Y);
      double Error = distance(Results[Lane], T(Want));
      // Such results as exp(0), log(1) and pow(3, 2) are exact.
      if (Batch == 0 && Error > 0 && (Want == 0 || (Want == 1 && X == 0) || std::isinf(T(Want))) &&
          std::fabs(X) != Limits::denorm_min())
        Error += 1000;
      if (Error > Worst)
        Worst = Error, WorstX = X, WorstY = Y;
    }
  }
  std::printf("%s: %g ulp of %d, at %.17g, %.17g%s\n", Label, Worst, Bound, WorstX, WorstY,
              Worst > Bound ? " EXCEEDED" : "");
  return Worst <= Bound;
}

#define FUNCTION(label, T, ...) void label##Lanes(const T *, const T *, T *);
#include "functions.def"

int main(int Count, char **Arguments) {
  if (Count > 1)
    Batches = std::atoi(Arguments[1]);
  bool Passed = true;
#define FUNCTION(label, T, bound, ours, reference, low, high)                                      \
  Passed &= check<T>(                                                                              \
      #label, bound, label##Lanes, [](T X, [[maybe_unused]] T Y) { return reference; }, low,       \
      high);
#include "functions.def"
  return Passed ? 0 : 1;
}
