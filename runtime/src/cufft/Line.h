// The forward transform of one contiguous line.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include <kissfft/kissfft.hh>

namespace unwarp::fft {

/// Single precision is computed in double too: KISS FFT's own twiddle factors would cost it digits.
using Complex = std::complex<double>;

class Line {
public:
  explicit Line(size_t Length);

  /// Whether threads need a copy each, as KISS FFT keeps scratch space for uncommon factors.
  bool hasScratch() const { return HasScratch; }

  /// Transforms the items `Stride` apart from `In` into `Out`, which is another array.
  void transform(const Complex *In, size_t Stride, Complex *Out) const;

private:
  void convolve(const Complex *In, size_t Stride, Complex *Out) const;

  size_t Length, Padded;
  bool HasScratch;
  kissfft<double> Engine;
  /// For Bluestein's algorithm, and otherwise empty.
  std::vector<Complex> Chirp, Filter;
};

} // namespace unwarp::fft
