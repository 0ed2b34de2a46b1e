#include "Poisson.h"

#include <unwarp/float_mode.h>

#include <algorithm>
#include <numeric>

namespace unwarp::random {

PoissonMethod choosePoissonMethod(curandRngType_t Type, double Lambda) {
  using enum PoissonMethod;
  constexpr double LeastNormalMean = 2000, GreatestInvertedMean = 8000;
  switch (Type) {
  case CURAND_RNG_PSEUDO_MTGP32:
    return Lambda < 32 ? SquareHistogram : Lambda <= GreatestInvertedMean ? Inversion : Normal;
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    return Lambda < 10 ? SquareHistogram : Lambda <= GreatestInvertedMean ? Inversion : Normal;
  case CURAND_RNG_QUASI_SOBOL64:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    return Lambda < LeastNormalMean ? Inversion : Normal;
  default:
    return Lambda < LeastNormalMean ? SquareHistogram : Normal;
  }
}

PoissonTable::PoissonTable(double Lambda, PoissonMethod Method)
    : curandDiscreteDistribution_st{Lambda, 0, 0, nullptr, nullptr}, Method(Method) {
  if (Method == PoissonMethod::Normal)
    return;
  const DeviceFloatMode Arithmetic;
  // Every value whose probability a double can hold has a column.
  for (First = unsigned(Lambda); First > 0 && poissonMass(Lambda, First - 1) > 0;)
    --First;
  while (const double Mass = poissonMass(Lambda, double(First + Levels.size())))
    Levels.push_back(Mass);
  Size = unsigned(Levels.size());
  if (Method == PoissonMethod::SquareHistogram)
    square();
  else
    std::partial_sum(Levels.begin(), Levels.end(), Levels.begin());
}

/// Goes round and round the columns, and fills each short one from the last that is tall.
void PoissonTable::square() {
  const double Share = 1.0 / Size;
  std::vector<double> Heights = Levels;
  Donors.resize(Size);
  std::iota(Donors.begin(), Donors.end(), 0);
  for (unsigned Tall = Size - 1, Column = 0, Idle = 0; Idle++ < Size;
       Column = (Column + 1) % Size) {
    if (Heights[Column] >= Share)
      continue;
    while (Tall > 0 && Heights[Tall] <= Share)
      --Tall;
    if (Heights[Tall] <= Share)
      break;
    Donors[Column] = Tall;
    Levels[Column] = Column * Share + Heights[Column];
    Heights[Tall] -= Share - Heights[Column];
    Heights[Column] = Share;
    Idle = 0;
  }
  Bounds = Levels.data();
  Aliases = Donors.data();
}

unsigned PoissonTable::invert(double Uniform) const {
  const auto Found = std::ranges::lower_bound(Levels, std::min(Uniform, Levels.back()));
  return First + unsigned(Found - Levels.begin());
}

} // namespace unwarp::random
