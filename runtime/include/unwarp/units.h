// A CUDA file becomes three units: the host's view, the device's lane loops, and its fallback. They
// are compiled apart and joined, or under UNWARP_ONE_FILE follow one another in one translation.
#ifndef UNWARP_UNITS_H
#define UNWARP_UNITS_H

#if __UNWARP_TRANSLATION__ != 2
#error "This file was translated by another release of unwarp. Translate it again."
#endif

#include <unwarp/launch.h>

namespace unwarp {
// For --strict: lowers the device's limits to those of a GPU with this __CUDA_ARCH__.
void holdToArchitecture(unsigned Architecture);
} // namespace unwarp

// Declarations that the units of one file share, and that no other file sees.
#ifdef UNWARP_ONE_FILE
#define UNWARP_BETWEEN_UNITS(...)                                                                  \
  namespace {                                                                                      \
  __VA_ARGS__                                                                                      \
  }
#else
#define UNWARP_BETWEEN_UNITS(...)                                                                  \
  extern "C" {                                                                                     \
  _Pragma("GCC visibility push(hidden)") __VA_ARGS__ _Pragma("GCC visibility pop")                 \
  }
#endif

#define UNWARP_DECLARE_KERNEL(symbol) UNWARP_BETWEEN_UNITS(extern ::unwarp::Kernel symbol;)
#define UNWARP_DECLARE_TASK(symbol) UNWARP_BETWEEN_UNITS(void symbol(const void *const *);)
#define UNWARP_DECLARE_ADDRESS(symbol) UNWARP_BETWEEN_UNITS(extern void *const symbol;)
#define UNWARP_OFFER(symbol, ...)                                                                  \
  UNWARP_BETWEEN_UNITS(extern void *const symbol; void *const symbol = (void *)(__VA_ARGS__);)

#define UNWARP_DESCRIBE(symbol, ...)                                                               \
  UNWARP_BETWEEN_UNITS(::unwarp::Kernel symbol = __extension__ ::unwarp::Kernel{                   \
                           __VA_ARGS__, .Features = ::unwarp::kernelFeatures()};)

// What the fallback needs of the CPU.
UNWARP_BETWEEN_UNITS(extern const uint64_t unwarp_device_features __attribute__((unused));)
#define UNWARP_DESCRIBE_UNIT                                                                       \
  UNWARP_BETWEEN_UNITS(const uint64_t unwarp_device_features = ::unwarp::kernelFeatures();)

// For --cpus. The units run this from the oldest CPU to the newest, so the best one has its way.
#define UNWARP_UPGRADE(symbol, select)                                                             \
  UNWARP_DECLARE_KERNEL(symbol)                                                                    \
  __attribute__((constructor(101), cold)) static void symbol##_upgrade() {                         \
    constexpr uint64_t Features = ::unwarp::kernelFeatures();                                      \
    if (symbol.Select && ::unwarp::cpuHas(Features))                                               \
      symbol.Select = select;                                                                      \
  }

#define UNWARP_SAME_SIZE(bytes, ...)                                                               \
  static_assert(sizeof(__VA_ARGS__) == bytes, "the size of this variable depends on "              \
                                              "__CUDA_ARCH__");

// These run ahead of the program's own constructors, which may launch kernels.
#define UNWARP_INITIALIZE(symbol)                                                                  \
  UNWARP_DECLARE_TASK(symbol)                                                                      \
  __attribute__((constructor(101), cold)) static void symbol##_first() {                           \
    if (::unwarp::cpuHas(unwarp_device_features))                                                  \
      symbol(nullptr);                                                                             \
  }

#ifdef __UNWARP_STRICT_ARCH__
__attribute__((constructor(101), cold)) static void unwarpHoldToArchitecture() {
  unwarp::holdToArchitecture(__UNWARP_STRICT_ARCH__);
}
#endif

#define UNWARP_REGISTER(symbol, ...)                                                               \
  __attribute__((constructor(102), cold)) static void symbol##_enroll() {                          \
    static const ::unwarp::Registration Registered(__VA_ARGS__);                                   \
  }

#endif
