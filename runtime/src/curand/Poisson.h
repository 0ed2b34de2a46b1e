// The tables from which the host API draws Poisson variates.
#pragma once

#include <curand_kernel.h>

#include <vector>

namespace unwarp::random {

enum class PoissonMethod { SquareHistogram, Inversion, Normal };

PoissonMethod choosePoissonMethod(curandRngType_t Type, double Lambda);

class PoissonTable : public curandDiscreteDistribution_st {
public:
  PoissonTable(double Lambda, PoissonMethod Method);
  PoissonTable(const PoissonTable &) = delete;
  PoissonTable &operator=(const PoissonTable &) = delete;

  unsigned invert(double Uniform) const;

  const PoissonMethod Method;

private:
  void square();

  /// The columns' bounds, or for inversion the cumulative probabilities.
  std::vector<double> Levels;
  std::vector<unsigned> Donors;
};

} // namespace unwarp::random
