#include "texture/Texture.h"

#include "exec/Fault.h"
#include "host/Context.h"
#include "support/Format.h"

#include <cuda_runtime_api.h>
#include <unwarp/texture/surface.h>

#include <algorithm>
#include <climits>

namespace unwarp::texel {

constinit const Sampler UnboundSampler{nullptr, 0, 0, 0, 0, {}, {}};
constinit const Surface UnboundSurface{};

namespace {

Axis makeAxis(size_t Length, cudaTextureAddressMode Mode) {
  const int Size = int(Length);
  const int FractionBits = Size <= 8192 ? 21 : Size <= 32768 ? 22 : 23;
  // Where nothing repeats, any limit between the last blended texel and 2 will do.
  Axis Made{Size, 0, Size - 1, 1.75F, FractionBits, -1};
  if (Mode == cudaAddressModeBorder)
    Made.Before = Made.After = -1;
  if (Mode == cudaAddressModeWrap || Mode == cudaAddressModeMirror)
    Made.Limit = 0x1p25F;
  if (Mode == cudaAddressModeWrap) {
    std::swap(Made.Before, Made.After);
    Made.Mask = (1 << FractionBits) - 1;
  }
  return Made;
}

void addLevel(Texture &Made, const void *Base, size_t Pitch, cudaExtent Size) {
  Made.Levels.push_back({static_cast<const char *>(Base),
                         Pitch,
                         {makeAxis(Size.width, Made.Modes[0]), makeAxis(Size.height, Made.Modes[1]),
                          makeAxis(Size.depth, Made.Modes[2])}});
}

cudaChannelFormatDesc formatOf(cudaResourceViewFormat View) {
  const int Type = (View - 1) / 3;
  const int Channels = 1 << (View - 1) % 3;
  if (View >= cudaResViewFormatHalf1)
    return format(View >= cudaResViewFormatFloat1 ? 32 : 16, Channels, cudaChannelFormatKindFloat);
  return format(8 << Type / 2, Channels,
                Type % 2 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned);
}

cudaError_t addArray(Texture &Made, cudaArray_const_t Handle) {
  const std::shared_ptr<const Array> Found = findArray(Handle);
  if (!Found)
    return fail(cudaErrorInvalidResourceHandle);
  cudaChannelFormatDesc Described = Found->Described;
  ArrayLayout Layout = Found->Layout;
  if (const auto &View = Made.View) {
    UNWARP_TRY(require(View->format <= cudaResViewFormatFloat4));
    if (View->format != cudaResViewFormatNone)
      Described = formatOf(View->format);
    if (Found->Flags & cudaArrayLayered) {
      const size_t Faces = Found->Flags & cudaArrayCubemap ? 6 : 1;
      UNWARP_TRY(
          require(View->firstLayer <= View->lastLayer && View->lastLayer < Layout.Depth / Faces));
      Layout.Base += View->firstLayer * Faces * Layout.Pitch * Layout.Height;
      Layout.Depth = (View->lastLayer - View->firstLayer + 1) * Faces;
    }
  }
  UNWARP_TRY(parseFormat(&Described, Made.Texels));
  UNWARP_TRY(require(Made.Texels.texelBytes() == Layout.ElementSize));
  const bool AcrossFaces = (Found->Flags & cudaArrayCubemap) && Made.Settings.seamlessCubemap;
  UNWARP_TRY(require(!(AcrossFaces && Made.Linear), cudaErrorNotSupported));
  addLevel(Made, Layout.Base, Layout.Pitch, {Layout.Width, Layout.Height, Layout.Depth});
  return cudaSuccess;
}

cudaError_t addMipmap(Texture &Made, cudaMipmappedArray_const_t Handle) {
  const std::vector<cudaArray_t> Levels = levelsOf(Handle);
  UNWARP_TRY(require(!Levels.empty(), cudaErrorInvalidResourceHandle));
  const size_t First = Made.View ? Made.View->firstMipmapLevel : 0;
  const size_t Last = Made.View ? Made.View->lastMipmapLevel : Levels.size() - 1;
  UNWARP_TRY(require(First <= Last && Last < Levels.size()));
  for (size_t Level = First; Level <= Last; ++Level)
    UNWARP_TRY(addArray(Made, Levels[Level]));
  return cudaSuccess;
}

cudaError_t addLevels(Texture &Made) {
  const auto &Resource = Made.Resource.res;
  switch (Made.Resource.resType) {
  case cudaResourceTypeArray:
    return addArray(Made, Resource.array.array);
  case cudaResourceTypeMipmappedArray:
    return addMipmap(Made, Resource.mipmap.mipmap);
  case cudaResourceTypeLinear: {
    UNWARP_TRY(parseFormat(&Resource.linear.desc, Made.Texels));
    const size_t Width = Resource.linear.sizeInBytes / Made.Texels.texelBytes();
    UNWARP_TRY(require(Resource.linear.devPtr && Width <= MaxLinearTexels));
    addLevel(Made, Resource.linear.devPtr, 0, {Width, 1, 1});
    return cudaSuccess;
  }
  case cudaResourceTypePitch2D: {
    const auto &[Memory, Described, Width, Height, Pitch] = Resource.pitch2D;
    UNWARP_TRY(parseFormat(&Described, Made.Texels));
    UNWARP_TRY(require(Memory && Width > 0 && Width <= 131072 && Height > 0 && Height <= 65000));
    UNWARP_TRY(require(Pitch >= Width * Made.Texels.texelBytes() &&
                       Pitch % Made.Texels.texelBytes() == 0));
    addLevel(Made, Memory, Pitch, {Width, Height, 1});
    return cudaSuccess;
  }
  }
  return fail(cudaErrorInvalidValue);
}

/// Which inline code can serve the texture, or 0.
int inlineKey(const Texture &Made) {
  const auto &[Kind, ChannelBytes, Channels] = Made.Texels;
  const Image &Only = Made.Levels.front();
  const auto Uses = [&](cudaTextureAddressMode Mode) {
    return Made.Modes[0] == Mode || Made.Modes[1] == Mode;
  };
  const bool Coloured =
      std::ranges::any_of(Made.Settings.borderColor, [](float Part) { return Part != 0; });
  if (Made.Levels.size() > 1 || Made.Settings.sRGB || Uses(cudaAddressModeMirror) ||
      (Uses(cudaAddressModeBorder) && Coloured) || Made.Across.Size == 0 ||
      uintptr_t(Only.Base) % sizeof(unsigned) != 0 ||
      Only.Pitch / ChannelBytes * Made.Down.Size > INT_MAX)
    return 0;
  if (Made.Scaled)
    return Kind == cudaChannelFormatKindUnsigned && ChannelBytes == 1 ? key(ScaleBytes, 1, Channels)
                                                                      : 0;
  if (Kind == cudaChannelFormatKindFloat && ChannelBytes == 2)
    return 0;
  return key(Made.Linear ? FilterFloats : Copy, ChannelBytes, Channels);
}

} // namespace

cudaError_t complete(Texture &Made) {
  const cudaTextureDesc &Settings = Made.Settings;
  UNWARP_TRY(require(Settings.filterMode <= cudaFilterModeLinear &&
                     Settings.mipmapFilterMode <= cudaFilterModeLinear &&
                     Settings.readMode <= cudaReadModeNormalizedFloat));
  const bool ByIndex = Made.Resource.resType == cudaResourceTypeLinear;
  const bool Mipmapped = Made.Resource.resType == cudaResourceTypeMipmappedArray;
  Made.Normalized = !ByIndex && (Settings.normalizedCoords || Mipmapped);
  Made.Linear = !ByIndex && Settings.filterMode == cudaFilterModeLinear;
  for (int Index = 0; Index < 3; ++Index) {
    const cudaTextureAddressMode Mode = Settings.addressMode[Index];
    UNWARP_TRY(require(Mode <= cudaAddressModeBorder));
    Made.Modes[Index] =
        Made.Normalized || Mode == cudaAddressModeBorder ? Mode : cudaAddressModeClamp;
  }
  Made.Levels.clear();
  UNWARP_TRY(addLevels(Made));

  const bool Integer = Made.Texels.Kind != cudaChannelFormatKindFloat;
  const bool AsksForScale = Settings.readMode == cudaReadModeNormalizedFloat;
  const bool Narrow = Made.Texels.ChannelBytes < 4;
  Made.Scaled = AsksForScale && Integer && Narrow;
  // In the driver API, scaling is the default wherever it applies.
  UNWARP_TRY(
      require(!AsksForScale || Narrow || ThisThread.InDriverCall, cudaErrorInvalidNormSetting));
  UNWARP_TRY(require(!Integer || Made.Scaled || Settings.filterMode == cudaFilterModePoint,
                     cudaErrorInvalidFilterSetting));

  const Image &First = Made.Levels.front();
  Made.Base = First.Base;
  Made.Pitch = int(First.Pitch / Made.Texels.texelBytes());
  Made.Across = First.Axes[0];
  Made.Down = First.Axes[1];
  Made.Key = inlineKey(Made);
  return cudaSuccess;
}

cudaError_t complete(SurfaceObject &Made) {
  UNWARP_TRY(require(Made.Resource.resType == cudaResourceTypeArray));
  const std::optional<ArrayLayout> Layout = arrayLayout(Made.Resource.res.array.array);
  if (!Layout)
    return fail(cudaErrorInvalidResourceHandle);
  static_cast<Surface &>(Made) = {Layout->Base, int(Layout->Pitch), int(Layout->Height),
                                  int(Layout->Depth)};
  return cudaSuccess;
}

void failSurfaceAccess(int X, int Y, int Z, int Size) {
  const bool Misaligned = X % Size != 0;
  failGrid(Misaligned ? DeviceFault::Misaligned : DeviceFault::IllegalAddress,
           unwarp::format("a %d-byte access at byte %d, row %d, slice %d %s", Size, X, Y, Z,
                          Misaligned ? "of a surface is misaligned" : "is outside its surface"));
}

cudaResourceDesc resourceOf(cudaArray_const_t Handle) {
  cudaResourceDesc Resource{};
  Resource.resType = cudaResourceTypeArray;
  Resource.res.array.array = const_cast<cudaArray_t>(Handle);
  return Resource;
}

} // namespace unwarp::texel
