// The driver API's allocations, copies and fills.

#include "driver/Call.h"
#include "host/Allocations.h"
#include "host/Arrays.h"
#include "host/Scheduler.h"
#include "host/Transfers.h"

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
  return inContext([&] {
    return Stream ? cudaMemcpyAsync(To, From, Bytes, Kind, *Stream)
                  : cudaMemcpy(To, From, Bytes, Kind);
  });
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
  return inContext([&] {
    UNWARP_TRY(require(Copy));
    cudaMemcpy3DParms Params = {};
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
    return Stream ? cudaMemcpy3DAsync(&Params, *Stream) : cudaMemcpy3D(&Params);
  });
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
  return inContext([&] {
    FillWork Fill = {};
    UNWARP_TRY(planFill(Fill, {toPointer(To), Pitch, Value, sizeof(Element), Count, Rows}));
    return submitFill(Fill, Stream.value_or(nullptr),
                      Stream ? CallStyle::Asynchronous : CallStyle::Synchronous);
  });
}

cudaError_t describePointer(void *Value, CUpointer_attribute Attribute, CUdeviceptr Address) {
  std::optional<Allocation> Found = findAllocation(toPointer(Address));
  UNWARP_TRY(require(Found.has_value()));
  Context *Owner = Found->Owner ? Found->Owner : &currentContext();
  switch (Attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return answer(static_cast<CUcontext *>(Value), toHandle(Owner));
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return answer(static_cast<unsigned *>(Value),
                  Found->isHost() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    UNWARP_TRY(require(Found->isHost() || Found->isManaged()));
    return answer(static_cast<void **>(Value), toPointer(Address));
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return answer(static_cast<CUdeviceptr *>(Value), Address);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return answer(static_cast<unsigned *>(Value), Found->isManaged());
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return answer(static_cast<int *>(Value), Owner->Device);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    return answer(static_cast<CUdeviceptr *>(Value), toAddress(Found->Base));
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    return answer(static_cast<size_t *>(Value), Found->Size);
  }
  return cudaErrorInvalidValue;
}

CUresult checkContexts(CUcontext First, CUcontext Second) {
  return afterInit([&] {
    Context *Found = nullptr;
    UNWARP_TRY(fromHandle(First, Found));
    return fromHandle(Second, Found);
  });
}

} // namespace

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  return inContext([&] { return cudaMemGetInfo(Free, Total); });
}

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

CUresult cuMemAllocAsync(CUdeviceptr *Pointer, size_t Bytes, CUstream Stream) {
  return allocateAddress(Pointer, 1,
                         [&](void **Made) { return cudaMallocAsync(Made, Bytes, Stream); });
}

CUresult cuMemFree(CUdeviceptr Pointer) {
  return inContext([&] { return cudaFree(toPointer(Pointer)); });
}

CUresult cuMemFreeAsync(CUdeviceptr Pointer, CUstream Stream) {
  return inContext([&] { return cudaFreeAsync(toPointer(Pointer), Stream); });
}

CUresult cuMemAllocHost(void **Pointer, size_t Bytes) { return cuMemHostAlloc(Pointer, Bytes, 0); }

CUresult cuMemHostAlloc(void **Pointer, size_t Bytes, unsigned Flags) {
  return inContext([&] { return cudaHostAlloc(Pointer, Bytes, Flags); });
}

CUresult cuMemFreeHost(void *Pointer) {
  return inContext([&] { return cudaFreeHost(Pointer); });
}

CUresult cuMemHostRegister(void *Pointer, size_t Bytes, unsigned Flags) {
  return inContext([&] { return cudaHostRegister(Pointer, Bytes, Flags); });
}

CUresult cuMemHostUnregister(void *Pointer) {
  return inContext([&] { return cudaHostUnregister(Pointer); });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *Mapped, void *Pointer, unsigned Flags) {
  return allocateAddress(
      Mapped, 1, [&](void **Found) { return cudaHostGetDevicePointer(Found, Pointer, Flags); });
}

CUresult cuMemHostGetFlags(unsigned *Flags, void *Pointer) {
  return inContext([&] { return cudaHostGetFlags(Flags, Pointer); });
}

CUresult cuMemGetAddressRange(CUdeviceptr *Base, size_t *Bytes, CUdeviceptr Pointer) {
  return inContext([&] {
    std::optional<Allocation> Found = findAllocation(toPointer(Pointer));
    UNWARP_TRY(require(Found.has_value(), cudaErrorSymbolNotFound));
    if (Base)
      *Base = toAddress(Found->Base);
    return Bytes ? answer(Bytes, Found->Size) : cudaSuccess;
  });
}

CUresult cuPointerGetAttribute(void *Value, CUpointer_attribute Attribute, CUdeviceptr Pointer) {
  return afterInit([&] { return describePointer(Value, Attribute, Pointer); });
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
