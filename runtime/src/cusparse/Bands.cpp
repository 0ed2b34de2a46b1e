// Tridiagonal and pentadiagonal systems, by LAPACK. It always pivots.
#include "Operations.h"

#include <array>
#include <limits>

// Declared on `void *`, so that the four precisions have one type.
extern "C" {
using TridiagonalSolver = void(const int *Size, const int *Sides, void *Below, void *Diagonal,
                               void *Above, void *B, const int *Ldb, int *Info);
using BandSolver = void(const int *Size, const int *Below, const int *Above, const int *Sides,
                        void *A, const int *Lda, int *Pivots, void *B, const int *Ldb, int *Info);
TridiagonalSolver sgtsv_, dgtsv_, cgtsv_, zgtsv_;
BandSolver sgbsv_, dgbsv_, cgbsv_, zgbsv_;
}

namespace unwarp::sparse {
namespace {

/// Solves systems one after another, in the same memory.
template <class T> class BandWorkspace {
public:
  BandWorkspace(const Bands &A, const Dense &X)
      : A(A), X(X), Size(X.Rows), Reach(A.Diagonals.size() / 2),
        Height(Reach == 1 ? 3 : 3 * Reach + 1), Stored(X.Rows * Height),
        Gathered(X.RowStep == 1 ? 0 : Size), Swaps(Reach == 1 ? 0 : Size) {}

  void solve(Index System, Index FirstSide, int Sides) {
    T *Given = static_cast<T *>(X.Elements.Data) + System * A.Stride + X.at(0, FirstSide);
    for (size_t I = 0; I < Gathered.size(); ++I)
      Gathered[I] = Given[I * X.RowStep];
    T *B = Gathered.empty() ? Given : Gathered.data();
    const int Ld = Gathered.empty() ? X.ColumnStep : Size;
    // A GPU divides by the zero pivot, and says nothing.
    if (!solveInPlace(System, Sides, B, Ld))
      for (Index J = 0; J < Sides; ++J)
        std::fill_n(B + J * Ld, Size, T(std::numeric_limits<float>::quiet_NaN()));
    for (size_t I = 0; I < Gathered.size(); ++I)
      Given[I * X.RowStep] = Gathered[I];
  }

private:
  bool solveInPlace(Index System, int Sides, T *B, int Ld) {
    for (Index Offset = -Reach; Offset <= Reach; ++Offset) {
      const T *Diagonal = static_cast<const T *>(A.Diagonals[Reach + Offset]) + System * A.Stride;
      for (Index I = std::max<Index>(0, -Offset); I < std::min<Index>(Size, Size - Offset); ++I)
        Stored[Reach == 1 ? (Offset + 1) * Size + I : (I + Offset) * Height + 2 * Reach - Offset] =
            Diagonal[I * A.Step];
    }
    constexpr int Precision = 2 * IsComplex<T> + (sizeof(T) == (IsComplex<T> ? 16 : 8));
    int Info = 0;
    if (T *Below = Stored.data(); Reach == 1)
      std::array{sgtsv_, dgtsv_, cgtsv_, zgtsv_}[Precision](&Size, &Sides, Below + 1, Below + Size,
                                                            Below + 2 * Index(Size), B, &Ld, &Info);
    else
      std::array{sgbsv_, dgbsv_, cgbsv_, zgbsv_}[Precision](
          &Size, &Reach, &Reach, &Sides, Stored.data(), &Height, Swaps.data(), B, &Ld, &Info);
    return Info == 0;
  }

  const Bands &A;
  const Dense &X;
  /// LAPACK's band storage has room above the band for what pivoting fills in.
  const int Size, Reach, Height;
  std::vector<T> Stored, Gathered;
  std::vector<int> Swaps;
};

} // namespace

Status solveBands(Context Handle, const Bands &A, const Dense &X) {
  UNWARP_TRY(counts(X.Columns, A.Systems));
  UNWARP_TRY(expect(X.Rows >= 3, "a banded system has at least three rows"));
  if (X.Columns == 0 || A.Systems == 0)
    return Success;
  UNWARP_TRY(haveData(X));
  for (const void *Diagonal : A.Diagonals)
    UNWARP_TRY(given(Diagonal));
  return run(Handle, [=] {
    // There are either several systems or several right sides.
    const Index Count = A.Systems * X.Columns;
    computingIn(X.type(), [&]<class T> {
      parallel::forRanges(Count,
                          std::max(grainFor(Count, 4 * Count * X.Rows), X.Columns / workerCount()),
                          [&](Index First, Index Last) {
                            BandWorkspace<T> Workspace(A, X);
                            if (A.Systems == 1)
                              return Workspace.solve(0, First, Last - First);
                            for (Index System = First; System < Last; ++System)
                              Workspace.solve(System, 0, 1);
                          });
    });
  });
}

} // namespace unwarp::sparse
