#include <unwarp/launch.h>

#include <atomic>
#include <cstdio>
#include <string>

namespace unwarp {

static uint64_t detectFeatures() {
  uint64_t Bits = 0;
#ifdef __x86_64__
  __builtin_cpu_init(); // This may run before libgcc's own constructor.
  uint64_t Next = 1;
#define UNWARP_FEATURE(Name) Bits |= __builtin_cpu_supports(Name) ? Next : 0, Next *= 2;
#include <unwarp/features.def>
#endif
  return Bits;
}

bool cpuHas(uint64_t Features) noexcept {
  static const uint64_t Present = detectFeatures();
  return (Features & ~Present) == 0;
}

bool cpuCanRun(uint64_t Features) noexcept {
  static constinit std::atomic_flag Said;
  if (cpuHas(Features))
    return true;
  if (Said.test_and_set())
    return false;
  std::string Missing;
  uint64_t Next = 1;
#define UNWARP_FEATURE(Name) Missing += cpuHas(Features & Next) ? "" : " " Name, Next *= 2;
#include <unwarp/features.def>
  std::fprintf(stderr,
               "unwarp: this program's kernels need CPU features that this machine lacks:%s\n"
               "unwarp: build it here, or with --cpus=x86-64,x86-64-v3,x86-64-v4\n",
               Missing.c_str());
  return false;
}

} // namespace unwarp
