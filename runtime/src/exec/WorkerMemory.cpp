#include "WorkerMemory.h"

#include "Block.h"
#include "Fault.h"
#include "support/PerThread.h"

#include <unwarp/atomic.h>

namespace unwarp {

void *WorkerMemory::reserve(size_t Size) {
  // Kernels read a little beyond their shared arrays, on either side.
  constexpr size_t Margin = size_t{64} * 1024;
  constexpr size_t MaxVectorBytes = 64;
  if (Memory.size() < Size + 2 * Margin) {
    Memory = Mapping(std::bit_ceil(Size + 2 * Margin));
    if (!Memory.data())
      failGrid(DeviceFault::OutOfResources, "no memory is left for the block's variables");
  }
  // A masked access is slow if its idle lanes reach into a page that has never been touched.
  if (Size > Largest) {
    Largest = Size;
    Memory.data()[Margin - 1] = Memory.data()[Margin + Size + MaxVectorBytes] = 0;
  }
  return Memory.data() + Margin;
}

static WorkerMemory &ownMemory() {
  if (!CurrentThread)
    return perThread<WorkerMemory>();
  return CurrentThread->Owner->Owner->Frames[CurrentThread->Rank / LanesPerWarp];
}

void *workerMemory(size_t Size) { return ownMemory().reserve(Size); }

bool isInGlobalMemory(const void *Address) noexcept {
  if (CurrentThread && CurrentThread->Owner->Owner->Shared.contains(Address))
    return false;
  if (CurrentThread && !CurrentVisit->Run.Lowered)
    return true;
  const Stack &Own = CurrentThread ? CurrentThread->stack() : osThreadStack();
  return insideDeviceCode() && !Own.contains(Address) && !ownMemory().contains(Address);
}

} // namespace unwarp
