// Transforms of one length, a line to each lane of a vector. There is one build for each width.
#pragma once

#include <cstdint>

namespace unwarp::fft {

using Index = int64_t;

template <class Real> struct Complex {
  Real Re, Im;
};

/// Lines whose elements are `Step` apart, and whose starts are `Gap` apart.
template <class Real> struct Lines {
  Complex<Real> *Data;
  Index Step, Gap;
};

template <class Real> class Engine {
public:
  virtual ~Engine() = default;

  /// `Twiddles`, if any, multiply a forward transform's results. For each vector of lines, they are
  /// a vector of real parts and one of imaginary parts for each element.
  virtual void transform(Lines<Real> In, Lines<Real> Out, Index Count, bool Inverse,
                         const Real *Twiddles) const = 0;
};

/// What one width of vector offers.
template <class Real> struct Engines {
  Index Lanes;
  /// The caller owns the result.
  Engine<Real> *(*Make)(Index Length);
  /// Turns the transform of a real line, taken as `Half` complex numbers, into the line's own, or
  /// back. Does the pairs K and Half - K, for K in [First, Last), which lies within [1, Half / 2].
  /// `Roots` are the powers of the real line's root of unity.
  void (*Untangle)(const Complex<Real> *In, Complex<Real> *Out, Index Half,
                   const Complex<Real> *Roots, Index First, Index Last, bool Inverse);
};

template <class Real, int VectorBytes> Engines<Real> enginesOfWidth();

} // namespace unwarp::fft
