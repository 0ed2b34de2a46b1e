#include "host/Transfers.h"

#include "host/Allocations.h"
#include "host/Arrays.h"
#include "host/MoveBytes.h"
#include "host/Streams.h"
#include "support/ProcessWide.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace unwarp {

/// Copies from pageable memory that wait in streams may hold this much; further ones block.
struct StagingBudget {
  static constexpr size_t Limit = 64 << 20;
  std::atomic<size_t> Used = 0;
};

} // namespace unwarp

namespace {

enum class Place : unsigned char {
  Pageable,
  Pinned,
  Managed,
  Device,
};

/// Finds out where one side of a transfer lies, and checks that it stays within its allocation.
cudaError_t locate(const Pitched &Memory, const Box &Size, bool MustBeKnown, Place &Where) {
  UNWARP_TRY(require(Memory.Base));
  UNWARP_TRY(require(Size.Rows * Size.Slices == 1 || Memory.Pitch >= Size.RowBytes,
                     cudaErrorInvalidPitchValue));
  size_t Span = spanOf(Memory, Size);
  UNWARP_TRY(require(Span <= PTRDIFF_MAX));
  std::optional<Allocation> Found = findAllocation(Memory.Base);
  if (!Found) {
    // Device code may pass what it got from malloc.
    Where = calledByKernel() ? Place::Device : Place::Pageable;
    return require(!MustBeKnown || calledByKernel());
  }
  Where = Found->isHost() ? Place::Pinned : Found->isManaged() ? Place::Managed : Place::Device;
  while (Found && Found->Kind == MemoryKind::Mapped && Span > Found->bytesFrom(Memory.Base))
    Found = findAllocation(Found->Base + Found->Size);
  return require(Found && Span <= Found->bytesFrom(Memory.Base));
}

bool isOnDevice(Place Where) { return Where >= Place::Managed; }

/// Also settles the direction.
cudaError_t locate(CopyWork &Copy, Place &To, Place &From) {
  cudaMemcpyKind Kind = Copy.Direction;
  UNWARP_TRY(
      require(static_cast<unsigned>(Kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection));
  if (Copy.Size.empty())
    return cudaSuccess;
  bool Within = Kind == cudaMemcpyDeviceToDevice;
  UNWARP_TRY(locate(Copy.To, Copy.Size, Within || Kind == cudaMemcpyHostToDevice, To));
  UNWARP_TRY(locate(Copy.From, Copy.Size, Within || Kind == cudaMemcpyDeviceToHost, From));
  if (isOnDevice(From))
    Copy.Direction = isOnDevice(To) ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  else
    Copy.Direction = isOnDevice(To) ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
  return cudaSuccess;
}

cudaError_t checkCopy(CopyWork &Copy) {
  Place To = Place::Device, From = Place::Device;
  return locate(Copy, To, From);
}

cudaError_t locate(const FillWork &Fill, Place &Where) {
  if (Fill.Size.empty())
    return cudaSuccess;
  bool Aligned =
      (reinterpret_cast<uintptr_t>(Fill.To.Base) | (Fill.Size.Rows > 1 ? Fill.To.Pitch : 0)) %
          Fill.ElementSize ==
      0;
  UNWARP_TRY(require(Aligned && (Fill.Size.Rows == 1 || Fill.To.Pitch >= Fill.Size.RowBytes)));
  return locate(Fill.To, Fill.Size, /*MustBeKnown=*/true, Where);
}

/// One side of a 3D copy, which is either an array or pitched memory.
struct Side {
  cudaArray_const_t Array;
  const cudaPitchedPtr &Pointer;
  const cudaPos &Position;
  std::optional<ArrayLayout> Layout = std::nullopt;

  cudaError_t find() {
    UNWARP_TRY(require(!Array != !Pointer.ptr));
    if (Array)
      Layout = arrayLayout(Array);
    return require(!Array || Layout, cudaErrorInvalidResourceHandle);
  }

  cudaError_t place(const Box &Size, Pitched &Placed) const {
    auto Fits = [](size_t Start, size_t Length, size_t Limit) {
      return Start <= Limit && Length <= Limit - Start;
    };
    size_t Column = Position.x;
    if (Layout) {
      UNWARP_TRY(require(Fits(Position.x, Size.RowBytes / Layout->ElementSize, Layout->Width) &&
                         Fits(Position.y, Size.Rows, Layout->Height) &&
                         Fits(Position.z, Size.Slices, Layout->Depth)));
      Column *= Layout->ElementSize;
      Placed = {Layout->Base, Layout->Pitch, Layout->Pitch * Layout->Height};
    } else {
      bool OneSlice = Size.Slices == 1 && !Position.z;
      bool OneRow = OneSlice && Size.Rows == 1 && !Position.y;
      UNWARP_TRY(require(OneRow || Size.RowBytes <= Pointer.pitch, cudaErrorInvalidPitchValue));
      UNWARP_TRY(require((OneRow || Fits(Column, Size.RowBytes, Pointer.pitch)) &&
                         (OneSlice || Fits(Position.y, Size.Rows, Pointer.ysize))));
      Placed = {static_cast<char *>(Pointer.ptr), Pointer.pitch, Pointer.pitch * Pointer.ysize};
    }
    Placed.Base += Position.z * Placed.SlicePitch + Position.y * Placed.Pitch + Column;
    return cudaSuccess;
  }
};

char *bytesAt(const void *Pointer) { return static_cast<char *>(const_cast<void *>(Pointer)); }

CopyWork linearCopy(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind) {
  return {{bytesAt(To)}, {bytesAt(From)}, {Bytes}, Kind};
}

cudaError_t copy2D(CopyWork Copy, cudaStream_t Handle, CallStyle Style) {
  UNWARP_TRY(require(Copy.Size.empty() || Copy.Size.Rows == 1 ||
                         std::min(Copy.To.Pitch, Copy.From.Pitch) >= Copy.Size.RowBytes,
                     cudaErrorInvalidPitchValue));
  return submitCopy(std::move(Copy), Handle, Style);
}

cudaError_t copy3D(const cudaMemcpy3DParms *Params, cudaStream_t Handle, CallStyle Style) {
  CopyWork Copy = {};
  UNWARP_TRY(require(Params));
  UNWARP_TRY(planCopy(Copy, *Params));
  return submitCopy(std::move(Copy), Handle, Style);
}

/// A copy between devices is ordered after the default streams of both.
cudaError_t checkPeers(int ToDevice, int FromDevice, cudaStream_t Handle, CallStyle Style) {
  std::shared_ptr<Stream> Target;
  UNWARP_TRY(enterRunningStream(Handle, Target));
  for (int Device : {ToDevice, FromDevice}) {
    UNWARP_TRY(checkDevice(Device));
    if (Style == CallStyle::Synchronous) {
      UNWARP_TRY(checkMayWait());
      waitFor(*primaryContext(Device).LegacyStream);
    }
  }
  return cudaSuccess;
}

cudaError_t copy3DPeer(const cudaMemcpy3DPeerParms *Params, cudaStream_t Handle, CallStyle Style) {
  UNWARP_TRY(require(Params));
  UNWARP_TRY(checkPeers(Params->dstDevice, Params->srcDevice, Handle, Style));
  cudaMemcpy3DParms Plain = {Params->srcArray, Params->srcPos,          Params->srcPtr,
                             Params->dstArray, Params->dstPos,          Params->dstPtr,
                             Params->extent,   cudaMemcpyDeviceToDevice};
  return copy3D(&Plain, Handle, Style);
}

FillWork byteFill(void *To, size_t Pitch, size_t RowsPerSlice, int Value, Box Size) {
  return {{bytesAt(To), Pitch, Pitch * RowsPerSlice}, Size, static_cast<unsigned char>(Value)};
}

FillWork volumeFill(cudaPitchedPtr To, int Value, cudaExtent Extent) {
  return byteFill(To.ptr, To.pitch, To.ysize, Value, {Extent.width, Extent.height, Extent.depth});
}

} // namespace

cudaError_t unwarp::planCopy(CopyWork &Plan, void *To, const void *From, size_t Bytes,
                             cudaMemcpyKind Kind) {
  Plan = linearCopy(To, From, Bytes, Kind);
  return checkCopy(Plan);
}

cudaError_t unwarp::planCopy(CopyWork &Plan, const cudaMemcpy3DParms &Params) {
  Side To = {Params.dstArray, Params.dstPtr, Params.dstPos};
  Side From = {Params.srcArray, Params.srcPtr, Params.srcPos};
  UNWARP_TRY(To.find());
  UNWARP_TRY(From.find());
  // The width counts elements if there is an array, and bytes otherwise.
  size_t ElementSize = To.Layout ? To.Layout->ElementSize : 1;
  if (From.Layout) {
    UNWARP_TRY(require(!To.Layout || From.Layout->ElementSize == ElementSize));
    ElementSize = From.Layout->ElementSize;
  }
  UNWARP_TRY(require(Params.extent.width <= PTRDIFF_MAX / ElementSize));
  Plan = {{},
          {},
          {Params.extent.width * ElementSize, Params.extent.height, Params.extent.depth},
          Params.kind};
  if (!Plan.Size.empty()) {
    UNWARP_TRY(To.place(Plan.Size, Plan.To));
    UNWARP_TRY(From.place(Plan.Size, Plan.From));
  }
  return checkCopy(Plan);
}

cudaError_t unwarp::planFill(FillWork &Plan, const cudaMemsetParams &Params) {
  unsigned Size = Params.elementSize;
  UNWARP_TRY(require((Size == 1 || Size == 2 || Size == 4) && Params.width <= PTRDIFF_MAX / Size));
  Plan = {{bytesAt(Params.dst), Params.pitch},
          {Params.width * Size, Params.height},
          Params.value,
          Size};
  return cudaSuccess;
}

cudaError_t unwarp::checkFill(const FillWork &Fill) {
  Place Where = Place::Device;
  return locate(Fill, Where);
}

bool unwarp::stageSource(CopyWork &Copy) {
  const Box &Size = Copy.Size;
  size_t Bytes = Size.bytes();
  std::atomic<size_t> &Used = processWide<StagingBudget>().Used;
  if (Used + Bytes > StagingBudget::Limit)
    return false;
  Used += Bytes;
  Copy.Staging.reset(new char[Bytes], [&Used, Bytes](const char *Buffer) {
    delete[] Buffer;
    Used -= Bytes;
  });
  Pitched Staged = {Copy.Staging.get(), Size.RowBytes, Size.RowBytes * Size.Rows};
  copyBytes({Staged, Copy.From, Size, cudaMemcpyHostToHost}, 0);
  Copy.From = Staged;
  return true;
}

cudaError_t unwarp::submitCopy(CopyWork Copy, cudaStream_t Handle, CallStyle Style) {
  UNWARP_TRY(enter());
  Place To = Place::Device, From = Place::Device;
  UNWARP_TRY(locate(Copy, To, From));
  if (calledByKernel())
    return submit(Handle, std::move(Copy));
  std::shared_ptr<Stream> Target;
  UNWARP_TRY(enterStream(Handle, Target));
  if (Copy.Size.empty())
    return cudaSuccess;

  bool Waits = false;
  if (Style == CallStyle::Synchronous)
    // Other devices' streams are ordered after a copy between devices, too.
    Waits =
        To != Place::Device || From != Place::Device || Target->IsCapturing || deviceCount() > 1;
  else if (!Target->IsCapturing)
    Waits =
        To == Place::Pageable || Copy.Direction == cudaMemcpyHostToHost ||
        (From == Place::Pageable && ((isIdle(*Target) && !check::isOn()) || !stageSource(Copy)));
  UNWARP_TRY(
      submit(*Target, std::move(Copy), Waits ? Completion::BeforeReturn : Completion::Later));
  if (Style == CallStyle::Synchronous)
    flushDeviceOutput();
  return cudaSuccess;
}

cudaError_t unwarp::submitFill(const FillWork &Fill, cudaStream_t Handle, CallStyle Style) {
  UNWARP_TRY(enter());
  Place Where = Place::Device;
  UNWARP_TRY(locate(Fill, Where));
  if (Fill.Size.empty())
    return cudaSuccess;
  bool Waits = Style == CallStyle::Synchronous && Where != Place::Device;
  UNWARP_TRY(submit(Handle, Fill, Waits ? Completion::BeforeReturn : Completion::Later));
  if (Waits)
    flushDeviceOutput();
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind) {
  return submitCopy(linearCopy(To, From, Bytes, Kind), nullptr, CallStyle::Synchronous);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind,
                            cudaStream_t Stream) {
  return submitCopy(linearCopy(To, From, Bytes, Kind), Stream, CallStyle::Asynchronous);
}

cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                         size_t RowBytes, size_t Rows, cudaMemcpyKind Kind) {
  return copy2D({{bytesAt(To), ToPitch}, {bytesAt(From), FromPitch}, {RowBytes, Rows}, Kind},
                nullptr, CallStyle::Synchronous);
}

cudaError_t cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                              size_t RowBytes, size_t Rows, cudaMemcpyKind Kind,
                              cudaStream_t Stream) {
  return copy2D({{bytesAt(To), ToPitch}, {bytesAt(From), FromPitch}, {RowBytes, Rows}, Kind},
                Stream, CallStyle::Asynchronous);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *Params) {
  return copy3D(Params, nullptr, CallStyle::Synchronous);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *Params, cudaStream_t Stream) {
  return copy3D(Params, Stream, CallStyle::Asynchronous);
}

cudaError_t cudaMemcpyPeer(void *To, int ToDevice, const void *From, int FromDevice, size_t Bytes) {
  UNWARP_TRY(checkPeers(ToDevice, FromDevice, nullptr, CallStyle::Synchronous));
  return cudaMemcpy(To, From, Bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From, int FromDevice,
                                size_t Bytes, cudaStream_t Stream) {
  UNWARP_TRY(checkPeers(ToDevice, FromDevice, Stream, CallStyle::Asynchronous));
  return cudaMemcpyAsync(To, From, Bytes, cudaMemcpyDeviceToDevice, Stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *Params) {
  return copy3DPeer(Params, nullptr, CallStyle::Synchronous);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *Params, cudaStream_t Stream) {
  return copy3DPeer(Params, Stream, CallStyle::Asynchronous);
}

cudaError_t cudaMemset(void *To, int Value, size_t Bytes) {
  return cudaMemset2D(To, Bytes, Value, Bytes, 1);
}

cudaError_t cudaMemsetAsync(void *To, int Value, size_t Bytes, cudaStream_t Stream) {
  return cudaMemset2DAsync(To, Bytes, Value, Bytes, 1, Stream);
}

cudaError_t cudaMemset2D(void *To, size_t Pitch, int Value, size_t RowBytes, size_t Rows) {
  return submitFill(byteFill(To, Pitch, 0, Value, {RowBytes, Rows}), nullptr,
                    CallStyle::Synchronous);
}

cudaError_t cudaMemset2DAsync(void *To, size_t Pitch, int Value, size_t RowBytes, size_t Rows,
                              cudaStream_t Stream) {
  return submitFill(byteFill(To, Pitch, 0, Value, {RowBytes, Rows}), Stream,
                    CallStyle::Asynchronous);
}

cudaError_t cudaMemset3D(cudaPitchedPtr To, int Value, cudaExtent Extent) {
  return submitFill(volumeFill(To, Value, Extent), nullptr, CallStyle::Synchronous);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr To, int Value, cudaExtent Extent,
                              cudaStream_t Stream) {
  return submitFill(volumeFill(To, Value, Extent), Stream, CallStyle::Asynchronous);
}
