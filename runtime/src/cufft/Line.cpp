#include "Line.h"

#include <numbers>

namespace unwarp::fft {
namespace {

/// KISS FFT's time for a prime factor grows with its square. Past this one, Bluestein's algorithm
/// is faster, which turns the transform into a convolution of a convenient length.
constexpr size_t LargestDirectFactor = 31;

bool hasNoFactorAbove(size_t Length, size_t Limit) {
  for (size_t Factor = 2; Factor <= Limit; ++Factor)
    while (Length % Factor == 0)
      Length /= Factor;
  return Length == 1;
}

size_t paddedLength(size_t Length) {
  if (hasNoFactorAbove(Length, LargestDirectFactor))
    return Length;
  size_t Padded = 2 * Length - 1;
  while (!hasNoFactorAbove(Padded, 5))
    ++Padded;
  return Padded;
}

} // namespace

Line::Line(size_t Length)
    : Length(Length), Padded(paddedLength(Length)),
      HasScratch(Padded == 1 || !hasNoFactorAbove(Padded, 5)), Engine(Padded, false) {
  if (Padded == Length)
    return;
  std::vector<Complex> Response(Padded);
  for (size_t K = 0, Square = 0; K < Length; Square = (Square + 2 * K++ + 1) % (2 * Length)) {
    Chirp.push_back(std::polar(1.0, -std::numbers::pi * double(Square) / double(Length)));
    Response[K] = Response[(Padded - K) % Padded] = conj(Chirp[K]) / double(Padded);
  }
  Filter.resize(Padded);
  Engine.transform(Response.data(), Filter.data());
}

void Line::transform(const Complex *In, size_t Stride, Complex *Out) const {
  if (Chirp.empty())
    Engine.transform(In, Out, 0, 1, Stride);
  else
    convolve(In, Stride, Out);
}

void Line::convolve(const Complex *In, size_t Stride, Complex *Out) const {
  std::vector<Complex> Signal(Padded), Spectrum(Padded);
  for (size_t K = 0; K < Length; ++K)
    Signal[K] = In[K * Stride] * Chirp[K];
  Engine.transform(Signal.data(), Spectrum.data());
  for (size_t K = 0; K < Padded; ++K)
    Spectrum[K] = conj(Spectrum[K] * Filter[K]);
  Engine.transform(Spectrum.data(), Signal.data());
  for (size_t K = 0; K < Length; ++K)
    Out[K] = conj(Signal[K]) * Chirp[K];
}

} // namespace unwarp::fft
