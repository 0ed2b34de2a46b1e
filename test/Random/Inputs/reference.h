// As much of CUDA as the random kernels use, in plain C++ that shares nothing with unwarp. Threads
// are coroutines, last first, and each runs until it has to wait. A block that polls gives way to the
// next. Compile with -O0 -fwrapv.
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define __global__
#define __device__
#define __shared__ static __attribute__((section("shared")))
extern char __start_shared[], __stop_shared[];

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
static dim3 threadIdx, blockIdx, blockDim, gridDim;

template <class T> struct Four {
  T x, y, z, w;
};
using uint4 = Four<unsigned>;
using short4 = Four<short>;
using uchar4 = Four<unsigned char>;
using char4 = Four<signed char>;
struct int3 {
  int x, y, z;
};
struct short2 {
  short x, y;
};
inline short2 make_short2(short x, short y) { return {x, y}; }

// The host's side.

enum { cudaMemcpyDeviceToHost };
inline void cudaMalloc(unsigned **to, size_t size) { *to = (unsigned *)std::malloc(size); }
#define cudaMallocManaged cudaMalloc
#define cudaMemset std::memset
#define cudaMemcpyFromSymbol std::memcpy
#define cudaMemcpyToSymbol std::memcpy
#define cudaMemcpy(to, from, size, kind) (std::memcpy(to, from, size), 0)

// Arithmetic.

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T QUOTIENT(T a, int b) { return b ? a / b : T(-1); }
template <class T> T REMAINDER(T a, int b) { return b ? a % b : T(-1); }
inline unsigned SHIFTED(unsigned a, unsigned b) { return b < 32 ? a >> b : 0; }
inline unsigned UNSIGNED(float a) { return a >= 4294967296.f ? ~0u : a > 0 ? unsigned(a) : 0; }

#define ATOMIC(name, result)                                                                       \
  inline unsigned name(unsigned *cell, unsigned value) {                                           \
    const unsigned old = *cell;                                                                    \
    *cell = result;                                                                                \
    return old;                                                                                    \
  }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicMax, max(old, value))
ATOMIC(atomicExch, value)

inline unsigned atomicCAS(unsigned *cell, unsigned expected, unsigned value) {
  return atomicExch(cell, *cell == expected ? value : *cell);
}

inline float flushed(float a) { return a > -0x1p-126f && a < 0x1p-126f ? a * 0 : a; }
inline void atomicAdd(float *cell, float value) { *cell = flushed(*cell + flushed(value)); }

// Threads.

namespace reference {

enum State { Ready, Exited, AtGridBarrier, AtBarrier, AtWarpSync, AtShuffle, AtBallot, AtMatch };

struct Thread {
  void *resume[5];
  State state;
  unsigned mask, value, source, result;
};

constexpr int MaxThreads = 256, MaxBlocks = 6;
static Thread everyone[MaxBlocks * MaxThreads], *threads = everyone;
static int size, current;
static bool polled;
static void *scheduler[5];
static void (*body)();

// Unlike swapcontext, these make no system call.
[[gnu::noinline]] inline void jump(void **to) { __builtin_longjmp(to, 1); }
[[gnu::noinline]] inline void transfer(void **from, void **to) {
  if (!__builtin_setjmp(from))
    jump(to);
}

inline unsigned wait(State at, unsigned mask = 0, unsigned value = 0, unsigned source = 0) {
  Thread &self = threads[current];
  self.state = at, self.mask = mask, self.value = value, self.source = source;
  transfer(self.resume, scheduler);
  return self.result;
}

inline void threadMain() {
  for (;; body())
    wait(Exited);
}

inline void startThread() {
  static char stacks[MaxBlocks * MaxThreads][1 << 16];
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {stacks[current], 0, sizeof stacks[0]};
  makecontext(&context, threadMain, 0);
  if (!__builtin_setjmp(scheduler))
    setcontext(&context);
}

// Lanes meet by operation and mask, at whatever statement. Those that have exited do not count.
inline void completeWarpOperation(int rank) {
  const Thread &self = threads[rank];
  Thread *warp = threads + rank / 32 * 32;
  const State operation = self.state;
  unsigned present = 0, votes = 0;
  for (int lane = 0; lane < min(32, size - rank / 32 * 32); ++lane) {
    if (!(self.mask >> lane & 1) || warp[lane].state == Exited)
      continue;
    if (warp[lane].state != operation || warp[lane].mask != self.mask)
      return;
    present |= 1u << lane;
    votes |= unsigned(warp[lane].value != 0) << lane;
  }
  for (int lane = 0; lane < 32; ++lane) {
    if (!(present >> lane & 1))
      continue;
    Thread &each = warp[lane];
    each.state = Ready;
    each.result = operation == AtShuffle  ? warp[each.source].value
                  : operation == AtBallot ? votes
                                          : 0;
    for (int other = 0; other < 32 && operation == AtMatch; ++other)
      each.result |= unsigned(present >> other & 1 && warp[other].value == each.value) << other;
  }
}

inline void completeBarrier() {
  unsigned count = 0;
  for (int rank = 0; rank < size; ++rank) {
    if (threads[rank].state != AtBarrier && threads[rank].state != Exited)
      return;
    count += threads[rank].state == AtBarrier && threads[rank].value;
  }
  for (int rank = 0; rank < size; ++rank)
    if (threads[rank].state == AtBarrier)
      threads[rank].state = Ready, threads[rank].result = count;
}

// Returns whether any thread ran.
inline bool runBlock() {
  bool everRan = polled = false;
  for (bool ran = true; ran && !polled; everRan |= ran) {
    ran = false;
    for (current = size - 1; current >= 0; --current)
      if (threads[current].state == Ready) {
        threadIdx = dim3(current % blockDim.x, current / blockDim.x % blockDim.y,
                         current / blockDim.x / blockDim.y);
        transfer(scheduler, threads[current].resume);
        ran = true;
      }
    for (int rank = 0; rank < size; ++rank)
      if (threads[rank].state > AtBarrier)
        completeWarpOperation(rank);
    completeBarrier();
  }
  return everRan;
}

// For when no thread can run. Returns whether some were at the barrier.
inline bool completeGridBarrier() {
  bool released = false;
  for (Thread &each : everyone)
    if (each.state == AtGridBarrier)
      each.state = Ready, released = true;
    else if (each.state != Exited)
      std::fputs("deadlock: the kernel is not valid\n", stderr), std::exit(1);
  return released;
}

inline void launch(dim3 grid, dim3 block, void (*kernel)()) {
  for (current = 0; current < MaxBlocks * MaxThreads && !body; ++current)
    startThread();
  gridDim = grid, blockDim = block, body = kernel, size = block.x * block.y * block.z;
  const int blocks = grid.x * grid.y, bytes = __stop_shared - __start_shared;
  for (int rank = 0; rank < blocks * size; ++rank)
    everyone[rank].state = Ready;
  std::vector<char> shared(blocks * bytes);
  for (bool ran = true; ran || completeGridBarrier();) {
    ran = false;
    for (int number = 0; number < blocks; ++number) {
      blockIdx = dim3(number % grid.x, number / grid.x, 0);
      threads = everyone + number * size;
      std::memcpy(__start_shared, &shared[number * bytes], bytes);
      ran |= runBlock();
      std::memcpy(&shared[number * bytes], __start_shared, bytes);
    }
  }
}

inline unsigned lane() { return current % 32; }

} // namespace reference

#define LAUNCH(kernel, grid, block, ...) reference::launch(grid, block, [] { kernel(__VA_ARGS__); })
#define LAUNCH_TOGETHER LAUNCH
#define POLL(value) (reference::polled = true, reference::wait(reference::Ready), value)
#define GRID_SYNC() reference::wait(reference::AtGridBarrier)
inline void __threadfence() {}

inline unsigned __syncthreads_count(bool vote) { return wait(reference::AtBarrier, 0, vote); }
inline bool __syncthreads_or(bool vote) { return __syncthreads_count(vote) != 0; }
inline bool __syncthreads_and(bool vote) { return __syncthreads_count(!vote) == 0; }
inline void __syncthreads() { __syncthreads_count(false); }

inline void __syncwarp() { wait(reference::AtWarpSync, ~0u); }
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return wait(reference::AtBallot, mask, vote);
}
inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline unsigned __match_any_sync(unsigned mask, unsigned value) {
  return wait(reference::AtMatch, mask, value);
}
inline unsigned __shfl_sync(unsigned mask, unsigned value, unsigned source) {
  return wait(reference::AtShuffle, mask, value, source < 32 ? source : reference::lane());
}
inline unsigned __shfl_xor_sync(unsigned mask, unsigned value, unsigned gap) {
  return __shfl_sync(mask, value, reference::lane() ^ gap);
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned gap) {
  return __shfl_sync(mask, value, reference::lane() - gap);
}
inline unsigned __shfl_down_sync(unsigned mask, unsigned value, unsigned gap) {
  return __shfl_sync(mask, value, reference::lane() + gap);
}
