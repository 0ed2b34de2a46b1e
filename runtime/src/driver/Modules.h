// The driver API's modules.
#pragma once

#include "host/Context.h"

#include <cuda.h>

namespace unwarp {

/// The library that a module was loaded as, for lookups in the registry.
cudaError_t findModuleLibrary(CUmodule Handle, void *&Library);

/// The context must be idle.
void unloadModulesOf(const Context &Owner);

} // namespace unwarp
