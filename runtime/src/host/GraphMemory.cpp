#include "host/GraphMemory.h"

#include "host/Allocations.h"
#include "host/Heap.h"
#include "support/ProcessWide.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

namespace unwarp {

struct GraphMemories {
  std::mutex Mutex;
  std::unordered_map<const void *, std::weak_ptr<GraphMemory>> ByBase;
  std::array<uint64_t, MaxDevices> Bytes = {}, MostBytes = {};
};

cudaError_t GraphMemory::create(int Device, size_t Size, std::shared_ptr<GraphMemory> &Made) {
  UNWARP_TRY(checkDevice(Device));
  UNWARP_TRY(require(Size));
  char *Base = allocateBlock(Size);
  UNWARP_TRY(require(Base, cudaErrorMemoryAllocation));
  addAllocation({Base, Size, MemoryKind::Graph, 0, &primaryContext(Device)});
  Made = std::make_shared<GraphMemory>(Device, Base, Size);

  GraphMemories &All = processWide<GraphMemories>();
  std::lock_guard Lock(All.Mutex);
  All.ByBase[Base] = Made;
  All.Bytes[Device] += Size;
  All.MostBytes[Device] = std::max(All.MostBytes[Device], All.Bytes[Device]);
  return cudaSuccess;
}

std::shared_ptr<GraphMemory> GraphMemory::find(const void *Base) {
  GraphMemories &All = processWide<GraphMemories>();
  std::lock_guard Lock(All.Mutex);
  auto Found = All.ByBase.find(Base);
  return Found == All.ByBase.end() ? nullptr : Found->second.lock();
}

GraphMemory::~GraphMemory() {
  GraphMemories &All = processWide<GraphMemories>();
  std::lock_guard Lock(All.Mutex);
  All.ByBase.erase(Base);
  All.Bytes[Device] -= Size;
  removeAllocation(Base, MemoryKind::Graph);
  releaseBlock(Base, Size);
}

bool GraphMemory::isLive() const {
  std::lock_guard Lock(processWide<GraphMemories>().Mutex);
  return WhileLive != nullptr;
}

bool GraphMemory::setLive(bool Live) {
  std::shared_ptr<GraphMemory> Before = Live ? shared_from_this() : nullptr;
  std::lock_guard Lock(processWide<GraphMemories>().Mutex);
  WhileLive.swap(Before);
  return Before != nullptr;
}

bool freeGraphMemory(void *Pointer, Stream *After) {
  std::shared_ptr<GraphMemory> Freed = GraphMemory::find(Pointer);
  if (!Freed || !Freed->setLive(false))
    return false;
  if (check::isOn())
    check::freeInOrder(After, Freed->Base, Freed->Size);
  if (After)
    schedule(*After, keepAlive(Freed));
  return true;
}

} // namespace unwarp

cudaError_t cudaDeviceGetGraphMemAttribute(int Ordinal, cudaGraphMemAttributeType Attribute,
                                           void *Value) {
  using namespace unwarp;
  UNWARP_TRY(checkDevice(Ordinal));
  UNWARP_TRY(require(static_cast<unsigned>(Attribute) <= cudaGraphMemAttrReservedMemHigh));
  bool High =
      Attribute == cudaGraphMemAttrUsedMemHigh || Attribute == cudaGraphMemAttrReservedMemHigh;
  GraphMemories &All = processWide<GraphMemories>();
  std::lock_guard Lock(All.Mutex);
  return answer(static_cast<uint64_t *>(Value), (High ? All.MostBytes : All.Bytes)[Ordinal]);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int Ordinal, cudaGraphMemAttributeType Attribute,
                                           void *Value) {
  using namespace unwarp;
  UNWARP_TRY(checkDevice(Ordinal));
  // A high-water mark can only be reset.
  UNWARP_TRY(require(
      (Attribute == cudaGraphMemAttrUsedMemHigh || Attribute == cudaGraphMemAttrReservedMemHigh) &&
      Value && !*static_cast<uint64_t *>(Value)));
  GraphMemories &All = processWide<GraphMemories>();
  std::lock_guard Lock(All.Mutex);
  return answer(&All.MostBytes[Ordinal], All.Bytes[Ordinal]);
}

// Graphs reserve nothing beyond what they use.
cudaError_t cudaDeviceGraphMemTrim(int Ordinal) { return unwarp::checkDevice(Ordinal); }
