#include "Axis.h"

#include <unwarp/parallel/loop.h>

#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

namespace unwarp::fft {
namespace {

/// Lines longer than the first push a vector of them out of the cache. Those shorter than the
/// second are not worth splitting even if they leave lanes idle.
constexpr Index LongestWhole = 2048, ShortestSplit = 128;

/// Any power of a root of unity, as the product of two from short tables.
class RootPowers {
public:
  explicit RootPowers(Index Order) : Shift(std::bit_width(uint64_t(Order)) / 2) {
    const auto Power = [=](Index Exponent) {
      return std::complex<double>(
          std::polar(1.0L, -2 * std::numbers::pi_v<long double> * Exponent / Order));
    };
    for (Index I = 0; I < Index(1) << Shift; ++I)
      Fine.push_back(Power(I));
    for (Index I = 0; I <= Order >> Shift; ++I)
      Coarse.push_back(Power(I << Shift));
  }

  template <class Real> Complex<Real> at(Index Exponent) const {
    const std::complex<double> Value =
        Coarse[Exponent >> Shift] * Fine[Exponent & (Fine.size() - 1)];
    return {Real(Value.real()), Real(Value.imag())};
  }

private:
  int Shift;
  std::vector<std::complex<double>> Fine, Coarse;
};

/// The height of the squarest matrix of `Length` elements that keeps most lanes busy, or 0.
Index chooseHeight(Index Length, Index Lanes) {
  Index Best = 0;
  double Least = INFINITY;
  const auto Waste = [=](Index Count) {
    return std::ceil(double(Count) / double(Lanes)) * double(Lanes) / double(Count);
  };
  for (Index Height = std::max<Index>(Lanes / 2, 4); Height * Height <= Length; ++Height) {
    if (Length % Height != 0)
      continue;
    const double Cost = Waste(Height) + Waste(Length / Height) +
                        0.02 * std::log2(double(Length) / double(Height * Height));
    if (Cost < Least)
      Least = Cost, Best = Height;
  }
  return Best;
}

/// A length of small factors, with enough twos for both sides of a matrix.
Index convenientLength(Index Least) {
  for (Index Length = (Least + 255) / 256 * 256;; Length += 256) {
    Index Rest = Length;
    for (const int Factor : {2, 3, 5})
      while (Rest % Factor == 0)
        Rest /= Factor;
    if (Rest == 1)
      return Length;
  }
}

template <class Real> Complex<Real> times(Complex<Real> A, Complex<Real> B) {
  return {A.Re * B.Re - A.Im * B.Im, A.Re * B.Im + A.Im * B.Re};
}

template <class Real>
void share(const Engine<Real> &Using, Index Length, Lines<Real> In, Lines<Real> Out, Index Count,
           bool Inverse, const Real *Twiddles = nullptr) {
  const Index Lanes = engines<Real>().Lanes;
  parallel::forRanges((Count + Lanes - 1) / Lanes, PieceSize / (Length * Lanes) + 1,
                      [&](Index Low, Index High) {
                        const Index First = Low * Lanes;
                        Using.transform({In.Data + First * In.Gap, In.Step, In.Gap},
                                        {Out.Data + First * Out.Gap, Out.Step, Out.Gap},
                                        std::min(Count, High * Lanes) - First, Inverse,
                                        Twiddles ? Twiddles + 2 * First * Length : nullptr);
                      });
}

} // namespace

template <class Real> const Engines<Real> &engines() {
  static const Engines<Real> Widest = [] {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
      return enginesOfWidth<Real, 64>();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      return enginesOfWidth<Real, 32>();
#endif
    return enginesOfWidth<Real, 16>();
  }();
  return Widest;
}

template <class Real> std::vector<Complex<Real>> rootsOfUnity(Index Order, Index Count) {
  const RootPowers Powers(Order);
  std::vector<Complex<Real>> Roots(Count);
  for (Index I = 0; I < Count; ++I)
    Roots[I] = Powers.at<Real>(I);
  return Roots;
}

template <class Real> Axis<Real>::Axis(Index Length, Index Count, bool ArePacked) : Length(Length) {
  const Index Lanes = engines<Real>().Lanes;
  if (!ArePacked || Length < ShortestSplit || (Length <= LongestWhole && 2 * Count > Lanes))
    Whole.reset(engines<Real>().Make(Length));
  else if ((Height = chooseHeight(Length, Lanes)))
    planSplit();
  else
    planConvolution();
}

template <class Real> void Axis<Real>::planSplit() {
  const Index Width = Length / Height, Lanes = engines<Real>().Lanes;
  Down.reset(engines<Real>().Make(Height));
  Across.reset(engines<Real>().Make(Width));
  const RootPowers Powers(Length);
  Twiddles.resize((Width + Lanes - 1) / Lanes * Height * 2 * Lanes);
  for (Index Column = 0; Column < Width; ++Column)
    for (Index Row = 0; Row < Height; ++Row) {
      const Complex<Real> Root = Powers.at<Real>(Row * Column);
      Real *Place = &Twiddles[(Column / Lanes * Height + Row) * 2 * Lanes + Column % Lanes];
      Place[0] = Root.Re, Place[Lanes] = Root.Im;
    }
}

template <class Real> void Axis<Real>::planConvolution() {
  const Index Size = convenientLength(2 * Length - 1);
  Padded = std::make_unique<Axis>(Size, 1, true);
  const RootPowers Powers(2 * Length);
  Filter.resize(Size);
  for (Index K = 0, Square = 0; K < Length; Square = (Square + 2 * K++ + 1) % (2 * Length)) {
    Chirp.push_back(Powers.at<Real>(Square));
    Filter[K] = Filter[(Size - K) % Size] = {Chirp[K].Re / Real(Size), -Chirp[K].Im / Real(Size)};
  }
  Padded->transform({Filter.data(), 1, 0}, {Filter.data(), 1, 0}, 1, false);
}

template <class Real>
void Axis<Real>::transform(Lines<Real> In, Lines<Real> Out, Index Count, bool Inverse) const {
  if (Whole)
    return share(*Whole, Length, In, Out, Count, Inverse);
  // A few long lines are better taken in turn, each on all cores.
  const bool InTurn = Length > PieceSize && Count < 4 * Index(workerCount());
  parallel::forRanges(Count, InTurn ? Count : PieceSize / Length + 1, [&](Index First, Index Last) {
    const auto Spare =
        std::make_unique_for_overwrite<Complex<Real>[]>(Padded                ? 2 * Filter.size()
                                                        : In.Data == Out.Data ? Length
                                                                              : 0);
    for (; First < Last; ++First) {
      Complex<Real> *From = In.Data + First * In.Gap, *To = Out.Data + First * Out.Gap;
      if (Padded)
        convolve(From, To, Spare.get(), Inverse);
      else
        split(From, To, From == To ? Spare.get() : To, Inverse);
    }
  });
}

/// The columns' transforms go to the rows of `Spare`, which may be the output but not the input.
template <class Real>
void Axis<Real>::split(Complex<Real> *In, Complex<Real> *Out, Complex<Real> *Spare,
                       bool Inverse) const {
  const Index Width = Length / Height;
  share(*Down, Height, {In, Width, 1}, {Spare, 1, Height}, Width, Inverse, Twiddles.data());
  share(*Across, Width, {Spare, Height, 1}, {Out, Height, 1}, Height, Inverse);
}

/// An inverse is the forward transform between two conjugations.
template <class Real>
void Axis<Real>::convolve(const Complex<Real> *In, Complex<Real> *Out, Complex<Real> *Spare,
                          bool Inverse) const {
  const Index Size = Padded->Length;
  const Real Sign = Inverse ? -1 : 1;
  Complex<Real> *Signal = Spare, *Spectrum = Spare + Size;
  parallel::forEach(Length, PieceSize, [=, Chirp = Chirp.data()](Index K) {
    Signal[K] = times<Real>({In[K].Re, Sign * In[K].Im}, Chirp[K]);
  });
  std::fill(Signal + Length, Signal + Size, Complex<Real>());
  Padded->transform({Signal, 1, 0}, {Spectrum, 1, 0}, 1, false);
  parallel::forEach(Size, PieceSize, [=, Filter = Filter.data()](Index K) {
    Spectrum[K] = times(Spectrum[K], Filter[K]);
  });
  Padded->transform({Spectrum, 1, 0}, {Signal, 1, 0}, 1, true);
  parallel::forEach(Length, PieceSize, [=, Chirp = Chirp.data()](Index K) {
    const Complex<Real> Value = times(Signal[K], Chirp[K]);
    Out[K] = {Value.Re, Sign * Value.Im};
  });
}

#define UNWARP_PRECISION(Real)                                                                     \
  template const Engines<Real> &engines();                                                         \
  template std::vector<Complex<Real>> rootsOfUnity(Index, Index);                                  \
  template class Axis<Real>;
UNWARP_PRECISION(float)
UNWARP_PRECISION(double)

} // namespace unwarp::fft
