// Texture and surface objects. A handle is its object's address, which kernels read directly.
#include "host/Allocations.h"
#include "host/Capture.h"
#include "host/Context.h"
#include "host/Scheduler.h"
#include "support/ProcessWide.h"
#include "texture/Texture.h"

#include <cuda_runtime_api.h>

#include <mutex>
#include <unordered_map>

using namespace unwarp;
using namespace unwarp::texel;

namespace {

template <class Object> class Objects {
public:
  static cudaError_t create(unsigned long long *Handle, Object Described) {
    UNWARP_TRY(enter());
    UNWARP_TRY(checkSafeUnderCapture());
    UNWARP_TRY(require(Handle != nullptr));
    UNWARP_TRY(complete(Described));
    auto Made = std::make_unique<Object>(std::move(Described));
    *Handle = reinterpret_cast<uintptr_t>(Made.get());
    auto &All = processWide<Objects>();
    std::lock_guard Lock(All.Mutex);
    All.Live.emplace(*Handle, std::move(Made));
    return cudaSuccess;
  }

  template <class Query> static cudaError_t query(unsigned long long Handle, Query Ask) {
    auto &All = processWide<Objects>();
    std::lock_guard Lock(All.Mutex);
    auto Found = All.Live.find(Handle);
    return Found == All.Live.end() ? fail(cudaErrorInvalidValue) : Ask(*Found->second);
  }

  /// Kernels that are still queued may use the object, so its memory is kept until many have
  /// gathered, and waiting for the device once frees them all.
  static cudaError_t destroy(unsigned long long Handle) {
    UNWARP_TRY(enter());
    UNWARP_TRY(checkSafeUnderCapture());
    if (Handle == 0)
      return cudaSuccess;
    auto &All = processWide<Objects>();
    std::vector<std::unique_ptr<Object>> Freed;
    {
      std::lock_guard Lock(All.Mutex);
      auto Node = All.Live.extract(Handle);
      if (!Node)
        return fail(cudaErrorInvalidValue);
      All.Retired.push_back(std::move(Node.mapped()));
      if (All.Retired.size() >= MaxRetired && !ThisThread.InStreamWork)
        Freed.swap(All.Retired);
    }
    if (!Freed.empty())
      waitForAll(nullptr);
    return cudaSuccess;
  }

private:
  static constexpr size_t MaxRetired = 4096;
  std::mutex Mutex;
  std::unordered_map<unsigned long long, std::unique_ptr<Object>> Live;
  std::vector<std::unique_ptr<Object>> Retired;
};

/// Nothing here needs the alignment, but a program without it would fail on a GPU.
bool isAligned(const cudaResourceDesc &Resource) {
  constexpr uintptr_t BaseAlignment = 512, PitchAlignment = 32;
  // There every allocation is aligned, and here a buffer of OpenGL's may not be.
  const auto StartsAligned = [](const void *Pointer) {
    const std::optional<Allocation> Found = findAllocation(Pointer);
    const bool IsMapped = Found && Found->Kind == MemoryKind::Mapped;
    return (uintptr_t(Pointer) - uintptr_t(IsMapped ? Found->Base : nullptr)) % BaseAlignment == 0;
  };
  if (Resource.resType == cudaResourceTypeLinear)
    return StartsAligned(Resource.res.linear.devPtr);
  return Resource.resType != cudaResourceTypePitch2D ||
         (StartsAligned(Resource.res.pitch2D.devPtr) &&
          Resource.res.pitch2D.pitchInBytes % PitchAlignment == 0);
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *Object, const cudaResourceDesc *Resource,
                                    const cudaTextureDesc *Settings,
                                    const cudaResourceViewDesc *View) {
  if (!Resource || !Settings)
    return fail(cudaErrorInvalidValue);
  UNWARP_TRY(require(isAligned(*Resource)));
  Texture Described{};
  Described.Resource = *Resource;
  Described.Settings = *Settings;
  if (View)
    Described.View = *View;
  return Objects<Texture>::create(Object, std::move(Described));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t Object) {
  return Objects<Texture>::destroy(Object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *Resource,
                                             cudaTextureObject_t Object) {
  return Objects<Texture>::query(
      Object, [&](const Texture &Found) { return answer(Resource, Found.Resource); });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *Settings, cudaTextureObject_t Object) {
  return Objects<Texture>::query(
      Object, [&](const Texture &Found) { return answer(Settings, Found.Settings); });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *View,
                                                 cudaTextureObject_t Object) {
  return Objects<Texture>::query(Object, [&](const Texture &Found) {
    return Found.View ? answer(View, *Found.View) : fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *Width, const cudaChannelFormatDesc *Format,
                                                 int Ordinal) {
  UNWARP_TRY(checkDevice(Ordinal));
  texel::Format Parsed;
  UNWARP_TRY(parseFormat(Format, Parsed));
  return answer(Width, MaxLinearTexels);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *Object, const cudaResourceDesc *Resource) {
  if (!Resource)
    return fail(cudaErrorInvalidValue);
  return Objects<SurfaceObject>::create(Object, {{}, *Resource});
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t Object) {
  return Objects<SurfaceObject>::destroy(Object);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *Resource,
                                             cudaSurfaceObject_t Object) {
  return Objects<SurfaceObject>::query(
      Object, [&](const SurfaceObject &Found) { return answer(Resource, Found.Resource); });
}
