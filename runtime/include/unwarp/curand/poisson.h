// Poisson variates. Which method serves a generator and a mean is part of the sequence.
#ifndef UNWARP_CURAND_POISSON_H
#define UNWARP_CURAND_POISSON_H

#include <unwarp/curand/distributions.h>

// A square histogram (Marsaglia, Tsang and Wang, "Fast Generation of Discrete Random Variables",
// 2004) of the values from First on. One with no columns stands for the normal approximation.
struct curandDiscreteDistribution_st {
  double Mean;
  unsigned First, Size;
  // A column gives its own value below its bound, and its alias above.
  const double *Bounds;
  const unsigned *Aliases;
};

namespace unwarp::random {

inline unsigned sample(const curandDiscreteDistribution_st &Table, double Uniform) {
  const unsigned Column = static_cast<unsigned>(fmin(Table.Size * Uniform, Table.Size - 1.0));
  return Table.First + (Uniform < Table.Bounds[Column] ? Column : Table.Aliases[Column]);
}

inline unsigned poissonFromNormal(double Lambda, double Normal) {
  return static_cast<unsigned>(sqrt(Lambda) * Normal + Lambda + 0.5);
}

// How far from its mean a Poisson distribution has any mass worth counting.
inline double poissonSpread(double Lambda) { return 10 * sqrt(Lambda) + 10; }

inline double poissonMass(double Lambda, double K) {
  return exp(K * log(Lambda) - Lambda - lgamma(K + 1));
}

inline unsigned poissonQuantile(double Lambda, double Uniform) {
  const double Spread = poissonSpread(Lambda);
  double K = floor(fmax(0.0, Lambda - Spread));
  double Mass = poissonMass(Lambda, K);
  for (double Sum = Mass; Sum < Uniform && K < Lambda + Spread; Sum += Mass) {
    K += 1;
    Mass *= Lambda / K;
  }
  return static_cast<unsigned>(K);
}

// Knuth's method: how many uniform factors it takes to bring e^Lambda down to 1.
template <class State> unsigned poissonByProducts(State *S, float Lambda) {
  unsigned Count = 0;
  for (float Product = expf(Lambda) * curand_uniform(S); Product > 1; Product *= curand_uniform(S))
    ++Count;
  return Count;
}

// Rejection under a squared logistic curve, which is fitted to the cumulative distribution. The
// fit's values are cuRAND's: the sequence depends on them.
template <class State> unsigned poissonByRejection(State *S, float Lambda) {
  const float Slope = 1.4324803f / sqrtf(Lambda - 0.12400979f) + 0.00025361075f;
  const float Shift = 0.21096735f / sqrtf(Lambda - 1.9738116f) + 0.94201734f;
  const auto Curve = [=](float X) {
    const float Inverse = 1 + expf(fmaf(Slope, Lambda - X, -Shift));
    return 1 / (Inverse * Inverse);
  };
  const float Log = static_cast<float>(log2f(Lambda) * 0.6931471805599453);
  float K, Envelope, Mass;
  do {
    K = floorf(Lambda - (Shift + logf(1 / sqrtf(curand_uniform(S)) - 1)) / Slope);
    Envelope = 1.3f * (Curve(K + 1) - Curve(K));
    Mass = expf(fmaf(K, Log, -Lambda) - static_cast<float>(lgamma(K + 1.0)));
  } while (!(curand_uniform(S) * Envelope < Mass && Envelope > 0));
  return static_cast<unsigned>(K);
}

} // namespace unwarp::random

template <class State> unsigned curand_poisson(State *S, double Lambda) {
  using namespace unwarp::random;
  if constexpr (MakesPairs<State>) {
    if (Lambda > 4000)
      return poissonFromNormal(Lambda, curand_normal_double(S));
    return Lambda < 64 ? poissonByProducts(S, static_cast<float>(Lambda))
                       : poissonByRejection(S, static_cast<float>(Lambda));
  } else {
    // These generators cannot spare more than one word.
    const auto Word = curand(S);
    return Lambda < 1000 ? poissonQuantile(Lambda, toOpenDouble(Word))
                         : poissonFromNormal(Lambda, toNormal<double>(Word));
  }
}

inline uint4 curand_poisson4(curandStatePhilox4_32_10 *S, double Lambda) {
  using unwarp::random::poissonFromNormal;
  if (Lambda > 4000) {
    const double4 Z = curand_normal4_double(S);
    return {poissonFromNormal(Lambda, Z.x), poissonFromNormal(Lambda, Z.y),
            poissonFromNormal(Lambda, Z.z), poissonFromNormal(Lambda, Z.w)};
  }
  const unsigned X = curand_poisson(S, Lambda), Y = curand_poisson(S, Lambda);
  const unsigned Z = curand_poisson(S, Lambda);
  return {X, Y, Z, curand_poisson(S, Lambda)};
}

template <class State> unsigned curand_discrete(State *S, curandDiscreteDistribution_st *Table) {
  using namespace unwarp::random;
  return Table->Size ? sample(*Table, toDouble(curand(S)))
                     : poissonFromNormal(Table->Mean, curand_normal_double(S));
}

inline uint4 curand_discrete4(curandStatePhilox4_32_10 *S, curandDiscreteDistribution_st *Table) {
  using namespace unwarp::random;
  if (!Table->Size) {
    const double4 Z = curand_normal4_double(S);
    return {poissonFromNormal(Table->Mean, Z.x), poissonFromNormal(Table->Mean, Z.y),
            poissonFromNormal(Table->Mean, Z.z), poissonFromNormal(Table->Mean, Z.w)};
  }
  const uint4 Words = curand4(S);
  return {sample(*Table, toDouble(Words.x)), sample(*Table, toDouble(Words.y)),
          sample(*Table, toDouble(Words.z)), sample(*Table, toDouble(Words.w))};
}

#endif
