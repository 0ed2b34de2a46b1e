// cuBLASLt's handles, descriptors and one algorithm.
#include "LtDescriptors.h"

#include <atomic>
#include <cstring>

namespace unwarp::blas {
namespace {

template <class Contents, class Opaque>
Status initialize(Opaque *Object, size_t Bytes, const Contents &Initial) {
  if (!Object)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (Bytes < sizeof(Contents))
    return CUBLAS_STATUS_ALLOC_FAILED;
  std::construct_at(contentsOf<Contents>(Object), Initial);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Contents, class Opaque> Attribute findIn(const Opaque *Object, int Wanted) {
  return Object ? contentsOf<Contents>(const_cast<Opaque *>(Object))->find(Wanted) : Attribute();
}

Status writeAttribute(Attribute Field, const void *Value, size_t Bytes) {
  if (!Value || Field.empty() || Bytes != Field.size())
    return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(Field.data(), Value, Bytes);
  return CUBLAS_STATUS_SUCCESS;
}

/// With no room for the value, only its size is asked.
Status readAttribute(Attribute Field, void *Value, size_t Bytes, size_t *Written) {
  if (!Field.data() || (Bytes ? !Value || Bytes != Field.size() : !Written))
    return CUBLAS_STATUS_INVALID_VALUE;
  std::copy_n(Field.data(), Bytes, static_cast<std::byte *>(Value));
  if (Written)
    *Written = Field.size();
  return CUBLAS_STATUS_SUCCESS;
}

constinit std::atomic<size_t> HeuristicsCapacity = 8192;
constinit std::atomic<unsigned> UnwantedInstructions = 0;

} // namespace
} // namespace unwarp::blas

using namespace unwarp::blas;

// A cuBLAS handle may stand in for one of cuBLASLt's.
cublasStatus_t cublasLtCreate(cublasLtHandle_t *Handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t *>(Handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t Handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(Handle));
}
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
cublasStatus_t cublasLtGetProperty(libraryPropertyType Type, int *Value) {
  return cublasGetProperty(Type, Value);
}
const char *cublasLtGetStatusName(cublasStatus_t Status) { return cublasGetStatusName(Status); }
const char *cublasLtGetStatusString(cublasStatus_t Status) { return cublasGetStatusString(Status); }

// Hints, for choosing among algorithms.
cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t Capacity) {
  HeuristicsCapacity = Capacity;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t *Capacity) {
  if (!Capacity)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Capacity = HeuristicsCapacity;
  return CUBLAS_STATUS_SUCCESS;
}
unsigned cublasLtDisableCpuInstructionsSetMask(unsigned Mask) {
  return UnwantedInstructions.exchange(Mask);
}

#define UNWARP_ATTRIBUTES(Name, Opaque, Contents, Kind)                                            \
  cublasStatus_t Name##SetAttribute(Opaque *Object, Kind Which, const void *Value, size_t Bytes) { \
    return writeAttribute(findIn<Contents>(Object, Which), Value, Bytes);                          \
  }                                                                                                \
  cublasStatus_t Name##GetAttribute(const Opaque *Object, Kind Which, void *Value, size_t Bytes,   \
                                    size_t *Written) {                                             \
    return readAttribute(findIn<Contents>(Object, Which), Value, Bytes, Written);                  \
  }
#define UNWARP_CUBLASLT_OBJECT(Name, Contents, Words, Kind, Parameters, Arguments)                 \
  cublasStatus_t Name##Init_internal(Name##_t Object,                                              \
                                     size_t Bytes UNWARP_CUBLAS_LIST Parameters) {                 \
    return initialize(Object, Bytes, Contents{UNWARP_CUBLAS_LIST Arguments});                      \
  }                                                                                                \
  cublasStatus_t Name##Create(Name##_t *Object UNWARP_CUBLAS_LIST Parameters) {                    \
    UNWARP_TRY(createObject(Object, {}));                                                          \
    return initialize(*Object, sizeof **Object, Contents{UNWARP_CUBLAS_LIST Arguments});           \
  }                                                                                                \
  cublasStatus_t Name##Init(Name##_t Object UNWARP_CUBLAS_LIST Parameters) {                       \
    return initialize(Object, sizeof *Object, Contents{UNWARP_CUBLAS_LIST Arguments});             \
  }                                                                                                \
  cublasStatus_t Name##Destroy(Name##_t Object) {                                                  \
    delete Object;                                                                                 \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  UNWARP_ATTRIBUTES(Name, Name##Opaque_t, Contents, Kind)
#include <unwarp/cublas/lt_objects.def>
UNWARP_ATTRIBUTES(cublasLtMatmulAlgoConfig, cublasLtMatmulAlgo_t, LtAlgorithm,
                  cublasLtMatmulAlgoConfigAttributes_t)

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *Algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t Which,
                                                 void *Value, size_t Bytes, size_t *Written) {
  uint64_t Answer = 0;
  size_t Size = sizeof(uint32_t);
  switch (Which) {
  case CUBLASLT_ALGO_CAP_TILE_IDS:
  case CUBLASLT_ALGO_CAP_STAGES_IDS:
    Size = 0;
    break;
  case CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS:
    Size = sizeof Answer, Answer = CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA;
    break;
  case CUBLASLT_ALGO_CAP_POINTER_MODE_MASK:
    Answer = CUBLASLT_POINTER_MODE_MASK_HOST | CUBLASLT_POINTER_MODE_MASK_DEVICE;
    break;
  case CUBLASLT_ALGO_CAP_EPILOGUE_MASK:
    Answer = 2 * CUBLASLT_EPILOGUE_BGRADB - 1;
    break;
  case CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT:
  case CUBLASLT_ALGO_CAP_POINTER_ARRAY_BATCH_SUPPORT:
  case CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT:
  case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES:
  case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES:
  case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES:
  case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES:
    Answer = 1;
    break;
  default:
    Algorithm =
        unsigned(Which) <= CUBLASLT_ALGO_CAP_FLOATING_POINT_EMULATION_SUPPORT ? Algorithm : nullptr;
  }
  return readAttribute(Algorithm ? fieldOf(Which, Which, Answer).first(Size) : Attribute(), Value,
                       Size ? Bytes : 0, Written);
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t Handle, cublasComputeType_t, cudaDataType,
                                        cudaDataType, cudaDataType, cudaDataType, cudaDataType,
                                        int Wanted, int Ids[], int *Found) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (Wanted < 1 || !Ids || !Found)
    return CUBLAS_STATUS_INVALID_VALUE;
  Ids[0] = 0, *Found = 1;
  return CUBLAS_STATUS_SUCCESS;
}

// Programs may hold numbers that they found on a GPU, so each one stands for the algorithm.
cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t Handle, cublasComputeType_t, cudaDataType,
                                      cudaDataType, cudaDataType, cudaDataType, cudaDataType,
                                      int Id, cublasLtMatmulAlgo_t *Algorithm) {
  if (!Handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  LtAlgorithm Initial;
  Initial.Words[CUBLASLT_ALGO_CONFIG_ID] = Id;
  return initialize(Id >= 0 ? Algorithm : nullptr, sizeof *Algorithm, Initial);
}
