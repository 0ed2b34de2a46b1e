// Vectors are cut into tiles, which the cores share. OpenBLAS sees only short, packed runs of its
// own types, and keeps to one thread for them. Sums of tiles are added in a wider type, so that
// errors neither grow with the length nor depend on the number of cores.
#include "Vectors.h"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace unwarp::blas {
namespace {

constexpr Index TileSize = 2048, TilesPerPiece = 8;

/// A tile of a vector: where it lies, or else a copy.
template <class T> class Tile {
public:
  Tile(const Vector &Whole, Index First, int Count) : Stored(Whole.after(First)), Count(Count) {
    if (Stored.Step == 1 && Stored.Type == typeOf<T>())
      Items = static_cast<T *>(Stored.Data);
    else
      Stored.read(Count, Items);
  }
  Tile(const Tile &) = delete;
  Tile &operator=(const Tile &) = delete;

  T *data() { return Items; }
  Number<T> &operator[](int I) { return numbers(Items)[I]; }

  void save() const {
    if (Items == Copy)
      Stored.write(Count, Items);
  }

private:
  Vector Stored;
  int Count;
  T Copy[TileSize], *Items = Copy;
};

/// Calls `Visit(First, Count)`.
template <class Function> void eachTile(Index N, Function Visit) {
  parallel::forEach((N + TileSize - 1) / TileSize, TilesPerPiece, [&](Index Number) {
    Visit(Number * TileSize, int(std::min(TileSize, N - Number * TileSize)));
  });
}

/// What `Visit(First, Count)` gives for each tile.
template <class Function> auto mapTiles(Index N, Function Visit) {
  std::vector<decltype(Visit(0, 0))> Values((std::max<Index>(N, 0) + TileSize - 1) / TileSize);
  eachTile(N, [&](Index First, int Count) { Values[First / TileSize] = Visit(First, Count); });
  return Values;
}

template <class Function> auto sumTiles(Index N, Function Visit) {
  const auto Sums = mapTiles(N, Visit);
  return std::reduce(Sums.begin(), Sums.end());
}

/// Calls `Visit(Count, TileOfX, TileOfY)`.
template <class T, class Function> void eachTilePair(Index N, Vector X, Vector Y, Function Visit) {
  eachTile(N, [&, X = X.ofLength(N), Y = Y.ofLength(N)](Index First, int Count) {
    Tile<T> Left(X, First, Count), Right(Y, First, Count);
    Visit(Count, Left, Right);
  });
}

/// Half and bfloat16 are computed in single precision.
cudaDataType arithmeticOf(Vector X) {
  return X.Type == CUDA_R_16F || X.Type == CUDA_R_16BF ? CUDA_R_32F : X.Type;
}

/// Calls `Visit` with a zero of the type for X's arithmetic, if the routine has these types.
template <class Function>
Status withArithmetic(Vector X, Arithmetic Computed, bool Supported, Function Visit) {
  const cudaDataType Type = arithmeticOf(X), Real = realTypeOf(Type);
  if (!Supported || (Real != CUDA_R_32F && Real != CUDA_R_64F) ||
      realTypeOf(Computed.value_or(Type)) != Real)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return withWorkType(Type, Visit);
}

template <class T> ConvertedScalar<T> scalarOf(Handle H, Vector Given) {
  return {Given, Given.Data && H.usesHostPointers()};
}

/// Under --check, the look at a result for the host finds a pointer to the device's memory.
void useResult(Handle H, const void *Result, size_t Size) {
  if (!H.usesHostPointers())
    useRuns("result", Operand::Written, Result, Size, 1);
  else if (Result)
    static_cast<void>(*static_cast<const volatile char *>(Result));
}

void deliver(Vector Result, std::complex<double> Value) {
  const double2 Parts = {Value.real(), Value.imag()};
  Result.write(1, &Parts);
}

template <class T> std::complex<double> dotOf(Conjugate How, int Count, const T *X, const T *Y) {
  const auto Routine =
      How == Conjugate::Yes ? UNWARP_CBLAS_AS(dot, dotc_sub) : UNWARP_CBLAS_AS(dot, dotu_sub);
  Number<T> Sum;
  if constexpr (IsComplex<T>)
    Routine(Count, X, 1, Y, 1, &Sum);
  else
    Sum = Routine(Count, X, 1, Y, 1);
  return Sum;
}

/// OpenBLAS's own sets OpenMP's number of threads, however short the vector.
template <class T> double sumOfSizes(int Count, const T *X) {
  constexpr int Lanes = 32;
  const auto *Parts = reinterpret_cast<const RealOf<T> *>(X);
  const int Size = Count * (IsComplex<T> ? 2 : 1), Whole = Size / Lanes * Lanes;
  RealOf<T> Sums[Lanes] = {};
  for (int First = 0; First < Whole; First += Lanes)
#pragma GCC unroll 32
    for (int Lane = 0; Lane < Lanes; ++Lane)
      Sums[Lane] += std::abs(Parts[First + Lane]);
  for (int I = Whole; I < Size; ++I)
    Sums[I - Whole] += std::abs(Parts[I]);
  return std::reduce(Sums, Sums + Lanes, 0.0, std::plus<double>());
}

template <class T> long double sumOfSquares(int Count, const T *X) {
  using Limits = std::numeric_limits<RealOf<T>>;
  const double Sum = dotOf(Conjugate::Yes, Count, X, X).real();
  if (Sum >= TileSize * Limits::min() / Limits::epsilon() && Sum <= Limits::max())
    return Sum;
  // Squares have overflowed, or may have underflowed, which the slower routine avoids.
  const long double Norm =
      pick<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2)(Count, X, 1);
  return Norm * Norm;
}

} // namespace

template <class Int> Status findExtreme(Handle H, Extreme Wanted, Index N, Vector X, Int *Result) {
  X.use("x", Operand::Read, X.Step > 0 ? N : 0);
  useResult(H, Result, sizeof(Int));
  return withArithmetic(X, {}, true, [&]<class T>(T) {
    const bool Largest = Wanted == Extreme::Largest;
    const auto Routine = Largest ? pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)
                                 : pick<T>(cblas_isamin, cblas_idamin, cblas_icamin, cblas_izamin);
    return runForResult(H, Result, [=] {
      const auto Candidates = mapTiles(X.Step > 0 ? N : 0, [&](Index First, int Count) {
        Tile<T> Items(X, First, Count);
        const int Place = int(Routine(Count, Items.data(), 1));
        const auto Size = std::abs(std::real(Items[Place])) + std::abs(std::imag(Items[Place]));
        return std::pair(Largest ? -Size : Size, First + Place + 1);
      });
      *Result = Candidates.empty() ? 0 : Int(std::ranges::min(Candidates).second);
    });
  });
}
template Status findExtreme(Handle, Extreme, Index, Vector, int *);
template Status findExtreme(Handle, Extreme, Index, Vector, int64_t *);

Status asum(Handle H, Index N, Vector X, Vector Result, Arithmetic Computed) {
  X.use("x", Operand::Read, X.Step > 0 ? N : 0);
  useResult(H, Result.Data, sizeOf(Result.Type));
  return withArithmetic(X, Computed, Result.Type == realTypeOf(arithmeticOf(X)), [&]<class T>(T) {
    return runForResult(H, Result.Data, [=] {
      deliver(Result, sumTiles(X.Step > 0 ? N : 0, [&](Index First, int Count) {
                return sumOfSizes(Count, Tile<T>(X, First, Count).data());
              }));
    });
  });
}

Status nrm2(Handle H, Index N, Vector X, Vector Result, Arithmetic Computed) {
  X.use("x", Operand::Read, X.Step > 0 ? N : 0);
  useResult(H, Result.Data, sizeOf(Result.Type));
  return withArithmetic(X, Computed, Result.Type == realTypeOf(X.Type), [&]<class T>(T) {
    return runForResult(H, Result.Data, [=] {
      const long double Sum = sumTiles(X.Step > 0 ? N : 0, [&](Index First, int Count) {
        return sumOfSquares(Count, Tile<T>(X, First, Count).data());
      });
      deliver(Result, double(std::sqrt(Sum)));
    });
  });
}

Status dot(Handle H, Conjugate How, Index N, Vector X, Vector Y, Vector Result,
           Arithmetic Computed) {
  X.use("x", Operand::Read, N);
  Y.use("y", Operand::Read, N);
  useResult(H, Result.Data, sizeOf(Result.Type));
  return withArithmetic(X, Computed, Y.Type == X.Type && Result.Type == X.Type, [&]<class T>(T) {
    return runForResult(H, Result.Data, [=, X = X.ofLength(N), Y = Y.ofLength(N)] {
      deliver(Result, sumTiles(N, [&](Index First, int Count) {
                return dotOf(How, Count, Tile<T>(X, First, Count).data(),
                             Tile<T>(Y, First, Count).data());
              }));
    });
  });
}

Status axpy(Handle H, Index N, Vector Alpha, Vector X, Vector Y, Arithmetic Computed) {
  X.use("x", Operand::Read, N);
  Y.use("y", Operand::Updated, N);
  return withArithmetic(
      X, Computed, Y.Type == X.Type && Alpha.Type == arithmeticOf(X), [&]<class T>(T) {
        return run(H, Alpha.Data, [=, Scale = scalarOf<T>(H, Alpha)] {
          eachTilePair<T>(N, X, Y, [Factor = *Scale](int Count, Tile<T> &Added, Tile<T> &Sums) {
            UNWARP_CBLAS(axpy)(Count, scalarArgument(Factor), Added.data(), 1, Sums.data(), 1);
            Sums.save();
          });
        });
      });
}

// OpenBLAS's own would turn a NaN times zero into zero.
Status scal(Handle H, Index N, Vector Alpha, Vector X, Arithmetic Computed) {
  X.use("x", Operand::Written, X.Step > 0 ? N : 0);
  const bool ByReal = Alpha.Type == realTypeOf(arithmeticOf(X));
  return withArithmetic(X, Computed, ByReal || Alpha.Type == X.Type, [&]<class T>(T) {
    return run(H, Alpha.Data, [=, Scale = scalarOf<T>(H, Alpha)] {
      eachTile(X.Step > 0 ? N : 0, [&, Given = *Scale](Index First, int Count) {
        Tile<T> Items(X, First, Count);
        const auto Multiply = [Count, Start = &Items[0]](auto Factor) {
          for (int I = 0; I < Count; ++I)
            Start[I] *= Factor;
        };
        ByReal ? Multiply(std::real(*numbers(&Given))) : Multiply(*numbers(&Given));
        Items.save();
      });
    });
  });
}

Status copy(Handle H, Index N, Vector X, Vector Y) {
  X.use("x", Operand::Read, N);
  Y.use("y", Operand::Written, N);
  return withArithmetic(X, {}, Y.Type == X.Type, [&]<class T>(T) {
    return run(H, true, [=, X = X.ofLength(N), Y = Y.ofLength(N)] {
      eachTile(N, [&](Index First, int Count) {
        Y.after(First).write(Count, Tile<T>(X, First, Count).data());
      });
    });
  });
}

Status swap(Handle H, Index N, Vector X, Vector Y) {
  X.use("x", Operand::Written, N);
  Y.use("y", Operand::Written, N);
  return withArithmetic(X, {}, Y.Type == X.Type, [&]<class T>(T) {
    return run(H, true, [=] {
      eachTilePair<T>(N, X, Y, [](int Count, Tile<T> &Left, Tile<T> &Right) {
        UNWARP_CBLAS(swap)(Count, Left.data(), 1, Right.data(), 1);
        Left.save(), Right.save();
      });
    });
  });
}

Status rot(Handle H, Index N, Vector X, Vector Y, Vector Cosine, Vector Sine, Arithmetic Computed) {
  X.use("x", Operand::Written, N);
  Y.use("y", Operand::Written, N);
  const bool Supported = Y.Type == X.Type && realTypeOf(Sine.Type) == realTypeOf(X.Type);
  return withArithmetic(X, Computed, Supported, [&]<class T>(T) {
    return run(
        H, Cosine.Data && Sine.Data,
        [=, C = scalarOf<RealOf<T>>(H, Cosine), S = scalarOf<T>(H, Sine)] {
          eachTilePair<T>(N, X, Y, [C = *C, Given = *S](int Count, Tile<T> &Left, Tile<T> &Right) {
            const Number<T> Across = *numbers(&Given), Back = conjugated(Across);
            for (int I = 0; I < Count; ++I)
              std::tie(Left[I], Right[I]) =
                  std::pair(C * Left[I] + Across * Right[I], C * Right[I] - Back * Left[I]);
            Left.save(), Right.save();
          });
        });
  });
}

Status rotm(Handle H, Index N, Vector X, Vector Y, Vector Matrix, Arithmetic Computed) {
  X.use("x", Operand::Written, N);
  Y.use("y", Operand::Written, N);
  return withArithmetic(X, Computed, Y.Type == X.Type && Matrix.Type == X.Type, [&]<class T>(T) {
    if constexpr (IsComplex<T>) {
      return CUBLAS_STATUS_NOT_SUPPORTED;
    } else {
      std::array<T, 5> Entries{};
      const bool OnHost = H.usesHostPointers();
      if (OnHost && Matrix.Data)
        Matrix.read(Entries.size(), Entries.data());
      return run(H, Matrix.Data, [=]() mutable {
        if (!OnHost)
          Matrix.read(Entries.size(), Entries.data());
        eachTilePair<T>(N, X, Y, [&](int Count, Tile<T> &Left, Tile<T> &Right) {
          pick<T>(cblas_srotm, cblas_drotm)(Count, Left.data(), 1, Right.data(), 1, Entries.data());
          Left.save(), Right.save();
        });
      });
    }
  });
}

Status rotg(Handle H, Vector A, Vector B, Vector Cosine, Vector Sine, Arithmetic Computed) {
  return withArithmetic(A, Computed, Sine.Type == A.Type, [&]<class T>(T) {
    return runForResult(H, A.Data && B.Data && Cosine.Data && Sine.Data, [=] {
      T First = A.first<T>(), Second = B.first<T>(), S;
      RealOf<T> C;
      if constexpr (IsComplex<T>) {
        // OpenBLAS's is wrong in some releases.
        const Number<T> Top = *numbers(&First), Bottom = *numbers(&Second);
        const RealOf<T> Size = abs(Top), Norm = std::hypot(Size, abs(Bottom));
        C = Size ? Size / Norm : 0;
        *numbers(&S) = Size ? Top / Size * (conj(Bottom) / Norm) : 1;
        *numbers(&First) = Size ? Top / Size * Norm : Bottom;
      } else {
        pick<T>(cblas_srotg, cblas_drotg)(&First, &Second, &C, &S);
      }
      A.write(1, &First), B.write(1, &Second), Cosine.write(1, &C), Sine.write(1, &S);
    });
  });
}

Status rotmg(Handle H, Vector D1, Vector D2, Vector X1, Vector Y1, Vector Matrix,
             Arithmetic Computed) {
  const std::array All = {D1, D2, X1, Y1, Matrix};
  return withArithmetic(
      D1, Computed, std::ranges::count(All, D1.Type, &Vector::Type) == std::ssize(All),
      [&]<class T>(T) {
        if constexpr (IsComplex<T>)
          return CUBLAS_STATUS_NOT_SUPPORTED;
        else
          return runForResult(H, std::ranges::all_of(All, &Vector::Data), [=] {
            T First = D1.first<T>(), Second = D2.first<T>(), X = X1.first<T>(), Entries[5];
            Matrix.read(5, Entries);
            pick<T>(cblas_srotmg, cblas_drotmg)(&First, &Second, &X, Y1.first<T>(), Entries);
            D1.write(1, &First), D2.write(1, &Second), X1.write(1, &X), Matrix.write(5, Entries);
          });
      });
}

} // namespace unwarp::blas
