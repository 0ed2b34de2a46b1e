// The device that programs see: compute capability 8.0, with its limits.
#pragma once

#include "host/Context.h"

namespace unwarp {

inline constexpr unsigned WarpThreads = 32;
inline constexpr unsigned MaxBlockThreads = 1024, MaxBlockDepth = 64;
inline constexpr unsigned MaxGridWidth = 0x7fffffff, MaxGridHeight = 65535;
inline constexpr size_t DefaultBlockShared = 48 << 10;
inline constexpr size_t ReservedBlockShared = 1 << 10;
inline constexpr size_t CacheBytes = 4 << 20, MaxPersistingCache = CacheBytes / 4 * 3;
inline constexpr size_t MaxAccessPolicyWindow = 128 << 20;

struct MultiprocessorLimits {
  unsigned Threads, Blocks;
  /// The most that one block can opt in to.
  size_t BlockShared;

  size_t shared() const { return BlockShared + ReservedBlockShared; }
};

/// `--strict` may have lowered them.
MultiprocessorLimits multiprocessorLimits();
int multiprocessorCount();

/// Waits for a context's work, and takes it back to how it began.
void resetContext(Context &Reset);

} // namespace unwarp
