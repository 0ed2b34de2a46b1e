// Integer intrinsics.
#ifndef UNWARP_INTRINSICS_INTEGER_H
#define UNWARP_INTRINSICS_INTEGER_H

#include <unwarp/attributes.h>

// Spelled out, since g++ vectorizes its own builtin only for the newest CPUs.
UNWARP_VECTOR int __popc(unsigned X) {
  X -= X >> 1 & 0x55555555;
  X = (X & 0x33333333) + (X >> 2 & 0x33333333);
  X = (X + (X >> 4)) & 0x0f0f0f0f;
  X += X >> 8;
  return int((X + (X >> 16)) & 0x3f);
}
UNWARP_VECTOR int __popcll(unsigned long long X) {
  return __popc(unsigned(X)) + __popc(unsigned(X >> 32));
}

// Reads the exponent of X as a float, since AVX2 cannot count zeros. Thinning out the bits keeps
// the conversion from rounding up.
UNWARP_VECTOR int __clz(int X) {
  const int Zeros = 158 - (__builtin_bit_cast(int, float(X & ~(X >> 1))) >> 23);
  return X < 0 ? 0 : Zeros < 32 ? Zeros : 32;
}
UNWARP_VECTOR int __clzll(long long X) {
  const int High = __clz(int(X >> 32));
  return High < 32 ? High : 32 + __clz(int(X));
}
UNWARP_VECTOR int __ffs(int X) { return 32 - __clz(int(unsigned(X) & (0 - unsigned(X)))); }
UNWARP_VECTOR int __ffsll(long long X) {
  const unsigned long long Word = X;
  return 64 - __clzll(static_cast<long long>(Word & (0 - Word)));
}

UNWARP_VECTOR unsigned __brev(unsigned X) {
  X = (X & 0x55555555) << 1 | (X >> 1 & 0x55555555);
  X = (X & 0x33333333) << 2 | (X >> 2 & 0x33333333);
  X = (X & 0x0f0f0f0f) << 4 | (X >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(X);
}
UNWARP_VECTOR unsigned long long __brevll(unsigned long long X) {
  return static_cast<unsigned long long>(__brev(unsigned(X))) << 32 | __brev(unsigned(X >> 32));
}

// The position of the Offset-th set bit from Base: upward, or downward if Offset is negative.
UNWARP_PURE inline unsigned __fns(unsigned Mask, unsigned Base, int Offset) {
  if (Offset == 0)
    return Base < 32 && (Mask >> Base & 1) ? Base : ~0u;
  const int Step = Offset > 0 ? 1 : -1;
  for (unsigned Position = Base; Position < 32; Position += Step)
    if ((Mask >> Position & 1) && (Offset -= Step) == 0)
      return Position;
  return ~0u;
}

UNWARP_VECTOR unsigned __byte_perm(unsigned X, unsigned Y, unsigned Selectors) {
  unsigned Result = 0;
  for (unsigned Byte = 0; Byte < 4; ++Byte) {
    const unsigned Selector = Selectors >> 4 * Byte;
    Result |= ((Selector & 4 ? Y : X) >> 8 * (Selector & 3) & 0xff) << 8 * Byte;
  }
  return Result;
}

UNWARP_VECTOR unsigned __funnelshift_l(unsigned Low, unsigned High, unsigned Shift) {
  return High << (Shift & 31) | Low >> 1 >> (~Shift & 31);
}
UNWARP_VECTOR unsigned __funnelshift_r(unsigned Low, unsigned High, unsigned Shift) {
  return Low >> (Shift & 31) | High << 1 << (~Shift & 31);
}
UNWARP_VECTOR unsigned __funnelshift_lc(unsigned Low, unsigned High, unsigned Shift) {
  return Shift < 32 ? __funnelshift_l(Low, High, Shift) : Low;
}
UNWARP_VECTOR unsigned __funnelshift_rc(unsigned Low, unsigned High, unsigned Shift) {
  return Shift < 32 ? __funnelshift_r(Low, High, Shift) : High;
}

UNWARP_VECTOR int __mul24(int X, int Y) {
  return int(unsigned(int(unsigned(X) << 8) >> 8) * unsigned(int(unsigned(Y) << 8) >> 8));
}
UNWARP_VECTOR unsigned __umul24(unsigned X, unsigned Y) { return (X & 0xffffff) * (Y & 0xffffff); }
UNWARP_VECTOR int __mulhi(int X, int Y) { return int(static_cast<long long>(X) * Y >> 32); }
UNWARP_VECTOR unsigned __umulhi(unsigned X, unsigned Y) {
  return unsigned(static_cast<unsigned long long>(X) * Y >> 32);
}
UNWARP_PURE UNWARP_INLINE long long __mul64hi(long long X, long long Y) {
  return __extension__ static_cast<long long>(static_cast<__int128>(X) * Y >> 64);
}
UNWARP_PURE UNWARP_INLINE unsigned long long __umul64hi(unsigned long long X,
                                                        unsigned long long Y) {
  return __extension__ static_cast<unsigned long long>(static_cast<unsigned __int128>(X) * Y >> 64);
}

UNWARP_VECTOR int __hadd(int X, int Y) { return (X & Y) + ((X ^ Y) >> 1); }
UNWARP_VECTOR int __rhadd(int X, int Y) { return (X | Y) - ((X ^ Y) >> 1); }
UNWARP_VECTOR unsigned __uhadd(unsigned X, unsigned Y) { return (X & Y) + ((X ^ Y) >> 1); }
UNWARP_VECTOR unsigned __urhadd(unsigned X, unsigned Y) { return (X | Y) - ((X ^ Y) >> 1); }

UNWARP_VECTOR unsigned __sad(int X, int Y, unsigned Sum) {
  return Sum + (X > Y ? unsigned(X) - unsigned(Y) : unsigned(Y) - unsigned(X));
}
UNWARP_VECTOR unsigned __usad(unsigned X, unsigned Y, unsigned Sum) {
  return Sum + (X > Y ? X - Y : Y - X);
}

UNWARP_VECTOR unsigned short __nv_bswap16(unsigned short X) { return __builtin_bswap16(X); }
UNWARP_VECTOR unsigned __nv_bswap32(unsigned X) { return __builtin_bswap32(X); }
UNWARP_VECTOR unsigned long long __nv_bswap64(unsigned long long X) { return __builtin_bswap64(X); }

#endif
