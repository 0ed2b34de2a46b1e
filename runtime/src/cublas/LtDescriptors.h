// What cuBLASLt's opaque structs hold, and which attribute names each field.
#pragma once

#include "Epilogues.h"

#include <span>

namespace unwarp::blas {

using Attribute = std::span<std::byte>;

/// Finds a field among pairs of an attribute and its field.
inline Attribute fieldOf(int /*Wanted*/) { return {}; }
template <class T, class... Rest>
Attribute fieldOf(int Wanted, int Name, T &Field, Rest &&...Others) {
  return Wanted == Name ? std::as_writable_bytes(std::span<T>(&Field, 1))
                        : fieldOf(Wanted, Others...);
}

// clang-format off
struct LtProduct {
  cublasComputeType_t ComputeType;
  cudaDataType ScaleType;
  cublasLtPointerMode_t PointerMode = CUBLASLT_POINTER_MODE_HOST;
  Operation OpA = CUBLAS_OP_N, OpB = CUBLAS_OP_N, OpC = CUBLAS_OP_N;
  Fill Half = CUBLAS_FILL_MODE_FULL;
  EpilogueSettings After = {};
  int64_t AlphaStride = 0;
  /// For the types of 8 bits and fewer, which this device lacks.
  void *Scales[8] = {};
  int32_t ScaleModes[6] = {};
  /// Hints.
  void *Emulation = nullptr;
  int32_t Multiprocessors = 0;
  int8_t FastSums = 0;

  Attribute find(int Wanted) {
    return fieldOf(Wanted,
        CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, ComputeType,
        CUBLASLT_MATMUL_DESC_SCALE_TYPE, ScaleType,
        CUBLASLT_MATMUL_DESC_POINTER_MODE, PointerMode,
        CUBLASLT_MATMUL_DESC_TRANSA, OpA,
        CUBLASLT_MATMUL_DESC_TRANSB, OpB,
        CUBLASLT_MATMUL_DESC_TRANSC, OpC,
        CUBLASLT_MATMUL_DESC_FILL_MODE, Half,
        CUBLASLT_MATMUL_DESC_EPILOGUE, After.Kind,
        CUBLASLT_MATMUL_DESC_BIAS_POINTER, After.Bias,
        CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, After.BiasStride,
        CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, After.BiasType,
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, After.Aux,
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, After.AuxLd,
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, After.AuxStride,
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, After.AuxType,
        CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, AlphaStride,
        CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, Scales[0],
        CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, Scales[1],
        CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, Scales[2],
        CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, Scales[3],
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, Scales[4],
        CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER, Scales[5],
        CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, Scales[6],
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, Scales[7],
        CUBLASLT_MATMUL_DESC_A_SCALE_MODE, ScaleModes[0],
        CUBLASLT_MATMUL_DESC_B_SCALE_MODE, ScaleModes[1],
        CUBLASLT_MATMUL_DESC_C_SCALE_MODE, ScaleModes[2],
        CUBLASLT_MATMUL_DESC_D_SCALE_MODE, ScaleModes[3],
        CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE, ScaleModes[4],
        CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE, ScaleModes[5],
        CUBLASLT_MATMUL_DESC_EMULATION_DESCRIPTOR, Emulation,
        CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, Multiprocessors,
        CUBLASLT_MATMUL_DESC_FAST_ACCUM, FastSums);
  }
};

struct LtLayout {
  cudaDataType Type;
  uint64_t Rows, Columns;
  int64_t Ld;
  cublasLtOrder_t Order = CUBLASLT_ORDER_COL;
  int32_t Count = 1;
  int64_t Stride = 0, PlaneOffset = 0;
  cublasLtBatchMode_t BatchMode = CUBLASLT_BATCH_MODE_STRIDED;

  Attribute find(int Wanted) {
    return fieldOf(Wanted,
        CUBLASLT_MATRIX_LAYOUT_TYPE, Type,
        CUBLASLT_MATRIX_LAYOUT_ORDER, Order,
        CUBLASLT_MATRIX_LAYOUT_ROWS, Rows,
        CUBLASLT_MATRIX_LAYOUT_COLS, Columns,
        CUBLASLT_MATRIX_LAYOUT_LD, Ld,
        CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, Count,
        CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, Stride,
        CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, PlaneOffset,
        CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, BatchMode);
  }
};

struct LtTransform {
  cudaDataType ScaleType;
  cublasLtPointerMode_t PointerMode = CUBLASLT_POINTER_MODE_HOST;
  Operation OpA = CUBLAS_OP_N, OpB = CUBLAS_OP_N;

  Attribute find(int Wanted) {
    return fieldOf(Wanted,
        CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, ScaleType,
        CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, PointerMode,
        CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, OpA,
        CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, OpB);
  }
};

// The one algorithm suits every preference, and has no use for a configuration.

struct LtPreference {
  uint32_t SearchMode = 0, Reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint64_t WorkspaceBytes = 0, Implementations = UINT64_MAX;
  uint32_t Alignments[4] = {256, 256, 256, 256};
  float Waves = 0;

  Attribute find(int Wanted) {
    return fieldOf(Wanted,
        CUBLASLT_MATMUL_PREF_SEARCH_MODE, SearchMode,
        CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, WorkspaceBytes,
        CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, Reductions,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, Alignments[0],
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, Alignments[1],
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, Alignments[2],
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, Alignments[3],
        CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, Waves,
        CUBLASLT_MATMUL_PREF_IMPL_MASK, Implementations);
  }
};

struct LtAlgorithm {
  int32_t Words[CUBLASLT_ALGO_CONFIG_STAGES_ID + 1] = {0, 0, /*splits*/ 1};
  uint16_t InnerShape = 0, ClusterShape = 0;

  Attribute find(int Wanted) {
    return unsigned(Wanted) < std::size(Words) ? fieldOf(Wanted, Wanted, Words[Wanted]) : fieldOf(Wanted,
        CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID, InnerShape,
        CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, ClusterShape);
  }
};

struct LtEmulation {
  int32_t Words[CUBLASLT_EMULATION_DESC_FIXEDPOINT_MANTISSA_BIT_OFFSET + 1] = {
      0, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT};
  int32_t *BitCount = nullptr;

  Attribute find(int Wanted) {
    return unsigned(Wanted) < std::size(Words) ? fieldOf(Wanted, Wanted, Words[Wanted]) : fieldOf(Wanted,
        CUBLASLT_EMULATION_DESC_FIXEDPOINT_MANTISSA_BIT_COUNT_POINTER, BitCount);
  }
};
// clang-format on

template <class Contents, class Opaque> Contents *contentsOf(Opaque *Object) {
  static_assert(sizeof(Contents) <= sizeof(Opaque));
  return reinterpret_cast<Contents *>(Object);
}

} // namespace unwarp::blas
