// What device code tells the checker of its accesses and calls, under --check.
#ifndef UNWARP_CHECK_H
#define UNWARP_CHECK_H

#include <stddef.h>

namespace unwarp {
namespace check {

struct Site {
  const char *File;
  unsigned Line;
};

// Set in the line of a library's code that no line of the user's is known to lead to.
constexpr unsigned InLibrary = 1u << 31;

// Bits that describe an access.
enum : unsigned {
  Reads = 1,
  Writes = 2,
  Volatile = 4,
  Atomic = 8,
  // An atomic exchange or compare-and-swap, of which locks are made.
  Swaps = 16,
  // Under -deviceemu.
  MayUseHost = 32,
  // A plain read that only decides whether an atomic is worth making.
  Peeks = 64,
  // By a library's collective, which may read slots that it goes on to ignore.
  InCollective = 128,
  // It seems to be to a shared variable, so that the test to inline is the one for shared memory.
  NamesShared = 256,
};

// One access in the program's text. It has static storage.
struct Place {
  const char *File;
  unsigned Line, Size, Alignment, How;
  // Which of a block's shortcuts it uses, perhaps with other places.
  unsigned Slot;
};

constexpr unsigned ShortcutCount = 256;

// These return Address, or after a finding that makes it unsafe, memory to use in its place. The
// first two are for plain accesses. Value is what will be stored, or null.
void *read(void *Address, const Place &At) noexcept;
void *write(void *Address, const Place &At, const void *Value) noexcept;
void *access(void *Address, const Place &At, const void *Value) noexcept;

// Returns the index to use in place of one that is out of bounds.
long long badIndex(long long Index, long long Length, const char *Array, Site At) noexcept;

// Makes a static variable of device code known, so that pointers to it are not the host's.
void noteStatic(void *Address, size_t Size) noexcept;

// Makes a function known that device code may call by address. After null, it may call any.
void noteFunction(const void *Address) noexcept;
// Precedes a call through a pointer.
void callThrough(const void *Address, Site At) noexcept;

// Around a recursive call, while which a GPU would keep at least this much on the stack.
void pushFrame(unsigned Bytes, Site At) noexcept;
void popFrame(unsigned Bytes) noexcept;

// The C library's functions, with the site as a first argument.
void *malloc(Site At, size_t Size) noexcept;
void free(Site At, void *Address) noexcept;
void *memcpy(Site At, unsigned How, void *To, const void *From, size_t Size) noexcept;
void *memset(Site At, unsigned How, void *To, int Byte, size_t Size) noexcept;

// Follows `operator new`.
void *noteNew(Site At, void *Address, size_t Size) noexcept;
// Precedes `operator delete`. Returns the address to delete: null if it has been deleted before.
void *noteDelete(Site At, void *Address) noexcept;

// Lives as long as a call in which threads may meet.
struct Call {
  // Whether it is to a barrier or warp function, or a library's function that has one, and not to
  // the user's own function.
  bool Meets;
  // Tells calls on one line apart.
  unsigned Number;
  Site At;
  const Call *Caller;
};

// Around a call to something that orders memory in a way that the checker cannot follow.
void beginOrdering(Site At) noexcept;
void endOrdering() noexcept;

// The thread is at a `return`, so that if it exits now, it means to.
void noteReturn() noexcept;

// A fence or an atomic of system scope, by which a kernel may hand data to the host.
void noteSystemScope() noexcept;

// These stand in for the functions of the same names in <unwarp/marks.h>.
void beginAsyncCopy() noexcept;
void endAsyncCopy() noexcept;
void commitAsyncCopies() noexcept;
void awaitAsyncCopies(unsigned long long GroupsLeft) noexcept;
void releaseAccesses() noexcept;
void beginParallelLoop(long long Items) noexcept;
void beginItem(long long Item) noexcept;
void endParallelLoop() noexcept;
void allowHostMemory() noexcept;

} // namespace check
} // namespace unwarp

#endif
