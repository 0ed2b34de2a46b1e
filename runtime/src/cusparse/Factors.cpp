// Incomplete LU and Cholesky factors without fill-in, in place and on one core.
#include "Formats.h"
#include "Operations.h"

namespace unwarp::sparse {
namespace {

/// Takes the rows in order, and keeps what a row's elimination needs to find.
template <class T> class Elimination {
public:
  explicit Elimination(const Sparse &A)
      : A(A), Entries(static_cast<T *>(A.Elements.Data)), InRow(A.Rows, -1),
        OnDiagonal(A.Rows, -1) {}

  /// `Eliminate(I, K, J)` handles the entry at K, in a column J left of the diagonal, and `Finish`
  /// the pivot, of which it says whether it is usable. Returns the first row with none, or -1.
  template <class Entry, class Pivot> Index run(Entry Eliminate, Pivot Finish) {
    Index FirstZero = -1;
    for (Index I = 0; I < A.Rows; ++I) {
      const Index First = A.Major[I], Last = A.Major[I + 1];
      for (Index K = First; K < Last; ++K)
        InRow[A.Minor[K]] = K;
      OnDiagonal[I] = InRow[I];
      for (Index K = First; K < Last && A.Minor[K] < I; ++K)
        Eliminate(I, K, A.Minor[K]);
      if ((OnDiagonal[I] < 0 || !Finish(Entries[OnDiagonal[I]])) && FirstZero < 0)
        FirstZero = I;
      for (Index K = First; K < Last; ++K)
        InRow[A.Minor[K]] = -1;
    }
    return FirstZero;
  }

  T pivot(Index Row) const { return OnDiagonal[Row] < 0 ? T() : Entries[OnDiagonal[Row]]; }

  const Sparse A;
  T *const Entries;
  /// Positions, or -1: of each column in the current row, and of each row's pivot.
  std::vector<Index> InRow, OnDiagonal;
};

template <class T> Index factorLu(const Sparse &A, const std::optional<Pivots::Boost> &Boosted) {
  Elimination<T> Rows(A);
  T *Entries = Rows.Entries;
  return Rows.run(
      [&](Index, Index K, Index J) {
        const T Factor = Entries[K] = quotient(Entries[K], Rows.pivot(J));
        for (Index L = A.Major[J + 1] - 1; L >= A.Major[J] && A.Minor[L] > J; --L)
          if (const Index At = Rows.InRow[A.Minor[L]]; At >= 0)
            Entries[At] -= Factor * Entries[L];
      },
      [&](T &Pivot) {
        if (Boosted && std::abs(Pivot) <= Boosted->Tolerance.get<double>())
          Pivot = Boosted->Replacement.get<T>();
        return Pivot != T();
      });
}

template <class T> Index factorCholesky(const Sparse &A) {
  Elimination<T> Rows(A);
  T *Entries = Rows.Entries;
  return Rows.run(
      [&](Index I, Index K, Index J) {
        T Rest = Entries[K];
        for (Index L = A.Major[J]; L < A.Major[J + 1] && A.Minor[L] < J; ++L)
          if (const Index At = Rows.InRow[A.Minor[L]]; At >= 0)
            Rest -= Entries[At] * conjugate(Entries[L]);
        Entries[K] = Rest / std::real(Rows.pivot(J));
        if (Rows.OnDiagonal[I] >= 0)
          Entries[Rows.OnDiagonal[I]] -= Entries[K] * conjugate(Entries[K]);
      },
      [](T &Pivot) {
        Pivot = std::sqrt(std::real(Pivot));
        return std::real(Pivot) > 0;
      });
}

/// `Factor` works on CSR, so on a copy of any other format.
template <class Function>
Status factorInPlace(Context Handle, const Sparse &A, const Pivots &Info, Function Factor) {
  UNWARP_TRY(haveData(A));
  return run(Handle, [=] {
    const Csr Rows(A);
    computingIn(A.type(), [&]<class T> {
      const Index Row = Factor.template operator()<T>(Rows);
      *Info.FirstZero = Row < 0 ? -1 : Row / A.BlockRows + A.Minor.Base;
    });
    if (A.Format != CUSPARSE_FORMAT_CSR)
      copyBack(Rows, A);
  });
}

} // namespace

int findZeroPivot(const Sparse &A, bool ValuesCount) {
  const Index Side = A.BlockRows, Rows = A.Rows / Side;
  for (Index I = 0; I < Rows && A.Diagonal != CUSPARSE_DIAG_TYPE_UNIT; ++I) {
    Index K = A.Major[I];
    const Index Last = A.Major[I + 1];
    while (K < Last && A.Minor[K] != I)
      ++K;
    for (Index J = 0; J < Side; ++J)
      if (K == Last || (ValuesCount && A.Elements.isZero(K * Side * Side + J * (Side + 1))))
        return I + A.Minor.Base;
  }
  return -1;
}

Status incompleteLu(Context Handle, const Sparse &A, const Pivots &Info) {
  return factorInPlace(Handle, A, Info, [Boosted = Info.Boosted]<class T>(const Sparse &Rows) {
    return factorLu<T>(Rows, Boosted);
  });
}

Status incompleteCholesky(Context Handle, const Sparse &A, const Pivots &Info) {
  // The transpose of an upper factor is the lower factor of the transpose.
  return factorInPlace(Handle, A.Fill == CUSPARSE_FILL_MODE_UPPER ? A.transposed() : A, Info,
                       []<class T>(const Sparse &Rows) { return factorCholesky<T>(Rows); });
}

} // namespace unwarp::sparse
