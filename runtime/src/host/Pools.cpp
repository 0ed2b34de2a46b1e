#include "host/Pools.h"

#include "host/Allocations.h"
#include "host/Capture.h"
#include "host/GraphMemory.h"
#include "host/Heap.h"
#include "host/Streams.h"
#include "support/HandleTable.h"
#include "support/ProcessWide.h"
#include "support/Unscanned.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <map>

using namespace unwarp;

namespace unwarp {

/// What a pool's memory is like, and where it lies. The host is cudaCpuDeviceId.
struct PoolPlace {
  MemoryKind Kind;
  int Ordinal;

  auto operator<=>(const PoolPlace &) const = default;
};

/// All of a pool but its constants is guarded by the lock of `Pools`.
struct Pool {
  struct FreedBlock {
    char *Base;
    /// Until this is reached, only its stream may use the block again.
    Mark Freed;
  };

  Pool(PoolPlace Place, size_t MaxSize) : Place(Place), MaxSize(MaxSize) {
    if (Place.Ordinal != cudaCpuDeviceId)
      Access[Place.Ordinal] = cudaMemAccessFlagsProtReadWrite;
  }
  Pool(const Pool &) = delete;
  Pool &operator=(const Pool &) = delete;
  ~Pool() {
    for (auto &[Size, Block] : Spare)
      releaseBlock(Block.Base, Size);
  }

  /// Gives back spare blocks that no work uses, until at most `Bytes` are reserved.
  void trim(uint64_t Bytes) {
    for (auto Block = Spare.begin(); Block != Spare.end() && Reserved > Bytes;) {
      if (!isReached(Block->second.Freed)) {
        ++Block;
        continue;
      }
      releaseBlock(Block->second.Base, Block->first);
      Reserved -= Block->first;
      Block = Spare.erase(Block);
    }
  }

  /// Returns a block and its size, or null.
  std::pair<char *, size_t> take(size_t Bytes, const Stream &User) {
    for (auto Block = Spare.lower_bound(Bytes); Block != Spare.end() && Block->first / 2 <= Bytes;
         ++Block)
      if (Block->second.Freed.On.get() == &User || isReached(Block->second.Freed)) {
        std::pair Reused(Block->second.Base, Block->first);
        Spare.erase(Block);
        return Reused;
      }
    char *Fresh = grow(Bytes);
    if (!Fresh) {
      trim(0);
      Fresh = grow(Bytes);
    }
    return {Fresh, Bytes};
  }

  char *grow(size_t Bytes) {
    bool Fits = !MaxSize || (Bytes <= MaxSize && Reserved <= MaxSize - Bytes);
    char *Fresh = Fits ? allocateBlock(Bytes, Place.Kind) : nullptr;
    if (Fresh) {
      Reserved += Bytes;
      ReservedHigh = std::max(ReservedHigh, Reserved);
    }
    return Fresh;
  }

  const PoolPlace Place;
  const size_t MaxSize;
  std::multimap<size_t, FreedBlock> Spare;
  uint64_t ReleaseThreshold = 0, Reserved = 0, ReservedHigh = 0, Used = 0, UsedHigh = 0;
  std::array<int, 3> ReusePolicies = {1, 1, 1};
  std::array<cudaMemAccessFlags, MaxDevices> Access = {};
};

struct Pools {
  struct LiveBlock {
    std::shared_ptr<Pool> From;
    size_t Size;
  };

  std::mutex Mutex;
  UnscannedMap<void *, LiveBlock> Live;
  std::map<PoolPlace, cudaMemPool_t> Default, Current;
};

} // namespace unwarp

namespace {

using PoolTable = HandleTable<cudaMemPool_t, Pool>;

Pools &pools() { return processWide<Pools>(); }

/// The lock must be held.
cudaMemPool_t defaultPool(PoolPlace Place) {
  cudaMemPool_t &Handle = pools().Default[Place];
  if (!Handle)
    Handle = PoolTable::add(std::make_shared<Pool>(Place, 0));
  return Handle;
}

cudaError_t findPlace(const cudaMemLocation *Location, cudaMemAllocationType Type,
                      PoolPlace &Place) {
  bool IsManaged = Type == cudaMemAllocationTypeManaged;
  UNWARP_TRY(require(Location && (IsManaged || Type == cudaMemAllocationTypePinned)));
  if (Location->type == cudaMemLocationTypeDevice) {
    Place = {IsManaged ? MemoryKind::Managed : MemoryKind::Device, Location->id};
    return checkDevice(Location->id);
  }
  Place = {IsManaged ? MemoryKind::Managed : MemoryKind::Pinned, cudaCpuDeviceId};
  return require(Location->type == cudaMemLocationTypeHost ||
                 Location->type == cudaMemLocationTypeHostNuma ||
                 (IsManaged && Location->type == cudaMemLocationTypeNone));
}

/// Calls `Use` with the pool, under the lock.
template <class User> cudaError_t withPool(cudaMemPool_t Handle, User Use) {
  UNWARP_TRY(enter());
  UNWARP_TRY(checkSafeUnderCapture());
  std::shared_ptr<Pool> Found = PoolTable::find(Handle);
  UNWARP_TRY(require(Found != nullptr));
  std::lock_guard Lock(pools().Mutex);
  return Use(*Found);
}

uint64_t *counterFor(Pool &Counted, cudaMemPoolAttr Attribute) {
  switch (Attribute) {
  case cudaMemPoolAttrReleaseThreshold:
    return &Counted.ReleaseThreshold;
  case cudaMemPoolAttrReservedMemCurrent:
    return &Counted.Reserved;
  case cudaMemPoolAttrReservedMemHigh:
    return &Counted.ReservedHigh;
  case cudaMemPoolAttrUsedMemCurrent:
    return &Counted.Used;
  case cudaMemPoolAttrUsedMemHigh:
    return &Counted.UsedHigh;
  default:
    return nullptr;
  }
}

int *policyFor(Pool &Governed, cudaMemPoolAttr Attribute) {
  size_t Index = Attribute - cudaMemPoolReuseFollowEventDependencies;
  return Index < Governed.ReusePolicies.size() ? &Governed.ReusePolicies[Index] : nullptr;
}

cudaError_t checkDeviceLocation(const cudaMemLocation &Location) {
  UNWARP_TRY(require(Location.type == cudaMemLocationTypeDevice));
  return checkDevice(Location.id);
}

} // namespace

bool unwarp::freePooled(void *Pointer, Stream *After) {
  std::optional<Allocation> Freed = removeAllocation(Pointer, MemoryKind::Pooled);
  if (!Freed)
    return false;
  if (check::isOn())
    check::freeInOrder(After, Freed->Base, Freed->Size);
  Mark Point = After ? schedule(*After, Work()) : Mark();
  std::unique_lock Lock(pools().Mutex);
  Pools::LiveBlock Block = std::move(pools().Live.extract(Pointer).mapped());
  Block.From->Used -= Freed->Size;
  Block.From->Spare.emplace(Block.Size, Pool::FreedBlock{Freed->Base, std::move(Point)});
  Lock.unlock();

  // Holding the pool keeps a destroyed one from releasing the block too early.
  auto Trim = [From = Block.From](const WorkSite &) {
    std::lock_guard Lock(pools().Mutex);
    From->trim(From->ReleaseThreshold);
  };
  if (After)
    schedule(*After, Task{Trim, Task::Records});
  else
    Trim({*Freed->Owner, 0});
  return true;
}

cudaMemPool_t unwarp::poolOf(void *Pointer) {
  std::lock_guard Lock(pools().Mutex);
  auto Found = pools().Live.find(Pointer);
  return Found == pools().Live.end() ? nullptr : PoolTable::handleOf(*Found->second.From);
}

void unwarp::trimPools(int Device) {
  std::vector<std::shared_ptr<Pool>> All = PoolTable::all();
  std::lock_guard Lock(pools().Mutex);
  for (const std::shared_ptr<Pool> &Each : All)
    if (Each->Place.Ordinal == Device)
      Each->trim(0);
}

cudaError_t cudaMallocAsync(void **Pointer, size_t Bytes, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  cudaMemPool_t Current = nullptr;
  UNWARP_TRY(enterStream(Stream, Target));
  UNWARP_TRY(cudaDeviceGetMemPool(&Current, Target->Owner.Device));
  return cudaMallocFromPoolAsync(Pointer, Bytes, Current, Stream);
}

cudaError_t cudaMallocFromPoolAsync(void **Pointer, size_t Bytes, cudaMemPool_t Pool,
                                    cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  std::shared_ptr<unwarp::Pool> From = PoolTable::find(Pool);
  UNWARP_TRY(require(Pointer && From));
  *Pointer = nullptr;
  if (!Bytes)
    return cudaSuccess;
  auto [Kind, Device] = From->Place;
  if (Device == cudaCpuDeviceId)
    Device = Target->Owner.Device;
  if (Target->IsCapturing) {
    UNWARP_TRY(require(Kind == MemoryKind::Device, cudaErrorNotSupported));
    Planned New = planAllocation(Device, Bytes);
    std::shared_ptr<GraphMemory> Memory = New.Does.Memory;
    UNWARP_TRY(captureNode(*Target, std::move(New)));
    return answer(Pointer, Memory->Base);
  }
  UNWARP_TRY(checkSafeUnderCapture());

  std::unique_lock Lock(pools().Mutex);
  auto [Base, Size] = From->take(Bytes, *Target);
  UNWARP_TRY(require(Base, cudaErrorMemoryAllocation));
  From->Used += Bytes;
  From->UsedHigh = std::max(From->UsedHigh, From->Used);
  pools().Live.emplace(Base, Pools::LiveBlock{From, Size});
  Lock.unlock();
  const Allocation Made{Base, Bytes, MemoryKind::Pooled, 0, &primaryContext(Device), Kind};
  addAllocation(Made);
  if (check::isOn())
    check::allocateInOrder(*Target, Made);
  return answer(Pointer, Base);
}

cudaError_t cudaFreeAsync(void *Pointer, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  if (!Pointer)
    return cudaSuccess;
  if (Target->IsCapturing)
    return captureNode(*Target, planFree(Pointer));
  UNWARP_TRY(checkImplicitCapture(*Target));
  UNWARP_TRY(checkSafeUnderCapture());
  if (freePooled(Pointer, Target.get()) || freeGraphMemory(Pointer, Target.get()))
    return cudaSuccess;
  std::optional<Allocation> Freed = findAllocation(Pointer);
  UNWARP_TRY(require(!Freed || !Freed->isManaged(), cudaErrorNotSupported));
  Freed = removeAllocation(Pointer, MemoryKind::Device);
  UNWARP_TRY(require(Freed.has_value()));
  if (check::isOn())
    check::freeInOrder(Target.get(), Freed->Base, Freed->Size);
  auto Release = [Block = *Freed](const WorkSite &) { releaseBlock(Block.Base, Block.Size); };
  return submit(*Target, Task{Release, Task::Records});
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *Pool, const cudaMemPoolProps *Properties) {
  UNWARP_TRY(enter());
  UNWARP_TRY(checkSafeUnderCapture());
  PoolPlace Place = {};
  UNWARP_TRY(require(Pool && Properties));
  UNWARP_TRY(findPlace(&Properties->location, Properties->allocType, Place));
  UNWARP_TRY(require(Properties->handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported));
  return answer(Pool, PoolTable::add(std::make_shared<unwarp::Pool>(Place, Properties->maxSize)));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t Pool) {
  return withPool(Pool, [&](const unwarp::Pool &Found) {
    UNWARP_TRY(require(Pool != pools().Default[Found.Place]));
    if (pools().Current[Found.Place] == Pool)
      pools().Current[Found.Place] = nullptr;
    PoolTable::remove(Pool);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t Pool, size_t BytesToKeep) {
  return withPool(Pool, [&](unwarp::Pool &Found) {
    Found.trim(BytesToKeep);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t Pool, cudaMemPoolAttr Attribute, void *Value) {
  return withPool(Pool, [&](unwarp::Pool &Found) {
    if (const int *Policy = policyFor(Found, Attribute))
      return answer(static_cast<int *>(Value), *Policy);
    const uint64_t *Counter = counterFor(Found, Attribute);
    UNWARP_TRY(require(Counter));
    return answer(static_cast<uint64_t *>(Value), *Counter);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t Pool, cudaMemPoolAttr Attribute, void *Value) {
  return withPool(Pool, [&](unwarp::Pool &Found) {
    UNWARP_TRY(require(Value));
    if (int *Policy = policyFor(Found, Attribute))
      return answer(Policy, *static_cast<int *>(Value));
    uint64_t Given = *static_cast<uint64_t *>(Value);
    if (Attribute == cudaMemPoolAttrReleaseThreshold)
      return answer(&Found.ReleaseThreshold, Given);
    // A high-water mark can only be reset.
    if (Attribute == cudaMemPoolAttrReservedMemHigh && !Given)
      return answer(&Found.ReservedHigh, Found.Reserved);
    if (Attribute == cudaMemPoolAttrUsedMemHigh && !Given)
      return answer(&Found.UsedHigh, Found.Used);
    return fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *Flags, cudaMemPool_t Pool,
                                 cudaMemLocation *Location) {
  UNWARP_TRY(require(Location));
  UNWARP_TRY(checkDeviceLocation(*Location));
  return withPool(
      Pool, [&](const unwarp::Pool &Found) { return answer(Flags, Found.Access[Location->id]); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t Pool, const cudaMemAccessDesc *Accesses,
                                 size_t Count) {
  UNWARP_TRY(require(Accesses || !Count));
  return withPool(Pool, [&](unwarp::Pool &Found) {
    for (size_t I = 0; I < Count; ++I) {
      UNWARP_TRY(checkDeviceLocation(Accesses[I].location));
      Found.Access[Accesses[I].location.id] = Accesses[I].flags;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *Pool, cudaMemLocation *Location,
                                     cudaMemAllocationType Type) {
  PoolPlace Place = {};
  UNWARP_TRY(findPlace(Location, Type, Place));
  std::lock_guard Lock(pools().Mutex);
  return answer(Pool, defaultPool(Place));
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *Pool, cudaMemLocation *Location,
                              cudaMemAllocationType Type) {
  PoolPlace Place = {};
  UNWARP_TRY(findPlace(Location, Type, Place));
  std::lock_guard Lock(pools().Mutex);
  cudaMemPool_t Current = pools().Current[Place];
  return answer(Pool, Current ? Current : defaultPool(Place));
}

cudaError_t cudaMemSetMemPool(cudaMemLocation *Location, cudaMemAllocationType Type,
                              cudaMemPool_t Pool) {
  PoolPlace Place = {};
  UNWARP_TRY(findPlace(Location, Type, Place));
  return withPool(Pool, [&](const unwarp::Pool &Found) {
    UNWARP_TRY(require(Found.Place == Place));
    return answer(&pools().Current[Place], Pool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *Pool, int Ordinal) {
  cudaMemLocation Location = {cudaMemLocationTypeDevice, Ordinal};
  return cudaMemGetDefaultMemPool(Pool, &Location, cudaMemAllocationTypePinned);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *Pool, int Ordinal) {
  cudaMemLocation Location = {cudaMemLocationTypeDevice, Ordinal};
  return cudaMemGetMemPool(Pool, &Location, cudaMemAllocationTypePinned);
}

cudaError_t cudaDeviceSetMemPool(int Ordinal, cudaMemPool_t Pool) {
  cudaMemLocation Location = {cudaMemLocationTypeDevice, Ordinal};
  return cudaMemSetMemPool(&Location, cudaMemAllocationTypePinned, Pool);
}
