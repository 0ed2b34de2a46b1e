// Draws one value of the kind that a request asks for.
#pragma once

#include "Engine.h"
#include "Mt19937.h"

namespace unwarp::random {

template <class T> T shape(const Normal<T> &Wanted, T Standard) {
  const T Value = Wanted.Mean + Wanted.Deviation * Standard;
  return Wanted.Exponentiated ? std::exp(Value) : Value;
}

template <class State, class T> T variate(State &From, const Bits<T> &) { return curand(&From); }

template <class State> float variate(State &From, const Uniform<float> &) {
  return curand_uniform(&From);
}

template <class State> double variate(State &From, const Uniform<double> &) {
  return curand_uniform_double(&From);
}

inline double variate(curandStatePhilox4_32_10 &From, const Uniform<double> &) {
  const unsigned Low = curand(&From);
  return toDouble(Low, curand(&From));
}

inline float variate(Mt19937 &From, const Uniform<float> &) {
  return float(toOpenDouble(curand(&From)));
}

inline double variate(Mt19937 &From, const Uniform<double> &) {
  return toOpenDouble(curand(&From));
}

template <class State> float variate(State &From, const Normal<float> &Wanted) {
  return shape(Wanted, curand_normal(&From));
}

template <class State> double variate(State &From, const Normal<double> &Wanted) {
  return shape(Wanted, curand_normal_double(&From));
}

template <class State> unsigned variate(State &From, const Poisson &Wanted) {
  const PoissonTable &Table = *Wanted.Table;
  if (Table.Method == PoissonMethod::Normal && std::is_same_v<State, Mt19937>)
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): cuRAND rounds this way
    return unsigned(float(Table.Mean) + std::sqrt(float(Table.Mean)) * curand_normal(&From) + 0.5F);
  if (Table.Method == PoissonMethod::Normal)
    return poissonFromNormal(Table.Mean, curand_normal(&From));
  const double Uniform = toDouble(curand(&From));
  return Table.Method == PoissonMethod::Inversion ? Table.invert(Uniform) : sample(Table, Uniform);
}

} // namespace unwarp::random
