// The driver API's forms, as calls to the runtime's. Handles and most constants are the same.
#include "driver/Call.h"
#include "texture/Array.h"

#include <algorithm>
#include <bit>

using namespace unwarp;

namespace {

cudaArray_t asArray(CUarray Handle) { return reinterpret_cast<cudaArray_t>(Handle); }
cudaMipmappedArray_t asMipmap(CUmipmappedArray Handle) {
  return reinterpret_cast<cudaMipmappedArray_t>(Handle);
}

/// Anything invalid gives a format that the runtime refuses.
cudaChannelFormatDesc asChannels(CUarray_format Format, unsigned Channels) {
  const int Count = Channels <= 4 ? int(Channels) : 0;
  if (Format == CU_AD_FORMAT_HALF || Format == CU_AD_FORMAT_FLOAT)
    return texel::format(Format == CU_AD_FORMAT_HALF ? 16 : 32, Count, cudaChannelFormatKindFloat);
  const bool Signed = Format >= CU_AD_FORMAT_SIGNED_INT8;
  const unsigned Step = Format - (Signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8);
  return texel::format(Step < 3 ? 8 << Step : 0, Count,
                       Signed ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned);
}

CUarray_format asDriverFormat(const texel::Format &Texels) {
  if (Texels.Kind == cudaChannelFormatKindFloat)
    return Texels.ChannelBytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  const bool Signed = Texels.Kind == cudaChannelFormatKindSigned;
  return CUarray_format((Signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8) +
                        std::countr_zero(unsigned(Texels.ChannelBytes)));
}

cudaResourceDesc asResource(const CUDA_RESOURCE_DESC &Given) {
  cudaResourceDesc Made{};
  Made.resType = cudaResourceType(Given.resType);
  if (Given.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto &[Memory, Format, Channels, Bytes] = Given.res.linear;
    Made.res.linear = {toPointer(Memory), asChannels(Format, Channels), Bytes};
  } else if (Given.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto &[Memory, Format, Channels, Width, Height, Pitch] = Given.res.pitch2D;
    Made.res.pitch2D = {toPointer(Memory), asChannels(Format, Channels), Width, Height, Pitch};
  } else if (Given.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    Made.res.mipmap.mipmap = asMipmap(Given.res.mipmap.hMipmappedArray);
  } else {
    Made.res.array.array = asArray(Given.res.array.hArray);
  }
  return Made;
}

CUDA_RESOURCE_DESC asDriverResource(const cudaResourceDesc &Kept) {
  CUDA_RESOURCE_DESC Made{};
  Made.resType = CUresourcetype(Kept.resType);
  texel::Format Texels;
  if (Kept.resType == cudaResourceTypeLinear) {
    const auto &[Memory, Described, Bytes] = Kept.res.linear;
    texel::parseFormat(&Described, Texels);
    Made.res.linear = {toAddress(Memory), asDriverFormat(Texels), unsigned(Texels.Channels), Bytes};
  } else if (Kept.resType == cudaResourceTypePitch2D) {
    const auto &[Memory, Described, Width, Height, Pitch] = Kept.res.pitch2D;
    texel::parseFormat(&Described, Texels);
    Made.res.pitch2D = {
        toAddress(Memory), asDriverFormat(Texels), unsigned(Texels.Channels), Width, Height, Pitch};
  } else if (Kept.resType == cudaResourceTypeMipmappedArray) {
    Made.res.mipmap.hMipmappedArray = reinterpret_cast<CUmipmappedArray>(Kept.res.mipmap.mipmap);
  } else {
    Made.res.array.hArray = reinterpret_cast<CUarray>(Kept.res.array.array);
  }
  return Made;
}

unsigned flagsOf(cudaTextureReadMode Mode, bool Normalized, bool Srgb) {
  return (Mode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
         (Normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0) | (Srgb ? CU_TRSF_SRGB : 0);
}

CUDA_TEXTURE_DESC asDriverSettings(const cudaTextureDesc &Kept) {
  CUDA_TEXTURE_DESC Made{};
  for (int Dimension = 0; Dimension < 3; ++Dimension)
    Made.addressMode[Dimension] = CUaddress_mode(Kept.addressMode[Dimension]);
  Made.filterMode = CUfilter_mode(Kept.filterMode);
  Made.flags = flagsOf(Kept.readMode, Kept.normalizedCoords, Kept.sRGB) |
               (Kept.disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
               (Kept.seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0);
  std::ranges::copy(Kept.borderColor, Made.borderColor);
  Made.maxAnisotropy = Kept.maxAnisotropy;
  Made.mipmapFilterMode = CUfilter_mode(Kept.mipmapFilterMode);
  Made.mipmapLevelBias = Kept.mipmapLevelBias;
  Made.minMipmapLevelClamp = Kept.minMipmapLevelClamp;
  Made.maxMipmapLevelClamp = Kept.maxMipmapLevelClamp;
  return Made;
}

cudaTextureReadMode readModeOf(unsigned Flags) {
  return Flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
}

cudaTextureDesc asSettings(const CUDA_TEXTURE_DESC &Given) {
  cudaTextureDesc Made{};
  for (int Dimension = 0; Dimension < 3; ++Dimension)
    Made.addressMode[Dimension] = cudaTextureAddressMode(Given.addressMode[Dimension]);
  Made.filterMode = cudaTextureFilterMode(Given.filterMode);
  Made.readMode = readModeOf(Given.flags);
  Made.sRGB = (Given.flags & CU_TRSF_SRGB) != 0;
  std::ranges::copy(Given.borderColor, Made.borderColor);
  Made.normalizedCoords = (Given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  Made.maxAnisotropy = Given.maxAnisotropy;
  Made.mipmapFilterMode = cudaTextureFilterMode(Given.mipmapFilterMode);
  Made.mipmapLevelBias = Given.mipmapLevelBias;
  Made.minMipmapLevelClamp = Given.minMipmapLevelClamp;
  Made.maxMipmapLevelClamp = Given.maxMipmapLevelClamp;
  Made.disableTrilinearOptimization = (Given.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0;
  Made.seamlessCubemap = (Given.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  return Made;
}

/// Like `inContext`, but fails first if an argument is null.
template <class Function, class... Pointers> CUresult withAll(Function Body, Pointers... Needed) {
  return inContext([&] { return (... && Needed) ? Body() : fail(cudaErrorInvalidValue); });
}

template <class Function> CUresult withReference(CUtexref Handle, Function Change) {
  return withAll([&] { return Change(*reinterpret_cast<textureReference *>(Handle)); }, Handle);
}

template <class Variable, class Handle>
CUresult findInModule(Handle *Reference, CUmodule Module, const char *Name) {
  CUdeviceptr Address = 0;
  size_t Bytes = 0;
  UNWARP_TRY(cuModuleGetGlobal(&Address, &Bytes, Module, Name));
  if (Bytes != sizeof(Variable))
    return CUDA_ERROR_NOT_FOUND;
  return inContext([&] { return answer(Reference, toPointer(Address)); });
}

} // namespace

CUresult cuArray3DCreate(CUarray *Array, const CUDA_ARRAY3D_DESCRIPTOR *Shape) {
  const auto Create = [&] {
    const cudaChannelFormatDesc Format = asChannels(Shape->Format, Shape->NumChannels);
    return cudaMalloc3DArray(reinterpret_cast<cudaArray_t *>(Array), &Format,
                             {Shape->Width, Shape->Height, Shape->Depth}, Shape->Flags);
  };
  return withAll(Create, Shape);
}

CUresult cuArrayCreate(CUarray *Array, const CUDA_ARRAY_DESCRIPTOR *Shape) {
  if (!Shape)
    return cuArray3DCreate(Array, nullptr);
  const CUDA_ARRAY3D_DESCRIPTOR Flat{Shape->Width,  Shape->Height,      0,
                                     Shape->Format, Shape->NumChannels, 0};
  return cuArray3DCreate(Array, &Flat);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *Shape, CUarray Array) {
  return inContext([&] {
    cudaChannelFormatDesc Described{};
    cudaExtent Size{};
    unsigned Flags = 0;
    texel::Format Texels;
    UNWARP_TRY(cudaArrayGetInfo(&Described, &Size, &Flags, asArray(Array)));
    UNWARP_TRY(texel::parseFormat(&Described, Texels));
    return answer(Shape, CUDA_ARRAY3D_DESCRIPTOR{Size.width, Size.height, Size.depth,
                                                 asDriverFormat(Texels), unsigned(Texels.Channels),
                                                 Flags});
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *Shape, CUarray Array) {
  CUDA_ARRAY3D_DESCRIPTOR Full{};
  UNWARP_TRY(cuArray3DGetDescriptor(&Full, Array));
  return inContext([&] {
    return answer(Shape,
                  CUDA_ARRAY_DESCRIPTOR{Full.Width, Full.Height, Full.Format, Full.NumChannels});
  });
}

CUresult cuArrayDestroy(CUarray Array) {
  return inContext([&] { return cudaFreeArray(asArray(Array)); });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *Mipmap, const CUDA_ARRAY3D_DESCRIPTOR *Shape,
                                unsigned Levels) {
  const auto Create = [&] {
    const cudaChannelFormatDesc Format = asChannels(Shape->Format, Shape->NumChannels);
    return cudaMallocMipmappedArray(reinterpret_cast<cudaMipmappedArray_t *>(Mipmap), &Format,
                                    {Shape->Width, Shape->Height, Shape->Depth}, Levels,
                                    Shape->Flags);
  };
  return withAll(Create, Shape);
}

CUresult cuMipmappedArrayGetLevel(CUarray *Array, CUmipmappedArray Mipmap, unsigned Level) {
  return inContext([&] {
    return cudaGetMipmappedArrayLevel(reinterpret_cast<cudaArray_t *>(Array), asMipmap(Mipmap),
                                      Level);
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray Mipmap) {
  return inContext([&] { return cudaFreeMipmappedArray(asMipmap(Mipmap)); });
}

CUresult cuMemcpyHtoA(CUarray To, size_t Offset, const void *From, size_t Bytes) {
  return inContext(
      [&] { return cudaMemcpyToArray(asArray(To), Offset, 0, From, Bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyHtoAAsync(CUarray To, size_t Offset, const void *From, size_t Bytes,
                           CUstream Stream) {
  return inContext([&] {
    return cudaMemcpyToArrayAsync(asArray(To), Offset, 0, From, Bytes, cudaMemcpyDefault, Stream);
  });
}

CUresult cuMemcpyAtoH(void *To, CUarray From, size_t Offset, size_t Bytes) {
  return inContext(
      [&] { return cudaMemcpyFromArray(To, asArray(From), Offset, 0, Bytes, cudaMemcpyDefault); });
}

CUresult cuMemcpyAtoHAsync(void *To, CUarray From, size_t Offset, size_t Bytes, CUstream Stream) {
  return inContext([&] {
    return cudaMemcpyFromArrayAsync(To, asArray(From), Offset, 0, Bytes, cudaMemcpyDefault, Stream);
  });
}

CUresult cuMemcpyDtoA(CUarray To, size_t Offset, CUdeviceptr From, size_t Bytes) {
  return cuMemcpyHtoA(To, Offset, toPointer(From), Bytes);
}

CUresult cuMemcpyAtoD(CUdeviceptr To, CUarray From, size_t Offset, size_t Bytes) {
  return cuMemcpyAtoH(toPointer(To), From, Offset, Bytes);
}

CUresult cuMemcpyAtoA(CUarray To, size_t ToOffset, CUarray From, size_t FromOffset, size_t Bytes) {
  return inContext([&] {
    return cudaMemcpyArrayToArray(asArray(To), ToOffset, 0, asArray(From), FromOffset, 0, Bytes);
  });
}

CUresult cuTexObjectCreate(CUtexObject *Object, const CUDA_RESOURCE_DESC *Resource,
                           const CUDA_TEXTURE_DESC *Settings, const CUDA_RESOURCE_VIEW_DESC *View) {
  const auto Create = [&] {
    const cudaResourceDesc Source = asResource(*Resource);
    const cudaTextureDesc Sampling = asSettings(*Settings);
    const auto Part = View ? std::bit_cast<cudaResourceViewDesc>(*View) : cudaResourceViewDesc{};
    return cudaCreateTextureObject(Object, &Source, &Sampling, View ? &Part : nullptr);
  };
  return withAll(Create, Resource, Settings);
}

CUresult cuTexObjectDestroy(CUtexObject Object) {
  return inContext([&] { return cudaDestroyTextureObject(Object); });
}

CUresult cuSurfObjectCreate(CUsurfObject *Object, const CUDA_RESOURCE_DESC *Resource) {
  const auto Create = [&] {
    const cudaResourceDesc Source = asResource(*Resource);
    return cudaCreateSurfaceObject(Object, &Source);
  };
  return withAll(Create, Resource);
}

CUresult cuSurfObjectDestroy(CUsurfObject Object) {
  return inContext([&] { return cudaDestroySurfaceObject(Object); });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *Resource, CUtexObject Object) {
  return inContext([&] {
    cudaResourceDesc Kept;
    UNWARP_TRY(cudaGetTextureObjectResourceDesc(&Kept, Object));
    return answer(Resource, asDriverResource(Kept));
  });
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *Settings, CUtexObject Object) {
  return inContext([&] {
    cudaTextureDesc Kept;
    UNWARP_TRY(cudaGetTextureObjectTextureDesc(&Kept, Object));
    return answer(Settings, asDriverSettings(Kept));
  });
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *Resource, CUsurfObject Object) {
  return inContext([&] {
    cudaResourceDesc Kept;
    UNWARP_TRY(cudaGetSurfaceObjectResourceDesc(&Kept, Object));
    return answer(Resource, asDriverResource(Kept));
  });
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *Width, CUarray_format Format, unsigned Channels,
                                            CUdevice Device) {
  const cudaChannelFormatDesc Described = asChannels(Format, Channels);
  return afterInit([&] { return cudaDeviceGetTexture1DLinearMaxWidth(Width, &Described, Device); });
}

CUresult cuModuleGetTexRef(CUtexref *Reference, CUmodule Module, const char *Name) {
  return findInModule<textureReference>(Reference, Module, Name);
}

CUresult cuTexRefSetArray(CUtexref Reference, CUarray Array, unsigned /*Flags*/) {
  return withReference(Reference, [&](textureReference &Bound) {
    return cudaBindTextureToArray(&Bound, asArray(Array), nullptr);
  });
}

CUresult cuTexRefSetAddress(size_t *Offset, CUtexref Reference, CUdeviceptr Memory, size_t Bytes) {
  return withReference(Reference, [&](textureReference &Bound) {
    return cudaBindTexture(Offset, &Bound, toPointer(Memory), &Bound.channelDesc, Bytes);
  });
}

CUresult cuTexRefSetAddress2D(CUtexref Reference, const CUDA_ARRAY_DESCRIPTOR *Shape,
                              CUdeviceptr Memory, size_t Pitch) {
  return withReference(Shape ? Reference : nullptr, [&](textureReference &Bound) {
    Bound.channelDesc = asChannels(Shape->Format, Shape->NumChannels);
    return cudaBindTexture2D(nullptr, &Bound, toPointer(Memory), &Bound.channelDesc, Shape->Width,
                             Shape->Height, Pitch);
  });
}

CUresult cuTexRefSetFormat(CUtexref Reference, CUarray_format Format, int Channels) {
  return withReference(Reference, [&](textureReference &Bound) {
    const cudaChannelFormatDesc Described = asChannels(Format, Channels);
    texel::Format Texels;
    UNWARP_TRY(texel::parseFormat(&Described, Texels));
    return answer(&Bound.channelDesc, Described);
  });
}

CUresult cuTexRefSetAddressMode(CUtexref Reference, int Dimension, CUaddress_mode Mode) {
  return withReference(Reference, [&](textureReference &Bound) {
    UNWARP_TRY(require(Dimension >= 0 && Dimension < 3));
    return answer(&Bound.addressMode[Dimension], Mode);
  });
}

CUresult cuTexRefSetFilterMode(CUtexref Reference, CUfilter_mode Mode) {
  return withReference(Reference,
                       [&](textureReference &Bound) { return answer(&Bound.filterMode, Mode); });
}

CUresult cuTexRefSetFlags(CUtexref Reference, unsigned Flags) {
  return withReference(Reference, [&](textureReference &Bound) {
    Bound.normalized = (Flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    Bound.sRGB = (Flags & CU_TRSF_SRGB) != 0;
    return answer(&Bound.__readMode, readModeOf(Flags));
  });
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref Reference, CUfilter_mode Mode) {
  return withReference(
      Reference, [&](textureReference &Bound) { return answer(&Bound.mipmapFilterMode, Mode); });
}

CUresult cuTexRefGetMipmapFilterMode(CUfilter_mode *Mode, CUtexref Reference) {
  return withReference(
      Reference, [&](textureReference &Bound) { return answer(Mode, Bound.mipmapFilterMode); });
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref Reference, float Bias) {
  return withReference(
      Reference, [&](textureReference &Bound) { return answer(&Bound.mipmapLevelBias, Bias); });
}

CUresult cuTexRefGetMipmapLevelBias(float *Bias, CUtexref Reference) {
  return withReference(
      Reference, [&](textureReference &Bound) { return answer(Bias, Bound.mipmapLevelBias); });
}

CUresult cuTexRefSetMaxAnisotropy(CUtexref Reference, unsigned Most) {
  return withReference(Reference,
                       [&](textureReference &Bound) { return answer(&Bound.maxAnisotropy, Most); });
}

CUresult cuTexRefGetMaxAnisotropy(int *Most, CUtexref Reference) {
  return withReference(Reference,
                       [&](textureReference &Bound) { return answer(Most, Bound.maxAnisotropy); });
}

CUresult cuTexRefSetMipmappedArray(CUtexref Reference, CUmipmappedArray Mipmap,
                                   unsigned /*Flags*/) {
  return withReference(Reference, [&](textureReference &Bound) {
    return cudaBindTextureToMipmappedArray(&Bound, asMipmap(Mipmap), nullptr);
  });
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref Reference, float Least, float Most) {
  return withReference(Reference, [&](textureReference &Bound) {
    Bound.minMipmapLevelClamp = Least;
    return answer(&Bound.maxMipmapLevelClamp, Most);
  });
}

CUresult cuTexRefGetMipmapLevelClamp(float *Least, float *Most, CUtexref Reference) {
  return withReference(Reference, [&](textureReference &Bound) {
    UNWARP_TRY(answer(Least, Bound.minMipmapLevelClamp));
    return answer(Most, Bound.maxMipmapLevelClamp);
  });
}

CUresult cuTexRefGetAddressMode(CUaddress_mode *Mode, CUtexref Reference, int Dimension) {
  return withReference(Reference, [&](textureReference &Bound) {
    UNWARP_TRY(require(Dimension >= 0 && Dimension < 3));
    return answer(Mode, Bound.addressMode[Dimension]);
  });
}

CUresult cuTexRefGetFilterMode(CUfilter_mode *Mode, CUtexref Reference) {
  return withReference(Reference,
                       [&](textureReference &Bound) { return answer(Mode, Bound.filterMode); });
}

CUresult cuTexRefGetFormat(CUarray_format *Format, int *Channels, CUtexref Reference) {
  return withReference(Reference, [&](textureReference &Bound) {
    texel::Format Texels;
    UNWARP_TRY(texel::parseFormat(&Bound.channelDesc, Texels));
    if (Format)
      *Format = asDriverFormat(Texels);
    return Channels ? answer(Channels, Texels.Channels) : cudaSuccess;
  });
}

CUresult cuTexRefGetFlags(unsigned *Flags, CUtexref Reference) {
  return withReference(Reference, [&](textureReference &Bound) {
    return answer(Flags, flagsOf(Bound.__readMode, Bound.normalized, Bound.sRGB));
  });
}

/// Every kernel sees every reference of its module, so there is nothing to pass.
CUresult cuParamSetTexRef(CUfunction Function, int /*Unit*/, CUtexref Reference) {
  return withAll([] { return cudaSuccess; }, Function, Reference);
}

CUresult cuModuleGetSurfRef(CUsurfref *Reference, CUmodule Module, const char *Name) {
  return findInModule<surfaceReference>(Reference, Module, Name);
}

CUresult cuSurfRefSetArray(CUsurfref Reference, CUarray Array, unsigned /*Flags*/) {
  return inContext([&] {
    return cudaBindSurfaceToArray(reinterpret_cast<surfaceReference *>(Reference), asArray(Array),
                                  nullptr);
  });
}
