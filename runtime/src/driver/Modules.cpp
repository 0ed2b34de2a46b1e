#include "driver/Modules.h"

#include "driver/Call.h"
#include "driver/JitOptions.h"
#include "exec/Registry.h"
#include "host/Kernels.h"
#include "host/Streams.h"
#include "support/Files.h"
#include "support/HandleTable.h"

#include <cstring>
#include <set>

using namespace unwarp;

namespace unwarp {

struct Module {
  Module(Context &Owner, std::unique_ptr<LoadedImage> Image)
      : Owner(Owner), Image(std::move(Image)) {}
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module() {
    for (const Kernel *Described : HandedOut)
      forgetKernel(*Described);
  }

  Context &Owner;
  const std::unique_ptr<LoadedImage> Image;
  std::mutex Mutex;
  std::set<const Kernel *> HandedOut;
};

} // namespace unwarp

namespace {

using ModuleTable = HandleTable<CUmodule, Module>;

cudaError_t findModule(CUmodule Handle, std::shared_ptr<Module> &Found) {
  Found = ModuleTable::find(Handle);
  return require(Found != nullptr, cudaErrorInvalidResourceHandle);
}

cudaError_t loadModule(CUmodule *Handle, const void *Image, const JitOptions &Options) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Handle && Image));
  flushDeviceOutput();
  std::unique_ptr<LoadedImage> Loaded;
  UNWARP_TRY(Options.finish(LoadedImage::load(static_cast<const char *>(Image), Loaded)));
  return answer(Handle,
                ModuleTable::add(std::make_shared<Module>(currentContext(), std::move(Loaded))));
}

} // namespace

cudaError_t unwarp::findModuleLibrary(CUmodule Handle, void *&Library) {
  std::shared_ptr<Module> Found;
  UNWARP_TRY(findModule(Handle, Found));
  return answer(&Library, Found->Image->library());
}

cudaError_t unwarp::readImage(const char *Path, std::string &Image) {
  UNWARP_TRY(require(Path));
  std::optional<std::string> Contents = readWholeFile(Path);
  Image = Contents.value_or("");
  return require(Contents.has_value(), cudaErrorFileNotFound);
}

void unwarp::unloadModulesOf(const Context &Owner) {
  ModuleTable::removeIf([&](const Module &Known) { return &Known.Owner == &Owner; });
}

CUresult cuModuleLoad(CUmodule *Module, const char *Path) {
  return inContext([&] {
    std::string Image;
    UNWARP_TRY(readImage(Path, Image));
    return loadModule(Module, Image.c_str(), {0, nullptr, nullptr});
  });
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Image) {
  return cuModuleLoadDataEx(Module, Image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned Count,
                            CUjit_option *Options, void **Values) {
  return inContext([&] { return loadModule(Module, Image, {Count, Options, Values}); });
}

CUresult cuModuleLoadFatBinary(CUmodule *Module, const void *Image) {
  return cuModuleLoadData(Module, Image);
}

CUresult cuModuleUnload(CUmodule Module) {
  return inContext([&] {
    UNWARP_TRY(checkMayWait());
    std::shared_ptr<unwarp::Module> Unloaded = ModuleTable::remove(Module);
    UNWARP_TRY(require(Unloaded != nullptr, cudaErrorInvalidResourceHandle));
    waitForAll(&Unloaded->Owner);
    return cudaSuccess;
  });
}

CUresult cuModuleGetFunction(CUfunction *Function, CUmodule Module, const char *Name) {
  return inContext([&] {
    std::shared_ptr<unwarp::Module> Searched;
    UNWARP_TRY(findModule(Module, Searched));
    UNWARP_TRY(require(Function && Name));
    const Kernel *Found = findKernelByName(Name, Searched->Image->library());
    // A C++ kernel goes by its mangled name alone.
    UNWARP_TRY(require(Found && (!Found->LinkName || std::strcmp(Found->LinkName, Name) == 0),
                       cudaErrorSymbolNotFound));
    std::lock_guard Lock(Searched->Mutex);
    Searched->HandedOut.insert(Found);
    return answer(Function, functionHandle(*Found));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr *Pointer, size_t *Bytes, CUmodule Module, const char *Name) {
  return inContext([&] {
    void *Library = nullptr;
    UNWARP_TRY(findModuleLibrary(Module, Library));
    UNWARP_TRY(require(Name));
    std::optional<Variable> Found = findVariableByName(Name, Library);
    UNWARP_TRY(require(Found.has_value(), cudaErrorSymbolNotFound));
    if (Pointer)
      *Pointer = toAddress(Found->Address);
    return Bytes ? answer(Bytes, Found->Size) : cudaSuccess;
  });
}
