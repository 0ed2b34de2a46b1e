// Hints about where managed memory should live. There is one place, so they are only remembered.

#include "host/Allocations.h"
#include "host/Capture.h"
#include "host/Streams.h"
#include "host/Transfers.h"
#include "support/Arithmetic.h"
#include "support/ProcessWide.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bitset>
#include <map>

using namespace unwarp;

namespace unwarp {

struct PageHints {
  static constexpr cudaMemLocation Nowhere = {cudaMemLocationTypeInvalid, cudaInvalidDeviceId};

  /// Keeps what holds for `Other` too.
  void intersect(const PageHints &Other) {
    auto Common = [](cudaMemLocation A, cudaMemLocation B) {
      return A.type == B.type && A.id == B.id ? A : Nowhere;
    };
    *this = {ReadMostly && Other.ReadMostly, Common(Preferred, Other.Preferred),
             Common(Prefetched, Other.Prefetched), AccessedBy & Other.AccessedBy};
  }

  bool ReadMostly = false;
  cudaMemLocation Preferred = Nowhere, Prefetched = Nowhere;
  /// The devices, and then the host.
  std::bitset<MaxDevices + 1> AccessedBy = {};
};

struct ManagedHints {
  struct OfAllocation {
    uint64_t Id = 0;
    /// Each holds from its offset up to the next one's.
    std::map<size_t, PageHints> Runs = {{0, {}}};
  };

  std::mutex Mutex;
  std::map<const void *, OfAllocation> ByBase;
};

} // namespace unwarp

namespace {

cudaError_t findManaged(const void *Pointer, size_t Bytes, Allocation &Found) {
  UNWARP_TRY(enter());
  std::optional<Allocation> Known = findAllocation(Pointer);
  UNWARP_TRY(require(Known && Known->isManaged() && Bytes <= Known->bytesFrom(Pointer)));
  return answer(&Found, *Known);
}

/// Calls `Visit` with the hints of the pages that a range touches.
template <class Visitor> cudaError_t forEachHint(const void *Pointer, size_t Bytes, Visitor Visit) {
  constexpr size_t Page = 4096;
  Allocation Found;
  UNWARP_TRY(findManaged(Pointer, Bytes, Found));
  ManagedHints &All = processWide<ManagedHints>();
  std::lock_guard Lock(All.Mutex);
  ManagedHints::OfAllocation &Known = All.ByBase[Found.Base];
  if (Known.Id != Found.Id)
    Known = {Found.Id};
  auto SplitAt = [&](size_t At) {
    return Known.Runs.try_emplace(At, std::prev(Known.Runs.upper_bound(At))->second).first;
  };
  size_t Offset = Found.Size - Found.bytesFrom(Pointer);
  auto End = SplitAt(roundUp(Offset + Bytes, Page));
  for (auto Run = SplitAt(Offset / Page * Page); Run != End; ++Run)
    Visit(Run->second);
  return cudaSuccess;
}

/// Also gives the host the number that queries report.
cudaError_t checkLocation(cudaMemLocation &Location) {
  if (Location.type == cudaMemLocationTypeDevice)
    return checkDevice(Location.id);
  if (Location.type == cudaMemLocationTypeHost)
    Location.id = cudaCpuDeviceId;
  if (Location.type == cudaMemLocationTypeHostNumaCurrent)
    Location = {cudaMemLocationTypeHostNuma, 0};
  return require(Location.type == cudaMemLocationTypeHost ||
                 Location.type == cudaMemLocationTypeHostNuma);
}

int ordinalOf(cudaMemLocation Location) {
  return Location.type == cudaMemLocationTypeHostNuma ? cudaCpuDeviceId : Location.id;
}

void listAccessors(const PageHints &Hints, std::span<int> Ordinals) {
  std::ranges::fill(Ordinals, cudaInvalidDeviceId);
  for (size_t Each = 0, Listed = 0; Each <= MaxDevices && Listed < Ordinals.size(); ++Each)
    if (Hints.AccessedBy[Each])
      Ordinals[Listed++] = Each == MaxDevices ? cudaCpuDeviceId : static_cast<int>(Each);
}

} // namespace

cudaError_t cudaMemAdvise(const void *Pointer, size_t Bytes, cudaMemoryAdvise Advice,
                          cudaMemLocation Location) {
  Allocation Found;
  UNWARP_TRY(findManaged(Pointer, Bytes, Found));
  UNWARP_TRY(checkSafeUnderCapture());
  UNWARP_TRY(require(Bytes && Advice >= cudaMemAdviseSetReadMostly &&
                     Advice <= cudaMemAdviseUnsetAccessedBy));
  if (Advice == cudaMemAdviseSetPreferredLocation || Advice >= cudaMemAdviseSetAccessedBy)
    UNWARP_TRY(checkLocation(Location));
  return forEachHint(Pointer, Bytes, [&](PageHints &Hints) {
    if (Advice <= cudaMemAdviseUnsetReadMostly)
      Hints.ReadMostly = Advice == cudaMemAdviseSetReadMostly;
    else if (Advice <= cudaMemAdviseUnsetPreferredLocation)
      Hints.Preferred = Advice == cudaMemAdviseSetPreferredLocation ? Location : PageHints::Nowhere;
    else
      Hints.AccessedBy[Location.type == cudaMemLocationTypeDevice ? Location.id : MaxDevices] =
          Advice == cudaMemAdviseSetAccessedBy;
  });
}

cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Bytes, cudaMemLocation Location,
                                 unsigned Flags, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(require(!Flags));
  UNWARP_TRY(checkLocation(Location));
  return forEachHint(Pointer, Bytes, [&](PageHints &Hints) { Hints.Prefetched = Location; });
}

cudaError_t cudaMemDiscardBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                     unsigned long long Flags, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterBatch(Stream, Target));
  UNWARP_TRY(require(Pointers && Bytes && Count && !Flags));
  Allocation Found;
  for (size_t I = 0; I < Count; ++I)
    UNWARP_TRY(findManaged(Pointers[I], Bytes[I], Found));
  return cudaSuccess;
}

cudaError_t cudaMemPrefetchBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                      cudaMemLocation *Locations, size_t *Starts,
                                      size_t LocationCount, unsigned long long Flags,
                                      cudaStream_t Stream) {
  // Discarding leaves any contents, so it only checks the arguments.
  UNWARP_TRY(cudaMemDiscardBatchAsync(Pointers, Bytes, Count, Flags, Stream));
  UNWARP_TRY(require(Locations));
  UNWARP_TRY(checkBatchStarts(Starts, LocationCount, Count));
  for (size_t I = 0; I < Count; ++I) {
    size_t Part = std::upper_bound(Starts, Starts + LocationCount, I) - Starts - 1;
    UNWARP_TRY(cudaMemPrefetchAsync(Pointers[I], Bytes[I], Locations[Part], 0, Stream));
  }
  return cudaSuccess;
}

cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **Pointers, size_t *Bytes, size_t Count,
                                                cudaMemLocation *Locations, size_t *Starts,
                                                size_t LocationCount, unsigned long long Flags,
                                                cudaStream_t Stream) {
  return cudaMemPrefetchBatchAsync(Pointers, Bytes, Count, Locations, Starts, LocationCount, Flags,
                                   Stream);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t Stream, void *Pointer, size_t Bytes,
                                     unsigned Flags) {
  std::shared_ptr<unwarp::Stream> Target;
  Allocation Found;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(checkSafeUnderCapture());
  UNWARP_TRY(require(Flags == cudaMemAttachGlobal || Flags == cudaMemAttachHost ||
                     (Flags == cudaMemAttachSingle && Target->Kind != Stream::Origin::Legacy)));
  return findManaged(Pointer, Bytes, Found);
}

cudaError_t cudaMemRangeGetAttribute(void *Value, size_t ValueBytes,
                                     cudaMemRangeAttribute Attribute, const void *Pointer,
                                     size_t Bytes) {
  auto *Numbers = static_cast<int *>(Value);
  UNWARP_TRY(require(Numbers && Bytes && ValueBytes && ValueBytes % sizeof(int) == 0));
  std::optional<PageHints> Common;
  UNWARP_TRY(forEachHint(Pointer, Bytes, [&](const PageHints &Hints) {
    (Common ? *Common : Common.emplace(Hints)).intersect(Hints);
  }));
  const PageHints Hints = Common.value_or(PageHints());
  if (Attribute == cudaMemRangeAttributeAccessedBy) {
    listAccessors(Hints, {Numbers, ValueBytes / sizeof(int)});
    return cudaSuccess;
  }
  UNWARP_TRY(require(ValueBytes == sizeof(int)));
  switch (Attribute) {
  case cudaMemRangeAttributeReadMostly:
    return answer(Numbers, Hints.ReadMostly);
  case cudaMemRangeAttributePreferredLocation:
    return answer(Numbers, ordinalOf(Hints.Preferred));
  case cudaMemRangeAttributePreferredLocationType:
    return answer(Numbers, Hints.Preferred.type);
  case cudaMemRangeAttributePreferredLocationId:
    return answer(Numbers, Hints.Preferred.id);
  case cudaMemRangeAttributeLastPrefetchLocation:
    return answer(Numbers, ordinalOf(Hints.Prefetched));
  case cudaMemRangeAttributeLastPrefetchLocationType:
    return answer(Numbers, Hints.Prefetched.type);
  case cudaMemRangeAttributeLastPrefetchLocationId:
    return answer(Numbers, Hints.Prefetched.id);
  default:
    return fail(cudaErrorInvalidValue);
  }
}

cudaError_t cudaMemRangeGetAttributes(void **Values, size_t *ValueBytes,
                                      cudaMemRangeAttribute *Attributes, size_t Count,
                                      const void *Pointer, size_t Bytes) {
  UNWARP_TRY(require(Values && ValueBytes && Attributes && Count));
  for (size_t I = 0; I < Count; ++I)
    UNWARP_TRY(cudaMemRangeGetAttribute(Values[I], ValueBytes[I], Attributes[I], Pointer, Bytes));
  return cudaSuccess;
}
