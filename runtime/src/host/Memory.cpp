#include "host/Memory.h"

#include "host/Allocations.h"
#include "host/Capture.h"
#include "host/DeviceHeap.h"
#include "host/GraphMemory.h"
#include "host/Heap.h"
#include "host/Pools.h"
#include "host/Streams.h"
#include "ipc/Ipc.h"
#include "support/Arithmetic.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace {

cudaError_t allocate(void **Pointer, size_t Bytes, MemoryKind Kind, unsigned Flags = 0) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Pointer));
  *Pointer = nullptr;
  if (!Bytes)
    return cudaSuccess;
  UNWARP_TRY(checkSafeUnderCapture());
  char *Block = allocateBlock(Bytes, Kind);
  if (!Block) {
    trimPools(currentContext().Device);
    Block = allocateBlock(Bytes, Kind);
  }
  UNWARP_TRY(require(Block, cudaErrorMemoryAllocation));
  if (calledByKernel() && !addToDeviceHeap(Block, Bytes)) {
    releaseBlock(Block, Bytes);
    return fail(cudaErrorMemoryAllocation);
  }
  addAllocation({Block, Bytes, Kind, Flags, &currentContext()});
  return answer(Pointer, Block);
}

/// False if another thread freed it first.
bool release(const Allocation &Freed) {
  switch (Freed.Kind) {
  case MemoryKind::Device:
  case MemoryKind::Managed:
  case MemoryKind::Pinned:
  case MemoryKind::Registered:
    if (!removeAllocation(Freed.Base, Freed.Kind))
      return false;
    ipc::withdraw(Freed.Base);
    if (Freed.Kind == MemoryKind::Registered)
      removeForeignBlock(Freed.Size);
    else
      releaseBlock(Freed.Base, Freed.Size);
    return true;
  case MemoryKind::Pooled:
    return freePooled(Freed.Base, nullptr);
  case MemoryKind::Graph:
    return freeGraphMemory(Freed.Base, nullptr);
  default:
    return false;
  }
}

/// Frees the allocation that starts at `Pointer`, once no work that was submitted can use it.
template <class Predicate>
cudaError_t freeWhenIdle(void *Pointer, Predicate IsAcceptable, cudaError_t Otherwise) {
  std::optional<Allocation> Found = findAllocation(Pointer);
  UNWARP_TRY(require(Found && Found->Base == Pointer && IsAcceptable(*Found), Otherwise));
  if (calledByKernel()) {
    removeFromDeviceHeap(Pointer);
    auto Release = [Freed = *Found](const WorkSite &) { release(Freed); };
    return submit(cudaStreamTailLaunch, Task{Release, Task::Records});
  }
  UNWARP_TRY(checkMayWait());
  UNWARP_TRY(checkSafeUnderCapture());
  waitForAll(Found->isHost() || Found->isManaged() ? nullptr : Found->Owner);
  UNWARP_TRY(enter());
  return require(release(*Found), Otherwise);
}

cudaError_t findHostAllocation(const void *Pointer, Allocation &Found) {
  UNWARP_TRY(enter());
  std::optional<Allocation> Known = findAllocation(Pointer);
  UNWARP_TRY(require(Known && Known->isHost()));
  return answer(&Found, *Known);
}

} // namespace

void unwarp::freeMemoryOf(const Context &Owner) {
  for (const Allocation &Owned : allocationsOf(Owner))
    // What belongs to a pool or a graph belongs to no context.
    if (Owned.Kind != MemoryKind::Pooled && Owned.Kind != MemoryKind::Graph)
      release(Owned);
}

cudaError_t cudaMalloc(void **Pointer, size_t Bytes) {
  return allocate(Pointer, Bytes, MemoryKind::Device);
}

cudaError_t cudaMallocManaged(void **Pointer, size_t Bytes, unsigned Flags) {
  UNWARP_TRY(require(Flags == cudaMemAttachGlobal || Flags == cudaMemAttachHost));
  return allocate(Pointer, Bytes, MemoryKind::Managed, Flags);
}

cudaError_t cudaMallocPitch(void **Pointer, size_t *Pitch, size_t RowBytes, size_t Rows) {
  UNWARP_TRY(require(Pitch));
  size_t Padded = roundUp(RowBytes, BlockAlignment), Bytes = 0;
  UNWARP_TRY(require(Padded >= RowBytes && !__builtin_mul_overflow(Padded, Rows, &Bytes),
                     cudaErrorMemoryAllocation));
  UNWARP_TRY(cudaMalloc(Pointer, Bytes));
  return answer(Pitch, Bytes ? Padded : 0);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *Pointer, cudaExtent Extent) {
  UNWARP_TRY(require(Pointer));
  size_t Rows = 0;
  UNWARP_TRY(require(!__builtin_mul_overflow(Extent.height, Extent.depth, &Rows),
                     cudaErrorMemoryAllocation));
  Pointer->xsize = Extent.width;
  Pointer->ysize = Extent.height;
  return cudaMallocPitch(&Pointer->ptr, &Pointer->pitch, Extent.width, Rows);
}

cudaError_t cudaFree(void *Pointer) {
  UNWARP_TRY(enter());
  if (!Pointer)
    return checkSafeUnderCapture();
  return freeWhenIdle(
      Pointer,
      [](const Allocation &Found) { return !Found.isHost() || Found.Kind == MemoryKind::Pooled; },
      cudaErrorInvalidValue);
}

cudaError_t cudaMallocHost(void **Pointer, size_t Bytes) {
  return cudaHostAlloc(Pointer, Bytes, 0);
}

cudaError_t cudaHostAlloc(void **Pointer, size_t Bytes, unsigned Flags) {
  UNWARP_TRY(require(
      !(Flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))));
  return allocate(Pointer, Bytes, MemoryKind::Pinned, Flags);
}

cudaError_t cudaFreeHost(void *Pointer) {
  UNWARP_TRY(enter());
  if (!Pointer)
    return checkSafeUnderCapture();
  return freeWhenIdle(
      Pointer, [](const Allocation &Found) { return Found.Kind == MemoryKind::Pinned; },
      cudaErrorInvalidValue);
}

cudaError_t cudaHostRegister(void *Pointer, size_t Bytes, unsigned Flags) {
  UNWARP_TRY(enter());
  UNWARP_TRY(
      require(Pointer && Bytes && Bytes <= PTRDIFF_MAX && Flags < 2 * cudaHostRegisterReadOnly));
  UNWARP_TRY(checkSafeUnderCapture());
  std::optional<Allocation> Known = findAllocation(Pointer);
  UNWARP_TRY(require(!Known || Known->Kind == MemoryKind::Registered));
  UNWARP_TRY(require(addAllocation({static_cast<char *>(Pointer), Bytes, MemoryKind::Registered,
                                    Flags, &currentContext()}),
                     cudaErrorHostMemoryAlreadyRegistered));
  addForeignBlock(Bytes);
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *Pointer) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Pointer));
  return freeWhenIdle(
      Pointer, [](const Allocation &Found) { return Found.Kind == MemoryKind::Registered; },
      cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void **Mapped, void *Pointer, unsigned Flags) {
  Allocation Found;
  UNWARP_TRY(require(!Flags));
  UNWARP_TRY(findHostAllocation(Pointer, Found));
  return answer(Mapped, Pointer);
}

cudaError_t cudaHostGetFlags(unsigned *Flags, void *Pointer) {
  Allocation Found;
  UNWARP_TRY(findHostAllocation(Pointer, Found));
  return answer(Flags, Found.Flags | cudaHostAllocMapped);
}

cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total) {
  UNWARP_TRY(enter());
  MemoryInfo Info = heapInfo();
  if (Free)
    *Free = Info.Free;
  if (Total)
    *Total = Info.Total;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Attributes, const void *Pointer) {
  void *Address = const_cast<void *>(Pointer);
  cudaPointerAttributes Result = {};
  if (std::optional<Allocation> Found = findAllocation(Pointer)) {
    Result.isManaged = Found->isManaged();
    Result.memoryType = Found->isHost() ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    Result.type = Result.isManaged ? cudaMemoryTypeManaged : Result.memoryType;
    Result.device = (Found->Owner ? *Found->Owner : currentContext()).Device;
    Result.devicePointer = Address;
    Result.hostPointer = Result.type == cudaMemoryTypeDevice ? nullptr : Address;
  } else {
    Result.device = cudaInvalidDeviceId;
    Result.hostPointer = Address;
  }
  return answer(Attributes, Result);
}
