// Where a host generator's numbers come from.
#pragma once

#include "Poisson.h"

#include <memory>
#include <variant>

namespace unwarp::random {

template <class T> struct Bits {
  T *Output;
};
template <class T> struct Uniform {
  T *Output;
};
template <class T> struct Normal {
  T *Output;
  T Mean, Deviation;
  bool Exponentiated;
};
struct Poisson {
  unsigned *Output;
  std::shared_ptr<const PoissonTable> Table;
};

using Request = std::variant<Bits<unsigned>, Bits<unsigned long long>, Uniform<float>,
                             Uniform<double>, Normal<float>, Normal<double>, Poisson>;

struct Settings {
  curandRngType_t Type;
  curandOrdering_t Order;
  unsigned long long Seed = 0;
  /// Counts values, except that generators which make normals in pairs count each pair once.
  unsigned long long Offset = 0;
  unsigned Dimensions = 1;
};

class Engine {
public:
  virtual ~Engine() = default;
  /// Writes the next `Count` values.
  virtual void fill(const Request &Wanted, size_t Count) = 0;
};

std::shared_ptr<Engine> makePseudoEngine(const Settings &Chosen);
std::shared_ptr<Engine> makeSobolEngine(const Settings &Chosen);

constexpr unsigned SobolDimensions = 20'000;

} // namespace unwarp::random
