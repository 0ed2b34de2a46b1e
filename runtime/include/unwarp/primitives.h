// The few operations through which threads meet. Every barrier, warp function, atomic and
// cooperative group is ordinary C++ over these. The lowering knows them by name, and a kernel that
// reaches one it does not know runs on fibers. The definitions serve the fallback.
#ifndef UNWARP_PRIMITIVES_H
#define UNWARP_PRIMITIVES_H

#include <unwarp/attributes.h>
#include <unwarp/blocks.h>

namespace unwarp {

// Reports a failed assertion and stops the grid with cudaErrorAssert.
[[noreturn]] void assertFailed(const char *Condition, const char *File, unsigned Line,
                               const char *Function, Extent Block, Extent Thread);

// A steady clock, which the device's 1 GHz counters read.
UNWARP_OPAQUE unsigned long long nanosecondClock() noexcept;

// A switch between fibers ends when the one that resumes stores where the other one stopped. Doing
// that inline lets the switch jump straight into the kernel, which saves a mispredicted return at
// each barrier. The two pointers travel as one integer, since g++ makes no tail call for a struct.
__extension__ typedef unsigned __int128 Handover;
Handover waitAtBarrier();
UNWARP_INLINE void completeSwitch(Handover From) {
  *reinterpret_cast<void **>(uintptr_t(From >> 64)) = reinterpret_cast<void *>(uintptr_t(From));
}

namespace primitive {

// For code that has a better way on fibers.
UNWARP_INLINE bool inLaneLoops() { return false; }

// Lane loops with vectors do the work of unwarp/simd/tiles.h a warp at a time, in rows of 32 words
// that each warp has for itself.
UNWARP_INLINE bool hasTiles() { return false; }
template <int Count> UNWARP_INLINE unsigned *tileRows() { return nullptr; }
template <int Kind, int Down, int Across, int Steps> UNWARP_INLINE void multiplyTiles(unsigned *) {}
template <int Count, int Transposed> UNWARP_INLINE void loadTiles(unsigned *, const void *) {}

// The thread's rank in its block, x fastest. Its lane is the rank modulo 32.
__attribute__((const)) unsigned threadRank() noexcept;
__attribute__((const)) void *dynamicShared() noexcept;
unsigned dynamicSharedSize();
// With the static variables.
unsigned totalSharedSize();
// Differs from one launch to the next.
unsigned long long gridNumber();
// All of the block's shared memory lies within 2^24 bytes from its base.
void *sharedBase();
bool isShared(const void *Address);
bool isLocal(const void *Address);
bool isConstant(const void *Address);
// Whether it lies in the launch's own copy of the arguments.
bool isArgument(const void *Address);
__attribute__((const)) const void *argument(unsigned Index) noexcept;

// Threads that have exited count as arrived, here and in the warp operations.
UNWARP_INLINE void barrier() { completeSwitch(waitAtBarrier()); }
// A barrier that returns how many threads passed true.
unsigned barrierCount(bool Predicate);

void warpSync(unsigned Mask);
// The Value of lane Source, which is below 32.
unsigned shuffle(unsigned Mask, unsigned Value, unsigned Source);
// The lanes of Mask that passed true.
unsigned ballot(unsigned Mask, bool Predicate);
// The lanes of Mask that passed the same Value as this one.
unsigned match(unsigned Mask, unsigned long long Value);
unsigned activeMask();

// Orders this thread's memory accesses for other blocks and the host, or for its block alone.
void fence();
void blockFence();
// Lets other threads run.
void pause(unsigned Nanoseconds);
// Stops the grid with cudaErrorLaunchFailure.
[[noreturn]] void trap();
// Ends this thread as if its kernel had returned, but destroys nothing.
[[noreturn]] void exitThread();

// One of the block's 16 barriers, for Count threads (0 for all), as PTX's bar.sync and bar.arrive.
// The first returns how many threads passed true.
unsigned namedBarrier(unsigned Id, unsigned Count, bool Predicate);
void namedArrive(unsigned Id, unsigned Count);

// A barrier for the Count threads from rank First, both multiples of 32.
void tileBarrier(unsigned First, unsigned Count);
// A barrier for all threads of a cooperative launch.
void gridBarrier();
bool isCooperative();

} // namespace primitive
} // namespace unwarp

#endif
