// All code here is local to the file, so that none built for wide vectors replaces another's.
#include "Engine.h"

#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#define POCKETFFT_CACHE_SIZE 0
#define POCKETFFT_NO_MULTITHREADING
namespace {
#include <pocketfft_hdronly.h>
}

namespace unwarp::fft {
namespace {

using pocketfft::detail::cmplx;

template <class Real> struct VectorOf {
  using Type [[gnu::vector_size(UNWARP_VECTOR_BYTES)]] = Real;
};

template <class Real> class VectorEngine final : public Engine<Real> {
public:
  static constexpr int Lanes = UNWARP_VECTOR_BYTES / sizeof(Real);

  explicit VectorEngine(Index Length) : Length(Length), Plan(Length) {}

  void transform(Lines<Real> In, Lines<Real> Out, Index Count, bool Inverse,
                 const Real *Twiddles) const override {
    pocketfft::detail::arr<Element> Buffer(Length);
    for (Index First = 0; First < Count; First += Lanes) {
      const int Used = int(Count - First < Lanes ? Count - First : Lanes);
      move<true>({In.Data + First * In.Gap, In.Step, In.Gap}, Used, Buffer.data());
      Plan.exec(Buffer.data(), 1, !Inverse);
      for (Index I = 0; Twiddles && I < Length; ++I, Twiddles += 2 * Lanes) {
        const Vector Im = read(Twiddles + Lanes);
        Buffer[I] *= Element(read(Twiddles), Inverse ? -Im : Im);
      }
      move<false>({Out.Data + First * Out.Gap, Out.Step, Out.Gap}, Used, Buffer.data());
    }
  }

  static void untangle(const Complex<Real> *In, Complex<Real> *Out, Index Half,
                       const Complex<Real> *Roots, Index First, Index Last, bool Inverse) {
    const auto Butterfly = [Sign = Real(Inverse ? -1 : 1),
                            Scale = Real(Inverse ? 1 : 0.5)]<class T>(cmplx<T> Low, cmplx<T> High,
                                                                      cmplx<T> Root) {
      const cmplx<T> Even = {Low.r + High.r, Low.i - High.i};
      const cmplx<T> Odd =
          cmplx<T>(Low.r - High.r, Low.i + High.i) * cmplx<T>(Root.i, -Sign * Root.r);
      return std::pair((Even + Odd) * Scale, cmplx<T>(Even.r - Odd.r, Odd.i - Even.i) * Scale);
    };
    for (; First + Lanes <= Last; First += Lanes) {
      const Index Mirror = Half - First - (Lanes - 1);
      const auto [Low, High] = Butterfly(readAcross(In + First), reversed(readAcross(In + Mirror)),
                                         readAcross(Roots + First));
      writeAcross(Out + First, Low);
      writeAcross(Out + Mirror, reversed(High));
    }
    const auto One = [](Complex<Real> Value) { return cmplx<Real>(Value.Re, Value.Im); };
    for (; First < Last; ++First) {
      const auto [Low, High] = Butterfly(One(In[First]), One(In[Half - First]), One(Roots[First]));
      Out[First] = {Low.r, Low.i};
      Out[Half - First] = {High.r, High.i};
    }
  }

private:
  using Vector = typename VectorOf<Real>::Type;
  using Element = cmplx<Vector>;

  static Vector read(const void *From) {
    Vector Value;
    std::memcpy(&Value, From, sizeof Value);
    return Value;
  }

  static void write(void *To, Vector Value) { std::memcpy(To, &Value, sizeof Value); }

  /// Lane I comes from lane `Source(I)` of the two vectors together.
  template <class Function> static Vector shuffle(Vector A, Vector B, Function) {
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return __builtin_shufflevector(A, B, Function()(I)...);
    }(std::make_integer_sequence<int, Lanes>());
  }

  static Element reversed(Element Value) {
    const auto Source = [](int I) { return Lanes - 1 - I; };
    return {shuffle(Value.r, Value.r, Source), shuffle(Value.i, Value.i, Source)};
  }

  static Element readAcross(const Complex<Real> *From) {
    const Vector A = read(From), B = read(From + Lanes / 2);
    return {shuffle(A, B, [](int I) { return 2 * I; }),
            shuffle(A, B, [](int I) { return 2 * I + 1; })};
  }

  static void writeAcross(Complex<Real> *To, Element Value) {
    write(To, shuffle(Value.r, Value.i, [](int I) { return I / 2 + I % 2 * Lanes; }));
    write(To + Lanes / 2,
          shuffle(Value.r, Value.i, [](int I) { return (I + Lanes) / 2 + I % 2 * Lanes; }));
  }

  template <int Block = Lanes / 2>
  [[gnu::always_inline]] static void transpose(Vector (&Rows)[Lanes]) {
#pragma GCC unroll 16
    for (int Row = 0; Row < Lanes; ++Row)
      if (!(Row & Block)) {
        const Vector A = Rows[Row], B = Rows[Row + Block];
        Rows[Row] = shuffle(A, B, [](int I) { return I & Block ? I - Block + Lanes : I; });
        Rows[Row + Block] = shuffle(A, B, [](int I) { return I & Block ? I + Lanes : I + Block; });
      }
    if constexpr (Block > 1)
      transpose<Block / 2>(Rows);
  }

  /// Copies `Used` lines into the buffer's lanes, or out of them.
  template <bool Inward> void move(Lines<Real> Stored, int Used, Element *Buffer) const {
    const Index Length = this->Length;
    Index I = 0;
    if (Used == Lanes && Stored.Gap == 1) {
      for (; I < Length; ++I)
        if constexpr (Inward)
          Buffer[I] = readAcross(Stored.Data + I * Stored.Step);
        else
          writeAcross(Stored.Data + I * Stored.Step, Buffer[I]);
    } else if (Stored.Step == 1) {
      for (; I + Lanes / 2 <= Length; I += Lanes / 2) {
        Vector Square[Lanes], *Own = &Buffer[I].r;
#pragma GCC unroll 16
        for (int Row = 0; Row < Lanes; ++Row)
          Square[Row] = !Inward      ? Own[Row]
                        : Row < Used ? read(Stored.Data + Row * Stored.Gap + I)
                                     : Vector();
        transpose(Square);
#pragma GCC unroll 16
        for (int Row = 0; Row < Lanes; ++Row)
          if (Inward)
            Own[Row] = Square[Row];
          else if (Row < Used)
            write(Stored.Data + Row * Stored.Gap + I, Square[Row]);
      }
    }
    for (; I < Length; ++I) {
      if (Inward)
        Buffer[I] = {Vector(), Vector()};
      for (int Lane = 0; Lane < Used; ++Lane)
        if (Complex<Real> &Item = Stored.Data[I * Stored.Step + Lane * Stored.Gap]; Inward)
          Buffer[I].r[Lane] = Item.Re, Buffer[I].i[Lane] = Item.Im;
        else
          Item = {Buffer[I].r[Lane], Buffer[I].i[Lane]};
    }
  }

  Index Length;
  pocketfft::detail::pocketfft_c<Real> Plan;
};

} // namespace

template <class Real, int VectorBytes> Engines<Real> enginesOfWidth() {
  using Own = VectorEngine<Real>;
  return {Own::Lanes, [](Index Length) -> Engine<Real> * { return new Own(Length); },
          Own::untangle};
}
template Engines<float> enginesOfWidth<float, UNWARP_VECTOR_BYTES>();
template Engines<double> enginesOfWidth<double, UNWARP_VECTOR_BYTES>();

} // namespace unwarp::fft
