// The level 1 routines whose types are arguments, which also serve half and bfloat16.
#include "Vectors.h"

#include <unwarp/parallel/scan.h>

#include <cmath>

namespace unwarp::blas {
namespace {

template <class T> constexpr bool IsNarrow = sizeof(T) == 2;

/// Calls `Visit` with a null pointer to the vectors' element, if `Supported` and if the routine
/// computes as cuBLAS does for that type.
template <class Function>
Status withElement(cublasHandle_t H, cudaDataType Type, cudaDataType ComputeType, bool Supported,
                   Function Visit) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  const bool Narrow = Type == CUDA_R_16F || Type == CUDA_R_16BF;
  if (!Supported || ComputeType != (Narrow ? CUDA_R_32F : Type))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return withType(Type, [&]<class T>(T *Null) {
    if constexpr (std::is_integral_v<T>)
      return CUBLAS_STATUS_NOT_SUPPORTED;
    else
      return !std::is_same_v<T, float> || Type == CUDA_R_32F ? Visit(Null)
                                                             : CUBLAS_STATUS_NOT_SUPPORTED;
  });
}

/// A vector with a negative increment starts at its end.
template <class T> struct Strided {
  Strided(T *Data, int N, int Increment)
      : First(Increment < 0 ? Data - Index(N - 1) * Increment : Data), Increment(Increment) {}
  T &operator[](Index I) const { return First[I * Increment]; }

  T *First;
  Index Increment;
};

template <class T> double narrowDot(int N, Strided<const T> X, Strided<const T> Y) {
  const auto Product = [=](Index I) { return double(float(X[I])) * float(Y[I]); };
  return parallel::reduce<double>(std::max(N, 0), Product, std::plus(), 0.0);
}

template <Conjugate How>
Status dotOfType(cublasHandle_t H, int N, const void *X, cudaDataType TypeX, int IncX,
                 const void *Y, cudaDataType TypeY, int IncY, void *Result, cudaDataType ResultType,
                 cudaDataType ComputeType) {
  return withElement(
      H, TypeX, ComputeType, TypeY == TypeX && ResultType == TypeX, [&]<class T>(T *) {
        const auto *Left = static_cast<const T *>(X), *Right = static_cast<const T *>(Y);
        auto *Sum = static_cast<T *>(Result);
        if constexpr (IsNarrow<T>)
          return runForResult(
              *H, Sum, [=] { *Sum = T(narrowDot<T>(N, {Left, N, IncX}, {Right, N, IncY})); });
        else
          return dot<How>(*H, N, Left, IncX, Right, IncY, Sum);
      });
}

cudaDataType realTypeOf(cudaDataType Type) {
  return Type == CUDA_C_32F ? CUDA_R_32F : Type == CUDA_C_64F ? CUDA_R_64F : Type;
}

} // namespace
} // namespace unwarp::blas

using namespace unwarp;
using namespace unwarp::blas;

cublasStatus_t cublasDotEx(cublasHandle_t H, int N, const void *X, cudaDataType TypeX, int IncX,
                           const void *Y, cudaDataType TypeY, int IncY, void *Result,
                           cudaDataType ResultType, cudaDataType ComputeType) {
  return dotOfType<Conjugate::No>(H, N, X, TypeX, IncX, Y, TypeY, IncY, Result, ResultType,
                                  ComputeType);
}

cublasStatus_t cublasDotcEx(cublasHandle_t H, int N, const void *X, cudaDataType TypeX, int IncX,
                            const void *Y, cudaDataType TypeY, int IncY, void *Result,
                            cudaDataType ResultType, cudaDataType ComputeType) {
  return dotOfType<Conjugate::Yes>(H, N, X, TypeX, IncX, Y, TypeY, IncY, Result, ResultType,
                                   ComputeType);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t H, int N, const void *X, cudaDataType TypeX, int IncX,
                            void *Result, cudaDataType ResultType, cudaDataType ComputeType) {
  // A complex vector's norm is computed in its real type.
  const cudaDataType Computed =
      ComputeType == realTypeOf(TypeX) && realTypeOf(TypeX) != TypeX ? TypeX : ComputeType;
  return withElement(H, TypeX, Computed, ResultType == realTypeOf(TypeX), [&]<class T>(T *) {
    const auto *Items = static_cast<const T *>(X);
    if constexpr (IsNarrow<T>)
      return runForResult(*H, Result, [=] {
        const Strided Vector(Items, N, IncX);
        *static_cast<T *>(Result) = T(std::sqrt(narrowDot(IncX > 0 ? N : 0, Vector, Vector)));
      });
    else
      return nrm2(*H, N, Items, IncX, static_cast<RealOf<T> *>(Result));
  });
}

cublasStatus_t cublasAxpyEx(cublasHandle_t H, int N, const void *Alpha, cudaDataType AlphaType,
                            const void *X, cudaDataType TypeX, int IncX, void *Y,
                            cudaDataType TypeY, int IncY, cudaDataType ComputeType) {
  const bool Supported = TypeY == TypeX && AlphaType == ComputeType;
  return withElement(H, TypeX, ComputeType, Supported, [&]<class T>(T *) {
    const auto *Added = static_cast<const T *>(X);
    auto *Sums = static_cast<T *>(Y);
    if constexpr (IsNarrow<T>)
      return run(*H, Alpha, [=, Scale = Scalar(*H, static_cast<const float *>(Alpha))] {
        const Strided From(Added, N, IncX);
        const Strided To(Sums, N, IncY);
        parallel::forEach(N, IncY ? 8192 : N, [=, Factor = *Scale](Index I) {
          To[I] = T(Factor * float(From[I]) + float(To[I]));
        });
      });
    else
      return axpy(*H, N, static_cast<const T *>(Alpha), Added, IncX, Sums, IncY);
  });
}

cublasStatus_t cublasScalEx(cublasHandle_t H, int N, const void *Alpha, cudaDataType AlphaType,
                            void *X, cudaDataType TypeX, int IncX, cudaDataType ComputeType) {
  return withElement(H, TypeX, ComputeType, AlphaType == ComputeType, [&]<class T>(T *) {
    auto *Items = static_cast<T *>(X);
    if constexpr (IsNarrow<T>)
      return run(*H, Alpha, [=, Scale = Scalar(*H, static_cast<const float *>(Alpha))] {
        parallel::forEach(IncX > 0 ? N : 0, 8192, [=, Factor = *Scale](Index I) {
          Items[I * IncX] = T(Factor * float(Items[I * IncX]));
        });
      });
    else
      return scal(*H, N, static_cast<const T *>(Alpha), Items, IncX);
  });
}
