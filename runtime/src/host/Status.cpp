#include "host/Status.h"

#include "host/Context.h"
#include "host/Work.h"

#include <cuda_runtime_api.h>

#include <utility>

using namespace unwarp;

namespace {

cudaError_t &lastError() {
  // A kernel may run on the threads of the program's own OpenMP regions.
  return ThisThread.InStreamWork || calledByKernel() ? ThisThread.LastDeviceError
                                                     : ThisThread.LastError;
}

constexpr const char *Unrecognized = "unrecognized error code";

} // namespace

cudaError_t unwarp::fail(cudaError_t Error) {
  if (check::isOn())
    check::noteError(Error);
  return lastError() = Error;
}

KeepLastError::KeepLastError() : Kept(lastError()) {}
KeepLastError::~KeepLastError() { lastError() = Kept; }

cudaError_t cudaPeekAtLastError() {
  if (check::isOn())
    check::noteLastErrorRead();
  return lastError();
}

cudaError_t cudaGetLastError() {
  const cudaError_t Last = cudaPeekAtLastError();
  lastError() = cudaSuccess;
  return Last;
}

const char *cudaGetErrorName(cudaError_t Error) {
  switch (Error) {
#define UNWARP_RUNTIME_ERROR(code, name, text)                                                     \
  case name:                                                                                       \
    return #name;
#include <unwarp/api/errors.def>
  }
  return Unrecognized;
}

const char *cudaGetErrorString(cudaError_t Error) {
  switch (Error) {
#define UNWARP_RUNTIME_ERROR(code, name, text)                                                     \
  case name:                                                                                       \
    return text;
#include <unwarp/api/errors.def>
  }
  return Unrecognized;
}
