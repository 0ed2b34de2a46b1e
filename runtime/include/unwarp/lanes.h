// What generated lane loops call. Operations across lanes take arrays with a value for each lane.
#ifndef UNWARP_LANES_H
#define UNWARP_LANES_H

#include <unwarp/arithmetic.h>
#include <unwarp/atomic.h>
#include <unwarp/blocks.h>
#include <unwarp/intervals.h>
#include <unwarp/math.h>
#include <unwarp/primitives.h>
#include <unwarp/sums.h>
#include <unwarp/target.h>
#include <unwarp/transpose.h>
#include <unwarp/waiting.h>

#define UNWARP_BLOCK UNWARP_KERNEL_TARGET UNWARP_OUT_OF_LINE __attribute__((flatten)) static

// For what leads from a launch to its blocks. Each kernel has several such functions, and the
// passes of g++ take a millisecond or two even over the shortest.
#ifdef __clang__
#define UNWARP_GLUE
#else
#define UNWARP_GLUE __attribute__((optimize("O0")))
#endif

#define UNWARP_PRAGMA(text) _Pragma(#text)
#define UNWARP_IGNORE(warning) UNWARP_PRAGMA(GCC diagnostic ignored warning)

// The user's own text has had its warnings already. Here they would be about inactive lanes, about
// branches that constants have made dead, or about hints that the compiler did not take.
#ifdef __clang__
#define UNWARP_OUTER _Pragma("clang loop vectorize(disable)")
#define UNWARP_BEGIN_LOOPS _Pragma("GCC diagnostic push") UNWARP_IGNORE("-Weverything")
#else
#define UNWARP_OUTER
// clang-format off
#define UNWARP_BEGIN_LOOPS _Pragma("GCC diagnostic push") \
  UNWARP_IGNORE("-Wmaybe-uninitialized") UNWARP_IGNORE("-Wuninitialized") \
  UNWARP_IGNORE("-Warray-bounds") UNWARP_IGNORE("-Wstringop-overflow") \
  UNWARP_IGNORE("-Wstringop-overread") UNWARP_IGNORE("-Waggressive-loop-optimizations") \
  UNWARP_IGNORE("-Wformat") UNWARP_IGNORE("-Wformat-extra-args") \
  UNWARP_IGNORE("-Wformat-security") UNWARP_IGNORE("-Wunused-parameter") \
  UNWARP_IGNORE("-Wunused-variable") UNWARP_IGNORE("-Wunused-but-set-variable") \
  UNWARP_IGNORE("-Wint-in-bool-context") UNWARP_IGNORE("-Wtype-limits") \
  UNWARP_IGNORE("-Woverflow") UNWARP_IGNORE("-Wdiv-by-zero") \
  UNWARP_IGNORE("-Wshift-negative-value") UNWARP_IGNORE("-Wshift-overflow") \
  UNWARP_IGNORE("-Wstrict-aliasing") UNWARP_IGNORE("-Waddress") \
  UNWARP_IGNORE("-Wshadow") UNWARP_IGNORE("-Wlogical-not-parentheses") \
  UNWARP_IGNORE("-Wbool-compare") UNWARP_IGNORE("-Wold-style-cast") \
  UNWARP_IGNORE("-Wcast-qual") UNWARP_IGNORE("-Wconversion") \
  UNWARP_IGNORE("-Wsign-conversion") UNWARP_IGNORE("-Wpsabi") \
  UNWARP_IGNORE("-Wparentheses")
// clang-format on
#endif
#define UNWARP_END_LOOPS _Pragma("GCC diagnostic pop")

UNWARP_BEGIN_LOOPS
namespace unwarp {
namespace lanes {

constexpr int WarpSize = 32;

// Launches.

template <class T> UNWARP_INLINE T &argument(const Grid &Launch, unsigned Index) {
  return *(T *)Launch.Arguments[Index];
}

UNWARP_INLINE char *memory(size_t Size) { return static_cast<char *>(workerMemory(Size)); }

UNWARP_INLINE int warpsIn(Extent Size) {
  return static_cast<int>(Size.x * Size.y * Size.z + WarpSize - 1) / WarpSize;
}

// The lanes of a block whose rows fill whole vectors.
UNWARP_INLINE unsigned slotsFor(Extent Size, unsigned Width) {
  return (Size.x + Width - 1) / Width * Width * Size.y * Size.z;
}

// Out of line, so that one copy serves all of a file's kernels.
UNWARP_OUT_OF_LINE static inline void runBlocks(const Grid &Launch, uint64_t First, uint64_t Last,
                                                void (*RunBlock)(const Grid &, Extent)) {
  const Extent Size = Launch.GridDim;
  Extent Index{static_cast<unsigned>(First), 0, 0};
  if (First >= Size.x)
    Index = {static_cast<unsigned>(First % Size.x), static_cast<unsigned>(First / Size.x % Size.y),
             static_cast<unsigned>(First / Size.x / Size.y)};
  for (; First != Last; ++First) {
    // g++ would store x and y apart and load them as one, which waits for all of the last block's
    // stores to reach the cache.
    const uint64_t Pair = Index.x | uint64_t{Index.y} << 32;
    Extent Passed{0, 0, Index.z};
    __builtin_memcpy(&Passed, &Pair, sizeof Pair);
    RunBlock(Launch, Passed);
    if (++Index.x == Size.x)
      Index = Index.y + 1 == Size.y ? Extent{0, 0, Index.z + 1} : Extent{0, Index.y + 1, Index.z};
  }
}

template <void (*RunBlock)(const Grid &, Extent)>
UNWARP_GLUE void forEachBlock(const Grid &Launch, uint64_t First, uint64_t Last) {
  runBlocks(Launch, First, Last, RunBlock);
}

UNWARP_OUT_OF_LINE static inline void runFlushing(const Grid &Launch, uint64_t First, uint64_t Last,
                                                  RunBlocks Run) {
  math::setProcessorFlushing(true);
  Run(Launch, First, Last);
  math::setProcessorFlushing(false);
}

template <RunBlocks Run>
UNWARP_GLUE void flushing(const Grid &Launch, uint64_t First, uint64_t Last) {
  runFlushing(Launch, First, Last, Run);
}

[[noreturn]] UNWARP_INLINE void assertFailed(const void *Condition, const void *File, unsigned Line,
                                             const void *Function, unsigned BlockX, unsigned BlockY,
                                             unsigned BlockZ, unsigned X, unsigned Y, unsigned Z) {
  unwarp::assertFailed(static_cast<const char *>(Condition), static_cast<const char *>(File), Line,
                       static_cast<const char *>(Function), {BlockX, BlockY, BlockZ}, {X, Y, Z});
}

// Indices. A row's accesses lie within Margin elements of a base, which may itself be out of
// bounds.

constexpr unsigned Margin = 1U << 21;

constexpr size_t MaxElements = (size_t{1} << 31) - 2 * Margin;

UNWARP_INLINE bool indexMayWrap(const Grid &Launch, size_t ElementSize) {
  return Launch.LargestAllocation >= ElementSize * MaxElements;
}

// The same, for an index from the pointer at this offset in an argument.
UNWARP_OUT_OF_LINE static inline bool indexMayWrap(const Grid &Launch, size_t ElementSize,
                                                   unsigned Argument, long Offset) {
  const void *Pointer;
  __builtin_memcpy(&Pointer, &argument<char>(Launch, Argument) + Offset, sizeof Pointer);
  if (indexMayWrap(Launch, ElementSize))
    return sizeOfAllocation(Pointer) >= ElementSize * MaxElements;
  return liesFarBelowMemory(Pointer, ElementSize * MaxElements);
}

// Takes a base that has wrapped to just below zero as negative.
UNWARP_INLINE long widen(unsigned Base) { return static_cast<long>(Base + Margin) - Margin; }

// From a pointer that was moved far below its origin, only the upper indices lead back.
template <class T> UNWARP_INLINE long widen(unsigned Base, const T *Pointer, const T *Origin) {
  const long Shift = (long)Origin - (long)Pointer > long(sizeof(T) << 31) ? -(1L << 30) : Margin;
  return static_cast<long>(Base + unsigned(Shift)) - Shift;
}

template <class T> UNWARP_INLINE T min(T A, T B) { return B < A ? B : A; }
template <class T> UNWARP_INLINE T max(T A, T B) { return A < B ? B : A; }

// The divisor is positive.
UNWARP_INLINE int floorQuotient(int Dividend, int Divisor) {
  return Dividend / Divisor - (Dividend % Divisor < 0);
}

// How many values from Dividend on have its quotient, up to Most. One is always a right answer.
template <class T> UNWARP_INLINE int sameQuotient(T Dividend, T Divisor, int Most) {
  const T Last = Dividend + T(Most - 1);
  if (Dividend < 0 || Divisor <= 0 || Last < Dividend)
    return 1;
  return static_cast<int>(min<T>(Divisor - Dividend % Divisor, Most));
}

// Vectors have a faster way where no byte of Small is over 63.
template <class T> UNWARP_INLINE T dotOfSmallBytes(T Small, T Other, T Sum) {
  unsigned Total = Sum;
  for (int Shift = 0; Shift < 32; Shift += 8)
    Total += (Small >> Shift & 63) * (T(unsigned(Other) << (24 - Shift)) >> 24);
  return T(Total);
}

// Memory.

UNWARP_INLINE void prefetch(const void *Start, long Bytes) {
  for (long Offset = 0; Offset < Bytes; Offset += 64)
    __builtin_prefetch(static_cast<const char *>(Start) + Offset);
}

// Keeps the compiler from vectorizing a loop with gathers that are slower than its loads.
UNWARP_INLINE void stayScalar() { __asm__ volatile(""); }

template <class T> using Same = decltype(T());

// To a GPU, any byte but 0 is true.
UNWARP_INLINE bool loadFlag(const bool *Address) { return *(const unsigned char *)Address != 0; }

template <class T> UNWARP_INLINE T loadVolatile(T *Address) {
  const T Value = *static_cast<volatile T *>(Address);
#ifndef __x86_64__
  // Programs read a flag and then its data with no fence, since a GPU does not load ahead.
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
  return Value;
}

// Stands on both sides of a vector's volatile loads. It is no instruction on x86.
UNWARP_INLINE void orderLoads() { __atomic_thread_fence(__ATOMIC_ACQUIRE); }

template <class T> UNWARP_INLINE void storeVolatile(T *Address, Same<T> Value) {
  *static_cast<volatile T *>(Address) = Value;
}

using Op = AtomicOp;
enum Scope { InBlock, Locked, Summed, Queued };

template <Op Kind, Scope Among, class T> UNWARP_INLINE T atomic(T *Address, Same<T> Value) {
  if constexpr (Among == Locked) {
    return primitive::atomic<Kind>(Address, Value);
  } else if constexpr (Among != InBlock) {
    Among == Summed &&mayWait(Address) ? addToSum(Address, Value) : addWhenSafe(Address, Value);
    return T();
  } else {
    const T Old = *Address;
    *Address = combine<Kind>(Old, Value);
    return Old;
  }
}

template <Scope Among, class T>
UNWARP_INLINE T compareAndSwap(T *Address, Same<T> Expected, Same<T> Value) {
  if constexpr (Among == Locked) {
    return primitive::compareAndSwap(Address, Expected, Value);
  } else {
    const T Old = *Address;
    if (__builtin_memcmp(&Old, &Expected, sizeof(T)) == 0)
      *Address = Value;
    return Old;
  }
}

// Floats round, so the lanes' additions are made one after another.
template <Scope Among, class T>
UNWARP_INLINE void addInOrder(T *Address, const T *Values, int First, int Last) {
  if constexpr (Among == InBlock) {
    T Total = *Address;
    for (int Lane = First; Lane < Last; ++Lane)
      Total += Values[Lane];
    *Address = Total;
  } else if constexpr (Among == Queued) {
    for (int Lane = First; Lane < Last; ++Lane)
      addToQueue(Address, Values[Lane]);
    if (!mayWait(Address))
      applyQueues();
  } else {
    addAtomically(Address, [&](auto Add) {
      for (int Lane = First; Lane < Last; ++Lane)
        Add(rounded(Values[Lane]));
    });
  }
}

template <Op Kind, Scope Among, class T>
UNWARP_INLINE void combinedAtomic(T *Address, const T *Values, int First, int Last) {
  T Total = Kind == Op::Add ? -T(0) : Kind == Op::Xor ? T(0) : Values[First];
  if constexpr (Kind == Op::Add) {
#pragma omp simd reduction(+ : Total)
    for (int Lane = First; Lane < Last; ++Lane)
      Total += Values[Lane];
  } else {
    for (int Lane = First; Lane < Last; ++Lane)
      Total = combine<Kind>(Total, Values[Lane]);
  }
  atomic<Kind, Among>(Address, Total);
}

// One atomic addition that tells each lane what it would have found by itself.
template <class T>
UNWARP_INLINE void addInTurn(T *Found, T *Address, const T *Values, int First, int Last) {
  T Total = 0;
  for (int Lane = First; Lane < Last; ++Lane) {
    Found[Lane] = Total;
    Total += Values[Lane];
  }
  const T Old = atomic<Op::Add, Locked>(Address, Total);
#pragma omp simd
  for (int Lane = First; Lane < Last; ++Lane)
    Found[Lane] += Old;
}

// Votes, on flags that are 0 or 1.

UNWARP_INLINE int any(const int *Flags, int First, int Last) {
  int Any = 0;
  for (int Lane = First; Lane < Last; ++Lane)
    Any |= Flags[Lane];
  return Any;
}

UNWARP_INLINE unsigned count(const int *Flags, int First, int Last) {
  unsigned Count = 0;
  for (int Lane = First; Lane < Last; ++Lane)
    Count += Flags[Lane];
  return Count;
}

UNWARP_INLINE unsigned ballot(const int *Flags) {
  unsigned Bits = 0;
#pragma omp simd reduction(| : Bits)
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    Bits |= static_cast<unsigned>(Flags[Lane]) << Lane;
  return Bits;
}

// The lanes from First up to Last whose flags are set.
class Active {
public:
  UNWARP_INLINE Active(const int *Flags, int First, int Last)
      : Flags(Flags), Start(First - WarpSize), Last(Last) {
    refill();
  }

  UNWARP_INLINE Active begin() const { return *this; }
  UNWARP_INLINE int end() const { return 0; }
  UNWARP_INLINE bool operator!=(int) const { return Bits != 0; }
  UNWARP_INLINE int operator*() const { return Start + __builtin_ctz(Bits); }
  UNWARP_INLINE void operator++() {
    Bits &= Bits - 1;
    refill();
  }

private:
  UNWARP_INLINE void refill() {
    while (Bits == 0 && (Start += WarpSize) < Last) {
      if (Last - Start >= WarpSize)
        Bits = ballot(Flags + Start);
      else
        for (int Lane = Start; Lane < Last; ++Lane)
          Bits |= static_cast<unsigned>(Flags[Lane]) << (Lane - Start);
    }
  }

  const int *Flags;
  int Start, Last;
  unsigned Bits = 0;
};

UNWARP_INLINE void match(unsigned *Peers, const unsigned long *Values) {
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    Peers[Lane] = 0;
  UNWARP_OUTER for (int Other = 0; Other < WarpSize; ++Other) {
#pragma omp simd
    for (int Lane = 0; Lane < WarpSize; ++Lane)
      Peers[Lane] |= static_cast<unsigned>(Values[Lane] == Values[Other]) << Other;
  }
}

// Shuffles.

UNWARP_INLINE void shuffle(unsigned *To, const unsigned *From, const unsigned *Sources) {
#pragma omp simd
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    To[Lane] = From[static_cast<int>(Sources[Lane])];
}

UNWARP_INLINE void shuffle(unsigned *To, const unsigned *From, unsigned Source) {
  for (int Lane = 0; Lane < WarpSize; ++Lane)
    To[Lane] = From[Source];
}

template <unsigned... Sources> UNWARP_INLINE void permute(unsigned *To, const unsigned *From) {
  const unsigned Each[] = {Sources % WarpSize...};
  shuffle(To, From, Each);
}

} // namespace lanes
} // namespace unwarp
UNWARP_END_LOOPS

#endif
