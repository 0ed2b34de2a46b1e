// Views of a program's vectors and matrices. Their types are data, so that one routine serves all
// of them, and only the inner loops are templates.
#pragma once

#include <cusparse.h>
#include <unwarp/parallel/loop.h>

#include <complex>
#include <cstring>
#include <memory>

namespace unwarp::sparse {

using parallel::Index;
using Operation = cusparseOperation_t;

/// Holds a value of any type exactly.
using AnyNumber = std::complex<double>;

template <class T> constexpr bool IsComplex = !std::is_floating_point_v<T>;
template <class T>
constexpr cudaDataType TypeOf = !IsComplex<T>    ? (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F)
                                : sizeof(T) == 8 ? CUDA_C_32F
                                                 : CUDA_C_64F;

/// Zero for a type that cuSPARSE does not know.
size_t bytesOf(cudaDataType Type);
bool isComplex(cudaDataType Type);

/// Calls `Visit<T>()` with the type in which `Type` is computed. Integers are exact in double.
template <class Function> void computingIn(cudaDataType Type, Function Visit) {
  if (Type == CUDA_C_64F)
    Visit.template operator()<std::complex<double>>();
  else if (isComplex(Type))
    Visit.template operator()<std::complex<float>>();
  else if (Type == CUDA_R_64F || Type == CUDA_R_32I)
    Visit.template operator()<double>();
  else
    Visit.template operator()<float>();
}

template <class T> T narrowed(AnyNumber Value) {
  if constexpr (IsComplex<T>)
    return T(Value);
  else
    return T(Value.real());
}

template <class T> T conjugate(T Value) {
  if constexpr (IsComplex<T>)
    return std::conj(Value);
  else
    return Value;
}

/// Scales a complex divisor first, so that its square stays in range.
template <class T> T quotient(T Dividend, T Divisor) {
  if constexpr (IsComplex<T>) {
    const auto Scale = 1 / (std::abs(Divisor.real()) + std::abs(Divisor.imag()));
    return Dividend * Scale / (Divisor * Scale);
  } else {
    return Dividend / Divisor;
  }
}

struct Values {
  Values() = default;
  Values(const void *Data, cudaDataType Type) : Data(const_cast<void *>(Data)), Type(Type) {}

  AnyNumber load(Index At) const;
  void store(Index At, AnyNumber Value) const;

  template <class T> T get(Index At) const {
    return Type == TypeOf<T> ? static_cast<T *>(Data)[At] : narrowed<T>(load(At));
  }
  template <class T> void set(Index At, T Value) const {
    if (Type == TypeOf<T>)
      static_cast<T *>(Data)[At] = Value;
    else
      store(At, Value);
  }
  bool isZero(Index At) const { return Type == CUDA_R_32F ? get<float>(At) == 0 : load(At) == 0.0; }
  /// Keeps the bits. Both have one type.
  void copy(Index At, const Values &Source, Index From) const {
    if (Type == CUDA_R_32F || Type == CUDA_R_32I)
      std::memcpy(static_cast<float *>(Data) + At, static_cast<float *>(Source.Data) + From, 4);
    else if (Type == CUDA_R_64F || Type == CUDA_C_32F)
      std::memcpy(static_cast<double *>(Data) + At, static_cast<double *>(Source.Data) + From, 8);
    else
      std::memcpy(from(At).Data, Source.from(From).Data, bytesOf(Type));
  }
  Values from(Index First) const {
    return {static_cast<char *>(Data) + First * bytesOf(Type), Type};
  }

  void *Data = nullptr;
  cudaDataType Type = CUDA_R_32F;
};

/// Reads and writes indices as if they counted from zero.
struct Indices {
  Indices() = default;
  Indices(const void *Data, Index Base, cusparseIndexType_t Type = CUSPARSE_INDEX_32I)
      : Data(const_cast<void *>(Data)), Base(Base), Type(Type) {}

  bool isWide() const { return Type == CUSPARSE_INDEX_64I; }
  Index operator[](Index At) const {
    return (isWide() ? static_cast<int64_t *>(Data)[At] : static_cast<int32_t *>(Data)[At]) - Base;
  }
  void set(Index At, Index Value) const {
    if (isWide())
      static_cast<int64_t *>(Data)[At] = Value + Base;
    else
      static_cast<int32_t *>(Data)[At] = int32_t(Value + Base);
  }
  Indices from(Index First) const {
    return {static_cast<char *>(Data) + First * (isWide() ? 8 : 4), Base, Type};
  }

  void *Data = nullptr;
  Index Base = 0;
  cusparseIndexType_t Type = CUSPARSE_INDEX_32I;
};

/// What dense and sparse matrices share.
struct Matrix {
  Values Elements;
  Index Rows = 0, Columns = 0;
  bool IsConjugated = false;
  int Batch = 1;
  Index Stride = 0;

  cudaDataType type() const { return Elements.Type; }
  /// Only the sizes.
  Matrix sizeAfter(Operation Op) const {
    return Op == CUSPARSE_OPERATION_NON_TRANSPOSE ? *this : Matrix{Elements, Columns, Rows};
  }
};

struct Dense : Matrix {
  Dense(Values Elements, Index Rows, Index Columns, Index Ld,
        cusparseOrder_t Order = CUSPARSE_ORDER_COL)
      : Matrix{Elements, Rows, Columns}, RowStep(Order == CUSPARSE_ORDER_ROW ? Ld : 1),
        ColumnStep(Order == CUSPARSE_ORDER_ROW ? 1 : Ld) {}
  /// A vector is one column.
  Dense(Values Elements, Index Size) : Dense(Elements, Size, 1, Size) {}

  Index at(Index Row, Index Column) const { return Row * RowStep + Column * ColumnStep; }
  bool hasData() const { return Elements.Data || !Rows || !Columns; }
  Dense transposed() const;
  Dense member(Index Which) const;

  Index RowStep, ColumnStep;
};

/// Which part of a matrix is stored.
struct Shape {
  cusparseMatrixType_t Kind = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t Fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

/// Its sizes count elements, not blocks.
struct Sparse : Matrix, Shape {
  Sparse() = default;
  Sparse(cusparseFormat_t Format, Index Rows, Index Columns, Index Count, Indices Major,
         Indices Minor, Values Elements)
      : Matrix{Elements, Rows, Columns}, Format(Format), Count(Count), Major(Major), Minor(Minor) {}

  bool isUnblocked() const {
    return Format == CUSPARSE_FORMAT_CSR || Format == CUSPARSE_FORMAT_CSC ||
           Format == CUSPARSE_FORMAT_COO;
  }
  bool hasPattern() const { return !Count || (Major.Data && Minor.Data); }
  bool hasData() const { return hasPattern() && (!Count || Elements.Data); }
  /// The stored values, as one row.
  Dense values() const;
  /// The layout of a block.
  Dense block() const {
    return {{},
            BlockRows,
            BlockColumns,
            BlockOrder == CUSPARSE_ORDER_ROW ? BlockColumns : BlockRows,
            BlockOrder};
  }
  /// The values in each row of blocked ELL.
  Index ellWidth() const { return Rows ? Count / Rows : 0; }
  /// The same arrays, read the other way.
  Sparse transposed() const;
  Sparse member(Index Which) const;

  cusparseFormat_t Format = CUSPARSE_FORMAT_CSR;
  /// How many values are stored, and how many of those only fill the slices of sliced ELL.
  Index Count = 0, Padding = 0;
  /// The offsets, or COO's rows; and the other index of each entry or block. Blocked ELL has only
  /// the second, in both.
  Indices Major, Minor;
  Index MajorStride = 0, MinorStride = 0;
  Index BlockRows = 1, BlockColumns = 1, SliceRows = 1;
  cusparseOrder_t BlockOrder = CUSPARSE_ORDER_ROW;
  /// For the formats whose transpose is not a format.
  bool IsTransposed = false;
};

struct SparseVector {
  Index Size, Count;
  Indices Places;
  Values Elements;
};

template <class View> View applied(Operation Op, const View &Operand) {
  View Result = Op == CUSPARSE_OPERATION_NON_TRANSPOSE ? Operand : Operand.transposed();
  Result.IsConjugated ^= Op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return Result;
}

/// How many of `Count` items, with `Work` steps among them, are worth handing to another core.
inline Index grainFor(Index Count, Index Work) { return 16384 * Count / (Work + Count + 1) + 1; }

/// Converts and conjugates, between matrices of one size.
void copyMatrix(const Dense &From, const Dense &To);

/// A matrix as contiguous rows of `T`: the program's own memory where that will do.
template <class T> class Staged {
public:
  explicit Staged(const Dense &Source, bool MustCopy = false)
      : Data(static_cast<T *>(Source.Elements.Data)), Step(Source.RowStep) {
    if (!MustCopy && Source.type() == TypeOf<T> && !(IsComplex<T> && Source.IsConjugated) &&
        (Source.ColumnStep == 1 || Source.Columns == 1))
      return;
    Step = Source.Columns;
    Copy = std::make_unique_for_overwrite<T[]>(Source.Rows * Step);
    Data = Copy.get();
    copyMatrix(Source, {{Data, TypeOf<T>}, Source.Rows, Step, Step, CUSPARSE_ORDER_ROW});
  }

  T *row(Index Row = 0) const { return Data + Row * Step; }

private:
  T *Data;
  Index Step;
  std::unique_ptr<T[]> Copy;
};

/// Stores alpha times a sum plus beta times what was there, which is not read if beta is zero.
template <class T> struct Update {
  T Alpha, Beta;
  Values Target;

  void operator()(Index At, T Sum) const {
    Target.set<T>(At, Beta == T() ? Alpha * Sum : Alpha * Sum + Beta * Target.get<T>(At));
  }
};

} // namespace unwarp::sparse
