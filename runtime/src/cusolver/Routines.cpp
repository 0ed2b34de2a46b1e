// The exported routines.
#include "Eigenvalues.h"
#include "Reflectors.h"
#include "SingularValues.h"
#include "Systems.h"

namespace unwarp::solver {
namespace {

struct AnyArray {
  const void *Data;

  template <class T> operator T *() const { return static_cast<T *>(const_cast<void *>(Data)); }
};

/// An array whose type is an argument. It has the routine's own type, or else its real part's.
template <bool IsReal> struct Untyped : AnyArray {
  Untyped(const void *Data, cudaDataType Type) : AnyArray{Data}, Type(Type) {}

  cudaDataType Type;
};

template <class T> bool suits(cudaDataType, const T &) { return true; }
template <bool IsReal> bool suits(cudaDataType Type, const Untyped<IsReal> &Array) {
  return !Array.Data || Array.Type == (IsReal ? blas::realTypeOf(Type) : Type);
}

Status admit(const char *Name, cusolverDnHandle_t H) {
  Log.record(Name);
  dropOperands();
  return H ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED;
}

/// Calls `Routine` with a zero of the type, and then the arguments.
template <class Function, class... Arguments>
Status callForType(cudaDataType Type, Function Routine, Arguments... All) {
  const cudaDataType Real = blas::realTypeOf(Type);
  if ((Real != CUDA_R_32F && Real != CUDA_R_64F) || !(suits(Type, All) && ...))
    return CUSOLVER_STATUS_INVALID_VALUE;
  if (!blas::fitInInt(All...))
    return CUSOLVER_STATUS_NOT_SUPPORTED;
  return blas::withWorkType(Type, [&](auto Zero) { return Routine(Zero, All...); });
}

/// Routines find their own memory. Programs are spared an allocation of nothing.
template <class Int> Status reportSize(cusolverDnHandle_t H, Int *Size, Int Token) {
  if (!H)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  if (!Size)
    return CUSOLVER_STATUS_INVALID_VALUE;
  *Size = Token;
  return CUSOLVER_STATUS_SUCCESS;
}

constexpr size_t TokenBytes = sizeof(double2);

} // namespace
} // namespace unwarp::solver

namespace solver = unwarp::solver;
using Items = solver::Untyped<false>;
using Reals = solver::Untyped<true>;
using solver::AnyArray, unwarp::blas::Vector;

// Workspaces and hints go unread.
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define UNWARP_DEFINE(Name, Parameters)                                                            \
  cusolverStatus_t cusolverDn##Name(cusolverDnHandle_t Handle, UNWARP_CUBLAS_LIST Parameters)
#define UNWARP_CUSOLVER_ROUTINE(Name, Function, Parameters, Arguments)                             \
  UNWARP_DEFINE(Name, Parameters) {                                                                \
    UNWARP_TRY(solver::admit(__func__, Handle));                                                   \
    return solver::Function({Handle->Stream, #Parameters}, UNWARP_CUBLAS_LIST Arguments);          \
  }
#define UNWARP_CUSOLVER_GENERIC(Name, Function, Type, Parameters, Arguments)                       \
  UNWARP_DEFINE(Name, Parameters) {                                                                \
    UNWARP_TRY(solver::admit(__func__, Handle));                                                   \
    return solver::callForType(                                                                    \
        Type,                                                                                      \
        [=]<class T>(T, auto... All) {                                                             \
          return solver::Function<T>({Handle->Stream, #Parameters}, All...);                       \
        },                                                                                         \
        UNWARP_CUBLAS_LIST Arguments);                                                             \
  }
#define UNWARP_CUSOLVER_SIZE(Name, Parameters)                                                     \
  UNWARP_DEFINE(Name##_bufferSize, Parameters) { return solver::reportSize(Handle, Length, 1); }
#define UNWARP_CUSOLVER_BYTES(Name, Parameters)                                                    \
  UNWARP_DEFINE(Name##_bufferSize, Parameters) {                                                   \
    return solver::reportSize(Handle, Bytes, solver::TokenBytes);                                  \
  }
#define UNWARP_CUSOLVER_BOTH_SIZES(Name, Parameters)                                               \
  UNWARP_DEFINE(Name##_bufferSize, Parameters) {                                                   \
    UNWARP_TRY(solver::reportSize(Handle, Bytes, solver::TokenBytes));                             \
    return solver::reportSize(Handle, HostBytes, solver::TokenBytes);                              \
  }

// clang-format off
UNWARP_CUSOLVER_BYTES(IRSXgesv, (cusolverDnIRSParams_t, int, int, size_t *Bytes))
UNWARP_CUSOLVER_BYTES(IRSXgels, (cusolverDnIRSParams_t, int, int, int, size_t *Bytes))
UNWARP_CUSOLVER_GENERIC(IRSXgesv, gesv, (Settings ? Settings->MainType : CUDA_R_8I),
    (cusolverDnIRSParams_t Settings, cusolverDnIRSInfos_t, int N, int Columns, void *A, int Lda,
     void *B, int Ldb, void *X, int Ldx, void *, size_t, int *Iterations, int *Info),
    (N, Columns, AnyArray{A}, Lda, nullptr, AnyArray{B}, Ldb, AnyArray{X}, Ldx, Iterations, Info))
UNWARP_CUSOLVER_GENERIC(IRSXgels, gels, (Settings ? Settings->MainType : CUDA_R_8I),
    (cusolverDnIRSParams_t Settings, cusolverDnIRSInfos_t, int M, int N, int Columns, void *A,
     int Lda, void *B, int Ldb, void *X, int Ldx, void *, size_t, int *Iterations, int *Info),
    (M, N, Columns, AnyArray{A}, Lda, AnyArray{B}, Ldb, AnyArray{X}, Ldx, Iterations, Info))
// clang-format on

#include <unwarp/cusolver/routines.def>
