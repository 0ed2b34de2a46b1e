// The memory behind every kind of allocation.
//
// Blocks lie in mappings of our own, with margins, and our records lie elsewhere. So the slight
// overruns that pass unnoticed on a GPU harm nothing here either. Under a sanitizer, blocks come
// from malloc at their exact size, so that it sees those overruns.
#pragma once

#include "host/Allocations.h"
#include "support/SystemMemory.h"

namespace unwarp {

inline constexpr size_t BlockAlignment = 512;

/// Null if the machine could not back it along with the other live blocks.
char *allocateBlock(size_t Size, MemoryKind Kind = MemoryKind::Device);
void releaseBlock(char *Block, size_t Size);

/// What is left for blocks.
MemoryInfo heapInfo();

/// Counts memory from elsewhere that kernels may use, for `largestAllocation`.
void addForeignBlock(size_t Size);
void removeForeignBlock(size_t Size);

/// No live block or device variable is larger than this. It takes no lock.
size_t largestAllocation();

} // namespace unwarp
