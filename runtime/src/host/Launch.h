// Validates launches and puts them on their streams.
#pragma once

#include "host/Work.h"

#include <span>
#include <vector>

namespace unwarp {

LaunchConfiguration configurationOf(dim3 Blocks, dim3 Threads, size_t SharedBytes,
                                    cudaStream_t Handle);

cudaError_t checkLaunchAttribute(cudaLaunchAttributeID Id, const cudaLaunchAttributeValue &Value);

cudaError_t checkLaunch(const Kernel &Launched, const LaunchConfiguration &Configuration,
                        const void *const *Arguments, bool Cooperative);

cudaError_t launch(const Kernel &Launched, const LaunchConfiguration &Configuration,
                   const void *const *Arguments, bool Cooperative = false);
cudaError_t launch(const Kernel &Launched, const cudaLaunchConfig_t &Config,
                   const void *const *Arguments);

inline constexpr size_t MaxArgumentBytes = 32764;

/// Writes one argument into a buffer that the old launch calls build up.
cudaError_t storeArgument(std::vector<char> &Buffer, size_t Offset, const void *Value,
                          size_t Bytes);

/// The arguments in one buffer, each at the next offset that suits its alignment.
class UnpackedArguments {
public:
  cudaError_t unpack(const Kernel &Launched, std::span<const char> Buffer);
  /// Reads the list that cuLaunchKernel calls `extra`.
  cudaError_t unpack(const Kernel &Launched, void *const *Extra);

  const void *const *addresses() const { return Addresses.data(); }

private:
  std::vector<char> Storage;
  std::vector<const void *> Addresses;
};

} // namespace unwarp
