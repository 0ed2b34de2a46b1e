// Reads a few transforms into a dense array, transforms it an axis at a time, and writes it out.
// An inverse is the forward transform between two conjugations.
#include "Transform.h"

#include <unwarp/parallel/loop.h>

#include <algorithm>
#include <memory>

namespace unwarp::fft {
namespace {

using parallel::Index;

/// About how many elements make a piece of work.
constexpr Index PieceSize = 8192;

Complex widen(float Value) { return Value; }
Complex widen(double Value) { return Value; }
template <class Pair> Complex widen(const Pair &Value) { return {Value.x, Value.y}; }

template <class T> T narrow(Complex Value) {
  if constexpr (std::is_floating_point_v<T>)
    return T(Value.real());
  else
    return {decltype(T::x)(Value.real()), decltype(T::x)(Value.imag())};
}

template <class In, class Out> class Runner {
  static constexpr bool FromReal = std::is_floating_point_v<In>,
                        ToReal = std::is_floating_point_v<Out>;

public:
  Runner(const Transform &Planned, const Execution &Call)
      : Planned(Planned), Call(Call), Length(Planned.Sizes[2]),
        Kept(FromReal || ToReal ? Length / 2 + 1 : Length),
        Rows(Planned.Sizes[0] * Planned.Sizes[1]),
        InLayout(Planned.InLayout.value_or(packed(FromReal))),
        OutLayout(Planned.OutLayout.value_or(packed(ToReal))) {}

  void run() const {
    // In place and with unlike layouts, one transform's output may cover another's input.
    const bool Alike = InLayout.Distance * sizeof(In) == OutLayout.Distance * sizeof(Out) &&
                       (sizeof(In) == sizeof(Out) ? InLayout.Stride == OutLayout.Stride
                                                  : InLayout.Stride * OutLayout.Stride == 1);
    if (Call.In == Call.Out && !Alike)
      return runGroup(0, Planned.Batch);
    parallel::Tiles{Planned.Batch, PieceSize / (Rows * Kept) + 1}.each(
        [&](Index, Index First, Index Last) { runGroup(First, Last - First); });
  }

private:
  /// Real rows in place are padded to the size of their spectrum.
  Layout packed(bool Real) const {
    const Index Width = !Real ? Kept : Call.In == Call.Out ? 2 * Kept : Length;
    return {{Planned.Sizes[0], Planned.Sizes[1], Width}, 1, Rows * Width};
  }

  /// Rows are numbered through the whole batch.
  Index startOf(const Layout &Data, Index Row) const {
    const Index Plane = Row % Rows / Planned.Sizes[1], InPlane = Row % Planned.Sizes[1];
    return Row / Rows * Data.Distance +
           (Plane * Data.Embedding[1] + InPlane) * Data.Embedding[2] * Data.Stride;
  }

  Complex oriented(Complex Value) const { return Call.Inverse ? conj(Value) : Value; }

  void load(Index Row, Complex *To, Index Count) const {
    const auto Custom =
        reinterpret_cast<In (*)(void *, size_t, void *, void *)>(Call.Load.Function);
    for (Index I = 0, Offset = startOf(InLayout, Row); I < Count; ++I, Offset += InLayout.Stride)
      To[I] = oriented(widen(Custom ? Custom(Call.In, Offset, Call.Load.Context, nullptr)
                                    : static_cast<In *>(Call.In)[Offset]));
  }

  void store(Index Row, const Complex *From, Index Count) const {
    const auto Custom =
        reinterpret_cast<void (*)(void *, size_t, Out, void *, void *)>(Call.Store.Function);
    for (Index I = 0, Offset = startOf(OutLayout, Row); I < Count; ++I, Offset += OutLayout.Stride)
      if (Custom)
        Custom(Call.Out, Offset, narrow<Out>(oriented(From[I])), Call.Store.Context, nullptr);
      else
        static_cast<Out *>(Call.Out)[Offset] = narrow<Out>(oriented(From[I]));
  }

  /// Calls `Visit(Number, Engine, Scratch)` for each of `Count` lines. The scratch space holds two.
  template <class Function> void eachLine(int Axis, Index Count, Function Visit) const {
    const Index Size = Planned.Sizes[Axis];
    parallel::forRanges(Count, 2 * PieceSize / Size + 1, [&](Index First, Index Last) {
      std::optional<Line> Own;
      const Line &Engine =
          Planned.Lines[Axis].hasScratch() ? Own.emplace(Planned.Lines[Axis]) : Planned.Lines[Axis];
      std::vector<Complex> Scratch(2 * Size);
      for (; First < Last; ++First)
        Visit(First, Engine, Scratch.data());
    });
  }

  void runGroup(Index First, Index Count) const {
    const auto Memory = std::make_unique_for_overwrite<double[]>(2 * Count * Rows * Kept);
    auto *Work = reinterpret_cast<Complex *>(Memory.get());

    eachLine(2, Count * Rows, [&](Index Row, const Line &Engine, Complex *Scratch) {
      if (ToReal)
        return load(First * Rows + Row, Work + Row * Kept, Kept);
      load(First * Rows + Row, Scratch, Length);
      Engine.transform(Scratch, 1, Scratch + Length);
      std::copy_n(Scratch + Length, Kept, Work + Row * Kept);
    });
    transformAxis(Work, 1, Count * Planned.Sizes[0], Kept);
    transformAxis(Work, 0, Count, Planned.Sizes[1] * Kept);
    eachLine(2, Count * Rows, [&](Index Row, const Line &Engine, Complex *Scratch) {
      if (!ToReal)
        return store(First * Rows + Row, Work + Row * Kept, Kept);
      for (Index I = 0; I < Length; ++I)
        Scratch[I] = I < Kept ? Work[Row * Kept + I] : conj(Work[Row * Kept + Length - I]);
      Engine.transform(Scratch, 1, Scratch + Length);
      store(First * Rows + Row, Scratch + Length, Length);
    });
  }

  void transformAxis(Complex *Work, int Axis, Index Slabs, Index Stride) const {
    const Index Size = Planned.Sizes[Axis];
    if (Size == 1)
      return;
    eachLine(Axis, Slabs * Stride, [&](Index Number, const Line &Engine, Complex *Scratch) {
      Complex *Column = Work + Number / Stride * Size * Stride + Number % Stride;
      Engine.transform(Column, Stride, Scratch);
      for (Index I = 0; I < Size; ++I)
        Column[I * Stride] = Scratch[I];
    });
  }

  const Transform &Planned;
  const Execution &Call;
  /// A row's length, and how much of its spectrum is stored.
  Index Length, Kept, Rows;
  Layout InLayout, OutLayout;
};

template <class Real, class Pair> void executeAs(const Transform &Planned, const Execution &Call) {
  if (Planned.fromReal())
    Runner<Real, Pair>(Planned, Call).run();
  else if (Planned.toReal())
    Runner<Pair, Real>(Planned, Call).run();
  else
    Runner<Pair, Pair>(Planned, Call).run();
}

} // namespace

void execute(const Transform &Planned, const Execution &Call) {
  if (Planned.isDouble())
    executeAs<double, double2>(Planned, Call);
  else
    executeAs<float, float2>(Planned, Call);
}

} // namespace unwarp::fft
