// The cuSPARSE calls that CUDA has dropped, and matrices large enough to share the cores, against
// plain loops. Entries are small integers, so every sum is exact.
// RUN: %unwarp -I %S/../Runtime/Inputs %s -lcusparse -o %t && env OMP_NUM_THREADS=3 %t

#include "expect.h"

#include <algorithm>
#include <cusparse_v2.h>
#include <numeric>
#include <random>
#include <vector>

using Ints = std::vector<int>;
using Reals = std::vector<double>;

static cusparseHandle_t Handle;
static cusparseMatDescr_t Plain, Special;
static std::minstd_rand Random;
static const double One = 1, Zero = 0;
static const auto AsItIs = CUSPARSE_OPERATION_NON_TRANSPOSE, Flipped = CUSPARSE_OPERATION_TRANSPOSE;
static const auto Base = CUSPARSE_INDEX_BASE_ZERO;

#define DONE(call) (OK(call), OK(cudaDeviceSynchronize()))
#define CSR(A) A.Values.data(), A.Offsets.data(), A.Columns.data()
#define PATTERN(A) A.count(), A.Offsets.data(), A.Columns.data()

static Reals draw(int Count, int OneIn = 1) {
  Reals Drawn(Count);
  for (double &Value : Drawn)
    Value = Random() % OneIn ? 0 : int(Random() % 9) - 4;
  return Drawn;
}

/// Dense matrices are square, and stored by columns.
constexpr int Size = 500;

static Reals transpose(const Reals &A) {
  Reals Result(A.size());
  for (int At = 0; At < Size * Size; ++At)
    Result[At] = A[At % Size * Size + At / Size];
  return Result;
}

static Reals times(const Reals &A, const Reals &B) {
  Reals Result(B.size());
  for (size_t At = 0; At < B.size(); ++At)
    for (int I = 0; I < Size && B[At]; ++I)
      Result[At / Size * Size + I] += A[At % Size * Size + I] * B[At];
  return Result;
}

struct Csr {
  Ints Offsets = Ints(Size + 1), Columns;
  Reals Values;

  Csr() = default;
  explicit Csr(const Reals &A) {
    Ints Lengths(Size);
    int Count = 0;
    OK(cusparseDnnz(Handle, CUSPARSE_DIRECTION_ROW, Size, Size, Plain, A.data(), Size,
                    Lengths.data(), &Count));
    resize(Count);
    DONE(cusparseDdense2csr(Handle, Size, Size, Plain, A.data(), Size, Lengths.data(),
                            CSR((*this))));
  }
  int count() const { return Values.size(); }
  void resize(int Count) { Columns.resize(Count), Values.resize(Count); }
  Reals dense() const {
    Reals A(Size * Size, 7);
    DONE(cusparseDcsr2dense(Handle, Size, Size, Plain, CSR((*this)), A.data(), Size));
    return A;
  }
};

static void products() {
  const Reals Full = draw(Size * Size, 2), Thin = draw(Size * Size, 50), X = draw(Size),
              Wide = draw(300 * Size, 20);
  const Csr A(Full), B(Thin);
  EXPECT(A.dense() == Full, true);
  Reals Y(Size), Result(Wide.size());
  for (cusparseOperation_t Op : {AsItIs, Flipped}) {
    const Reals Left = Op == AsItIs ? Full : transpose(Full);
    DONE(cusparseDcsrmv(Handle, Op, Size, Size, A.count(), &One, Plain, CSR(A), X.data(), &Zero,
                        Y.data()));
    EXPECT(Y == times(Left, X), true);
    DONE(cusparseDcsrmm(Handle, Op, Size, 300, Size, A.count(), &One, Plain, CSR(A), Wide.data(),
                        Size, &Zero, Result.data(), Size));
    EXPECT(Result == times(Left, Wide), true);

    Csr C;
    int Count = 0;
    OK(cusparseXcsrgemmNnz(Handle, Op, AsItIs, Size, Size, Size, Plain, PATTERN(A), Plain,
                           PATTERN(B), Plain, C.Offsets.data(), &Count));
    C.resize(Count);
    DONE(cusparseDcsrgemm(Handle, Op, AsItIs, Size, Size, Size, Plain, A.count(), CSR(A), Plain,
                          B.count(), CSR(B), Plain, CSR(C)));
    EXPECT(C.dense() == times(Left, Thin), true);
  }

  Csr Turned = A;
  DONE(cusparseDcsr2csc(Handle, Size, Size, A.count(), CSR(A), Turned.Values.data(),
                        Turned.Columns.data(), Turned.Offsets.data(), CUSPARSE_ACTION_NUMERIC,
                        Base));
  EXPECT(Turned.dense() == transpose(Full), true);
  Reals Back(Full.size());
  DONE(cusparseDcsc2dense(Handle, Size, Size, Plain, Turned.Values.data(), Turned.Columns.data(),
                          Turned.Offsets.data(), Back.data(), Size));
  EXPECT(Back == Full, true);

  // Only the upper half of a symmetric matrix counts.
  for (int At = 0; At < Size * Size; ++At)
    Back[At] = At % Size > At / Size ? Full[At % Size * Size + At / Size] : Full[At];
  cusparseSetMatType(Special, CUSPARSE_MATRIX_TYPE_SYMMETRIC);
  cusparseSetMatFillMode(Special, CUSPARSE_FILL_MODE_UPPER);
  DONE(cusparseDcsrmv(Handle, AsItIs, Size, Size, A.count(), &One, Special, CSR(A), X.data(), &Zero,
                      Y.data()));
  EXPECT(Y == times(Back, X), true);

  // COO, shuffled and then sorted again.
  Ints Rows(A.count()), Offsets(Size + 1);
  Csr Listed = A;
  DONE(cusparseXcsr2coo(Handle, A.Offsets.data(), A.count(), Size, Rows.data(), Base));
  std::shuffle(Rows.begin(), Rows.end(), std::minstd_rand());
  std::shuffle(Listed.Columns.begin(), Listed.Columns.end(), std::minstd_rand());
  std::shuffle(Listed.Values.begin(), Listed.Values.end(), std::minstd_rand());
  cusparseSpMatDescr_t Coo;
  cusparseConstDnVecDescr_t In;
  cusparseDnVecDescr_t Out;
  cusparseCreateCoo(&Coo, Size, Size, A.count(), Rows.data(), Listed.Columns.data(),
                    Listed.Values.data(), CUSPARSE_INDEX_32I, Base, CUDA_R_64F);
  cusparseCreateConstDnVec(&In, Size, X.data(), CUDA_R_64F);
  cusparseCreateDnVec(&Out, Size, Y.data(), CUDA_R_64F);
  for (int Round = 0; Round < 2; ++Round) {
    DONE(cusparseSpMV(Handle, AsItIs, &One, Coo, In, &Zero, Out, CUDA_R_64F,
                      CUSPARSE_MV_ALG_DEFAULT, nullptr));
    EXPECT(Y == times(Full, X), true);
    Ints Order(A.count());
    const Reals Before = Listed.Values;
    OK(cusparseCreateIdentityPermutation(Handle, A.count(), Order.data()));
    OK(cusparseXcoosortByRow(Handle, Size, Size, A.count(), Rows.data(), Listed.Columns.data(),
                             Order.data(), nullptr));
    DONE(cusparseDgthr(Handle, A.count(), Before.data(), Listed.Values.data(), Order.data(), Base));
  }
  DONE(cusparseXcoo2csr(Handle, Rows.data(), A.count(), Size, Offsets.data(), Base));
  EXPECT(Offsets == A.Offsets && Listed.Columns == A.Columns && Listed.Values == A.Values, true);
}

/// An upper factor U with two bands, which both factorizations of its U^T U find again.
static void solvers() {
  Reals Upper(Size * Size);
  for (int I = 0; I < Size; ++I) {
    Upper[I * Size + I] = 2;
    if (I > 0)
      Upper[I * Size + I - 1] = I % 2 ? 1 : -1;
  }
  const Reals Full = times(transpose(Upper), Upper), X = draw(40 * Size);
  Csr A(Full), Lu = A;
  cusparseSolveAnalysisInfo_t Old;
  cusparseCreateSolveAnalysisInfo(&Old);
  OK(cusparseDcsrsv_analysis(Handle, AsItIs, Size, A.count(), Special, CSR(A), Old));
  OK(cusparseDcsric0(Handle, AsItIs, Size, Special, CSR(A), Old));
  OK(cusparseDcsrilu0(Handle, AsItIs, Size, Plain, CSR(Lu), Old));
  cusparseSetMatType(Special, CUSPARSE_MATRIX_TYPE_GENERAL);
  Reals Y = times(Full, X), Halfway(Y.size());
  OK(cusparseDcsrsm_solve(Handle, Flipped, Size, 40, &One, Special, CSR(A), Old, Y.data(), Size,
                          Halfway.data(), Size));
  DONE(cusparseDcsrsm_solve(Handle, AsItIs, Size, 40, &One, Special, CSR(A), Old, Halfway.data(),
                            Size, Y.data(), Size));
  EXPECT(Y == X, true);

  csrsv2Info_t Info;
  int Pivot = 0;
  cusparseCreateCsrsv2Info(&Info);
  const auto Policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
  OK(cusparseDcsrsv2_analysis(Handle, AsItIs, Size, Lu.count(), Special, CSR(Lu), Info, Policy,
                              nullptr));
  const auto Solve = [&] {
    OK(cusparseDcsrsv2_solve(Handle, AsItIs, Size, Lu.count(), &One, Special, CSR(Lu), Info,
                             Halfway.data(), Y.data(), Policy, nullptr));
    return cusparseXcsrsv2_zeroPivot(Handle, Info, &Pivot);
  };
  Y.assign(Y.size(), 0);
  OK(Solve());
  EXPECT(std::equal(Y.begin(), Y.begin() + Size, X.begin(),
                    [](double Half, double Whole) { return 2 * Half == Whole; }),
         true);
  Lu.Values[Lu.Offsets[7] + 1] = 0;
  EXPECT(Solve(), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT(Pivot, 7);

  const Reals Below(Size), Diagonal(Size, 2);
  Reals Above(Size);
  for (int I = 0; I + 1 < Size; ++I)
    Above[I] = Upper[(I + 1) * Size + I];
  Y = times(Upper, X);
  DONE(
      cusparseDgtsv(Handle, Size, 40, Below.data(), Diagonal.data(), Above.data(), Y.data(), Size));
  EXPECT(Y == X, true);
}

static void vectors() {
  const int Places[] = {1, 3};
  const float Two = 2;
  float X[] = {5, 6}, Y[] = {1, 2, 3}, Dot = 0;
  const auto FromOne = CUSPARSE_INDEX_BASE_ONE;
  OK(cusparseSaxpyi(Handle, 2, &Two, X, Places, Y, FromOne));
  OK(cusparseSdoti(Handle, 2, X, Places, Y, &Dot, FromOne));
  EXPECT(Dot, 5 * 11 + 6 * 15);
  DONE(cusparseSgthrz(Handle, 2, Y, X, Places, FromOne));
  EXPECT(X[1] == 15 && Y[1] == 2 && Y[2] == 0, true);
}

int main() {
  cusparseCreate(&Handle);
  cusparseCreateMatDescr(&Plain);
  cusparseCreateMatDescr(&Special);
  products();
  solvers();
  vectors();
  return finish();
}
