// Doubles in the directed rounding modes agree with the CPU's own modes, bit for bit.
// RUN: %unwarp -O1 -Xcompiler -frounding-math %s -o %t && %t | FileCheck %s
// CHECK: 0 of 3600000 differ
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <unwarp/math/rounding.h>

using namespace unwarp::rounding;

std::mt19937_64 bits;
long compared, different;

// Of any size or near 1, and often short, so that some results are exact.
double operand() {
  double fraction = double(bits() >> (bits() % 2 ? 11 : 60)) * (bits() % 2 ? 1 : -1);
  return std::ldexp(fraction, bits() % 2 ? int(bits() % 2120) - 1130 : int(bits() % 60) - 50);
}

template <class Function> void compare(double got, int cpu_mode, Function compute) {
  std::fesetround(cpu_mode);
  volatile double held = compute();
  std::fesetround(FE_TONEAREST);
  double expected = held;
  ++compared;
  different += std::memcmp(&got, &expected, sizeof got) && !(got != got && expected != expected);
}

int main() {
  const int modes[][2] = {{TowardZero, FE_TOWARDZERO}, {Upward, FE_UPWARD}, {Downward, FE_DOWNWARD}};
  for (int i = 0; i < 300000; ++i)
    for (auto [mode, cpu_mode] : modes) {
      volatile double a = operand(), b = operand();
      compare(add<double>(a, b, mode), cpu_mode, [&] { return a + b; });
      compare(multiply<double>(a, b, mode), cpu_mode, [&] { return a * b; });
      compare(divide(a, b, mode), cpu_mode, [&] { return a / b; });
      compare(squareRoot(a, mode), cpu_mode, [&] { return std::sqrt(a); });
    }
  std::printf("%ld of %ld differ\n", different, compared);
}
