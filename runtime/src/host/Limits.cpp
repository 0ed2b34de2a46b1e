// The limits in which GPUs differ.
#include "host/Devices.h"

#include <algorithm>
#include <atomic>

namespace unwarp {
namespace {

constexpr MultiprocessorLimits limitsOf(unsigned Architecture) {
  switch (Architecture) {
  case 750:
    return {1024, 16, 64 << 10};
  case 860:
  case 880:
    return {1536, 16, 99 << 10};
  case 870:
    return {1536, 16, 163 << 10};
  case 890:
  case 1200:
  case 1210:
    return {1536, 24, 99 << 10};
  case 1100:
    return {1536, 24, 163 << 10};
  default:
    return {2048, 32, 163 << 10};
  }
}

// Files ask ahead of all other constructors, so these must need none.
constinit std::atomic<unsigned> HeldThreads = limitsOf(800).Threads,
                                HeldBlocks = limitsOf(800).Blocks;
constinit std::atomic<size_t> HeldBlockShared = limitsOf(800).BlockShared;

} // namespace

MultiprocessorLimits multiprocessorLimits() { return {HeldThreads, HeldBlocks, HeldBlockShared}; }

/// Declared in <unwarp/units.h>. The loader runs one library's constructors at a time.
void holdToArchitecture(unsigned Architecture) {
  const MultiprocessorLimits Wanted = limitsOf(Architecture), Now = multiprocessorLimits();
  HeldThreads = std::min(Wanted.Threads, Now.Threads);
  HeldBlocks = std::min(Wanted.Blocks, Now.Blocks);
  HeldBlockShared = std::min(Wanted.BlockShared, Now.BlockShared);
}

} // namespace unwarp
