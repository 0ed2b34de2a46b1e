#include "Product.h"

#include <cmath>
#include <cstring>
#include <memory>

namespace unwarp::blas {
namespace {

size_t sizeOf(cudaDataType Type) {
  return withType(Type, []<class T>(T *) { return sizeof(T); });
}

template <class Work> bool isType(cudaDataType Type) {
  return withType(Type, []<class T>(T *) { return std::is_same_v<T, Work>; });
}

template <class To, class From> void convertRun(const From *Source, Index Count, To *Target) {
  if constexpr (std::is_same_v<To, From>)
    std::copy_n(Source, Count, Target);
  else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>)
    std::transform(Source, Source + Count, Target, [](From Value) { return To(int64_t(Value)); });
  else if constexpr (!IsComplex<To> && !IsComplex<From>)
    std::transform(Source, Source + Count, Target, [](From Value) {
      return To(std::conditional_t<std::is_class_v<From>, float, From>(Value));
    });
}

template <class Work>
void readRun(const void *From, cudaDataType Type, Index First, Index Count, Work *To) {
  withType(Type,
           [&]<class T>(T *) { convertRun(static_cast<const T *>(From) + First, Count, To); });
}

template <class Work>
void writeRun(const Work *From, Index Count, void *To, cudaDataType Type, Index First) {
  withType(Type, [&]<class T>(T *) { convertRun(From, Count, static_cast<T *>(To) + First); });
}

/// A stored matrix as OpenBLAS needs it: the matrix itself, or room for a wider copy.
template <class Work> class Widened {
public:
  Widened(void *Stored, const Format &Layout, int Height, int Width)
      : Rows(Layout.Op == CUBLAS_OP_N ? Height : Width),
        Columns(Layout.Op == CUBLAS_OP_N ? Width : Height),
        Copy(isType<Work>(Layout.Type) ? nullptr
                                       : std::make_unique_for_overwrite<Work[]>(Rows * Columns)),
        Data(Copy ? Copy.get() : static_cast<Work *>(Stored)),
        Ld(Copy ? std::max(1, int(Rows)) : Layout.Ld) {}

  Work *data() const { return Data; }
  int ld() const { return Ld; }

  void read(const void *From, const Format &Layout) {
    if (From != Data)
      forColumns(Rows, Columns, [&](Index Column) {
        readRun(From, Layout.Type, Column * Layout.Ld, Rows, Data + Column * Ld);
      });
  }

  void write(void *To, const Format &Layout) const {
    if (To != Data)
      forColumns(Rows, Columns, [&](Index Column) {
        writeRun(Data + Column * Ld, Rows, To, Layout.Type, Column * Layout.Ld);
      });
  }

private:
  Index Rows, Columns;
  std::unique_ptr<Work[]> Copy;
  Work *Data;
  int Ld;
};

template <class T>
void multiplyOne(const Product &Shape, const T &Alpha, const T &Beta, const Operands &Data,
                 Index Member) {
  const auto [Results, Result] = Data.D.value_or(std::pair(Data.C, Shape.C));
  void *A = Data.A.at(Member, Shape.A.Type), *B = Data.B.at(Member, Shape.B.Type),
       *D = Results.at(Member, Result.Type);
  Widened<T> Left(A, Shape.A, Shape.M, Shape.K), Right(B, Shape.B, Shape.K, Shape.N),
      Sum(D, Result, Shape.M, Shape.N);
  if (*numbers(&Alpha) != Number<T>()) {
    Left.read(A, Shape.A);
    Right.read(B, Shape.B);
  }
  if (*numbers(&Beta) != Number<T>())
    Sum.read(Data.C.at(Member, Shape.C.Type), Shape.C);
  // OpenBLAS's kernels for small matrices read their operands even if alpha is zero.
  const int Depth = *numbers(&Alpha) != Number<T>() ? Shape.K : 0;
  invokeBlas(UNWARP_CBLAS(gemm), CblasColMajor, Shape.A.Op, Shape.B.Op, Shape.M, Shape.N, Depth,
             scalarArgument(Alpha), Left.data(), Left.ld(), Right.data(), Right.ld(),
             scalarArgument(Beta), Sum.data(), Sum.ld());
  if constexpr (std::is_same_v<T, float>)
    if (Data.Finish)
      Data.Finish(Member, Sum.data(), Sum.ld());
  Sum.write(D, Result);
}

/// Like a Scalar, for a value whose stored type may be narrower.
template <class Work> auto scaleReader(Handle Context, const void *Address, cudaDataType Type) {
  Work Early{};
  const bool IsCopied = Context.usesHostPointers();
  if (IsCopied)
    readRun(Address, Type, 0, 1, &Early);
  return [=] {
    Work Value = Early;
    if (!IsCopied)
      readRun(Address, Type, 0, 1, &Value);
    return Value;
  };
}

template <class Work>
Status multiplyAs(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                  int Count, const Operands &Data) {
  return runBatch(Context, true, Count,
                  [=, Scale = scaleReader<Work>(Context, Alpha, Shape.ScaleType),
                   Keep = scaleReader<Work>(Context, Beta, Shape.ScaleType)](Index Member) {
                    multiplyOne<Work>(Shape, Scale(), Keep(), Data, Member);
                  });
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
  case CUDA_R_32I:
    return A.Type == CUDA_R_8I && C.Type == CUDA_R_32I;
  case CUDA_R_16F:
  case CUDA_R_64F:
  case CUDA_C_32F:
  case CUDA_C_64F:
    return A.Type == ScaleType && C.Type == ScaleType;
  default:
    return false;
  }
}

void *Members::at(Index Member, cudaDataType Type) const {
  if (IsList)
    return First ? static_cast<void *const *>(First)[Member] : nullptr;
  return static_cast<char *>(const_cast<void *>(First)) + Member * Stride * Index(sizeOf(Type));
}

Status multiply(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                int Count, const Operands &Data) {
  if (!Shape.hasValidShape() || !Alpha || !Beta)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (!Shape.hasSupportedTypes())
    return CUBLAS_STATUS_NOT_SUPPORTED;
  switch (Shape.ScaleType) {
  // Sums of products of bytes are exact in double.
  case CUDA_R_32I:
  case CUDA_R_64F:
    return multiplyAs<double>(Context, Shape, Alpha, Beta, Count, Data);
  case CUDA_C_32F:
    return multiplyAs<float2>(Context, Shape, Alpha, Beta, Count, Data);
  case CUDA_C_64F:
    return multiplyAs<double2>(Context, Shape, Alpha, Beta, Count, Data);
  default:
    return multiplyAs<float>(Context, Shape, Alpha, Beta, Count, Data);
  }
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
    return ResultType == CUDA_C_64F ? CUDA_C_64F : CUDA_R_64F;
  default:
    if (ComputeType < CUBLAS_COMPUTE_16F)
      return cudaDataType(ComputeType);
    return ResultType == CUDA_C_32F ? CUDA_C_32F : CUDA_R_32F;
  }
}

void readFloats(const void *From, cudaDataType Type, Index First, Index Count, float *To) {
  readRun(From, Type, First, Count, To);
}

void writeFloats(const float *From, Index Count, void *To, cudaDataType Type, Index First) {
  writeRun(From, Count, To, Type, First);
}

} // namespace unwarp::blas
