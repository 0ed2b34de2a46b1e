// PTX registers hold bits, which each instruction reads as a type of its own.
#ifndef UNWARP_PTX_REGISTERS_H
#define UNWARP_PTX_REGISTERS_H

#include <unwarp/narrow/encoding.h>
#include <unwarp/primitives.h>

namespace unwarp {

namespace primitive {
// The thread's carry flag, for chains that pass from one function to another.
unsigned &carryFlag();
} // namespace primitive

namespace ptx {

using S8 = signed char;
using U8 = unsigned char;
using S16 = short;
using U16 = unsigned short;
using S32 = int;
using U32 = unsigned;
using S64 = long long;
using U64 = unsigned long long;
__extension__ using U128 = unsigned __int128;
using F32 = float;
using F64 = double;
using Pred = bool;

template <class T, int Count> struct alignas(Count * sizeof(T)) Several {
  T Parts[Count];
};

template <class T> inline constexpr bool IsReal = false;
template <> inline constexpr bool IsReal<float> = true;
template <> inline constexpr bool IsReal<double> = true;
template <class T> inline constexpr bool IsPointer = false;
template <class T> inline constexpr bool IsPointer<T *> = true;
template <class T> inline constexpr unsigned Width = 8 * sizeof(T);
template <class T> inline constexpr bool IsSigned = T(-1) < T(0);

// The bits of Value as a To: cut short, or extended as its own type is.
template <class To, class From> UNWARP_INLINE To as(From Value) {
  if constexpr (__is_same(To, From))
    return Value;
  else if constexpr (IsReal<From>)
    return as<To>(math::detail::toBits(Value));
  else if constexpr (IsPointer<From>)
    return as<To>(reinterpret_cast<U64>(Value));
  else if constexpr (IsReal<To>)
    return math::detail::fromBits<To>(math::detail::Bits<To>(Value));
  else if constexpr (IsPointer<To>)
    return reinterpret_cast<To>(U64(Value));
  else
    return To(Value);
}

template <class To, class From> UNWARP_INLINE void set(To &Register, From Value) {
  Register = as<To>(Value);
}
template <class To, class From> UNWARP_INLINE void set(volatile To &Register, From Value) {
  Register = as<To>(Value);
}

template <class T, class Base> UNWARP_INLINE T *at(Base Address, S64 Offset) {
  if constexpr (IsPointer<Base>)
    return (T *)((char *)Address + Offset);
  else
    return reinterpret_cast<T *>(U64(Address) + Offset);
}

// An integer is an offset into the block's shared memory.
template <class T, class Base> UNWARP_INLINE T *atShared(Base Address, S64 Offset) {
  if constexpr (IsPointer<Base>)
    return at<T>(Address, Offset);
  else
    return at<T>(primitive::sharedBase(), U32(U32(Address) + Offset));
}

// Copies Filled bytes, and pads them with zeros to Size.
UNWARP_INLINE void copy(U32 *To, const U32 *From, U32 Size, U32 Filled) {
  for (U32 Word = 0; Word < Size / 4; ++Word) {
    U32 Value = 0;
    if (4 * Word < Filled)
      Value = From[Word];
    To[Word] = Value & ~gpu::shiftLeft(~0u, 8 * (Filled - 4 * Word));
  }
}

// One access to 16 aligned bytes, which programs count on not to be torn. The caller's own volatile
// access tells the translator that other threads take part.
#ifdef __x86_64__
UNWARP_OPAQUE inline void copyWhole(void *To, const void *From) {
  typedef long long Whole __attribute__((vector_size(16)));
  *static_cast<volatile Whole *>(To) = *static_cast<const volatile Whole *>(From);
}
#else
UNWARP_OPAQUE void copyWhole(void *To, const void *From) noexcept;
#endif

UNWARP_INLINE U32 atomicAddPair(U32 *Address, U32 Values, bool Half) {
  const auto Add = [&](int Index) {
    const U32 Code = Values >> 16 * Index & 0xffff;
    return U32(narrow::atomicAddCode(reinterpret_cast<U16 *>(Address) + Index,
                                     Half ? narrow::decodeHalf(Code) : narrow::decodeBfloat(Code),
                                     Half));
  };
  return Add(0) | Add(1) << 16;
}

UNWARP_OPAQUE unsigned multiprocessors();

// Around an instruction that keeps subnormal values, whatever -ftz says.
UNWARP_NEEDS_SUBNORMALS UNWARP_INLINE void keepSubnormals() {}
UNWARP_INLINE void stopKeepingSubnormals() {}

// Tells which string an operand with the "C" constraint is.
constexpr bool spells(const char *Text, const char *Wanted) {
  for (; *Text && *Text == *Wanted; ++Text)
    ++Wanted;
  return *Text == *Wanted;
}

// Stands for a statement that has no translation. The translator reports the ones that a kernel
// can reach, so only host code could run this.
UNWARP_INLINE void untranslated(const char * /*Reason*/) { __builtin_trap(); }

} // namespace ptx
} // namespace unwarp

#endif
