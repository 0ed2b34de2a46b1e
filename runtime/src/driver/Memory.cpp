// The driver API's allocations, copies and fills.

#include "driver/StreamCall.h"
#include "host/Allocations.h"
#include "host/Arrays.h"
#include "host/Scheduler.h"
#include "host/Transfers.h"

#include <bit>

using namespace unwarp;

namespace {

/// Calls `Allocate` with a place for a pointer. The driver, unlike the runtime, refuses size zero.
template <class Allocator>
CUresult allocateAddress(CUdeviceptr *Address, size_t Bytes, Allocator Allocate) {
  return inContext([&] {
    void *Pointer = nullptr;
    UNWARP_TRY(require(Address && Bytes));
    UNWARP_TRY(Allocate(&Pointer));
    return answer(Address, toAddress(Pointer));
  });
}

/// A synchronous call has no stream.
using StreamIfAsync = std::optional<CUstream>;

CUresult copyLinear(void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind,
                    StreamIfAsync Stream = {}) {
  const auto Body = [&] {
    return Stream ? cudaMemcpyAsync(To, From, Bytes, Kind, *Stream)
                  : cudaMemcpy(To, From, Bytes, Kind);
  };
  return onStream(Body, Stream.value_or(nullptr));
}

/// Describes one side of a copy as pitched memory, since the driver counts bytes in arrays too.
cudaError_t describeSide(CUmemorytype Type, const void *Host, CUdeviceptr Device, CUarray Array,
                         cudaPitchedPtr &Side) {
  if (Type == CU_MEMORYTYPE_ARRAY) {
    std::optional<ArrayLayout> Layout = arrayLayout(reinterpret_cast<cudaArray_t>(Array));
    UNWARP_TRY(require(Layout.has_value(), cudaErrorInvalidResourceHandle));
    Side = {Layout->Base, Layout->Pitch, Layout->Width * Layout->ElementSize, Layout->Height};
    return cudaSuccess;
  }
  Side.ptr = Type == CU_MEMORYTYPE_HOST ? const_cast<void *>(Host) : toPointer(Device);
  return require(Type == CU_MEMORYTYPE_HOST || Type == CU_MEMORYTYPE_UNIFIED ||
                 (Type == CU_MEMORYTYPE_DEVICE && findAllocation(Side.ptr)));
}

CUresult copyVolume(const CUDA_MEMCPY3D *Copy, StreamIfAsync Stream) {
  const auto Body = [&] {
    cudaMemcpy3DParms Params;
    UNWARP_TRY(describeCopy(Copy, Params));
    return Stream ? cudaMemcpy3DAsync(&Params, *Stream) : cudaMemcpy3D(&Params);
  };
  return onStream(Body, Stream.value_or(nullptr));
}

CUresult copyRectangle(const CUDA_MEMCPY2D *Copy, StreamIfAsync Stream) {
  if (!Copy)
    return copyVolume(nullptr, Stream);
  CUDA_MEMCPY3D Volume = {Copy->srcXInBytes,
                          Copy->srcY,
                          0,
                          0,
                          Copy->srcMemoryType,
                          Copy->srcHost,
                          Copy->srcDevice,
                          Copy->srcArray,
                          nullptr,
                          Copy->srcPitch,
                          0,
                          Copy->dstXInBytes,
                          Copy->dstY,
                          0,
                          0,
                          Copy->dstMemoryType,
                          Copy->dstHost,
                          Copy->dstDevice,
                          Copy->dstArray,
                          nullptr,
                          Copy->dstPitch,
                          0,
                          Copy->WidthInBytes,
                          Copy->Height,
                          1};
  return copyVolume(&Volume, Stream);
}

template <class Element>
CUresult fillTyped(CUdeviceptr To, size_t Pitch, Element Value, size_t Count, size_t Rows,
                   StreamIfAsync Stream = {}) {
  const auto Body = [&] {
    FillWork Fill = {};
    UNWARP_TRY(planFill(Fill, {toPointer(To), Pitch, Value, sizeof(Element), Count, Rows}));
    return submitFill(Fill, Stream.value_or(nullptr),
                      Stream ? CallStyle::Asynchronous : CallStyle::Synchronous);
  };
  return onStream(Body, Stream.value_or(nullptr));
}

CUresult checkContexts(CUcontext First, CUcontext Second) {
  return afterInit([&] {
    Context *Found = nullptr;
    UNWARP_TRY(fromHandle(First, Found));
    return fromHandle(Second, Found);
  });
}

/// Such a copy is laid out like a plain one, with contexts in the reserved fields.
CUresult copyPeerVolume(const CUDA_MEMCPY3D_PEER *Copy, StreamIfAsync Stream) {
  if (!Copy)
    return copyVolume(nullptr, Stream);
  UNWARP_TRY(checkContexts(Copy->dstContext, Copy->srcContext));
  if (!Stream)
    for (CUcontext Peer : {Copy->dstContext, Copy->srcContext})
      waitFor(*findContext(Peer)->LegacyStream);
  auto Plain = std::bit_cast<CUDA_MEMCPY3D>(*Copy);
  return copyVolume(&Plain, Stream);
}

} // namespace

cudaError_t unwarp::describeCopy(const CUDA_MEMCPY3D *Copy, cudaMemcpy3DParms &Params) {
  UNWARP_TRY(require(Copy));
  Params = {};
  Params.srcPtr = {nullptr, Copy->srcPitch, 0, Copy->srcHeight};
  Params.dstPtr = {nullptr, Copy->dstPitch, 0, Copy->dstHeight};
  UNWARP_TRY(describeSide(Copy->srcMemoryType, Copy->srcHost, Copy->srcDevice, Copy->srcArray,
                          Params.srcPtr));
  UNWARP_TRY(describeSide(Copy->dstMemoryType, Copy->dstHost, Copy->dstDevice, Copy->dstArray,
                          Params.dstPtr));
  Params.srcPos = {Copy->srcXInBytes, Copy->srcY, Copy->srcZ};
  Params.dstPos = {Copy->dstXInBytes, Copy->dstY, Copy->dstZ};
  Params.extent = {Copy->WidthInBytes, Copy->Height, Copy->Depth};
  Params.kind = cudaMemcpyDefault;
  for (cudaPitchedPtr *Side : {&Params.srcPtr, &Params.dstPtr}) {
    // Zero asks for dense rows or slices.
    Side->pitch = Side->pitch ? Side->pitch : Copy->WidthInBytes;
    Side->ysize = Side->ysize ? Side->ysize : Copy->Height;
  }
  UNWARP_TRY(require(!Params.srcPtr.xsize ||
                     Copy->srcXInBytes + Copy->WidthInBytes <= Params.srcPtr.xsize));
  UNWARP_TRY(require(!Params.dstPtr.xsize ||
                     Copy->dstXInBytes + Copy->WidthInBytes <= Params.dstPtr.xsize));
  return cudaSuccess;
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) { return cuMemGetInfo_v2(Free, Total); }

CUresult cuMemAlloc(CUdeviceptr *Pointer, size_t Bytes) {
  return allocateAddress(Pointer, Bytes, [&](void **Made) { return cudaMalloc(Made, Bytes); });
}

CUresult cuMemAllocPitch(CUdeviceptr *Pointer, size_t *Pitch, size_t RowBytes, size_t Rows,
                         unsigned ElementBytes) {
  return allocateAddress(Pointer, std::min(RowBytes, Rows), [&](void **Made) {
    UNWARP_TRY(require(ElementBytes == 4 || ElementBytes == 8 || ElementBytes == 16));
    return cudaMallocPitch(Made, Pitch, RowBytes, Rows);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr *Pointer, size_t Bytes, unsigned Flags) {
  return allocateAddress(Pointer, Bytes,
                         [&](void **Made) { return cudaMallocManaged(Made, Bytes, Flags); });
}

CUresult cuMemcpy(CUdeviceptr To, CUdeviceptr From, size_t Bytes) {
  return copyLinear(toPointer(To), toPointer(From), Bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes, CUstream Stream) {
  return copyLinear(toPointer(To), toPointer(From), Bytes, cudaMemcpyDefault, Stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Bytes) {
  return copyLinear(toPointer(To), From, Bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr To, const void *From, size_t Bytes, CUstream Stream) {
  return copyLinear(toPointer(To), From, Bytes, cudaMemcpyHostToDevice, Stream);
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Bytes) {
  return copyLinear(To, toPointer(From), Bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Bytes, CUstream Stream) {
  return copyLinear(To, toPointer(From), Bytes, cudaMemcpyDeviceToHost, Stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr To, CUdeviceptr From, size_t Bytes) {
  return copyLinear(toPointer(To), toPointer(From), Bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes, CUstream Stream) {
  return copyLinear(toPointer(To), toPointer(From), Bytes, cudaMemcpyDeviceToDevice, Stream);
}

CUresult cuMemcpyPeer(CUdeviceptr To, CUcontext ToContext, CUdeviceptr From, CUcontext FromContext,
                      size_t Bytes) {
  UNWARP_TRY(checkContexts(ToContext, FromContext));
  for (CUcontext Peer : {ToContext, FromContext})
    waitFor(*findContext(Peer)->LegacyStream);
  return cuMemcpyDtoD(To, From, Bytes);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr To, CUcontext ToContext, CUdeviceptr From,
                           CUcontext FromContext, size_t Bytes, CUstream Stream) {
  UNWARP_TRY(checkContexts(ToContext, FromContext));
  return cuMemcpyDtoDAsync(To, From, Bytes, Stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *Copy) { return copyRectangle(Copy, {}); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *Copy) { return copyRectangle(Copy, {}); }
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *Copy) { return copyVolume(Copy, {}); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *Copy, CUstream Stream) {
  return copyRectangle(Copy, Stream);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *Copy, CUstream Stream) {
  return copyVolume(Copy, Stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *Copy) { return copyPeerVolume(Copy, {}); }

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *Copy, CUstream Stream) {
  return copyPeerVolume(Copy, Stream);
}

#define UNWARP_DEFINE_FILLS(bits, Element)                                                         \
  CUresult cuMemsetD##bits(CUdeviceptr To, Element Value, size_t Count) {                          \
    return fillTyped(To, 0, Value, Count, 1);                                                      \
  }                                                                                                \
  CUresult cuMemsetD##bits##Async(CUdeviceptr To, Element Value, size_t Count, CUstream Stream) {  \
    return fillTyped(To, 0, Value, Count, 1, Stream);                                              \
  }                                                                                                \
  CUresult cuMemsetD2D##bits(CUdeviceptr To, size_t Pitch, Element Value, size_t Count,            \
                             size_t Rows) {                                                        \
    return fillTyped(To, Pitch, Value, Count, Rows);                                               \
  }                                                                                                \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr To, size_t Pitch, Element Value, size_t Count,     \
                                    size_t Rows, CUstream Stream) {                                \
    return fillTyped(To, Pitch, Value, Count, Rows, Stream);                                       \
  }
UNWARP_DEFINE_FILLS(8, unsigned char)
UNWARP_DEFINE_FILLS(16, unsigned short)
UNWARP_DEFINE_FILLS(32, unsigned)
#undef UNWARP_DEFINE_FILLS
