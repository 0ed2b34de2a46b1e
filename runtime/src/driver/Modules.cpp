#include "driver/Modules.h"

#include "driver/Call.h"
#include "driver/ModuleImage.h"
#include "exec/Registry.h"
#include "host/Kernels.h"
#include "host/Process.h"
#include "host/Streams.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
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

/// The options of a load or a link. Those that are not about its logs steer a GPU's compiler.
class JitOptions {
public:
  JitOptions(unsigned Count, const CUjit_option *Options, void **Values)
      : Options(Options, Options && Values ? Options + Count : Options), Values(Values) {}

  /// Tells the caller's logs how it went, and the user too, since programs seldom print those.
  cudaError_t report(const ImageError &Error) const {
    if (Error)
      std::fprintf(stderr, "unwarp: %s\n", Error.Message.c_str());
    log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, Error.Message);
    log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    return Error.Status;
  }

  /// The last report of an operation, which also turns the sizes of the logs into their lengths.
  cudaError_t finish(const ImageError &Error) const {
    report(Error);
    for (auto [Buffer, Size] :
         {std::pair(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES),
          std::pair(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES)})
      if (const char *Text = logBuffer(Buffer, Size))
        *find(Size) = toPointer(std::strlen(Text));
    if (void **Place = find(CU_JIT_WALL_TIME)) {
      float Milliseconds = std::chrono::duration<float, std::milli>(Clock::now() - Start).count();
      std::memcpy(static_cast<void *>(Place), &Milliseconds, sizeof Milliseconds);
    }
    return Error.Status;
  }

private:
  using Clock = std::chrono::steady_clock;

  void **find(CUjit_option Wanted) const {
    auto Found = std::ranges::find(Options, Wanted);
    return Found == Options.end() ? nullptr : Values + (Found - Options.begin());
  }

  unsigned logSize(CUjit_option Size) const {
    return find(Size) ? static_cast<unsigned>(toAddress(*find(Size))) : 0;
  }

  char *logBuffer(CUjit_option Buffer, CUjit_option Size) const {
    return find(Buffer) && logSize(Size) ? static_cast<char *>(*find(Buffer)) : nullptr;
  }

  void log(CUjit_option Buffer, CUjit_option Size, const std::string &Text) const {
    if (char *Place = logBuffer(Buffer, Size))
      std::snprintf(Place, logSize(Size), "%s", Text.c_str());
  }

  std::vector<CUjit_option> Options;
  void **Values;
  Clock::time_point Start = Clock::now();
};

/// Modules are complete programs already, so a link takes just one.
struct Link {
  JitOptions Options;
  std::string Image = {};
};

} // namespace unwarp

namespace {

using ModuleTable = HandleTable<CUmodule, Module>;
using LinkTable = HandleTable<CUlinkState, Link>;

cudaError_t findModule(CUmodule Handle, std::shared_ptr<Module> &Found) {
  Found = ModuleTable::find(Handle);
  return require(Found != nullptr, cudaErrorInvalidResourceHandle);
}

cudaError_t readImage(const char *Path, std::string &Image) {
  UNWARP_TRY(require(Path));
  std::optional<std::string> Contents = readWholeFile(Path);
  Image = Contents.value_or("");
  return require(Contents.has_value(), cudaErrorFileNotFound);
}

cudaError_t loadModule(CUmodule *Handle, const void *Image, const JitOptions &Options) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Handle && Image));
  std::unique_ptr<LoadedImage> Loaded;
  UNWARP_TRY(Options.finish(LoadedImage::load(static_cast<const char *>(Image), Loaded)));
  return answer(Handle,
                ModuleTable::add(std::make_shared<Module>(currentContext(), std::move(Loaded))));
}

template <class User> CUresult withLink(CUlinkState Handle, User Use) {
  return inContext([&] {
    std::shared_ptr<Link> Found = LinkTable::find(Handle);
    UNWARP_TRY(require(Found != nullptr, cudaErrorInvalidResourceHandle));
    return Use(*Found);
  });
}

cudaError_t addToLink(Link &Linked, CUjitInputType Type, const std::string &Image) {
  // The device runtime's library is part of ours, and its archive is empty.
  if (Type == CU_JIT_INPUT_LIBRARY && Image == "!<arch>\n")
    return cudaSuccess;
  std::string_view Text;
  UNWARP_TRY(Linked.Options.report(measureImage(Image.c_str(), Text)));
  if (!Linked.Image.empty())
    return Linked.Options.report(
        {cudaErrorNotSupported, "a link takes one module; build its sources into one instead"});
  Linked.Image = Text;
  return cudaSuccess;
}

} // namespace

cudaError_t unwarp::findModuleLibrary(CUmodule Handle, void *&Library) {
  std::shared_ptr<Module> Found;
  UNWARP_TRY(findModule(Handle, Found));
  return answer(&Library, Found->Image->library());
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

CUresult cuLinkCreate(unsigned Count, CUjit_option *Options, void **Values, CUlinkState *Link) {
  return inContext([&] {
    UNWARP_TRY(require(Link));
    return answer(Link, LinkTable::add(std::make_shared<unwarp::Link>(
                            unwarp::Link{{Count, Options, Values}})));
  });
}

CUresult cuLinkAddData(CUlinkState Link, CUjitInputType Type, void *Image, size_t Bytes,
                       const char * /*Name*/, unsigned /*Count*/, CUjit_option * /*Options*/,
                       void ** /*Values*/) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    UNWARP_TRY(require(Image));
    return addToLink(Linked, Type, {static_cast<const char *>(Image), Bytes});
  });
}

CUresult cuLinkAddFile(CUlinkState Link, CUjitInputType Type, const char *Path, unsigned /*Count*/,
                       CUjit_option * /*Options*/, void ** /*Values*/) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    std::string Image;
    UNWARP_TRY(readImage(Path, Image));
    return addToLink(Linked, Type, Image);
  });
}

CUresult cuLinkComplete(CUlinkState Link, void **Image, size_t *Bytes) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    UNWARP_TRY(require(!Linked.Image.empty()));
    Linked.Options.finish({});
    if (Bytes)
      *Bytes = Linked.Image.size() + 1;
    return answer(Image, Linked.Image.data());
  });
}

CUresult cuLinkDestroy(CUlinkState Link) {
  return afterInit(
      [&] { return require(LinkTable::remove(Link) != nullptr, cudaErrorInvalidResourceHandle); });
}
