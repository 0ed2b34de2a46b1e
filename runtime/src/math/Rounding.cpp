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

// Changing the CPU's mode is slow. Among such numbers, a rounding error can be computed exactly.
bool isOrdinary(double X) { return std::abs(X) > 0x1p-900 && std::abs(X) < 0x1p900; }

// `Excess` has the sign of the exact result less the nearest one.
double fromNearest(double Nearest, double Excess, int Mode) {
  using namespace detail;
  const double Outward = flipSign(Excess, toBits(Nearest));
  return fromBits<double>(step(toBits(Nearest), Nearest < 0, Outward > 0, Outward < 0, Mode));
}

} // namespace

double directedMultiplyAdd(double A, double B, double C, int Mode) {
  if (B == 1 && isOrdinary(A + C))
    return detail::sum(A, C, Mode);
  if (const double Product = A * B; C == 0 && isOrdinary(Product))
    return fromNearest(Product, std::fma(A, B, -Product), Mode);
  const volatile double Held = A;
  return inMode(Mode, [&] { return std::fma(Held, B, C); });
}

double directedDivide(double A, double B, int Mode) {
  if (const double Quotient = A / B; isOrdinary(A) && isOrdinary(Quotient))
    return fromNearest(Quotient, std::copysign(1.0, B) * std::fma(-Quotient, B, A), Mode);
  const volatile double Held = A;
  return inMode(Mode, [&] { return Held / B; });
}

double directedSquareRoot(double X, int Mode) {
  if (X > 0 && isOrdinary(X)) {
    const double Root = std::sqrt(X);
    return fromNearest(Root, std::fma(-Root, Root, X), Mode);
  }
  const volatile double Held = X;
  return inMode(Mode, [&] { return std::sqrt(Held); });
}

} // namespace unwarp::rounding
