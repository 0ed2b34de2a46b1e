// What cuBLASLt does to a product before it stores it.
#pragma once

#include "Product.h"

#include <cublasLt.h>

namespace unwarp::blas {

struct EpilogueSettings {
  cublasLtEpilogue_t Kind = CUBLASLT_EPILOGUE_DEFAULT;
  /// Read, or written by the epilogues that compute its gradient.
  void *Bias = nullptr;
  /// The result's own, if negative.
  int32_t BiasType = -1;
  int64_t BiasStride = 0;
  /// What the forward pass writes and the backward pass reads: GELU's argument, or a bit for each
  /// argument of ReLU that is positive.
  void *Aux = nullptr;
  int32_t AuxType = -1;
  int64_t AuxLd = 0, AuxStride = 0;

  bool isValidFor(const Product &Shape) const;
};

/// Null for the default.
Epilogue makeEpilogue(const EpilogueSettings &Chosen, const Product &Shape, const Operands &Data,
                      cudaDataType ResultType);

} // namespace unwarp::blas
