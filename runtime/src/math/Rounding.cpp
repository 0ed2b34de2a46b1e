#include <unwarp/math/rounding.h>

#include <cfenv>
#include <cmath>

namespace unwarp::rounding {
namespace {

// Compute must read an operand from a volatile, which holds it between the two changes of mode.
template <class Function> double inMode(int Mode, Function Compute) {
  const int Before = std::fegetround();
  std::fesetround(Mode == Upward ? FE_UPWARD : Mode == Downward ? FE_DOWNWARD : FE_TOWARDZERO);
  const volatile double Result = Compute();
  std::fesetround(Before);
  return Result;
}

} // namespace

double directedMultiplyAdd(double A, double B, double C, int Mode) {
  const volatile double Held = A;
  return inMode(Mode, [&] { return std::fma(Held, B, C); });
}

double directedDivide(double A, double B, int Mode) {
  const volatile double Held = A;
  return inMode(Mode, [&] { return Held / B; });
}

double directedSquareRoot(double X, int Mode) {
  const volatile double Held = X;
  return inMode(Mode, [&] { return std::sqrt(Held); });
}

} // namespace unwarp::rounding
