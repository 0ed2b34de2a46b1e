// The driver API's modules. A library is a module that belongs to no context, with the same handle.
#pragma once

#include "driver/JitOptions.h"
#include "host/Context.h"

#include <unwarp/launch.h>

#include <string>

namespace unwarp {

struct Module {
  Module(Context *Owner, void *Library, std::unique_ptr<LoadedImage> Image)
      : Owner(Owner), Library(Library), Image(std::move(Image)) {}
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module();

  Context *const Owner;
  /// As from `dlopen`, for lookups in the registry.
  void *const Library;
  /// Null for the program, or a library of its own, whose kernels have been asked about.
  const std::unique_ptr<LoadedImage> Image;
};

cudaError_t loadModule(CUmodule *Handle, Context *Owner, const void *Image,
                       const JitOptions &Options);
cudaError_t unloadModule(CUmodule Handle);
/// The context must be idle.
void unloadModulesOf(const Context &Owner);

cudaError_t findModule(CUmodule Handle, std::shared_ptr<Module> &Found);
cudaError_t findInModule(CUmodule Handle, const char *Name, CUfunction *Function);
cudaError_t findInModule(CUmodule Handle, const char *Name, Variable &Found);
/// Finds the module that holds a kernel.
cudaError_t findHolder(const void *Function, CUmodule *Handle);

/// Reads the file that cuModuleLoad or cuLinkAddFile names.
cudaError_t readImage(const char *Path, std::string &Image);

} // namespace unwarp
