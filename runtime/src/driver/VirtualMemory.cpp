// The driver API's virtual memory: reserved ranges are inaccessible mappings, and physical memory
// is an anonymous file.

#include "driver/Call.h"
#include "host/Allocations.h"
#include "host/Heap.h"
#include "host/Streams.h"
#include "support/Arithmetic.h"
#include "support/HandleTable.h"
#include "support/ProcessWide.h"

#include <bit>
#include <fcntl.h>
#include <map>
#include <span>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using namespace unwarp;

namespace unwarp {

struct PhysicalMemory {
  PhysicalMemory(int File, size_t Size, const CUmemAllocationProp &Properties)
      : File(File), Size(Size), Properties(Properties) {}
  PhysicalMemory(const PhysicalMemory &) = delete;
  PhysicalMemory &operator=(const PhysicalMemory &) = delete;
  ~PhysicalMemory() { close(File); }

  const int File;
  const size_t Size;
  const CUmemAllocationProp Properties;
  /// Its handle lives until no reference and no mapping is left. The reservations' lock guards
  /// this.
  unsigned References = 1, Mappings = 0;
};

struct Reservations {
  std::mutex Mutex;
  /// Each range's size, by its start.
  std::map<CUdeviceptr, size_t> Reserved, Mapped;

  struct Backing {
    CUmemGenericAllocationHandle Handle;
    std::array<CUmemAccess_flags, MaxDevices> Access = {};
  };
  /// For each mapping.
  std::map<CUdeviceptr, Backing> Backings;
  size_t WidestArray = 0;

  /// Pools reserve far more than they map. An array can reach from one mapping to another only
  /// through reserved addresses.
  void countWidestArray() {
    size_t Widest = 0;
    CUdeviceptr First = 0, End = 0;
    for (const auto &[Start, Bytes] : Mapped) {
      if (!First || !isReserved(End, Start - End))
        First = Start;
      End = Start + Bytes;
      Widest = std::max<size_t>(Widest, End - First);
    }
    addForeignBlock(Widest);
    removeForeignBlock(std::exchange(WidestArray, Widest));
  }

  const Backing *backingOf(CUdeviceptr Address) const {
    return hasMappings(Address, 1) ? &std::prev(Backings.upper_bound(Address))->second : nullptr;
  }

  bool isReserved(CUdeviceptr Start, size_t Bytes) const {
    for (CUdeviceptr Next = Start; Next - Start < Bytes;) {
      auto After = Reserved.upper_bound(Next);
      if (After == Reserved.begin() || std::prev(After)->first + std::prev(After)->second <= Next)
        return false;
      Next = std::prev(After)->first + std::prev(After)->second;
    }
    return true;
  }

  bool hasMappings(CUdeviceptr Start, size_t Bytes) const {
    auto After = Mapped.lower_bound(Start + Bytes);
    return After != Mapped.begin() && std::prev(After)->first + std::prev(After)->second > Start;
  }

  /// Whether whole mappings make up the range.
  bool isMapped(CUdeviceptr Start, size_t Bytes) const {
    CUdeviceptr Next = Start;
    for (auto Found = Mapped.find(Next); Found != Mapped.end() && Next - Start < Bytes;
         Found = Mapped.find(Next))
      Next += Found->second;
    return Bytes && Next - Start == Bytes;
  }
};

} // namespace unwarp

namespace {

using PhysicalTable = HandleTable<CUmemGenericAllocationHandle, PhysicalMemory>;

constexpr size_t Granularity = 2 << 20;
constexpr int Unbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

template <class User> CUresult withReservations(User Use) {
  return afterInit([&] {
    Reservations &All = processWide<Reservations>();
    std::lock_guard Lock(All.Mutex);
    return Use(All);
  });
}

cudaError_t findPhysical(CUmemGenericAllocationHandle Handle,
                         std::shared_ptr<PhysicalMemory> &Found) {
  Found = PhysicalTable::find(Handle);
  return require(Found != nullptr);
}

cudaError_t dropHold(CUmemGenericAllocationHandle Handle, unsigned PhysicalMemory::*Holds) {
  std::shared_ptr<PhysicalMemory> Found;
  UNWARP_TRY(findPhysical(Handle, Found));
  UNWARP_TRY(require((*Found).*Holds));
  --((*Found).*Holds);
  if (!Found->References && !Found->Mappings)
    PhysicalTable::remove(Handle);
  return cudaSuccess;
}

cudaError_t checkProperties(const CUmemAllocationProp *Properties) {
  UNWARP_TRY(require(Properties && Properties->type == CU_MEM_ALLOCATION_TYPE_PINNED &&
                     Properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE));
  UNWARP_TRY(require(Properties->requestedHandleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                     cudaErrorNotSupported));
  return checkDevice(Properties->location.id);
}

/// Maps more than is needed, and trims it to an aligned range.
char *reserveAligned(CUdeviceptr Wanted, size_t Bytes, size_t Alignment) {
  if (Wanted && Wanted % Alignment == 0) {
    void *Exact = mmap(toPointer(Wanted), Bytes, PROT_NONE, Unbacked | MAP_FIXED_NOREPLACE, -1, 0);
    if (Exact != MAP_FAILED)
      return static_cast<char *>(Exact);
  }
  void *Wide = mmap(nullptr, Bytes + Alignment, PROT_NONE, Unbacked, -1, 0);
  if (Wide == MAP_FAILED)
    return nullptr;
  size_t Before = roundUp(toAddress(Wide), Alignment) - toAddress(Wide);
  char *Start = static_cast<char *>(Wide) + Before;
  if (Before)
    munmap(Wide, Before);
  munmap(Start + Bytes, Alignment - Before);
  return Start;
}

} // namespace

CUresult cuMemGetAllocationGranularity(size_t *Bytes, const CUmemAllocationProp *Properties,
                                       CUmemAllocationGranularity_flags /*Option*/) {
  return afterInit([&] {
    UNWARP_TRY(checkProperties(Properties));
    return answer(Bytes, Granularity);
  });
}

CUresult cuMemAddressReserve(CUdeviceptr *Pointer, size_t Bytes, size_t Alignment,
                             CUdeviceptr Wanted, unsigned long long Flags) {
  return withReservations([&](Reservations &All) {
    UNWARP_TRY(require(Pointer && Bytes && Bytes % Granularity == 0 && Bytes <= PTRDIFF_MAX &&
                       std::popcount(Alignment) <= 1 && !Flags));
    char *Start = reserveAligned(Wanted, Bytes, std::max(Alignment, Granularity));
    UNWARP_TRY(require(Start, cudaErrorMemoryAllocation));
    All.Reserved[toAddress(Start)] = Bytes;
    return answer(Pointer, toAddress(Start));
  });
}

CUresult cuMemAddressFree(CUdeviceptr Pointer, size_t Bytes) {
  return withReservations([&](Reservations &All) {
    auto Found = All.Reserved.find(Pointer);
    UNWARP_TRY(require(Found != All.Reserved.end() && Found->second == Bytes &&
                       !All.hasMappings(Pointer, Bytes)));
    All.Reserved.erase(Found);
    return require(!munmap(toPointer(Pointer), Bytes), cudaErrorOperatingSystem);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *Handle, size_t Bytes,
                     const CUmemAllocationProp *Properties, unsigned long long Flags) {
  return afterInit([&] {
    UNWARP_TRY(checkProperties(Properties));
    UNWARP_TRY(require(Handle && Bytes && Bytes % Granularity == 0 && !Flags));
    UNWARP_TRY(require(Bytes <= std::min(heapInfo().Free, systemMemory().Free),
                       cudaErrorMemoryAllocation));
    CUmemAllocationProp Granted = *Properties;
    Granted.allocFlags = {};
    auto Made =
        std::make_shared<PhysicalMemory>(memfd_create("cuMemCreate", MFD_CLOEXEC), Bytes, Granted);
    UNWARP_TRY(require(!posix_fallocate(Made->File, 0, static_cast<off_t>(Bytes)),
                       cudaErrorMemoryAllocation));
    return answer(Handle, PhysicalTable::add(std::move(Made)));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle Handle) {
  return withReservations(
      [&](Reservations &) { return dropHold(Handle, &PhysicalMemory::References); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *Handle, void *Pointer) {
  return withReservations([&](const Reservations &All) {
    const Reservations::Backing *Found = All.backingOf(toAddress(Pointer));
    UNWARP_TRY(require(Handle && Found));
    ++PhysicalTable::find(Found->Handle)->References;
    return answer(Handle, Found->Handle);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *Properties,
                                                CUmemGenericAllocationHandle Handle) {
  return afterInit([&] {
    std::shared_ptr<PhysicalMemory> Found;
    UNWARP_TRY(findPhysical(Handle, Found));
    return answer(Properties, Found->Properties);
  });
}

CUresult cuMemExportToShareableHandle(void *Shared, CUmemGenericAllocationHandle Handle,
                                      CUmemAllocationHandleType Type, unsigned long long Flags) {
  return afterInit([&] {
    std::shared_ptr<PhysicalMemory> Found;
    UNWARP_TRY(findPhysical(Handle, Found));
    UNWARP_TRY(require(Shared && !Flags && Type && Type == Found->Properties.requestedHandleTypes));
    int File = dup(Found->File);
    UNWARP_TRY(require(File >= 0, cudaErrorOperatingSystem));
    return answer(static_cast<int *>(Shared), File);
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *Handle, void *Shared,
                                        CUmemAllocationHandleType Type) {
  return afterInit([&] {
    auto File = static_cast<int>(toAddress(Shared));
    struct stat Status = {};
    UNWARP_TRY(require(Type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, cudaErrorNotSupported));
    UNWARP_TRY(require(Handle && !fstat(File, &Status)));
    CUmemAllocationProp Properties = {
        CU_MEM_ALLOCATION_TYPE_PINNED, Type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, nullptr, {}};
    return answer(Handle, PhysicalTable::add(std::make_shared<PhysicalMemory>(
                              fcntl(File, F_DUPFD_CLOEXEC, 0), Status.st_size, Properties)));
  });
}

CUresult cuMemMap(CUdeviceptr Pointer, size_t Bytes, size_t Offset,
                  CUmemGenericAllocationHandle Handle, unsigned long long Flags) {
  return withReservations([&](Reservations &All) {
    std::shared_ptr<PhysicalMemory> Found;
    UNWARP_TRY(findPhysical(Handle, Found));
    UNWARP_TRY(require(Bytes && (Pointer | Bytes | Offset) % Granularity == 0 && !Flags &&
                       Offset <= Found->Size && Bytes <= Found->Size - Offset &&
                       All.isReserved(Pointer, Bytes) && !All.hasMappings(Pointer, Bytes)));
    UNWARP_TRY(require(mmap(toPointer(Pointer), Bytes, PROT_NONE, MAP_SHARED | MAP_FIXED,
                            Found->File, static_cast<off_t>(Offset)) != MAP_FAILED,
                       cudaErrorMemoryAllocation));
    All.Mapped[Pointer] = Bytes;
    All.Backings[Pointer] = {Handle};
    All.countWidestArray();
    ++Found->Mappings;
    return cudaSuccess;
  });
}

CUresult cuMemUnmap(CUdeviceptr Pointer, size_t Bytes) {
  UNWARP_TRY(afterInit(checkMayWait));
  waitForAll(nullptr);
  return withReservations([&](Reservations &All) {
    UNWARP_TRY(require(All.isMapped(Pointer, Bytes)));
    for (auto Next = All.Mapped.find(Pointer);
         Next != All.Mapped.end() && Next->first < Pointer + Bytes; Next = All.Mapped.erase(Next)) {
      removeAllocation(toPointer(Next->first), MemoryKind::Mapped);
      dropHold(All.Backings.extract(Next->first).mapped().Handle, &PhysicalMemory::Mappings);
    }
    All.countWidestArray();
    return require(mmap(toPointer(Pointer), Bytes, PROT_NONE, Unbacked | MAP_FIXED, -1, 0) !=
                       MAP_FAILED,
                   cudaErrorOperatingSystem);
  });
}

CUresult cuMemSetAccess(CUdeviceptr Pointer, size_t Bytes, const CUmemAccessDesc *Accesses,
                        size_t Count) {
  return withReservations([&](Reservations &All) {
    UNWARP_TRY(require(Accesses && Count && All.isMapped(Pointer, Bytes)));
    // The devices share one page table, so each gets what any is granted.
    int Granted = 0;
    for (const CUmemAccessDesc &Access : std::span(Accesses, Count)) {
      UNWARP_TRY(checkDevice(Access.location.id));
      Granted |= Access.flags;
    }
    static_assert(CU_MEM_ACCESS_FLAGS_PROT_READWRITE == (PROT_READ | PROT_WRITE));
    UNWARP_TRY(require(Granted <= CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
    UNWARP_TRY(require(!mprotect(toPointer(Pointer), Bytes, Granted), cudaErrorOperatingSystem));
    Context &Owner = primaryContext(Accesses->location.id);
    for (CUdeviceptr Next = Pointer; Next < Pointer + Bytes; Next += All.Mapped[Next]) {
      auto *Base = static_cast<char *>(toPointer(Next));
      Reservations::Backing &Backed = All.Backings.at(Next);
      for (const CUmemAccessDesc &Access : std::span(Accesses, Count))
        Backed.Access[Access.location.id] = Access.flags;
      unsigned HandleTypes = PhysicalTable::find(Backed.Handle)->Properties.requestedHandleTypes;
      if (Granted)
        addAllocation({Base, All.Mapped[Next], MemoryKind::Mapped, HandleTypes, &Owner});
      else
        removeAllocation(Base, MemoryKind::Mapped);
    }
    return cudaSuccess;
  });
}

CUresult cuMemGetAccess(unsigned long long *Flags, const CUmemLocation *Location,
                        CUdeviceptr Pointer) {
  return withReservations([&](const Reservations &All) {
    const Reservations::Backing *Found = All.backingOf(Pointer);
    UNWARP_TRY(require(Found && Location && Location->type == CU_MEM_LOCATION_TYPE_DEVICE));
    UNWARP_TRY(checkDevice(Location->id));
    return answer(Flags, Found->Access[Location->id]);
  });
}
