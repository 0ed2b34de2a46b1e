#include "driver/Modules.h"

#include "driver/Call.h"
#include "exec/Registry.h"
#include "host/Kernels.h"
#include "host/Streams.h"
#include "support/Files.h"
#include "support/HandleTable.h"

#include <cstring>
#include <dlfcn.h>

using namespace unwarp;

namespace {
using ModuleTable = HandleTable<CUmodule, Module>;
} // namespace

Module::~Module() {
  for (const Kernel *Described : kernelsIn(Library))
    forgetKernel(*Described);
}

cudaError_t unwarp::loadModule(CUmodule *Handle, Context *Owner, const void *Image,
                               const JitOptions &Options) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Handle && Image));
  flushDeviceOutput();
  std::unique_ptr<LoadedImage> Loaded;
  UNWARP_TRY(Options.finish(LoadedImage::load(static_cast<const char *>(Image), Loaded)));
  void *Library = Loaded->library();
  return answer(Handle,
                ModuleTable::add(std::make_shared<Module>(Owner, Library, std::move(Loaded))));
}

cudaError_t unwarp::unloadModule(CUmodule Handle) {
  std::shared_ptr<Module> Unloaded;
  UNWARP_TRY(checkMayWait());
  UNWARP_TRY(findModule(Handle, Unloaded));
  UNWARP_TRY(require(Unloaded->Image != nullptr, cudaErrorNotPermitted));
  ModuleTable::remove(Handle);
  waitForAll(Unloaded->Owner);
  return cudaSuccess;
}

cudaError_t unwarp::findModule(CUmodule Handle, std::shared_ptr<Module> &Found) {
  Found = ModuleTable::find(Handle);
  return require(Found != nullptr, cudaErrorInvalidResourceHandle);
}

cudaError_t unwarp::findInModule(CUmodule Handle, const char *Name, CUfunction *Function) {
  std::shared_ptr<Module> Searched;
  UNWARP_TRY(findModule(Handle, Searched));
  UNWARP_TRY(require(Function && Name));
  const Kernel *Found = findKernelByName(Name, Searched->Library);
  // A C++ kernel goes by its mangled name alone.
  UNWARP_TRY(require(Found && (!Found->LinkName || std::strcmp(Found->LinkName, Name) == 0),
                     cudaErrorSymbolNotFound));
  return answer(Function, functionHandle(*Found));
}

cudaError_t unwarp::findInModule(CUmodule Handle, const char *Name, Variable &Found) {
  std::shared_ptr<Module> Searched;
  UNWARP_TRY(findModule(Handle, Searched));
  UNWARP_TRY(require(Name));
  std::optional<Variable> Named = findVariableByName(Name, Searched->Library);
  UNWARP_TRY(require(Named.has_value(), cudaErrorSymbolNotFound));
  return answer(&Found, *Named);
}

cudaError_t unwarp::findHolder(const void *Function, CUmodule *Handle) {
  const Kernel *Found = nullptr;
  UNWARP_TRY(resolveKernel(Function, Found));
  // The loader's record of a library is also its handle.
  void *Library = nullptr;
  Dl_info Symbol;
  dladdr1(Found, &Symbol, &Library, RTLD_DL_LINKMAP);
  for (const std::shared_ptr<Module> &Each : ModuleTable::all())
    if (Each->Library == Library)
      return answer(Handle, ModuleTable::handleOf(*Each));
  return answer(Handle, ModuleTable::add(std::make_shared<Module>(nullptr, Library, nullptr)));
}

cudaError_t unwarp::readImage(const char *Path, std::string &Image) {
  UNWARP_TRY(require(Path));
  std::optional<std::string> Contents = readWholeFile(Path);
  Image = Contents.value_or("");
  return require(Contents.has_value(), cudaErrorFileNotFound);
}

void unwarp::unloadModulesOf(const Context &Owner) {
  ModuleTable::removeIf([&](const Module &Known) { return Known.Owner == &Owner; });
}

CUresult cuModuleLoad(CUmodule *Module, const char *Path) {
  return inContext([&] {
    std::string Image;
    UNWARP_TRY(readImage(Path, Image));
    return loadModule(Module, ThisThread.Current, Image.c_str(), {0, nullptr, nullptr});
  });
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Image) {
  return cuModuleLoadDataEx(Module, Image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  return inContext(
      [&] { return loadModule(Module, ThisThread.Current, Image, {Count, Options, Values}); });
}

CUresult cuModuleLoadFatBinary(CUmodule *Module, const void *Image) {
  return cuModuleLoadData(Module, Image);
}

CUresult cuModuleUnload(CUmodule Module) {
  return inContext([&] { return unloadModule(Module); });
}

CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module, const char *Name) {
  return inContext([&] { return findInModule(Module, Name, Function); });
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module,
                              const char *Name) {
  return cuLibraryGetGlobal(Pointer, Bytes, reinterpret_cast<CUlibrary>(Module), Name);
}

CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module, const char *Name) {
  return cuModuleGetGlobal_v2(Pointer, Bytes, Module, Name);
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *Mode) {
  return afterInit([&] { return answer(Mode, CU_MODULE_EAGER_LOADING); });
}

CUresult cuFuncGetModule(CUmodule *Module, CUfunction Function) {
  return inContext([&] { return findHolder(Function, Module); });
}
