#include "Operands.h"

#include <cuda_bf16.h>

#include <algorithm>

namespace unwarp::sparse {
namespace {

/// Calls `Visit` with the array as its real parts, unless the type is unknown.
template <class Function> void withParts(const Values &Array, Function Visit) {
  switch (Array.Type) {
  case CUDA_R_8I:
    return Visit(static_cast<int8_t *>(Array.Data));
  case CUDA_R_32I:
    return Visit(static_cast<int32_t *>(Array.Data));
  case CUDA_R_16F:
  case CUDA_C_16F:
    return Visit(static_cast<__half *>(Array.Data));
  case CUDA_R_16BF:
  case CUDA_C_16BF:
    return Visit(static_cast<__nv_bfloat16 *>(Array.Data));
  case CUDA_R_32F:
  case CUDA_C_32F:
    return Visit(static_cast<float *>(Array.Data));
  case CUDA_R_64F:
  case CUDA_C_64F:
    return Visit(static_cast<double *>(Array.Data));
  default:
    return;
  }
}

} // namespace

bool isComplex(cudaDataType Type) {
  return Type == CUDA_C_32F || Type == CUDA_C_64F || Type == CUDA_C_16F || Type == CUDA_C_16BF;
}

size_t bytesOf(cudaDataType Type) {
  size_t Bytes = 0;
  withParts({nullptr, Type}, [&](auto *Parts) { Bytes = sizeof *Parts; });
  return Bytes << isComplex(Type);
}

AnyNumber Values::load(Index At) const {
  AnyNumber Value;
  withParts(*this, [&]<class T>(T *Parts) {
    using Wide = std::conditional_t<sizeof(T) == 2, float, double>;
    Value = isComplex(Type) ? AnyNumber(Wide(Parts[2 * At]), Wide(Parts[2 * At + 1]))
                            : AnyNumber(Wide(Parts[At]));
  });
  return Value;
}

void Values::store(Index At, AnyNumber Value) const {
  withParts(*this, [&]<class T>(T *Parts) {
    // Integers wrap around.
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t,
                                    std::conditional_t<sizeof(T) == 2, float, double>>;
    Parts[At << isComplex(Type)] = T(Wide(Value.real()));
    if (isComplex(Type))
      Parts[2 * At + 1] = T(Wide(Value.imag()));
  });
}

Dense Dense::transposed() const {
  Dense Result = *this;
  std::swap(Result.Rows, Result.Columns);
  std::swap(Result.RowStep, Result.ColumnStep);
  return Result;
}

Dense Dense::member(Index Which) const {
  Dense Result = *this;
  if (Batch > 1)
    Result.Elements = Elements.from(Which * Stride);
  return Result;
}

Dense Sparse::values() const {
  Dense Result = Dense(Elements, Count).transposed();
  Result.IsConjugated = IsConjugated;
  return Result;
}

Sparse Sparse::transposed() const {
  Sparse Result = *this;
  std::swap(Result.Rows, Result.Columns);
  Result.Fill = cusparseFillMode_t(!Fill);
  if (!isUnblocked())
    Result.IsTransposed = !IsTransposed;
  else if (Format == CUSPARSE_FORMAT_COO)
    std::swap(Result.Major, Result.Minor);
  else
    Result.Format = Format == CUSPARSE_FORMAT_CSR ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
  return Result;
}

Sparse Sparse::member(Index Which) const {
  Sparse Result = *this;
  Result.Major = Major.from(Which * MajorStride);
  Result.Minor = Minor.from(Which * MinorStride);
  Result.Elements = Elements.from(Which * Stride);
  return Result;
}

void copyMatrix(const Dense &From, const Dense &To) {
  // A tile stays in the cache while one side is walked across its grain.
  const Index Height = std::clamp<Index>(From.Rows, 1, 64), Width = 4096 / Height;
  const Index Across = (From.Columns + Width - 1) / Width;
  const Index Tiles = (From.Rows + Height - 1) / Height * Across;
  computingIn(To.type(), [&]<class T> {
    parallel::forEach(Tiles, grainFor(Tiles, From.Rows * From.Columns), [=](Index Tile) {
      const Index Top = Tile / Across * Height, Left = Tile % Across * Width;
      for (Index I = Top; I < std::min(Top + Height, From.Rows); ++I)
        for (Index J = Left; J < std::min(Left + Width, From.Columns); ++J) {
          const T Value = From.Elements.get<T>(From.at(I, J));
          To.Elements.set(To.at(I, J), From.IsConjugated ? conjugate(Value) : Value);
        }
    });
  });
}

} // namespace unwarp::sparse
