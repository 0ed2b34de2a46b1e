#include "texture/References.h"

#include "exec/Registry.h"
#include "host/Allocations.h"
#include "host/Status.h"
#include "support/ProcessWide.h"
#include "texture/Texture.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <unordered_map>

namespace unwarp::texel {
namespace {

struct Binding {
  Texture Bound;
  /// The reference's fields when Bound was made.
  textureReference Seen;
};

struct Bindings {
  std::atomic<bool> Any = false;
  std::mutex Mutex;
  std::unordered_map<const textureReference *, Binding> Textures;
  std::unordered_map<const surfaceReference *, SurfaceObject> Surfaces;
};

cudaTextureDesc settingsOf(const textureReference &Reference) {
  cudaTextureDesc Settings{};
  std::ranges::copy(Reference.addressMode, Settings.addressMode);
  Settings.filterMode = Reference.filterMode;
  Settings.readMode = Reference.__readMode;
  Settings.sRGB = Reference.sRGB;
  Settings.normalizedCoords = Reference.normalized;
  Settings.mipmapFilterMode = Reference.mipmapFilterMode;
  Settings.mipmapLevelBias = Reference.mipmapLevelBias;
  Settings.minMipmapLevelClamp = Reference.minMipmapLevelClamp;
  Settings.maxMipmapLevelClamp = Reference.maxMipmapLevelClamp;
  return Settings;
}

bool hasChanged(const textureReference &Reference, const Binding &Known) {
  return std::memcmp(&Reference, &Known.Seen,
                     offsetof(textureReference, __readMode) + sizeof(int)) != 0;
}

/// The driver API sets the format of plain memory apart from its address.
cudaResourceDesc currentResource(const textureReference &Reference, const Binding &Known) {
  cudaResourceDesc Resource = Known.Bound.Resource;
  const cudaChannelFormatDesc &Format = Reference.channelDesc;
  if (Resource.resType == cudaResourceTypeLinear &&
      std::memcmp(&Format, &Known.Seen.channelDesc, sizeof Format) != 0)
    Resource.res.linear.desc = Format;
  return Resource;
}

/// Old programs name a variable by its address or by a string.
template <class Reference>
cudaError_t findReference(const Reference **Result, const void *Symbol, cudaError_t Otherwise) {
  UNWARP_TRY(require(Symbol != nullptr, Otherwise));
  std::optional<Variable> Found = findVariable(Symbol);
  if (!Found)
    Found = findVariableByName(static_cast<const char *>(Symbol));
  if (!Found || Found->Size != sizeof(Reference))
    return fail(Otherwise);
  return answer(Result, Found->Address);
}

cudaError_t bindReference(const textureReference *Reference, const cudaResourceDesc &Resource) {
  if (!Reference)
    return fail(cudaErrorInvalidTexture);
  UNWARP_TRY(cudaDeviceSynchronize());
  Binding Made{{}, *Reference};
  Made.Bound.Resource = Resource;
  Made.Bound.Settings = settingsOf(*Reference);
  UNWARP_TRY(complete(Made.Bound));

  auto &All = processWide<Bindings>();
  std::lock_guard Lock(All.Mutex);
  const Sampler &Kept = (All.Textures[Reference] = std::move(Made)).Bound;
  const_cast<textureReference *>(Reference)->__sampler = &Kept;
  All.Any = true;
  return cudaSuccess;
}

/// The base of any buffer will do here, so programs never have an offset to add.
cudaError_t bindMemory(size_t *Offset, const textureReference *Reference,
                       const cudaResourceDesc &Resource) {
  if (Offset)
    *Offset = 0;
  return bindReference(Reference, Resource);
}

} // namespace

cudaError_t refreshReferences() {
  auto &All = processWide<Bindings>();
  if (!All.Any.load(std::memory_order_relaxed))
    return cudaSuccess;
  std::vector<std::pair<const textureReference *, cudaResourceDesc>> Changed;
  {
    std::lock_guard Lock(All.Mutex);
    for (auto &[Reference, Known] : All.Textures) {
      if (hasChanged(*Reference, Known))
        Changed.emplace_back(Reference, currentResource(*Reference, Known));
      Known.Seen = *Reference;
    }
  }
  for (const auto &[Reference, Resource] : Changed) {
    // A reference may outlive its array, and be readied for the next one.
    if (Resource.resType == cudaResourceTypeArray && !findArray(Resource.res.array.array))
      continue;
    UNWARP_TRY(bindReference(Reference, Resource));
  }
  return cudaSuccess;
}

void forgetReference(const void *Variable) {
  auto &All = processWide<Bindings>();
  std::lock_guard Lock(All.Mutex);
  All.Textures.erase(static_cast<const textureReference *>(Variable));
  All.Surfaces.erase(static_cast<const surfaceReference *>(Variable));
}

} // namespace unwarp::texel

using namespace unwarp;
using namespace unwarp::texel;

cudaError_t cudaBindTexture(size_t *Offset, const textureReference *Reference, const void *Memory,
                            const cudaChannelFormatDesc *Format, size_t Bytes) {
  texel::Format Parsed;
  UNWARP_TRY(parseFormat(Format, Parsed));
  // The default size means "as much as there is".
  if (const std::optional<Allocation> Holder = findAllocation(Memory))
    Bytes = std::min(Bytes, Holder->bytesFrom(Memory));
  cudaResourceDesc Resource{};
  Resource.resType = cudaResourceTypeLinear;
  Resource.res.linear = {const_cast<void *>(Memory), *Format,
                         std::min(Bytes, MaxLinearTexels * Parsed.texelBytes())};
  return bindMemory(Offset, Reference, Resource);
}

cudaError_t cudaBindTexture2D(size_t *Offset, const textureReference *Reference, const void *Memory,
                              const cudaChannelFormatDesc *Format, size_t Width, size_t Height,
                              size_t Pitch) {
  if (!Format)
    return fail(cudaErrorInvalidValue);
  cudaResourceDesc Resource{};
  Resource.resType = cudaResourceTypePitch2D;
  Resource.res.pitch2D = {const_cast<void *>(Memory), *Format, Width, Height, Pitch};
  return bindMemory(Offset, Reference, Resource);
}

cudaError_t cudaBindTextureToArray(const textureReference *Reference, cudaArray_const_t Array,
                                   const cudaChannelFormatDesc * /*Format*/) {
  return bindReference(Reference, resourceOf(Array));
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference *Reference,
                                            cudaMipmappedArray_const_t Mipmap,
                                            const cudaChannelFormatDesc * /*Format*/) {
  cudaResourceDesc Resource{};
  Resource.resType = cudaResourceTypeMipmappedArray;
  Resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(Mipmap);
  return bindReference(Reference, Resource);
}

cudaError_t cudaUnbindTexture(const textureReference *Reference) {
  if (!Reference)
    return fail(cudaErrorInvalidTexture);
  UNWARP_TRY(cudaDeviceSynchronize());
  auto &All = processWide<Bindings>();
  std::lock_guard Lock(All.Mutex);
  const_cast<textureReference *>(Reference)->__sampler = &UnboundSampler;
  All.Textures.erase(Reference);
  All.Any = !All.Textures.empty();
  return cudaSuccess;
}

cudaError_t cudaGetTextureAlignmentOffset(size_t *Offset, const textureReference *Reference) {
  if (!Reference)
    return fail(cudaErrorInvalidTexture);
  UNWARP_TRY(require(static_cast<const Sampler *>(Reference->__sampler)->Base != nullptr,
                     cudaErrorInvalidTextureBinding));
  return answer(Offset, 0);
}

cudaError_t cudaGetTextureReference(const textureReference **Reference, const void *Symbol) {
  return findReference(Reference, Symbol, cudaErrorInvalidTexture);
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *Reference, cudaArray_const_t Array,
                                   const cudaChannelFormatDesc * /*Format*/) {
  if (!Reference)
    return fail(cudaErrorInvalidSurface);
  UNWARP_TRY(cudaDeviceSynchronize());
  SurfaceObject Made{{}, resourceOf(Array)};
  UNWARP_TRY(complete(Made));
  auto &All = processWide<Bindings>();
  std::lock_guard Lock(All.Mutex);
  const Surface &Kept = All.Surfaces[Reference] = Made;
  const_cast<surfaceReference *>(Reference)->__surface = &Kept;
  return cudaSuccess;
}

cudaError_t cudaGetSurfaceReference(const surfaceReference **Reference, const void *Symbol) {
  return findReference(Reference, Symbol, cudaErrorInvalidSurface);
}
