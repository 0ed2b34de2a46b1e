// The driver API's modules.
#pragma once

#include "host/Context.h"

#include <cuda.h>

#include <string>

namespace unwarp {

/// The library that a module was loaded as, for lookups in the registry.
cudaError_t findModuleLibrary(CUmodule Handle, void *&Library);

/// The context must be idle.
void unloadModulesOf(const Context &Owner);

/// Reads the file that cuModuleLoad or cuLinkAddFile names.
cudaError_t readImage(const char *Path, std::string &Image);

} // namespace unwarp
