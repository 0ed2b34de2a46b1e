// Turns a cuBLAS call into a CBLAS call in stream order.
#pragma once

#include "exec/Workers.h"
#include "library/Library.h"

#include <cublas_api.h>

#include <cblas.h>

#include <algorithm>
#include <complex>
#include <tuple>
#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming)
struct cublasContext {
#define UNWARP_CUBLAS_SETTING(Name, Suffix, Kind, Initial, Valid) Kind Name = Initial;
#include <unwarp/cublas/settings.def>
  /// For cuBLASXt.
  bool TakesHostMemory = false;

  bool usesHostPointers() const { return PointerMode == CUBLAS_POINTER_MODE_HOST; }
};

namespace unwarp::blas {

using Handle = const cublasContext &;
using Status = cublasStatus_t;
using Operation = cublasOperation_t;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diagonal = cublasDiagType_t;
using parallel::Index;

enum class Conjugate { No, Yes };
enum class Action { Multiply, Solve };

template <class T>
constexpr bool IsComplex = std::is_same_v<T, float2> || std::is_same_v<T, double2>;
template <class T>
using RealOf =
    std::conditional_t<std::is_same_v<T, float> || std::is_same_v<T, float2>, float, double>;
/// The same numbers, with arithmetic operators.
template <class T> using Number = std::conditional_t<IsComplex<T>, std::complex<RealOf<T>>, T>;

template <class T> auto *numbers(T *Values) {
  using Plain = Number<std::remove_const_t<T>>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Plain, Plain> *>(Values);
}

/// A real or complex number as a `T`.
template <class T, class From> constexpr T promoted(const From &Value) {
  if constexpr (IsComplex<T> && !IsComplex<From>)
    return {RealOf<T>(Value), 0};
  else
    return Value;
}

template <class T> constexpr T One = promoted<T>(1);

template <class T> bool isZero(const T &Value) { return *numbers(&Value) == Number<T>(); }

template <class T> T conjugated(T Value) { return Value; }
template <class T> std::complex<T> conjugated(std::complex<T> Value) { return conj(Value); }

/// The one of four things that goes with `T`, in BLAS's order: S, D, C and Z.
template <class T, class... Choices> constexpr auto pick(Choices... All) {
  return std::get<2 * IsComplex<T> + std::is_same_v<RealOf<T>, double>>(std::tuple(All...));
}

/// A routine for the `T` in scope, whose complex forms may have another name.
#define UNWARP_CBLAS_AS(Real, Complex)                                                             \
  pick<T>(cblas_s##Real, cblas_d##Real, cblas_c##Complex, cblas_z##Complex)
#define UNWARP_CBLAS(Name) UNWARP_CBLAS_AS(Name, Name)

/// A host value is read during the call, and a device value when the call's turn comes.
template <class T> class Scalar {
public:
  Scalar(Handle Context, const T *Given)
      : Address(Given), IsCopied(Given && Context.usesHostPointers()) {
    if (IsCopied)
      Copy = *Given;
    else
      useVector("a scalar", Given, 1);
  }

  bool isValid() const { return Address; }
  const T &operator*() const { return IsCopied ? Copy : *Address; }

private:
  const T *Address;
  bool IsCopied;
  T Copy{};
};

template <class T> bool isValid(const T &) { return true; }
template <class T> bool isValid(const Scalar<T> &Value) { return Value.isValid(); }
inline bool isValid(Operation Op) { return unsigned(Op) <= CUBLAS_OP_C; }
inline bool isValid(Fill Half) { return unsigned(Half) <= CUBLAS_FILL_MODE_UPPER; }
inline bool isValid(Side Where) { return unsigned(Where) <= CUBLAS_SIDE_RIGHT; }
inline bool isValid(Diagonal Kind) { return unsigned(Kind) <= CUBLAS_DIAG_UNIT; }

/// Whether the 64-bit sizes among these are in an int's range. Strides are of another type.
template <class... Arguments> bool fitInInt(const Arguments &...All) {
  const auto Fits = []<class T>(const T &Value) {
    if constexpr (std::is_same_v<T, int64_t>)
      return std::in_range<int>(Value);
    return true;
  };
  return (Fits(All) && ...);
}

/// Whether a matrix has a size, and columns that do not overlap.
inline bool fits(int Rows, int Columns, int Ld, Operation Op = CUBLAS_OP_N) {
  return Rows >= 0 && Columns >= 0 && Ld >= std::max(1, Op == CUBLAS_OP_N ? Rows : Columns);
}

/// The sizes are those after the operation.
template <class T>
void useMatrix(const char *Name, T *Data, int Rows, int Columns, int Ld,
               Operation Op = CUBLAS_OP_N) {
  if (Op != CUBLAS_OP_N)
    std::swap(Rows, Columns);
  unwarp::useMatrix(Name, Data, Rows, Columns, Ld);
}

/// Of a large batch, --check sees the first members and the last.
inline Index nextChecked(Index Member, Index Count) {
  constexpr Index Several = 16;
  return Member < Several ? Member + 1 : std::max(Member + 1, Count - 1);
}

/// CBLAS takes real scalars by value, and complex ones by address.
template <class T> auto scalarArgument(const T &Value) {
  if constexpr (IsComplex<T>)
    return &Value;
  else
    return Value;
}

template <class T> T toCblas(T Value) { return Value; }
template <class T> auto toCblas(const Scalar<T> &Value) { return scalarArgument(*Value); }
inline CBLAS_UPLO toCblas(Fill Half) {
  return Half == CUBLAS_FILL_MODE_UPPER ? CblasUpper : CblasLower;
}
inline CBLAS_SIDE toCblas(Side Where) { return Where == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight; }
inline CBLAS_DIAG toCblas(Diagonal Kind) {
  return Kind == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}
inline CBLAS_TRANSPOSE toCblas(Operation Op) {
  return Op == CUBLAS_OP_N ? CblasNoTrans : Op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

/// Calls OpenBLAS now.
template <class Function, class... Arguments>
auto invokeBlas(Function Routine, const Arguments &...All) {
  const CoreLease Lease;
  return Routine(toCblas(All)...);
}

template <class Task> Status run(Handle Context, bool Valid, Task Work) {
  if (!Valid || Context.TakesHostMemory)
    dropOperands();
  if (!Valid)
    return CUBLAS_STATUS_INVALID_VALUE;
  return submit("cuBLAS", Context.Stream, std::move(Work)) ? CUBLAS_STATUS_SUCCESS
                                                           : CUBLAS_STATUS_EXECUTION_FAILED;
}

inline Status finish(Handle Context) {
  const KeepLastError Keep;
  return cudaStreamSynchronize(Context.Stream) ? CUBLAS_STATUS_EXECUTION_FAILED
                                               : CUBLAS_STATUS_SUCCESS;
}

/// A result for the host is there when the call returns.
template <class Task> Status runForResult(Handle Context, bool Valid, Task Work) {
  UNWARP_TRY(run(Context, Valid, std::move(Work)));
  return Context.usesHostPointers() ? finish(Context) : CUBLAS_STATUS_SUCCESS;
}

template <class Function, class... Arguments>
Status call(Handle Context, bool Valid, Function Routine, Arguments... All) {
  return run(Context, Valid && (isValid(All) && ...), [=] { invokeBlas(Routine, All...); });
}

/// Runs `Work(I)` for each member of a batch: side by side, unless there are too few for the cores.
template <class Task> void forMembers(Index Count, const Task &Work) {
  parallel::forEach(Count, Count < Index(workerCount()) ? Count : Count / 256 + 1, Work);
}

template <class Task> Status runBatch(Handle Context, bool Valid, int Count, const Task &Work) {
  return run(Context, Valid && Count >= 0, [=] { forMembers(Count, Work); });
}

/// Calls `Visit(Column)` for each column of a matrix.
template <class Function> void forColumns(Index Rows, Index Columns, Function Visit) {
  parallel::forEach(Columns, 16384 / (Rows + 1) + 1, Visit);
}

template <class T> void copyMatrix(int M, int N, const T *From, Index FromLd, T *To, Index ToLd) {
  if (From != To)
    forColumns(M, N,
               [=](Index Column) { std::copy_n(From + Column * FromLd, M, To + Column * ToLd); });
}

template <class T> Status createObject(T **Object, const T &Initial) {
  if (!Object)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Object = new T(Initial);
  return CUBLAS_STATUS_SUCCESS;
}

template <class Context, class T>
Status setSetting(Context *H, T Context::*Field, T Value, bool Valid) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!Valid)
    return CUBLAS_STATUS_INVALID_VALUE;
  H->*Field = Value;
  return CUBLAS_STATUS_SUCCESS;
}

template <class Context, class T> Status getSetting(Context *H, T Context::*Field, T *Value) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!Value)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Value = H->*Field;
  return CUBLAS_STATUS_SUCCESS;
}

void logCall(const char *Name);

} // namespace unwarp::blas
