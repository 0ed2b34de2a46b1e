// cuSOLVER's handles and settings.
#include "Call.h"

// NOLINTBEGIN(readability-identifier-naming)
struct cusolverDnParams {};
struct syevjInfo {};
struct gesvdjInfo {};
struct cusolverDnIRSInfos {};
// NOLINTEND(readability-identifier-naming)

namespace {

cusolverStatus_t initializedIf(const void *Object) {
  return Object ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED;
}

template <class T> cusolverStatus_t answer(T *Place, const std::type_identity_t<T> &Value) {
  if (!Place)
    return CUSOLVER_STATUS_INVALID_VALUE;
  *Place = Value;
  return CUSOLVER_STATUS_SUCCESS;
}

/// Programs may count on the wait for an iteration's outcome.
template <class T> cusolverStatus_t answerAfterWork(cusolverDnHandle_t Handle, T *Place, T Value) {
  UNWARP_TRY(initializedIf(Handle));
  UNWARP_TRY(unwarp::solver::finish({Handle->Stream, {}}));
  return answer(Place, Value);
}

} // namespace

cusolverStatus_t cusolverGetVersion(int *Version) { return answer(Version, CUSOLVER_VERSION); }

cusolverStatus_t cusolverGetProperty(libraryPropertyType Type, int *Value) {
  return unwarp::versionPart(Type, {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH},
                             Value)
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_INVALID_VALUE;
}

UNWARP_LOGGER_CALLS(cusolverDnLogger, unwarp::solver::Log, cusolverStatus_t,
                    CUSOLVER_STATUS_INVALID_VALUE)

#define UNWARP_CUSOLVER_OBJECT(Kind, Create, Destroy)                                              \
  cusolverStatus_t cusolverDn##Create(Kind *Object) {                                              \
    return answer(Object, Object ? new std::remove_pointer_t<Kind> : nullptr);                     \
  }                                                                                                \
  cusolverStatus_t cusolverDn##Destroy(Kind Object) {                                              \
    UNWARP_TRY(initializedIf(Object));                                                             \
    delete Object;                                                                                 \
    return CUSOLVER_STATUS_SUCCESS;                                                                \
  }
#define UNWARP_CUSOLVER_SETTING(Name, Kind)                                                        \
  cusolverStatus_t cusolverDnSet##Name(cusolverDnHandle_t Handle, Kind Value) {                    \
    UNWARP_TRY(initializedIf(Handle));                                                             \
    return answer(&Handle->Name, Value);                                                           \
  }                                                                                                \
  cusolverStatus_t cusolverDnGet##Name(cusolverDnHandle_t Handle, Kind *Value) {                   \
    UNWARP_TRY(initializedIf(Handle));                                                             \
    return answer(Value, Handle->Name);                                                            \
  }
#define UNWARP_CUSOLVER_HINT(Name, ...)                                                            \
  cusolverStatus_t cusolverDn##Name(__VA_ARGS__) { return initializedIf(Object); }
#include <unwarp/cusolver/objects.def>

#define UNWARP_JACOBI(Name)                                                                        \
  cusolverStatus_t cusolverDnX##Name##GetSweeps(cusolverDnHandle_t Handle, Name##Info_t,           \
                                                int *Sweeps) {                                     \
    return answerAfterWork(Handle, Sweeps, 1);                                                     \
  }                                                                                                \
  cusolverStatus_t cusolverDnX##Name##GetResidual(cusolverDnHandle_t Handle, Name##Info_t,         \
                                                  double *Residual) {                              \
    return answerAfterWork(Handle, Residual, 0.0);                                                 \
  }
UNWARP_JACOBI(syevj)
UNWARP_JACOBI(gesvdj)

cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t Settings,
                                                           cusolverPrecType_t Main) {
  if (!Settings)
    return CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED;
  for (const auto &[Precision, Type] : {std::pair(CUSOLVER_R_32F, CUDA_R_32F),
                                        {CUSOLVER_R_64F, CUDA_R_64F},
                                        {CUSOLVER_C_32F, CUDA_C_32F},
                                        {CUSOLVER_C_64F, CUDA_C_64F}})
    if (Main == Precision)
      return answer(&Settings->MainType, Type);
  return CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC;
}

cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t Settings,
                                                        cusolverPrecType_t Main,
                                                        cusolverPrecType_t /*Lowest*/) {
  return cusolverDnIRSParamsSetSolverMainPrecision(Settings, Main);
}

cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t Outcome, int *Iterations) {
  return Outcome ? answer(Iterations, 0) : CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t Outcome, int *Iterations) {
  return cusolverDnIRSInfosGetNiters(Outcome, Iterations);
}
