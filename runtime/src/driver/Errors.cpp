// The driver API's error codes.

#include "driver/Call.h"

using namespace unwarp;

namespace {

struct ErrorWords {
  const char *Name = nullptr, *Text = nullptr;
};

ErrorWords wordsFor(CUresult Error) {
  switch (Error) {
#define UNWARP_DRIVER_ERROR(code, name, text)                                                      \
  case name:                                                                                       \
    return {#name, text};
#include <unwarp/api/errors.def>
  }
  return {};
}

CUresult answerWords(const char **Result, const char *Words) {
  if (Result)
    *Result = Words;
  return Result && Words ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUresult unwarp::toResult(cudaError_t Error) {
  if (Error == cudaErrorInvalidDeviceFunction)
    return CUDA_ERROR_INVALID_HANDLE;
  if (Error == cudaErrorInvalidSymbol)
    return CUDA_ERROR_NOT_FOUND;
  auto Same = static_cast<CUresult>(Error);
  return wordsFor(Same).Name ? Same : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult Error, const char **Name) {
  return answerWords(Name, wordsFor(Error).Name);
}

CUresult cuGetErrorString(CUresult Error, const char **Text) {
  return answerWords(Text, wordsFor(Error).Text);
}
