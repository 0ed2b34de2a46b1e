// Transforms an axis at a time: where the data lies if its rows are evenly spaced, and otherwise in
// a packed copy. A real row of even length is transformed as half as many complex numbers.
#include "Transform.h"

#include "Axis.h"

#include <cuda_fp16.h>
#include <unwarp/parallel/loop.h>

#include <algorithm>
#include <cstddef>

namespace unwarp::fft {
namespace {

template <class Real> class Runner final : public Executor {
  using Item = Complex<Real>;
  using Pair = std::conditional_t<std::is_same_v<Real, float>, float2, double2>;

  /// Rows that are `Pitch` complex numbers apart.
  struct Rows {
    Item *Data;
    Index Pitch;

    Item *operator[](Index Row) const { return Data + Row * Pitch; }
    operator Lines<Real>() const { return {Data, 1, Pitch}; }
  };

public:
  explicit Runner(const Transform &Planned)
      : Planned(Planned), Length(Planned.Sizes[2]), Height(Planned.Sizes[0] * Planned.Sizes[1]),
        IsReal(Planned.fromReal() || Planned.toReal()), IsHalved(IsReal && Length % 2 == 0),
        Kept(IsReal ? Length / 2 + 1 : Length),
        Group(Height >= engines<Real>().Lanes
                  ? PieceSize / (Height * Kept) + 1
                  : (PieceSize / (Height * Kept * engines<Real>().Lanes) + 1) *
                        engines<Real>().Lanes),
        Along(IsHalved ? Length / 2 : Length, Planned.Batch * Height, true),
        Outer{Axis<Real>(Planned.Sizes[0], Planned.Sizes[1] * Kept, false),
              Axis<Real>(Planned.Sizes[1], Kept, false)} {
    if (IsHalved)
      Roots = rootsOfUnity<Real>(Length, Length / 4 + 1);
    // Rows that lie side by side fill the lanes as they are.
    if (!IsReal && Height == 1 && Planned.InLayout && Planned.Batch >= engines<Real>().Lanes &&
        (Planned.InLayout->Distance == 1 || Planned.OutLayout->Distance == 1))
      Strided.emplace(Length, Planned.Batch, false);
  }

  void execute(const Execution &Call) const override {
    const Layout In = Planned.InLayout.value_or(packed(Call, Planned.fromReal())),
                 Out = Planned.OutLayout.value_or(packed(Call, Planned.toReal()));
    const Index InWords = Planned.fromReal() ? 1 : 2, OutWords = Planned.toReal() ? 1 : 2;
    // In place and with unlike layouts, one transform's output may cover another's input.
    const bool Alike = In.Distance * InWords == Out.Distance * OutWords &&
                       (IsReal ? In.Stride * Out.Stride == 1 : In.Stride == Out.Stride);
    if (Call.In == Call.Out && !Alike)
      return runOnCopy(Call, In, Out, 0, Planned.Batch);

    const bool IsPlain = !Call.Load.Function && !Call.Store.Function && !Planned.IsHalf;
    auto *Source = static_cast<Item *>(Call.In), *Target = static_cast<Item *>(Call.Out);
    if (IsPlain && Strided)
      return Strided->transform({Source, In.Stride, In.Distance},
                                {Target, Out.Stride, Out.Distance}, Planned.Batch, Call.Inverse);
    const Rows From = {Source, pitchOf(In, InWords)}, To = {Target, pitchOf(Out, OutWords)};
    const bool InSitu = IsPlain && IsReal == IsHalved && From.Pitch && To.Pitch &&
                        (Source != Target || From.Pitch == To.Pitch);
    parallel::Tiles{Planned.Batch, Group}.each([&](Index, Index First, Index Last) {
      if (InSitu)
        run({From[First * Height], From.Pitch}, {To[First * Height], To.Pitch}, Last - First,
            Call.Inverse);
      else
        runOnCopy(Call, In, Out, First, Last - First);
    });
  }

private:
  /// Real rows in place are padded to the size of their spectrum.
  Layout packed(const Execution &Call, bool OfReals) const {
    const Index Width = !OfReals ? Kept : Call.In == Call.Out ? 2 * Kept : Length;
    return {{Planned.Sizes[0], Planned.Sizes[1], Width}, 1, Height * Width};
  }

  /// The complex numbers from each row to the next, or 0 if there is no such number.
  Index pitchOf(const Layout &Data, Index Words) const {
    const Index Pitch = Height == 1 && Planned.Batch > 1 ? Data.Distance : Data.Embedding[2];
    const bool Even = (Planned.Sizes[0] == 1 || Data.Embedding[1] == Planned.Sizes[1]) &&
                      (Planned.Batch == 1 || Data.Distance == Height * Pitch);
    return Even && Data.Stride == 1 && Pitch * Words % 2 == 0 ? Pitch * Words / 2 : 0;
  }

  /// `Count` transforms. Real rows of odd length have been made complex, and are done in place.
  void run(Rows In, Rows Out, Index Count, bool Inverse) const {
    if (!Planned.toReal()) {
      Along.transform(In, Out, Count * Height, Inverse);
      if (IsHalved)
        untangle(Out, Out, Count * Height, false);
      return transformOuter(Out, Out, Count, Inverse);
    }
    // The input stays as it is, and the output's rows have no room for a spectrum.
    const bool NeedsRoom = Height > 1 && In.Data != Out.Data;
    const auto Room = std::make_unique_for_overwrite<Item[]>(NeedsRoom ? Count * Height * Kept : 0);
    const Rows Spectra = NeedsRoom ? Rows{Room.get(), Kept} : In;
    transformOuter(In, Spectra, Count, true);
    if (IsHalved)
      untangle(Spectra, Out, Count * Height, true);
    else
      forRows(Count * Height, Length, [&](Index Row, Index First, Index Last) {
        for (Index I = std::max(First, Kept); I < Last; ++I)
          Out[Row][I] = {Out[Row][Length - I].Re, -Out[Row][Length - I].Im};
      });
    Along.transform(Out, Out, Count * Height, true);
  }

  /// Calls `Visit(Row, First, Last)` over pieces of rows of `Width` elements.
  template <class Function> static void forRows(Index Count, Index Width, Function Visit) {
    parallel::forRanges(Count * Width, 2 * PieceSize, [&](Index First, Index Last) {
      for (Index Row = First / Width; Row * Width < Last; ++Row)
        Visit(Row, std::max<Index>(First - Row * Width, 0), std::min(Last - Row * Width, Width));
    });
  }

  void untangle(Rows In, Rows Out, Index Count, bool Inverse) const {
    const Index Half = Length / 2;
    forRows(Count, Half / 2 + 1,
            [&, Untangle = engines<Real>().Untangle](Index Row, Index First, Index Last) {
              if (First == 0) {
                // The two ends of the spectrum are real.
                const Real Low = In[Row][0].Re, High = Inverse ? In[Row][Half].Re : In[Row][0].Im;
                Out[Row][0] = {Low + High, Inverse ? Low - High : 0};
                if (!Inverse)
                  Out[Row][Half] = {Low - High, 0};
              }
              Untangle(In[Row], Out[Row], Half, Roots.data(), std::max<Index>(First, 1), Last,
                       Inverse);
            });
  }

  void transformOuter(Rows In, Rows Out, Index Count, bool Inverse) const {
    for (const int Number : {1, 0}) {
      const Index Size = Planned.Sizes[Number];
      if (Size == 1)
        continue;
      // A slab's columns are transformed together. Where rows are packed, so are a plane's.
      const Index Apart = Number ? 1 : Planned.Sizes[1];
      const Index Joined = In.Pitch == Kept && Out.Pitch == Kept ? Apart : 1,
                  Parts = Apart / Joined;
      const Index Slabs = Count * Height / Size / Joined;
      parallel::forEach(
          Slabs, Slabs < Index(workerCount()) ? Slabs : PieceSize / (Size * Joined * Kept) + 1,
          [&](Index Slab) {
            const Index Row = Slab / Parts * Size * Apart + Slab % Parts;
            Outer[Number].transform({In[Row], Apart * In.Pitch, 1},
                                    {Out[Row], Apart * Out.Pitch, 1}, Joined * Kept, Inverse);
          });
      In = Out;
    }
  }

  void runOnCopy(const Execution &Call, const Layout &In, const Layout &Out, Index First,
                 Index Count) const {
    const Index Pitch = IsHalved ? Kept : Length;
    const auto Memory = std::make_unique_for_overwrite<Item[]>(Count * Height * Pitch);
    const Rows Copy = {Memory.get(), Pitch};
    const auto Move = [&]<bool Inward>(bool OfReals, const Layout &Data) {
      if (Planned.IsHalf)
        OfReals ? move<Inward, __half>(Call, Data, Copy, First, Count)
                : move<Inward, __half2>(Call, Data, Copy, First, Count);
      else
        OfReals ? move<Inward, Real>(Call, Data, Copy, First, Count)
                : move<Inward, Pair>(Call, Data, Copy, First, Count);
    };
    Move.template operator()<true>(Planned.fromReal(), In);
    run(Copy, Copy, Count, Call.Inverse);
    Move.template operator()<false>(Planned.toReal(), Out);
  }

  /// Copies `Count` transforms' elements of type `T` from the input, or to the output.
  template <bool Inward, class T>
  void move(const Execution &Call, const Layout &Data, Rows Copy, Index Start, Index Count) const {
    constexpr bool IsPair = requires(T Value) { Value.y; };
    const Callback &Custom = Inward ? Call.Load : Call.Store;
    T *Stored = static_cast<T *>(Inward ? Call.In : Call.Out);
    forRows(Count * Height, IsPair ? Kept : Length, [&](Index Row, Index First, Index Last) {
      std::vector<std::max_align_t> Shared((Custom.SharedBytes + sizeof(std::max_align_t) - 1) /
                                           sizeof(std::max_align_t));
      const Index Plane = Row % Height / Planned.Sizes[1], InPlane = Row % Planned.Sizes[1];
      const Index Origin = (Start + Row / Height) * Data.Distance +
                           (Plane * Data.Embedding[1] + InPlane) * Data.Embedding[2] * Data.Stride;
      for (Index I = First, Offset = Origin + First * Data.Stride; I < Last;
           ++I, Offset += Data.Stride) {
        Real *Own = &Copy[Row]->Re + (IsPair || !IsHalved ? 2 * I : I);
        if constexpr (Inward) {
          const T Value = Custom.Function
                              ? reinterpret_cast<T (*)(void *, size_t, void *, void *)>(
                                    Custom.Function)(Stored, Offset, Custom.Context, Shared.data())
                              : Stored[Offset];
          if constexpr (IsPair)
            Own[0] = widen(Value.x), Own[1] = widen(Value.y);
          else if (Own[0] = widen(Value); !IsHalved)
            Own[1] = 0;
        } else {
          T Value;
          if constexpr (IsPair)
            Value.x = Own[0], Value.y = Own[1];
          else
            Value = Own[0];
          if (Custom.Function)
            reinterpret_cast<void (*)(void *, size_t, T, void *, void *)>(Custom.Function)(
                Stored, Offset, Value, Custom.Context, Shared.data());
          else
            Stored[Offset] = Value;
        }
      }
    });
  }

  static Real widen(Real Value) { return Value; }
  static Real widen(__half Value) { return __half2float(Value); }

  Transform Planned;
  /// A row's length, and a transform's number of rows.
  Index Length, Height;
  bool IsReal, IsHalved;
  /// How much of a row's spectrum is stored, and how many transforms make a piece of work.
  Index Kept, Group;
  Axis<Real> Along, Outer[2];
  std::optional<Axis<Real>> Strided;
  std::vector<Item> Roots;
};

} // namespace

std::shared_ptr<const Executor> prepare(const Transform &Planned) {
  if (Planned.isDouble())
    return std::make_shared<Runner<double>>(Planned);
  return std::make_shared<Runner<float>>(Planned);
}

} // namespace unwarp::fft
