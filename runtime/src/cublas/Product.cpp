#include "Product.h"

#include <vector>

namespace unwarp::blas {
namespace {

/// Makes Sum = alpha Sum + beta C, for each row's own alpha and beta.
template <class T>
void scaleRows(const Product &Shape, Widened<T> &Sum, const T &Beta, const Operands &Data,
               Index Member) {
  std::vector<T> Alphas(Shape.M), Betas(Shape.M, Beta);
  Vector(Data.ByRow->Alpha.at(Member, Shape.ScaleType), 1, Shape.ScaleType)
      .read(Shape.M, Alphas.data());
  if (Data.ByRow->Beta)
    Vector(Data.ByRow->Beta, 1, Shape.ScaleType).read(Shape.M, Betas.data());
  const void *C = Data.C.at(Member, Shape.C.Type);
  Widened<T> Added(C, Shape.C, Shape.M, Shape.N);
  if (!std::ranges::all_of(Betas, isZero<T>))
    Added.read(C, Shape.C);
  forColumns(Shape.M, Shape.N, [&](Index Column) {
    for (Index Row = 0; Row < Shape.M; ++Row)
      Sum(Row, Column) = *numbers(&Alphas[Row]) * Sum(Row, Column) +
                         (isZero(Betas[Row]) ? 0 : *numbers(&Betas[Row]) * Added(Row, Column));
  });
}

template <class T>
void multiplyOne(const Product &Shape, const T &Alpha, const T &Beta, const Operands &Data,
                 Index Member) {
  const auto [Results, Result] = Data.D.value_or(std::pair(Data.C, Shape.C));
  void *A = Data.A.at(Member, Shape.A.Type), *B = Data.B.at(Member, Shape.B.Type),
       *D = Results.at(Member, Result.Type);
  // Scales for rows come after the product, which must leave C alone until then.
  Widened<T> Left(A, Shape.A, Shape.M, Shape.K), Right(B, Shape.B, Shape.K, Shape.N),
      Sum(Data.ByRow ? nullptr : D, Result, Shape.M, Shape.N);
  const T Keep = Data.ByRow ? T{} : Beta;
  // OpenBLAS's kernels for small matrices read their operands even if alpha is zero.
  const int Depth = isZero(Alpha) ? 0 : Shape.K;
  if (Depth) {
    Left.read(A, Shape.A);
    Right.read(B, Shape.B);
  }
  if (!isZero(Keep))
    Sum.read(Data.C.at(Member, Shape.C.Type), Shape.C);
  invokeBlas(UNWARP_CBLAS(gemm), CblasColMajor, Shape.A.Op, Shape.B.Op, Shape.M, Shape.N, Depth,
             scalarArgument(Alpha), Left.data(), Left.ld(), Right.data(), Right.ld(),
             scalarArgument(Keep), Sum.data(), Sum.ld());
  if (Data.ByRow)
    scaleRows(Shape, Sum, Beta, Data, Member);
  if constexpr (std::is_same_v<T, float>)
    if (Data.Finish)
      Data.Finish(Member, Sum.data(), Sum.ld());
  Sum.write(D, Result);
}

/// The sizes are those after the format's operation.
void useMembers(const char *Name, Operand::Use Is, const Members &Data, const Format &Layout,
                int Rows, int Columns, int Count) {
  if (Data.IsList)
    return useList(Name, static_cast<const void *const *>(Data.First), Count);
  if ((Layout.Op != CUBLAS_OP_N) != (Layout.Order == CUBLASLT_ORDER_ROW))
    std::swap(Rows, Columns);
  for (Index I = 0; Data.First && Layout.Order <= CUBLASLT_ORDER_ROW && I < Count;
       I = nextChecked(I, Count))
    useRuns(Name, Is, Data.at(I, Layout.Type), sizeOf(Layout.Type), Rows, Columns, Layout.Ld);
}

void useOperands(const Product &Shape, const Operands &Data, int Count, bool ReadsFactors,
                 bool ReadsC) {
  if (ReadsFactors && Shape.M && Shape.N) {
    useMembers("A", Operand::Read, Data.A, Shape.A, Shape.M, Shape.K, Count);
    useMembers("B", Operand::Read, Data.B, Shape.B, Shape.K, Shape.N, Count);
  }
  if (ReadsC)
    useMembers("C", Operand::Read, Data.C, Shape.C, Shape.M, Shape.N, Count);
  const auto [Results, Layout] = Data.D.value_or(std::pair(Data.C, Shape.C));
  useMembers(Data.D ? "D" : "C", Operand::Written, Results, Layout, Shape.M, Shape.N, Count);
}

} // namespace

bool Product::hasValidShape() const {
  return isValid(A.Op) && isValid(B.Op) && fits(M, K, A.Ld, A.Op) && fits(K, N, B.Ld, B.Op) &&
         fits(M, N, C.Ld);
}

bool Product::hasSupportedTypes() const {
  if (A.Type != B.Type)
    return false;
  switch (ScaleType) {
  case CUDA_R_32F:
    if (A.Type == CUDA_R_16F || A.Type == CUDA_R_16BF)
      return C.Type == A.Type || C.Type == CUDA_R_32F;
    return (A.Type == CUDA_R_32F || A.Type == CUDA_R_8I) && C.Type == CUDA_R_32F;
  case CUDA_C_32F:
    return (A.Type == CUDA_C_32F || A.Type == CUDA_C_8I) && C.Type == CUDA_C_32F;
  case CUDA_R_32I:
    return A.Type == CUDA_R_8I && C.Type == CUDA_R_32I;
  case CUDA_R_16F:
  case CUDA_R_64F:
  case CUDA_C_64F:
    return A.Type == ScaleType && C.Type == ScaleType;
  default:
    return false;
  }
}

void *Members::at(Index Member, cudaDataType Type) const {
  if (IsList)
    return First ? static_cast<void *const *>(First)[Member] : nullptr;
  return Vector(First, Stride, Type).after(Member).Data;
}

Status multiply(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                int Count, const Operands &Data) {
  if (!Shape.hasValidShape() || !Alpha || !Beta)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!Shape.hasSupportedTypes())
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return startProducts(Context, Shape, Alpha, Beta, Count, Data);
}

Status startProducts(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                     int Count, const Operands &Data) {
  return withWorkType(Shape.ScaleType, [&]<class T>(T Zero) {
    const auto Read = [&](const void *Given, const T &Otherwise) {
      return Given ? ConvertedScalar<T>({Given, 1, Shape.ScaleType}, Context.usesHostPointers())
                   : ConvertedScalar<T>(&Otherwise, true);
    };
    const ConvertedScalar<T> Scale = Read(Alpha, One<T>), Keep = Read(Beta, Zero);
    const bool OnHost = Context.usesHostPointers();
    useOperands(Shape, Data, Count, !OnHost || !isZero(*Scale), OnHost && !isZero(*Keep));
    return runBatch(Context, true, Count,
                    [=](Index Member) { multiplyOne(Shape, *Scale, *Keep, Data, Member); });
  });
}

cudaDataType scaleTypeOf(int ComputeType, cudaDataType ResultType) {
  switch (ComputeType) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC:
    return CUDA_R_16F;
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC:
    return CUDA_R_32I;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC:
  case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
    return ResultType == CUDA_C_64F ? CUDA_C_64F : CUDA_R_64F;
  default:
    if (ComputeType < CUBLAS_COMPUTE_16F)
      return cudaDataType(ComputeType);
    return ResultType == CUDA_C_32F ? CUDA_C_32F : CUDA_R_32F;
  }
}

} // namespace unwarp::blas
