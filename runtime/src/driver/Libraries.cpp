// The libraries of both interfaces.

#include "driver/Modules.h"
#include "exec/Registry.h"
#include "host/Kernels.h"

using namespace unwarp;

namespace {

CUmodule moduleOf(cudaLibrary_t Library) { return reinterpret_cast<CUmodule>(Library); }

cudaError_t answerRange(void **Pointer, size_t *Bytes, const Variable &Found) {
  if (Pointer)
    *Pointer = Found.Address;
  return Bytes ? answer(Bytes, Found.Size) : cudaSuccess;
}

} // namespace

// The library's own options only say what may be kept of the image, and we copy it.
cudaError_t cudaLibraryLoadData(cudaLibrary_t *Library, const void *Image, cudaJitOption *Options,
                                void **Values, unsigned Count,
                                cudaLibraryOption * /*LibraryOptions*/, void ** /*LibraryValues*/,
                                unsigned /*LibraryCount*/) {
  return loadModule(reinterpret_cast<CUmodule *>(Library), nullptr, Image,
                    {Count, reinterpret_cast<CUjit_option *>(Options), Values});
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *Library, const char *Path,
                                    cudaJitOption *Options, void **Values, unsigned Count,
                                    cudaLibraryOption *LibraryOptions, void **LibraryValues,
                                    unsigned LibraryCount) {
  std::string Image;
  UNWARP_TRY(readImage(Path, Image));
  return cudaLibraryLoadData(Library, Image.c_str(), Options, Values, Count, LibraryOptions,
                             LibraryValues, LibraryCount);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t Library) { return unloadModule(moduleOf(Library)); }

cudaError_t cudaLibraryGetKernel(cudaKernel_t *Kernel, cudaLibrary_t Library, const char *Name) {
  return findInModule(moduleOf(Library), Name, reinterpret_cast<CUfunction *>(Kernel));
}

cudaError_t cudaLibraryGetKernelCount(unsigned *Count, cudaLibrary_t Library) {
  std::shared_ptr<Module> Found;
  UNWARP_TRY(findModule(moduleOf(Library), Found));
  return answer(Count, kernelsIn(Found->Library).size());
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *Kernels, unsigned Count,
                                        cudaLibrary_t Library) {
  std::shared_ptr<Module> Found;
  UNWARP_TRY(findModule(moduleOf(Library), Found));
  UNWARP_TRY(require(Kernels));
  std::vector<const Kernel *> All = kernelsIn(Found->Library);
  for (size_t I = 0; I < std::min<size_t>(Count, All.size()); ++I)
    Kernels[I] = reinterpret_cast<cudaKernel_t>(functionHandle(*All[I]));
  return cudaSuccess;
}

cudaError_t cudaLibraryGetGlobal(void **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                 const char *Name) {
  Variable Found;
  UNWARP_TRY(findInModule(moduleOf(Library), Name, Found));
  return answerRange(Pointer, Bytes, Found);
}

cudaError_t cudaLibraryGetManaged(void **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                  const char *Name) {
  Variable Found;
  UNWARP_TRY(findInModule(moduleOf(Library), Name, Found));
  UNWARP_TRY(require(Found.Space == VariableSpace::Managed, cudaErrorSymbolNotFound));
  return answerRange(Pointer, Bytes, Found);
}

CUresult cuLibraryGetModule(CUmodule *Module, CUlibrary Library) {
  return inContext([&] {
    std::shared_ptr<unwarp::Module> Found;
    UNWARP_TRY(findModule(moduleOf(Library), Found));
    return answer(Module, moduleOf(Library));
  });
}

CUresult cuKernelGetLibrary(CUlibrary *Library, CUkernel Kernel) {
  return afterInit([&] { return findHolder(Kernel, reinterpret_cast<CUmodule *>(Library)); });
}
