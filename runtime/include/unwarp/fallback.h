// What the translator calls, by name, from the device code that runs a thread at a time. Only its
// parser reads this.
#ifndef UNWARP_FALLBACK_H
#define UNWARP_FALLBACK_H

#include <unwarp/arithmetic.h>
#include <unwarp/check.h>
#include <unwarp/device_library.h>
#include <unwarp/launch.h>
#include <unwarp/math.h>
#include <unwarp/primitives.h>
#include <unwarp/shadow.h>

namespace unwarp::fallback {

// Each of these takes the place of the C library's function of the same name.
namespace library {

UNWARP_INLINE void __assert_fail(const char *Condition, const char *File, unsigned Line,
                                 const char *Function) {
  assertFailedHere(Condition, File, Line, Function);
}
UNWARP_INLINE long clock() { return deviceClock(); }
UNWARP_INLINE void *malloc(size_t Size) { return deviceMalloc(Size); }
UNWARP_INLINE void free(void *Block) { deviceFree(Block); }

} // namespace library

// No function can pass its `...` on.
using unwarp::devicePrintf;

using unwarp::removeFromDeviceHeap;
UNWARP_INLINE void *allocate(size_t Size, size_t Alignment, unsigned IsArray) {
  return deviceNew(Size, Alignment, NewForm(IsArray));
}

// Arithmetic, under the names of LLVM's instructions.
#define UNWARP_INTEGER_OPERATIONS(bits, Signed, Unsigned)                                          \
  UNWARP_INLINE Unsigned shl##bits(Unsigned X, unsigned N) { return gpu::shiftLeft(X, N); }        \
  UNWARP_INLINE Unsigned lshr##bits(Unsigned X, unsigned N) { return gpu::shiftRight(X, N); }      \
  UNWARP_INLINE Signed ashr##bits(Signed X, unsigned N) { return gpu::shiftRight(X, N); }          \
  UNWARP_INLINE Signed sdiv##bits(Signed X, Signed Y) { return gpu::divide(X, Y); }                \
  UNWARP_INLINE Unsigned udiv##bits(Unsigned X, Unsigned Y) { return gpu::divide(X, Y); }          \
  UNWARP_INLINE Signed srem##bits(Signed X, Signed Y) { return gpu::remainder(X, Y); }             \
  UNWARP_INLINE Unsigned urem##bits(Unsigned X, Unsigned Y) { return gpu::remainder(X, Y); }       \
  UNWARP_INLINE Signed fptosi##bits##f(float X) { return gpu::toInteger<Signed>(X); }              \
  UNWARP_INLINE Signed fptosi##bits(double X) { return gpu::toInteger<Signed>(X); }                \
  UNWARP_INLINE Unsigned fptoui##bits##f(float X) { return gpu::toInteger<Unsigned>(X); }          \
  UNWARP_INLINE Unsigned fptoui##bits(double X) { return gpu::toInteger<Unsigned>(X); }
UNWARP_INTEGER_OPERATIONS(32, int, unsigned)
UNWARP_INTEGER_OPERATIONS(64, long long, unsigned long long)
#undef UNWARP_INTEGER_OPERATIONS

using math::flush, math::fast::divisor;
UNWARP_INLINE float flushConstant(float X) { return __builtin_constant_p(X) ? flush(X) : X; }
// The runtime undoes this.
UNWARP_INLINE void flushOnProcessor() { math::setProcessorFlushing(true); }

using primitive::argument, primitive::dynamicShared;
using unwarp::lockStep, unwarp::setVariable, unwarp::spin, unwarp::staticShared;

UNWARP_INLINE void launch(const Kernel &Launched, const void *const *Arguments) {
  launchKernel(Launched, PendingLaunch::take(), Arguments);
}

// The translator gives each pair of these a frame of 64 bytes.
UNWARP_INLINE void enterCall(void *Frame, unsigned Site) { new (Frame) CallSite(Site); }
UNWARP_INLINE void leaveCall(CallSite *Frame) { Frame->~CallSite(); }
static_assert(sizeof(CallSite) <= 64);

// For --check.

#define UNWARP_SITE const char *File, unsigned Line

using check::ownState;
UNWARP_INLINE check::BlockState *blockStateOf(check::ThreadState &Thread) { return Thread.Block; }

UNWARP_INLINE void enterCheckedCall(check::Call *Frame, check::ThreadState &Thread, bool Meets,
                                    unsigned Number, UNWARP_SITE) {
  *Frame = {Meets, Number, {File, Line}, Thread.Innermost};
  Thread.Innermost = Frame;
  Thread.Path += check::hashOfCall(Number, Line);
}
UNWARP_INLINE void leaveCheckedCall(check::Call *Frame, check::ThreadState &Thread, unsigned Number,
                                    unsigned Line) {
  Thread.Innermost = Frame->Caller;
  Thread.Path -= check::hashOfCall(Number, Line);
}
static_assert(sizeof(check::Call) == 32);

UNWARP_INLINE void beginOrdering(UNWARP_SITE) { check::beginOrdering({File, Line}); }
using check::endOrdering;

using check::allowHostMemory, check::popFrame;
using check::awaitAsyncCopies, check::beginAsyncCopy, check::commitAsyncCopies, check::endAsyncCopy;
using check::beginItem, check::beginParallelLoop, check::endParallelLoop, check::releaseAccesses;
using check::noteFunction, check::noteReturn, check::noteStatic, check::noteSystemScope;

UNWARP_INLINE void *checkRead(void *Address, const check::Place &At) {
  return check::read(Address, At);
}
UNWARP_INLINE void *checkWrite(void *Address, const check::Place &At, const void *Value) {
  return check::write(Address, At, Value);
}

// These take the place of the plain checks above. The alignment is 2 to the power of Shift, and
// the rotation puts a misaligned address out of reach.
#define UNWARP_ACCESS                                                                              \
  check::BlockState &Block, check::ThreadState &Thread, size_t Size, size_t Shift, char *Address,  \
      const check::Place &At
#define UNWARP_RETURN_IF(test)                                                                     \
  const check::Shortcut &Way = Block.Shortcuts[At.Slot];                                           \
  const size_t Index =                                                                             \
      __builtin_rotateright64(uintptr_t(Address) - uintptr_t(Way.Range.Start), Shift);             \
  const check::QuickAccess Made{Block.Times, Way, Thread.Rank, Address, Size};                     \
  if (__builtin_expect(Way.For == &At && Index < Way.Reach && Made.test, true))                    \
  return Address

UNWARP_INLINE void *readGlobal(UNWARP_ACCESS) {
  UNWARP_RETURN_IF(readGlobal());
  return check::read(Address, At);
}
UNWARP_INLINE void *readShared(UNWARP_ACCESS) {
  UNWARP_RETURN_IF(readShared());
  return check::read(Address, At);
}
UNWARP_INLINE void *writeGlobal(UNWARP_ACCESS, const void *Value) {
  check::noteActivity(Block.Active);
  UNWARP_RETURN_IF(writeGlobal(Value));
  return check::write(Address, At, Value);
}
UNWARP_INLINE void *writeShared(UNWARP_ACCESS, const void *Value) {
  check::noteActivity(Block.Active);
  UNWARP_RETURN_IF(writeShared());
  return check::write(Address, At, Value);
}
#undef UNWARP_RETURN_IF
#undef UNWARP_ACCESS

UNWARP_INLINE void *checkAccess(void *Address, const check::Place &At, const void *Value) {
  return check::access(Address, At, Value);
}
UNWARP_INLINE void checkCall(const void *Address, UNWARP_SITE) {
  check::callThrough(Address, {File, Line});
}
UNWARP_INLINE void pushFrame(unsigned Bytes, UNWARP_SITE) { check::pushFrame(Bytes, {File, Line}); }

inline __attribute__((noinline, cold)) char *correctIndex(char *Address, long long Offset,
                                                          long long Length, long long Stride,
                                                          const char *Name, UNWARP_SITE) {
  const long long Index = (Offset < 0 ? Offset - Stride + 1 : Offset) / Stride;
  return Address + (check::badIndex(Index, Length, Name, {File, Line}) - Index) * Stride;
}
// Returns the address to use in place of one that lies outside the array.
UNWARP_INLINE char *checkIndex(char *Address, char *Array, long long Length, long long Stride,
                               const char *Name, UNWARP_SITE) {
  const uintptr_t Offset = uintptr_t(Address) - uintptr_t(Array);
  return __builtin_expect(Offset < uintptr_t(Length * Stride), true)
             ? Address
             : correctIndex(Address, Offset, Length, Stride, Name, File, Line);
}

UNWARP_INLINE void checkCopy(void *To, const void *From, size_t Size, unsigned How, UNWARP_SITE) {
  check::memcpy({File, Line}, How, To, From, Size);
}
UNWARP_INLINE void checkFill(void *To, int Byte, size_t Size, unsigned How, UNWARP_SITE) {
  check::memset({File, Line}, How, To, Byte, Size);
}
UNWARP_INLINE void *checkMalloc(size_t Size, UNWARP_SITE) {
  return check::malloc({File, Line}, Size);
}
UNWARP_INLINE void checkFree(void *Address, UNWARP_SITE) { check::free({File, Line}, Address); }
UNWARP_INLINE void checkNew(void *Address, size_t Size, UNWARP_SITE) {
  check::noteNew({File, Line}, Address, Size);
}
UNWARP_INLINE void *checkDelete(void *Address, UNWARP_SITE) {
  return check::noteDelete({File, Line}, Address);
}

#undef UNWARP_SITE

} // namespace unwarp::fallback

#endif
