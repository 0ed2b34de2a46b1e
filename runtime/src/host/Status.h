// How calls report failure.
#pragma once

#include <driver_types.h>

#include <utility>

/// Leaves the function with the status of `Call`, unless that is success.
#define UNWARP_TRY(Call)                                                                           \
  do {                                                                                             \
    if (auto TriedStatus = (Call))                                                                 \
      return TriedStatus;                                                                          \
  } while (false)

namespace unwarp {

/// Makes `Error` the calling thread's last error, and returns it.
cudaError_t fail(cudaError_t Error);

inline cudaError_t require(bool Condition, cudaError_t Otherwise = cudaErrorInvalidValue) {
  return Condition ? cudaSuccess : fail(Otherwise);
}

/// Writes a call's result, if the caller gave a place for it.
template <class T, class U> cudaError_t answer(T *Result, U Value) {
  if (!Result)
    return fail(cudaErrorInvalidValue);
  *Result = static_cast<T>(std::move(Value));
  return cudaSuccess;
}

/// Begins each call that uses the device: gives the thread a context, and fails if a kernel has
/// faulted in it.
cudaError_t enter();

/// Keeps the calls in its scope from changing the last error, as the driver and libraries do.
class KeepLastError {
public:
  KeepLastError();
  KeepLastError(const KeepLastError &) = delete;
  KeepLastError &operator=(const KeepLastError &) = delete;
  ~KeepLastError();

private:
  cudaError_t Kept;
};

} // namespace unwarp
