// Batches of matrix products in any of cuBLAS's types. Narrow types are widened for OpenBLAS.
#pragma once

#include "Call.h"

#include <functional>
#include <optional>

namespace unwarp::blas {

struct Format {
  cudaDataType Type;
  int Ld;
  Operation Op = CUBLAS_OP_N;
};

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

struct Operands {
  Members A, B, C;
  /// Takes the result in C's place, if given.
  std::optional<std::pair<Members, Format>> D = std::nullopt;
  Epilogue Finish = nullptr;
};

Status multiply(Handle Context, const Product &Shape, const void *Alpha, const void *Beta,
                int Count, const Operands &Data);

/// The type of alpha and beta for a `cublasComputeType_t` or a `cudaDataType`.
cudaDataType scaleTypeOf(int ComputeType, cudaDataType ResultType);

/// Convert a run of real numbers.
void readFloats(const void *From, cudaDataType Type, Index First, Index Count, float *To);
void writeFloats(const float *From, Index Count, void *To, cudaDataType Type, Index First);

} // namespace unwarp::blas
