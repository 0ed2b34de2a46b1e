// CUDA's error codes as Thrust's.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_ERROR_H
#define UNWARP_THRUST_SYSTEM_CUDA_ERROR_H

#include <cuda_runtime.h>
#include <string>
#include <thrust/system/error_code.h>

THRUST_NAMESPACE_BEGIN
namespace system {

inline const error_category &cuda_category() {
  static const struct Category : error_category {
    const char *name() const override { return "cuda"; }
    std::string message(int Code) const override {
      const auto Error = static_cast<cudaError_t>(Code);
      return std::string(cudaGetErrorName(Error)) + ": " + cudaGetErrorString(Error);
    }
  } Instance;
  return Instance;
}

} // namespace system

using system::cuda_category;
THRUST_NAMESPACE_END

#endif
