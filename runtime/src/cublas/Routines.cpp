// The exported routines.
#include "Factors.h"
#include "MatrixVector.h"
#include "MixedProducts.h"
#include "Updates.h"
#include "Vectors.h"

using unwarp::blas::Action, unwarp::blas::Conjugate, unwarp::blas::Extreme, unwarp::blas::Vector;

namespace unwarp::blas {
namespace {

/// Vectors may have any length, but OpenBLAS takes a matrix's sizes as ints.
template <class... Arguments>
Status admit(const char *Name, cublasHandle_t H, const Arguments &...All) {
  logCall(Name);
  dropOperands();
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return (std::is_same_v<Arguments, Vector> || ...) || fitInInt(All...)
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_NOT_SUPPORTED;
}

} // namespace
} // namespace unwarp::blas

#define UNWARP_CUBLAS_ROUTINE(Name, Function, Parameters, Arguments)                               \
  cublasStatus_t cublas##Name(cublasHandle_t Handle, UNWARP_CUBLAS_LIST Parameters) {              \
    UNWARP_TRY(unwarp::blas::admit(__func__, Handle, UNWARP_CUBLAS_LIST Arguments));               \
    return unwarp::blas::Function(*Handle, UNWARP_CUBLAS_LIST Arguments);                          \
  }
#define UNWARP_CUBLAS_ALIAS(Name, Symbol)
#include <unwarp/cublas/routines.def>
