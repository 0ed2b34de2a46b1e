// Barriers, fences, address spaces, clocks and traps.
#ifndef UNWARP_THREADS_BLOCK_H
#define UNWARP_THREADS_BLOCK_H

#include <unwarp/primitives.h>

UNWARP_INLINE void __syncthreads() { unwarp::primitive::barrier(); }
UNWARP_INLINE int __syncthreads_count(int Predicate) {
  return int(unwarp::primitive::barrierCount(Predicate != 0));
}
UNWARP_INLINE int __syncthreads_or(int Predicate) { return __syncthreads_count(Predicate) != 0; }
UNWARP_INLINE int __syncthreads_and(int Predicate) { return __syncthreads_count(!Predicate) == 0; }

UNWARP_INLINE void __barrier_sync(unsigned Id) { unwarp::primitive::namedBarrier(Id, 0, false); }
UNWARP_INLINE void __barrier_sync_count(unsigned Id, unsigned Count) {
  unwarp::primitive::namedBarrier(Id, Count, false);
}

UNWARP_INLINE void __threadfence_block() { unwarp::primitive::blockFence(); }
UNWARP_INLINE void __threadfence() { unwarp::primitive::fence(); }
UNWARP_INLINE void __threadfence_system() { unwarp::primitive::fence(); }

// A kernel starts only when the one before it in its stream has ended, which is all that these ask.
UNWARP_INLINE void cudaGridDependencySynchronize() {}
UNWARP_INLINE void cudaTriggerProgrammaticLaunchCompletion() {}

UNWARP_INLINE unsigned __isShared(const void *P) { return unwarp::primitive::isShared(P); }
UNWARP_INLINE unsigned __isLocal(const void *P) { return unwarp::primitive::isLocal(P); }
UNWARP_INLINE unsigned __isConstant(const void *P) { return unwarp::primitive::isConstant(P); }
UNWARP_INLINE unsigned __isGridConstant(const void *P) { return unwarp::primitive::isArgument(P); }
UNWARP_INLINE unsigned __isGlobal(const void *P) {
  return !__isShared(P) && !__isLocal(P) && !__isConstant(P);
}

// Programs keep shared addresses in 32 bits.
UNWARP_INLINE size_t __cvta_generic_to_shared(const void *P) {
  return uintptr_t(P) - uintptr_t(unwarp::primitive::sharedBase());
}
UNWARP_INLINE void *__cvta_shared_to_generic(size_t Offset) {
  return static_cast<char *>(unwarp::primitive::sharedBase()) + Offset;
}
// Programs declare this for CUDA 10.2.
extern "C" inline unsigned __nvvm_get_smem_pointer(void *P) {
  return unsigned(__cvta_generic_to_shared(P));
}
#define UNWARP_SPACE(space)                                                                        \
  UNWARP_INLINE size_t __cvta_generic_to_##space(const void *P) { return uintptr_t(P); }           \
  UNWARP_INLINE void *__cvta_##space##_to_generic(size_t Bits) {                                   \
    return reinterpret_cast<void *>(Bits);                                                         \
  }
UNWARP_SPACE(global)
UNWARP_SPACE(constant)
UNWARP_SPACE(grid_constant)
UNWARP_SPACE(local)
#undef UNWARP_SPACE

UNWARP_OVERRIDABLE void __nanosleep(unsigned Nanoseconds) { unwarp::primitive::pause(Nanoseconds); }
UNWARP_INLINE long long clock64() { return (long long)unwarp::nanosecondClock(); }

extern "C" {
// NDEBUG hides the C library's declaration.
void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((noreturn));

[[noreturn]] inline void __assertfail(const void *Condition, const void *File, unsigned Line,
                                      const void *Function, size_t /*CharacterSize*/) {
  __assert_fail(static_cast<const char *>(Condition), static_cast<const char *>(File), Line,
                static_cast<const char *>(Function));
}
}

[[noreturn]] UNWARP_INLINE void __trap() { unwarp::primitive::trap(); }
// Without a debugger attached, a GPU treats a breakpoint as a trap.
UNWARP_INLINE void __brkpt() { unwarp::primitive::trap(); }
// Performance counters count only under a profiler.
UNWARP_INLINE void __prof_trigger(int) {}
UNWARP_INLINE unsigned __pm0() { return 0; }
UNWARP_INLINE unsigned __pm1() { return 0; }
UNWARP_INLINE unsigned __pm2() { return 0; }
UNWARP_INLINE unsigned __pm3() { return 0; }

#endif
