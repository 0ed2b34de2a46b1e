// How the runtime calls generated lane loops.
#ifndef UNWARP_BLOCKS_H
#define UNWARP_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

namespace unwarp {

struct Extent {
  unsigned x, y, z;
};

// What runs on a fiber of its own in lane loops: see unwarp/waiting.h.
enum class FiberUnit : unsigned char { None, Block, Warp };

struct ByteRange {
  uintptr_t First = 0;
  size_t Size = 0;
  // Neither the host nor another process can reach it.
  bool IsPrivate = false;

  bool holds(const void *Address) const { return uintptr_t(Address) - First < Size; }
};
// The allocation around an address, if there is one.
using FindMemory = ByteRange (*)(const void *);

// One launch, as all of its blocks see it.
struct Grid {
  Extent GridDim, BlockDim;
  unsigned DynamicSharedSize;
  // The bytes in the largest live allocation that kernels can reach. Below 2^31 elements, no
  // 32-bit index can wrap between neighbouring lanes and stay in bounds.
  size_t LargestAllocation;
  // The address of each kernel parameter's value, read-only.
  const void *const *Arguments;
  // Null if there are too many workers for them to take turns at updating memory.
  FindMemory Find = nullptr;
  // Set by SelectBlocks.
  mutable FiberUnit Fibers = FiberUnit::None;
};

// Runs the blocks numbered from First up to Last, x fastest, on the calling thread.
using RunBlocks = void (*)(const Grid &, uint64_t First, uint64_t Last);

// Picks the code for a launch, before any block starts. Null leaves it to the fallback.
using SelectBlocks = RunBlocks (*)(const Grid &);

// The bytes in the allocation that holds the address: 0 for null, and SIZE_MAX if it is not known.
size_t sizeOfAllocation(const void *Address);

// Whether the address is in no allocation, but a 32-bit index may reach one over Distance above it.
bool liesFarBelowMemory(const void *Address, size_t Distance);

// At least Size bytes for the calling thread or fiber, aligned to 1024, and valid until its next
// call.
void *workerMemory(size_t Size);

} // namespace unwarp

#endif
