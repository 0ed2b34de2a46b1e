// The driver API's questions about pointers.

#include "driver/Call.h"
#include "host/Allocations.h"
#include "host/Pools.h"

using namespace unwarp;

namespace {

/// Memory that we do not know is `Found` as an empty allocation, and has the answers for no memory.
cudaError_t describePointer(void *Value, CUpointer_attribute Attribute, CUdeviceptr Address,
                            const Allocation &Found) {
  auto Number = [&](unsigned Answer) { return answer(static_cast<unsigned *>(Value), Answer); };
  auto Wide = [&](uint64_t Answer) { return answer(static_cast<uint64_t *>(Value), Answer); };
  const bool IsKnown = Found.Base;
  const Context *Owner = Found.Owner ? Found.Owner : ThisThread.Current;
  switch (Attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return Wide(IsKnown && Found.Kind != MemoryKind::Pooled ? toAddress(Owner) : 0);
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return Number(!IsKnown ? 0 : Found.isHost() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return Wide(IsKnown ? Address : 0);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return Wide(!IsKnown || Found.isHost() || Found.isManaged() ? Address : 0);
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    return Number(Found.SynchronizesCopies || Found.isManaged());
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
  case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
    return Wide(Found.Id ? Found.Id : toAddress(Found.Base));
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return Number(Found.isManaged());
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return Number(!IsKnown ? CU_DEVICE_INVALID : Owner ? Owner->Device : 0);
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    return Number(IsKnown && Found.Kind == MemoryKind::Device);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
    return Wide(toAddress(Found.Base));
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
    return Wide(Found.Size);
  case CU_POINTER_ATTRIBUTE_MAPPED:
    return Number(IsKnown);
  case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    return Number(Found.Kind == MemoryKind::Mapped ? Found.Flags : 0);
  case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
    return Number(0);
  case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    return Number(IsKnown ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE : 0);
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
    return Wide(toAddress(poolOf(Found.Base)));
  default:
    return cudaErrorInvalidValue;
  }
}

} // namespace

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
  return afterInit([&] {
    std::optional<Allocation> Found = findAllocation(toPointer(Pointer));
    UNWARP_TRY(require(Found && (Attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER ||
                                 Found->isHost() || Found->isManaged())));
    return describePointer(Value, Attribute, Pointer, *Found);
  });
}

CUresult cuPointerGetAttributes(unsigned Count, CUpointer_attribute *Attributes, void **Values,
                                CUdeviceptr Pointer) {
  return afterInit([&] {
    UNWARP_TRY(require(Count && Attributes && Values));
    const Allocation Found = findAllocation(toPointer(Pointer)).value_or(Allocation());
    for (unsigned I = 0; I < Count; ++I)
      UNWARP_TRY(describePointer(Values[I], Attributes[I], Pointer, Found));
    return cudaSuccess;
  });
}

CUresult cuPointerSetAttribute(const void *Value, CUpointer_attribute Attribute,
                               CUdeviceptr Pointer) {
  return afterInit([&] {
    std::optional<Allocation> Found = findAllocation(toPointer(Pointer));
    UNWARP_TRY(require(Found && Value && Attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS));
    setSynchronizesCopies(Found->Base, *static_cast<const unsigned *>(Value));
    return cudaSuccess;
  });
}
