// Tells the sanitizers what they cannot see: stack switches, OpenMP's forks and joins, and the
// runtime's own atomics. The symbols are weak, so that one build of the runtime serves programs
// with and without them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **FakeStack, const void *Bottom,
                                                  size_t Size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *FakeStack, const void **OldBottom,
                                                   size_t *OldSize);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void *Address, size_t Size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *Address, size_t Size);
[[gnu::weak]] void __tsan_acquire(void *Address);
[[gnu::weak]] void __tsan_release(void *Address);
[[gnu::weak]] void *__tsan_get_current_fiber();
[[gnu::weak]] void *__tsan_create_fiber(unsigned Flags);
[[gnu::weak]] void __tsan_destroy_fiber(void *Fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void *Fiber, unsigned Flags);
}

namespace unwarp::sanitizer {

inline bool checksAddresses() { return __asan_poison_memory_region != nullptr; }
inline bool checksThreads() { return __tsan_acquire != nullptr; }
inline bool active() { return checksAddresses() || checksThreads(); }

/// Also Valgrind. Each wants blocks from malloc.
inline bool watchesHeap() {
  const char *Preloaded = std::getenv("LD_PRELOAD");
  return active() || (Preloaded && std::strstr(Preloaded, "vgpreload"));
}

inline void poison(const void *Address, size_t Size) {
  if (checksAddresses())
    __asan_poison_memory_region(Address, Size);
}

inline void unpoison(const void *Address, size_t Size) {
  if (checksAddresses())
    __asan_unpoison_memory_region(Address, Size);
}

inline void release(void *Token) {
  if (checksThreads())
    __tsan_release(Token);
}

inline void acquire(void *Token) {
  if (checksThreads())
    __tsan_acquire(Token);
}

} // namespace unwarp::sanitizer
