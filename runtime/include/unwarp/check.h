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
};

// Returns Address, or after a finding that makes it unsafe, memory to use in its place.
void *access(const volatile void *Address, size_t Size, size_t Alignment, unsigned How,
             Site At) noexcept;

// Returns the index to use in place of one that is out of bounds.
long long badIndex(long long Index, long long Length, const char *Array, Site At) noexcept;

// Makes a static variable of device code known, so that pointers to it are not the host's.
void noteStatic(void *Address, size_t Size) noexcept;

// The C library's functions, with the site as a first argument.
void *malloc(Site At, size_t Size) noexcept;
void free(Site At, void *Address) noexcept;
void *memcpy(Site At, unsigned How, void *To, const void *From, size_t Size) noexcept;
void *memset(Site At, unsigned How, void *To, int Byte, size_t Size) noexcept;

// Follows `operator new`.
void *noteNew(Site At, void *Address, size_t Size) noexcept;

// Around `operator delete`. The first returns BadDelete for memory that is already free.
unsigned long long beginDelete(Site At, const volatile void *Address) noexcept;
void endDelete(Site At, const volatile void *Address, unsigned long long Serial) noexcept;
constexpr unsigned long long BadDelete = ~0ull;

// Lives as long as a call that may synchronize.
class Call {
public:
  enum Kind : unsigned char {
    // To the user's own function.
    Inner,
    // To a barrier or warp function, or a library's function that has one.
    Meets,
    // To something that orders memory in a way that the checker cannot follow.
    Orders,
  };

  // Number tells calls on one line apart.
  Call(Kind What, unsigned Number, Site At) noexcept;
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call();

  Kind What;
  unsigned Number;
  Site At;
  const Call *Caller = nullptr;
};

// The thread is at a `return`, so that if it exits now, it means to.
void noteReturn() noexcept;

} // namespace check
} // namespace unwarp

#endif
