// The complex transforms along one axis, shared among the cores.
#pragma once

#include "Engine.h"

#include <memory>
#include <vector>

namespace unwarp::fft {

/// About how many elements make a piece of work.
constexpr Index PieceSize = 16384;

/// Those of the widest vectors that the machine has.
template <class Real> const Engines<Real> &engines();

/// The first `Count` powers of exp(-2 pi i / Order).
template <class Real> std::vector<Complex<Real>> rootsOfUnity(Index Order, Index Count);

template <class Real> class Axis {
public:
  /// For about `Count` lines at a time. Only packed lines are ever split or convolved.
  Axis(Index Length, Index Count, bool ArePacked);

  /// The output is the input, or else apart from it.
  void transform(Lines<Real> In, Lines<Real> Out, Index Count, bool Inverse) const;

private:
  void planSplit();
  void planConvolution();
  void split(Complex<Real> *In, Complex<Real> *Out, Complex<Real> *Spare, bool Inverse) const;
  void convolve(const Complex<Real> *In, Complex<Real> *Out, Complex<Real> *Spare,
                bool Inverse) const;

  Index Length;
  /// Many short lines fill the lanes themselves.
  std::unique_ptr<Engine<Real>> Whole;

  /// A long line is a matrix of this height, whose columns fill the lanes, and then its rows.
  Index Height = 0;
  std::unique_ptr<Engine<Real>> Down, Across;
  std::vector<Real> Twiddles;

  /// Where no such matrix exists, Bluestein's algorithm makes the line a convolution that has one.
  std::unique_ptr<Axis> Padded;
  std::vector<Complex<Real>> Chirp, Filter;
};

} // namespace unwarp::fft
