#include "host/DeviceHeap.h"

#include "exec/Block.h"
#include "support/Arithmetic.h"
#include "support/ProcessWide.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace unwarp {

struct DeviceHeaps {
  struct Counted {
    size_t Size;
    Context *Owner;
  };

  void removeHolderOf(const volatile void *Address) {
    auto After = Blocks.upper_bound(uintptr_t(Address));
    if (After == Blocks.begin())
      return;
    auto Holder = std::prev(After);
    if (uintptr_t(Address) - Holder->first >= std::max<size_t>(Holder->second.Size, 1))
      return;
    Holder->second.Owner->HeapBytes -= footprint(Holder->second.Size);
    Blocks.erase(Holder);
  }

  static size_t footprint(size_t Size) { return roundUp(Size, 16); }

  std::mutex Mutex;
  std::map<uintptr_t, Counted> Blocks;
};

bool addToDeviceHeap(void *Block, size_t Size) noexcept {
  // Under -deviceemu, blocks pass to and from the host's libraries.
  if (!insideDeviceCode() || (CurrentThread && CurrentThread->OnHostThread))
    return true;
  Context &Owner = currentContext();
  DeviceHeaps &All = processWide<DeviceHeaps>();
  std::lock_guard Lock(All.Mutex);
  Owner.HasAllocated = true;
  if (!Block)
    return true;
  // Code that the translator has not seen may have freed a block that was here.
  All.removeHolderOf(Block);
  if (DeviceHeaps::footprint(Size) > Owner.Limits[cudaLimitMallocHeapSize] - Owner.HeapBytes)
    return false;
  Owner.HeapBytes += DeviceHeaps::footprint(Size);
  All.Blocks.emplace(uintptr_t(Block), DeviceHeaps::Counted{Size, &Owner});
  return true;
}

void removeFromDeviceHeap(const volatile void *Address) noexcept {
  if (!insideDeviceCode())
    return;
  DeviceHeaps &All = processWide<DeviceHeaps>();
  std::lock_guard Lock(All.Mutex);
  All.removeHolderOf(Address);
}

void clearDeviceHeap(Context &Owner) {
  DeviceHeaps &All = processWide<DeviceHeaps>();
  std::lock_guard Lock(All.Mutex);
  std::erase_if(All.Blocks, [&](const auto &Entry) { return Entry.second.Owner == &Owner; });
  Owner.HeapBytes = 0;
}

void *deviceMalloc(size_t Size) noexcept {
  void *Block = std::malloc(Size);
  if (addToDeviceHeap(Block, Size))
    return Block;
  std::free(Block);
  return nullptr;
}

void deviceFree(void *Block) noexcept {
  removeFromDeviceHeap(Block);
  std::free(Block);
}

void *deviceNew(size_t Size, size_t Alignment, NewForm Form) {
  auto Allocate = [&](auto... Aligned) -> void * {
    bool IsArray = Form == NewForm::Array;
    void *Block = IsArray ? ::operator new[](Size, Aligned..., std::nothrow)
                          : ::operator new(Size, Aligned..., std::nothrow);
    if (addToDeviceHeap(Block, Size))
      return Block;
    IsArray ? ::operator delete[](Block, Aligned...) : ::operator delete(Block, Aligned...);
    return nullptr;
  };
  return Alignment ? Allocate(std::align_val_t{Alignment}) : Allocate();
}

} // namespace unwarp
