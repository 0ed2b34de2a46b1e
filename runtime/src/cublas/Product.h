// Batches of matrix products in any of cuBLAS's types. Narrow types are widened for OpenBLAS.
#pragma once

#include "Elements.h"

#include <functional>
#include <optional>

namespace unwarp::blas {

/// C = alpha Op(A) Op(B) + beta C, where C is M by N.
struct Product {
  int M, N, K;
  Format A, B, C;
  /// The type of alpha and beta.
  cudaDataType ScaleType;

  bool hasValidShape() const;
  bool hasSupportedTypes() const;
};

/// The matrices of a batch: `Stride` elements apart, or listed in an array on the device.
struct Members {
  const void *First;
  Index Stride = 0;
  bool IsList = false;

  template <class T> static Members listed(T *const *Array) {
    return {static_cast<const void *>(Array), 0, true};
  }
  void *at(Index Member, cudaDataType Type) const;
};

/// Finishes a member's result in single precision, before it is rounded to its type.
using Epilogue = std::function<void(Index Member, float *Result, Index Ld)>;

/// cuBLASLt's alpha for each row, and perhaps its beta, in the place of the two scalars.
struct RowScales {
  Members Alpha;
  const void *Beta;
};

struct Operands {
  Members A, B, C;
  /// Takes the result in C's place, if given.
  std::optional<std::pair<Members, Format>> D = std::nullopt;
  Epilogue Finish = nullptr;
  std::optional<RowScales> ByRow = std::nullopt;
};

Status multiply(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                int Count, const Operands &Data);

/// Checks nothing. A null alpha is one, and a null beta zero.
Status startProducts(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                     int Count, const Operands &Data);

/// The type of alpha and beta for a `cublasComputeType_t` or a `cudaDataType`.
cudaDataType scaleTypeOf(int ComputeType, cudaDataType ResultType);

} // namespace unwarp::blas
