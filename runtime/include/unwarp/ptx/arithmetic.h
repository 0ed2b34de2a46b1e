// The PTX instructions on values that C++ has no operator for, nor CUDA an intrinsic.
#ifndef UNWARP_PTX_ARITHMETIC_H
#define UNWARP_PTX_ARITHMETIC_H

#include <device_functions.h>
#include <unwarp/ptx/registers.h>

namespace unwarp::ptx {

// The type in which C++ does T's arithmetic, of the same signedness.
template <class T>
using Promoted = typename gpu::detail::Integer<sizeof(T) == 8 ? 8 : 4, IsSigned<T>>::Type;
template <class T> using Word = gpu::detail::Unsigned<Promoted<T>>;

template <class T> UNWARP_INLINE T shiftLeft(T Value, U32 Amount) {
  return T(gpu::shiftLeft<Promoted<T>>(Value, Amount));
}
template <class T> UNWARP_INLINE T shiftRight(T Value, U32 Amount) {
  return T(gpu::shiftRight<Promoted<T>>(Value, Amount));
}
template <class T> UNWARP_INLINE T divide(T A, T B) { return T(gpu::divide<Promoted<T>>(A, B)); }
template <class T> UNWARP_INLINE T remainder(T A, T B) {
  return T(gpu::remainder<Promoted<T>>(A, B));
}

template <class T> UNWARP_INLINE T multiplyHigh(T A, T B) {
  if constexpr (sizeof(T) == 8)
    return IsSigned<T> ? T(__mul64hi(A, B)) : T(__umul64hi(A, B));
  else if constexpr (sizeof(T) == 4)
    return IsSigned<T> ? T(__mulhi(A, B)) : T(__umulhi(A, B));
  else
    return T(Promoted<T>(A) * B >> 16);
}

template <class T> UNWARP_INLINE S64 multiply24(T A, T B) {
  return S64(packed::field(A, 0, 24, IsSigned<T>)) * packed::field(B, 0, 24, IsSigned<T>);
}

template <class To, class From> UNWARP_INLINE To saturate(From Value) {
  constexpr U64 Largest = ~U64(0) >> (64 - Width<To> + IsSigned<To>);
  constexpr S64 Smallest = IsSigned<To> ? ~S64(Largest) : 0;
  if constexpr (IsSigned<From>)
    if (Value < 0)
      return To(Value < Smallest ? Smallest : Value);
  return To(U64(Value) > Largest ? Largest : U64(Value));
}

template <class T> UNWARP_INLINE T addCarrying(T A, T B, U32 In, U32 &Out) {
  const Word<T> Partial = Word<T>(A) + Word<T>(B), Sum = Partial + In;
  Out = (Partial < Word<T>(A)) | (Sum < Partial);
  return T(Sum);
}

template <class T> UNWARP_INLINE int leadingZeros(T Value) {
  return sizeof(T) == 8 ? __clzll(S64(Value)) : __clz(int(Value));
}
template <class T> UNWARP_INLINE int countOnes(T Value) {
  return sizeof(T) == 8 ? __popcll(Value) : __popc(U32(Value));
}
template <class T> UNWARP_INLINE T reverse(T Value) {
  return sizeof(T) == 8 ? T(__brevll(Value)) : T(__brev(U32(Value)));
}

// The highest bit that is not a sign, counted from the top or the bottom.
template <class T> UNWARP_INLINE U32 findBit(T Value, bool FromTop) {
  if constexpr (IsSigned<T>)
    Value = Value < 0 ? ~Value : Value;
  const U32 Zeros = leadingZeros(Value);
  return Value == 0 ? ~0u : FromTop ? Zeros : Width<T> - 1 - Zeros;
}

template <class T> UNWARP_INLINE Word<T> lowBits(U32 Count) {
  return ~gpu::shiftLeft(~Word<T>(0), Count);
}

template <class T> UNWARP_INLINE T extractField(T Value, U32 Position, U32 Length) {
  Position &= 0xff;
  Length &= 0xff;
  const Word<T> Mask = lowBits<T>(Length), Field = Word<T>(gpu::shiftRight(Value, Position)) & Mask;
  const bool Negative =
      IsSigned<T> && Length != 0 && (gpu::shiftRight(Value, Position + Length - 1) & 1);
  return T(Negative ? Field | ~Mask : Field);
}

template <class T> UNWARP_INLINE T insertField(T Field, T Value, U32 Position, U32 Length) {
  const T Mask = gpu::shiftLeft(lowBits<T>(Length & 0xff), Position & 0xff);
  return (Value & ~Mask) | (gpu::shiftLeft(Field, Position & 0xff) & Mask);
}

template <class T> UNWARP_INLINE T extend(T Value, U32 Length) {
  return extractField(Value, 0, Length < 32 ? Length : 32);
}

// Saturates A and B to fields of Bits, and shifts them into Rest from below.
UNWARP_INLINE U32 packSaturated(S32 A, S32 B, U32 Rest, int Bits, bool Signed) {
  const auto Field = [&](S32 X) { return packed::saturate(X, Bits, Signed) & lowBits<U32>(Bits); };
  return gpu::shiftLeft(Rest, 2 * Bits) | Field(A) << Bits | Field(B);
}

// The modes of prmt are tables of four sets of selectors.
UNWARP_VECTOR U32 permuteByTable(U32 A, U32 B, U32 Choice, U64 Table) {
  return __byte_perm(A, B, U32(Table >> 16 * (Choice & 3)));
}

// Unlike __byte_perm, a selector's top bit spreads the sign of its byte.
UNWARP_VECTOR U32 permute(U32 A, U32 B, U32 Selectors) {
  const U32 Bytes = __byte_perm(A, B, Selectors);
  const U32 Flags = (Selectors >> 3 & 1) | (Selectors << 1 & 0x100) | (Selectors << 5 & 0x10000) |
                    (Selectors << 9 & 0x1000000);
  return (Bytes & ~(Flags * 0xff)) | (Bytes >> 7 & Flags) * 0xff;
}

// Each bit of the result is the bit of Table that the operands' three bits number.
UNWARP_VECTOR U32 lookUpBits(U32 A, U32 B, U32 C, U32 Table) {
  U32 Result = 0;
  for (U32 Row = 0; Row < 8; ++Row)
    Result |=
        (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C) & (0 - (Table >> Row & 1));
  return Result;
}

template <class T> UNWARP_VECTOR T flush(T X) {
  using namespace math::detail;
  return magnitude(X) < SmallestNormal<T> ? withSignOf(T(0), X) : X;
}
// Of a 16-bit code with these bits for its exponent.
UNWARP_VECTOR U32 flushCode(U32 Code, U32 Exponent) {
  return Code & Exponent ? Code : Code & 0x8000;
}
UNWARP_VECTOR float finiteClamp(float X, float Largest) {
  return math::detail::atLeast(math::detail::atMost(X, Largest), -Largest);
}
template <class T> UNWARP_VECTOR T magnitude(T X) { return math::detail::magnitude(X); }
template <class T> UNWARP_VECTOR T lesser(T A, T B) { return math::detail::fmin(A, B); }
template <class T> UNWARP_VECTOR T greater(T A, T B) { return math::detail::fmax(A, B); }
// A result with the sign of a product of A and B.
UNWARP_VECTOR float withSignOfBoth(float Size, float A, float B) {
  using namespace math::detail;
  return Size != Size ? Size : flipSign(Size, toBits(A) ^ toBits(B));
}
// Mode is to nearest with ties to even, or toward zero.
UNWARP_VECTOR float toTensorFloat(float X, int Mode) {
  const U32 Bits = as<U32>(X), Step = Mode == rounding::ToNearest ? 0xfff + (Bits >> 13 & 1) : 0;
  return as<float>(X != X ? 0x7fffe000 : (Bits + Step) & 0xffffe000);
}
template <class T> UNWARP_VECTOR T unitClamp(T X) {
  return math::detail::atMost(X > 0 ? X : 0, T(1));
}
template <class T> UNWARP_VECTOR T positivePart(T X) { return X <= 0 ? 0 : X; }
template <class T> UNWARP_VECTOR T rsqrt(T X) { return math::detail::rsqrt(X); }
template <class T> UNWARP_VECTOR bool isSubnormal(T X) {
  return X != 0 && math::detail::magnitude(X) < math::detail::SmallestNormal<T>;
}

// One field of a video instruction's operand, wide enough for any result.
UNWARP_INLINE S64 videoField(U32 Value, int Position, int Bits, bool Signed) {
  const int Field = packed::field(Value, Position, Bits, Signed);
  return Signed ? S64(Field) : S64(U32(Field));
}
UNWARP_INLINE S64 videoSaturate(S64 Value, int Bits, bool Signed) {
  const S64 Lowest = Signed ? -(S64(1) << (Bits - 1)) : 0;
  return (::max)((::min)(Value, Lowest + (S64(1) << Bits) - 1), Lowest);
}
UNWARP_INLINE S64 videoAverage(S64 A, S64 B) { return (A + B + (A + B >= 0)) >> 1; }
UNWARP_PURE inline U32 videoMultiplyAdd(S64 A, S64 B, S64 C, int Shift, bool Saturates,
                                        bool Signed) {
  __extension__ const __int128 Sum = (__int128(A) * B + C) >> Shift;
  const S64 Lowest = Signed ? -(S64(1) << 31) : 0, Highest = Lowest + 0xffffffff;
  return U32(!Saturates ? Sum : Sum < Lowest ? Lowest : Sum > Highest ? Highest : Sum);
}

} // namespace unwarp::ptx

#endif
