// Marks for what a GPU does at the same time, and we do at once. They do nothing but under --check.
#ifndef UNWARP_MARKS_H
#define UNWARP_MARKS_H

#include <unwarp/attributes.h>

namespace unwarp {
namespace marks {

// What the thread stores to shared memory between these is an asynchronous copy.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void beginAsyncCopy() {}
UNWARP_FALLBACK_ONLY UNWARP_INLINE void endAsyncCopy() {}
// Makes a group of the thread's copies since the last group.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void commitAsyncCopies() {}
// All but this many of the thread's latest groups are complete.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void awaitAsyncCopies(unsigned long long /*GroupsLeft*/) {}
UNWARP_INLINE void awaitAllAsyncCopies() {
  commitAsyncCopies();
  awaitAsyncCopies(0);
}

// The atomic that follows publishes the thread's earlier accesses.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void releaseAccesses() {}

// The items of a library's loop are like the threads of a kernel.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void beginParallelLoop(long long /*Items*/) {}
UNWARP_FALLBACK_ONLY UNWARP_INLINE void beginItem(long long /*Item*/) {}
UNWARP_FALLBACK_ONLY UNWARP_INLINE void endParallelLoop() {}
// The library's work is a copy, of which one side may be the host's.
UNWARP_FALLBACK_ONLY UNWARP_INLINE void allowHostMemory() {}

} // namespace marks
} // namespace unwarp

#endif
