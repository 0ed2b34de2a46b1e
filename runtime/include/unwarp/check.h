// What --check wraps around the accesses and calls of device code. On the host, and in constant
// expressions, each wrapper only passes its argument through.
#ifndef UNWARP_CHECK_H
#define UNWARP_CHECK_H

#include <unwarp/device_library.h>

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

template <class T> struct Traits {
  static constexpr unsigned How = 0;
};
template <class T> struct Traits<volatile T> {
  static constexpr unsigned How = Volatile;
};

template <unsigned How, class T> constexpr T *pointee(T *Address, Site At) {
  if (__builtin_is_constant_evaluated())
    return Address;
  return (T *)access((const volatile void *)Address, sizeof(T), alignof(T), How | Traits<T>::How,
                     At);
}
// In another instantiation, the same text may be something other than a pointer or an lvalue.
template <unsigned How, class T> constexpr T pointee(T Other, Site) { return Other; }

template <unsigned How, class T> constexpr T &object(T &Object, Site At) {
  return *pointee<How>(__builtin_addressof(Object), At);
}
template <unsigned How, class T> constexpr T object(const T &&Value, Site) {
  return static_cast<T &&>(const_cast<T &>(Value));
}

// Returns the index to use in place of one that is out of bounds.
long long badIndex(long long Index, long long Length, const char *Array, Site At) noexcept;

constexpr long long index(long long Index, long long Length, const char *Array, Site At) {
  return Index >= 0 && Index < Length ? Index : badIndex(Index, Length, Array, At);
}

// Makes a static variable of device code known, so that pointers to it are not the host's.
void noteStatic(void *Address, size_t Size) noexcept;

template <class T> constexpr T &known(T &Variable) {
  if (!__builtin_is_constant_evaluated())
    noteStatic((void *)__builtin_addressof(Variable), sizeof(T));
  return Variable;
}

// The C library's functions, with the site as a first argument.
void *malloc(Site At, size_t Size) noexcept;
void free(Site At, void *Address) noexcept;
void *memcpy(Site At, unsigned How, void *To, const void *From, size_t Size) noexcept;
void *memset(Site At, unsigned How, void *To, int Byte, size_t Size) noexcept;

// `new T` becomes `new (Site{...}) T`.
void *noteNew(Site At, void *Address, size_t Size) noexcept;

// `delete p` becomes `delete deleting(p, site).Address`. The memory counts as freed at the end of
// the statement, after its destructor has run.
unsigned long long beginDelete(Site At, const volatile void *Address) noexcept;
void endDelete(Site At, const volatile void *Address, unsigned long long Serial) noexcept;

template <class T> struct Deleting {
  ~Deleting() { endDelete(At, Original, Serial); }

  T *Address;
  const volatile void *Original;
  Site At;
  unsigned long long Serial;
};
constexpr unsigned long long BadDelete = ~0ull;

template <class T> Deleting<T> deleting(T *Address, Site At) {
  unsigned long long Serial = beginDelete(At, Address);
  return {Serial == BadDelete ? nullptr : Address, Address, At, Serial};
}

// `f(x)` becomes `(Call(...), f(x))` where f may synchronize.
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
constexpr void returning() {
  if (!__builtin_is_constant_evaluated())
    noteReturn();
}

} // namespace check
} // namespace unwarp

#define UNWARP_CHECKED_NEW(name)                                                                   \
  inline void *operator name(size_t Size, unwarp::check::Site At) noexcept {                       \
    return unwarp::check::noteNew(At, operator name(Size, unwarp::OnDeviceHeap()), Size);          \
  }                                                                                                \
  inline void *operator name(size_t Size, std::align_val_t To, unwarp::check::Site At) noexcept {  \
    return unwarp::check::noteNew(At, operator name(Size, To, unwarp::OnDeviceHeap()), Size);      \
  }
UNWARP_CHECKED_NEW(new)
UNWARP_CHECKED_NEW(new[])
#undef UNWARP_CHECKED_NEW

#endif
