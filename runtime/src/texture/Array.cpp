#include "texture/Array.h"

#include "host/Capture.h"
#include "host/Context.h"
#include "support/HandleTable.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>

namespace unwarp::texel {
namespace {

using Arrays = HandleTable<cudaArray_t, Array>;
using Mipmaps = HandleTable<cudaMipmappedArray_t, std::vector<cudaArray_t>>;

bool isSliced(unsigned Flags) { return Flags & (cudaArrayLayered | cudaArrayCubemap); }

bool isValidShape(cudaExtent Extent, unsigned Flags) {
  const auto [Width, Height, Depth] = Extent;
  constexpr unsigned Known =
      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;
  if (Width == 0 || (Flags & ~Known))
    return false;
  if ((Flags & cudaArrayTextureGather) && (Height == 0 || Depth != 0))
    return false;
  if ((Flags & cudaArrayCubemap) &&
      (Width != Height || (Flags & cudaArrayLayered ? Depth % 6 != 0 : Depth != 6)))
    return false;
  if (isSliced(Flags))
    return Depth > 0 && Depth <= 2048 && std::max(Width, Height) <= 32768;
  if (Depth > 0)
    return Height > 0 && std::max({Width, Height, Depth}) <= 16384;
  return Width <= 131072 && Height <= 65536;
}

cudaError_t allocate(cudaArray_t &Handle, const cudaChannelFormatDesc *Described, cudaExtent Extent,
                     unsigned Flags, bool IsLevel) {
  UNWARP_TRY(enter());
  Format Parsed;
  UNWARP_TRY(parseFormat(Described, Parsed));
  UNWARP_TRY(require(isValidShape(Extent, Flags)));
  ArrayLayout Layout{.Base = nullptr,
                     .Pitch = Extent.width * Parsed.texelBytes(),
                     .ElementSize = Parsed.texelBytes(),
                     .Width = Extent.width,
                     .Height = std::max<size_t>(Extent.height, 1),
                     .Depth = std::max<size_t>(Extent.depth, 1)};
  void *Memory = nullptr;
  UNWARP_TRY(cudaMalloc(&Memory, Layout.Pitch * Layout.Height * Layout.Depth));
  Layout.Base = static_cast<char *>(Memory);
  Handle = Arrays::add(std::make_shared<Array>(
      Array{*Described, Extent, Flags, Layout, IsLevel, &currentContext()}));
  return cudaSuccess;
}

cudaError_t release(const std::vector<cudaArray_t> &Handles) {
  cudaError_t Status = cudaSuccess;
  for (cudaArray_t Handle : Handles)
    if (std::shared_ptr<Array> Removed = Arrays::remove(Handle))
      Status = std::max(Status, cudaFree(Removed->Layout.Base));
  return Status;
}

size_t halve(size_t Size) { return Size > 1 ? Size / 2 : Size; }

} // namespace

cudaError_t parseFormat(const cudaChannelFormatDesc *Described, Format &Parsed) {
  UNWARP_TRY(require(Described != nullptr));
  const auto [X, Y, Z, W, Kind] = *Described;
  const int Channels = Z != 0 ? 4 : Y != 0 ? 2 : 1;
  const bool Even = Y == (Channels > 1 ? X : 0) && Z == (Channels > 2 ? X : 0) && W == Z;
  const bool Integer = Kind == cudaChannelFormatKindSigned || Kind == cudaChannelFormatKindUnsigned;
  const bool Known =
      X == 8 ? Integer : (X == 16 || X == 32) && (Integer || Kind == cudaChannelFormatKindFloat);
  Parsed = {Kind, X / 8, Channels};
  return require(Even && Known, cudaErrorInvalidChannelDescriptor);
}

std::shared_ptr<const Array> findArray(cudaArray_const_t Handle) {
  return Arrays::find(const_cast<cudaArray_t>(Handle));
}

std::vector<cudaArray_t> levelsOf(cudaMipmappedArray_const_t Handle) {
  auto Levels = Mipmaps::find(const_cast<cudaMipmappedArray_t>(Handle));
  return Levels ? *Levels : std::vector<cudaArray_t>();
}

} // namespace unwarp::texel

using namespace unwarp;
using namespace unwarp::texel;

std::optional<ArrayLayout> unwarp::arrayLayout(cudaArray_const_t Array) {
  auto Found = findArray(Array);
  return Found ? std::optional(Found->Layout) : std::nullopt;
}

void unwarp::forgetArraysOf(const Context &Owner) {
  Arrays::removeIf([&](const Array &Known) { return Known.Owner == &Owner; });
  Mipmaps::removeIf([](const std::vector<cudaArray_t> &Levels) { return !findArray(Levels[0]); });
}

cudaChannelFormatDesc cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                            cudaChannelFormatKind Kind) {
  return {X, Y, Z, W, Kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *Array, const cudaChannelFormatDesc *Format,
                              cudaExtent Extent, unsigned Flags) {
  UNWARP_TRY(require(Array != nullptr));
  return allocate(*Array, Format, Extent, Flags, false);
}

cudaError_t cudaMallocArray(cudaArray_t *Array, const cudaChannelFormatDesc *Format, size_t Width,
                            size_t Height, unsigned Flags) {
  return cudaMalloc3DArray(Array, Format, {Width, Height, 0}, Flags);
}

cudaError_t cudaFreeArray(cudaArray_t Array) {
  UNWARP_TRY(enter());
  if (!Array)
    return cudaSuccess;
  auto Found = findArray(Array);
  UNWARP_TRY(require(Found && !Found->IsLevel));
  UNWARP_TRY(checkSafeUnderCapture());
  return release({Array});
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *Format, cudaExtent *Extent, unsigned *Flags,
                             cudaArray_t Array) {
  auto Found = findArray(Array);
  UNWARP_TRY(require(Found != nullptr, cudaErrorInvalidResourceHandle));
  if (Format)
    *Format = Found->Described;
  if (Extent)
    *Extent = Found->Extent;
  if (Flags)
    *Flags = Found->Flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *Format, cudaArray_const_t Array) {
  UNWARP_TRY(require(Format != nullptr));
  return cudaArrayGetInfo(Format, nullptr, nullptr, const_cast<cudaArray_t>(Array));
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *Mipmap,
                                     const cudaChannelFormatDesc *Format, cudaExtent Extent,
                                     unsigned Levels, unsigned Flags) {
  UNWARP_TRY(require(Mipmap != nullptr));
  const size_t Longest =
      std::max({Extent.width, Extent.height, isSliced(Flags) ? 1 : Extent.depth});
  Levels = std::max(std::min(Levels, unsigned(std::bit_width(Longest))), 1U);
  auto Made = std::make_shared<std::vector<cudaArray_t>>(Levels);
  for (cudaArray_t &Level : *Made) {
    if (cudaError_t Error = allocate(Level, Format, Extent, Flags, true)) {
      release(*Made);
      return Error;
    }
    Extent = {halve(Extent.width), halve(Extent.height),
              isSliced(Flags) ? Extent.depth : halve(Extent.depth)};
  }
  *Mipmap = Mipmaps::add(std::move(Made));
  return cudaSuccess;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *Array, cudaMipmappedArray_const_t Mipmap,
                                       unsigned Level) {
  const std::vector<cudaArray_t> Levels = levelsOf(Mipmap);
  UNWARP_TRY(require(!Levels.empty(), cudaErrorInvalidResourceHandle));
  UNWARP_TRY(require(Level < Levels.size()));
  return answer(Array, Levels[Level]);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t Mipmap) {
  UNWARP_TRY(enter());
  if (!Mipmap)
    return cudaSuccess;
  UNWARP_TRY(checkSafeUnderCapture());
  auto Levels = Mipmaps::remove(Mipmap);
  UNWARP_TRY(require(Levels != nullptr));
  return release(*Levels);
}
