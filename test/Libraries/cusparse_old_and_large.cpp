// The cuSPARSE calls that CUDA has dropped, the blocked formats, and matrices large enough to share
// the cores, against plain loops. Entries are small integers, so every sum is exact.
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

/// Two blocks of 2 x 2 in each row, or one and padding.
static void ellFormats() {
  Reals Full(Size * Size);
  Ints Blocks(Size);
  for (int Row = 0; Row < Size / 2; ++Row) {
    Blocks[2 * Row] = Row / 2;
    Blocks[2 * Row + 1] = Row > 0 ? Row : -1;
    for (int At = 0; At < 4; ++At)
      for (const int Block : {Row / 2, Row})
        Full[(2 * Block + At / 2) * Size + 2 * Row + At % 2] = Block < Row ? At - 2 : At != 2;
  }
  Reals X = draw(3 * Size), Y(X.size()), Entries(4 * Size, 7);
  cusparseSpMatDescr_t A;
  cusparseDnMatDescr_t Whole, In, Out;
  cusparseCreateDnMat(&Whole, Size, Size, Size, Full.data(), CUDA_R_64F, CUSPARSE_ORDER_COL);
  cusparseCreateDnMat(&In, Size, 3, Size, X.data(), CUDA_R_64F, CUSPARSE_ORDER_COL);
  cusparseCreateDnMat(&Out, Size, 3, Size, Y.data(), CUDA_R_64F, CUSPARSE_ORDER_COL);
  OK(cusparseCreateBlockedEll(&A, Size, Size, 2, 4, Blocks.data(), Entries.data(),
                              CUSPARSE_INDEX_32I, Base, CUDA_R_64F));
  OK(cusparseDenseToSparse_analysis(Handle, Whole, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, nullptr));
  DONE(
      cusparseDenseToSparse_convert(Handle, Whole, A, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, nullptr));
  EXPECT(Reals(&Entries[0], &Entries[12]) == (Reals{1, 0, 0, 0, 1, 1, 0, 0, -2, 0, 1, 0}), true);
  DONE(cusparseSpMM(Handle, AsItIs, AsItIs, &One, A, In, &Zero, Out, CUDA_R_64F,
                    CUSPARSE_SPMM_BLOCKED_ELL_ALG1, nullptr));
  EXPECT(Y == times(Full, X), true);

  // Slices of three rows, of which the last is not full.
  const Csr Rows(Full);
  Ints Offsets{0}, Columns;
  Entries.clear();
  for (int First = 0; First < Size; First += 3) {
    for (int At = 0; At < 12; ++At) {
      const int Row = First + At % 3, K = Row < Size ? Rows.Offsets[Row] + At / 3 : 0;
      const bool Stored = Row < Size && K < Rows.Offsets[Row + 1];
      Columns.push_back(Stored ? Rows.Columns[K] : -1);
      Entries.push_back(Stored ? Rows.Values[K] : 7);
    }
    Offsets.push_back(Columns.size());
  }
  OK(cusparseCreateSlicedEll(&A, Size, Size, Rows.count(), Entries.size(), 3, Offsets.data(),
                             Columns.data(), Entries.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                             Base, CUDA_R_64F));
  int64_t Height, Width, Count;
  OK(cusparseSpMatGetSize(A, &Height, &Width, &Count));
  EXPECT(Count, Rows.count());
  X.resize(Size), Y.resize(Size);
  Reals Solved(Size);
  cusparseDnVecDescr_t Given, Product, Solution;
  cusparseCreateDnVec(&Given, Size, X.data(), CUDA_R_64F);
  cusparseCreateDnVec(&Product, Size, Y.data(), CUDA_R_64F);
  cusparseCreateDnVec(&Solution, Size, Solved.data(), CUDA_R_64F);
  cusparseSpSVDescr_t Plan;
  cusparseSpSV_createDescr(&Plan);
  for (cusparseOperation_t Op : {AsItIs, Flipped}) {
    DONE(cusparseSpMV(Handle, Op, &One, A, Given, &Zero, Product, CUDA_R_64F,
                      CUSPARSE_SPMV_SELL_ALG1, nullptr));
    EXPECT(Y == times(Op == AsItIs ? Full : transpose(Full), X), true);
    OK(cusparseSpSV_analysis(Handle, Op, &One, A, Product, Solution, CUDA_R_64F,
                             CUSPARSE_SPSV_ALG_DEFAULT, Plan, nullptr));
    DONE(cusparseSpSV_solve(Handle, Op, &One, A, Product, Solution, CUDA_R_64F,
                            CUSPARSE_SPSV_ALG_DEFAULT, Plan));
    EXPECT(Solved == X, true);
  }
}

/// A lower factor L with two bands, which both factorizations of its L L^T find again in blocks.
static void blocks(cusparseDirection_t Within) {
  Reals Lower(Size * Size);
  for (int I = 0; I < Size; ++I) {
    Lower[I * Size + I] = 1;
    if (I + 1 < Size)
      Lower[I * Size + I + 1] = I % 3 ? 1 : -1;
  }
  const Reals Full = times(Lower, transpose(Lower)), X = draw(2 * Size);
  const Csr A(Full);
  Csr Oblong, Square, Back;
  int Count = 0, Blocks = 0;
  OK(cusparseXcsr2gebsrNnz(Handle, Within, Size, Size, Plain, A.Offsets.data(), A.Columns.data(),
                           Plain, Oblong.Offsets.data(), 2, 5, &Count, nullptr));
  Oblong.resize(10 * Count);
  OK(cusparseDcsr2gebsr(Handle, Within, Size, Size, Plain, CSR(A), Plain, CSR(Oblong), 2, 5,
                        nullptr));
  Back.resize(10 * Count);
  DONE(cusparseDgebsr2csr(Handle, Within, Size / 2, Size / 5, Plain, CSR(Oblong), 2, 5, Plain,
                          CSR(Back)));
  EXPECT(Back.dense() == Full, true);
  // Read the other way, the blocks of BSC are those of the transpose.
  Csr Turned = Oblong;
  OK(cusparseDgebsr2gebsc(Handle, Size / 2, Size / 5, Count, CSR(Oblong), 2, 5,
                          Turned.Values.data(), Turned.Columns.data(), Turned.Offsets.data(),
                          CUSPARSE_ACTION_NUMERIC, Base, nullptr));
  DONE(cusparseDgebsr2csr(Handle, cusparseDirection_t(!Within), Size / 5, Size / 2, Plain,
                          CSR(Turned), 5, 2, Plain, CSR(Back)));
  EXPECT(Back.dense() == transpose(Full), true);

  constexpr int Side = 4, M = Size / Side;
  OK(cusparseXgebsr2gebsrNnz(Handle, Within, Size / 2, Size / 5, Count, Plain,
                             Oblong.Offsets.data(), Oblong.Columns.data(), 2, 5, Plain,
                             Square.Offsets.data(), Side, Side, &Blocks, nullptr));
  Square.resize(Side * Side * Blocks);
  DONE(cusparseDgebsr2gebsr(Handle, Within, Size / 2, Size / 5, Count, Plain, CSR(Oblong), 2, 5,
                            Plain, CSR(Square), Side, Side, nullptr));

  const Reals Product = times(Full, X);
  Reals Y(2 * Size), Wanted = Y;
  const int Chosen[] = {1, 7};
  DONE(cusparseDbsrxmv(Handle, Within, AsItIs, 2, M, M, Blocks, &One, Plain, Square.Values.data(),
                       Chosen, &Square.Offsets[0], &Square.Offsets[1], Square.Columns.data(), Side,
                       X.data(), &Zero, Y.data()));
  for (const int Row : Chosen)
    std::copy_n(&Product[Row * Side], Side, &Wanted[Row * Side]);
  EXPECT(Y == Wanted, true);

  const auto Policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
  Csr Lu = Square, Cholesky = Square;
  bsrilu02Info_t OfLu;
  bsric02Info_t OfCholesky;
  bsrsv2Info_t OfVector;
  bsrsm2Info_t OfMatrix;
  cusparseCreateBsrilu02Info(&OfLu), cusparseCreateBsric02Info(&OfCholesky);
  cusparseCreateBsrsv2Info(&OfVector), cusparseCreateBsrsm2Info(&OfMatrix);
  OK(cusparseDbsrilu02_analysis(Handle, Within, M, Blocks, Plain, CSR(Lu), Side, OfLu, Policy,
                                nullptr));
  OK(cusparseDbsrilu02(Handle, Within, M, Blocks, Plain, CSR(Lu), Side, OfLu, Policy, nullptr));
  OK(cusparseDbsric02_analysis(Handle, Within, M, Blocks, Plain, CSR(Cholesky), Side, OfCholesky,
                               Policy, nullptr));
  OK(cusparseDbsric02(Handle, Within, M, Blocks, Plain, CSR(Cholesky), Side, OfCholesky, Policy,
                      nullptr));
  OK(cusparseDbsrsm2_analysis(Handle, Within, AsItIs, AsItIs, M, 2, Blocks, Plain, CSR(Lu), Side,
                              OfMatrix, Policy, nullptr));
  Reals Halfway(2 * Size);
  OK(cusparseDbsrsm2_solve(Handle, Within, AsItIs, AsItIs, M, 2, Blocks, &One, Plain, CSR(Lu), Side,
                           OfMatrix, Product.data(), Size, Halfway.data(), Size, Policy, nullptr));
  OK(cusparseDbsrsv2_analysis(Handle, Within, Flipped, M, Blocks, Plain, CSR(Cholesky), Side,
                              OfVector, Policy, nullptr));
  for (const int First : {0, Size})
    DONE(cusparseDbsrsv2_solve(Handle, Within, Flipped, M, Blocks, &One, Plain, CSR(Cholesky), Side,
                               OfVector, &Halfway[First], &Y[First], Policy, nullptr));
  EXPECT(Y == X, true);

  // A pivot is named by its block.
  int Pivot = 0;
  OK(cusparseXbsrilu02_zeroPivot(Handle, OfLu, &Pivot));
  const auto Diagonal = std::find(&Square.Columns[Square.Offsets[3]], &Square.Columns.back(), 3);
  Square.Values[(Diagonal - Square.Columns.data()) * Side * Side + Side + 1] = 1;
  OK(cusparseDbsrilu02(Handle, Within, M, Blocks, Plain, CSR(Square), Side, OfLu, Policy, nullptr));
  EXPECT(cusparseXbsrilu02_zeroPivot(Handle, OfLu, &Pivot), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT(Pivot, 3);
}

static void pruning() {
  const Reals Full = draw(Size * Size, 9);
  const Csr A(Full);
  Reals Large = Full;
  std::replace_if(Large.begin(), Large.end(), [](double Value) { return std::abs(Value) <= 1; }, 0);
  Csr FromDense, FromCsr, Compressed;
  Ints Lengths(Size);
  int Count = 0;
  OK(cusparseDpruneDense2csrNnz(Handle, Size, Size, Full.data(), Size, &One, Plain,
                                FromDense.Offsets.data(), &Count, nullptr));
  FromDense.resize(Count);
  OK(cusparseDpruneDense2csr(Handle, Size, Size, Full.data(), Size, &One, Plain, CSR(FromDense),
                             nullptr));
  OK(cusparseDpruneCsr2csrNnz(Handle, Size, Size, A.count(), Plain, CSR(A), &One, Plain,
                              FromCsr.Offsets.data(), &Count, nullptr));
  FromCsr.resize(Count);
  OK(cusparseDpruneCsr2csr(Handle, Size, Size, A.count(), Plain, CSR(A), &One, Plain, CSR(FromCsr),
                           nullptr));
  OK(cusparseDnnz_compress(Handle, Size, Plain, A.Values.data(), A.Offsets.data(), Lengths.data(),
                           &Count, 1));
  Compressed.resize(Count);
  OK(cusparseDcsr2csr_compress(Handle, Size, Size, Plain, A.Values.data(), A.Columns.data(),
                               A.Offsets.data(), A.count(), Lengths.data(),
                               Compressed.Values.data(), Compressed.Columns.data(),
                               Compressed.Offsets.data(), 1));
  for (const Csr *Each : {&FromDense, &FromCsr, &Compressed})
    EXPECT(Each->dense() == Large && Each->count() == Csr(Large).count(), true);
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
  const float Wide[] = {1, 2, 3, 4, 5, 6};
  DONE(
      cusparseSgemvi(Handle, AsItIs, 2, 3, &Two, Wide, 2, 2, X, Places, &Two, Y, FromOne, nullptr));
  EXPECT(Y[1], 2 * (2 * 11 + 6 * 15) + 2 * 2);
}

int main() {
  cusparseCreate(&Handle);
  cusparseCreateMatDescr(&Plain);
  cusparseCreateMatDescr(&Special);
  products();
  solvers();
  ellFormats();
  blocks(CUSPARSE_DIRECTION_ROW);
  blocks(CUSPARSE_DIRECTION_COLUMN);
  pruning();
  vectors();
  return finish();
}
