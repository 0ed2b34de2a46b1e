// Intrinsics on the bytes or halves of a word, and the integer dot products.
#ifndef UNWARP_INTRINSICS_PACKED_H
#define UNWARP_INTRINSICS_PACKED_H

#include <math_functions.h>
#include <unwarp/attributes.h>
#include <vector_types.h>

namespace unwarp::packed {

UNWARP_INLINE int lesser(int A, int B) { return A < B ? A : B; }
UNWARP_INLINE int greater(int A, int B) { return A > B ? A : B; }
UNWARP_INLINE int distance(int A, int B) { return A > B ? A - B : B - A; }

UNWARP_INLINE int field(unsigned Word, int Position, int Width, bool Signed) {
  const unsigned Top = Word << (32 - Width - Position);
  return Signed ? int(Top) >> (32 - Width) : int(Top >> (32 - Width));
}

UNWARP_INLINE int saturate(int Value, int Width, bool Signed) {
  const int Lowest = Signed ? -(1 << (Width - 1)) : 0;
  return greater(lesser(Value, Lowest + (1 << Width) - 1), Lowest);
}

// Sum plus the products of the fields of X, each Width bits wide, and the first bytes of Y.
UNWARP_VECTOR unsigned dot(unsigned X, bool XSigned, int Width, unsigned Y, bool YSigned,
                           unsigned Sum) {
  for (int Index = 0; Index < 32 / Width; ++Index)
    Sum += unsigned(field(X, Index * Width, Width, XSigned) * field(Y, Index * 8, 8, YSigned));
  return Sum;
}

template <class Vector> UNWARP_INLINE unsigned bytes(Vector V) {
  return (V.x & 0xffu) | (V.y & 0xffu) << 8 | (V.z & 0xffu) << 16 | unsigned(V.w) << 24;
}
template <class Vector> UNWARP_INLINE unsigned halves(Vector V) {
  return (V.x & 0xffffu) | unsigned(V.y) << 16;
}

} // namespace unwarp::packed

// Adds up `term` over the fields A of X and B of Y, which start at bit Position.
#define UNWARP_OVER_FIELDS(name, width, isSigned, term)                                            \
  UNWARP_VECTOR unsigned name(unsigned X, unsigned Y) {                                            \
    using namespace unwarp;                                                                        \
    constexpr int Width = width;                                                                   \
    constexpr bool Signed = isSigned;                                                              \
    unsigned Result = 0;                                                                           \
    for (int Position = 0; Position < 32; Position += Width) {                                     \
      const int A = packed::field(X, Position, Width, Signed);                                     \
      const int B = packed::field(Y, Position, Width, Signed);                                     \
      Result += term;                                                                              \
    }                                                                                              \
    return Result;                                                                                 \
  }
#define UNWARP_BOTH_WIDTHS(name, isSigned, term)                                                   \
  UNWARP_OVER_FIELDS(name##2, 16, isSigned, term) UNWARP_OVER_FIELDS(name##4, 8, isSigned, term)
#define UNWARP_FIELDWISE(name, isSigned, value)                                                    \
  UNWARP_BOTH_WIDTHS(name, isSigned, (unsigned(value) & ((1u << Width) - 1)) << Position)
#define UNWARP_BOTH_SIGNS(name, tail, value)                                                       \
  UNWARP_FIELDWISE(name##s##tail, true, value) UNWARP_FIELDWISE(name##u##tail, false, value)
#define UNWARP_ORDERING(name, op)                                                                  \
  UNWARP_BOTH_SIGNS(__vset##name, , A op B) UNWARP_BOTH_SIGNS(__vcmp##name, , A op B ? -1 : 0)

// clang-format off
UNWARP_FIELDWISE(__vadd, false, A + B)
UNWARP_FIELDWISE(__vsub, false, A - B)
UNWARP_FIELDWISE(__vhaddu, false, (A + B) >> 1)
UNWARP_FIELDWISE(__vseteq, false, A == B)
UNWARP_FIELDWISE(__vsetne, false, A != B)
UNWARP_FIELDWISE(__vcmpeq, false, A == B ? -1 : 0)
UNWARP_FIELDWISE(__vcmpne, false, A != B ? -1 : 0)
UNWARP_BOTH_SIGNS(__vadd, s, packed::saturate(A + B, Width, Signed))
UNWARP_BOTH_SIGNS(__vsub, s, packed::saturate(A - B, Width, Signed))
UNWARP_BOTH_SIGNS(__vabsdiff, , packed::distance(A, B))
UNWARP_BOTH_SIGNS(__vavg, , (A + B + (A + B >= 0)) >> 1)
UNWARP_BOTH_SIGNS(__vmax, , packed::greater(A, B))
UNWARP_BOTH_SIGNS(__vmin, , packed::lesser(A, B))
UNWARP_BOTH_WIDTHS(__vsads, true, packed::distance(A, B))
UNWARP_BOTH_WIDTHS(__vsadu, false, packed::distance(A, B))
UNWARP_ORDERING(ge, >=)
UNWARP_ORDERING(gt, >)
UNWARP_ORDERING(le, <=)
UNWARP_ORDERING(lt, <)
// clang-format on

#define UNWARP_UNARY(count)                                                                        \
  UNWARP_VECTOR unsigned __vabs##count(unsigned X) { return __vabsdiffs##count(X, 0); }            \
  UNWARP_VECTOR unsigned __vneg##count(unsigned X) { return __vsub##count(0, X); }                 \
  UNWARP_VECTOR unsigned __vnegss##count(unsigned X) { return __vsubss##count(0, X); }             \
  UNWARP_VECTOR unsigned __vabsss##count(unsigned X) {                                             \
    return __vmaxs##count(X, __vnegss##count(X));                                                  \
  }
UNWARP_UNARY(2)
UNWARP_UNARY(4)

// The dynamic-programming intrinsics, where `pick` is the maximum or minimum.
#define UNWARP_DPX(kind, type, T, pick, add)                                                       \
  UNWARP_VECTOR T __vi##kind##3##type(T X, T Y, T Z) { return pick(pick(X, Y), Z); }               \
  UNWARP_VECTOR T __viadd##kind##type(T X, T Y, T Z) { return pick(T(add), Z); }
#define UNWARP_DPX_RELU(kind, type, T, pick, greater)                                              \
  UNWARP_VECTOR T __vi##kind##type##_relu(T X, T Y) { return greater(pick(X, Y), 0); }             \
  UNWARP_VECTOR T __vi##kind##3##type##_relu(T X, T Y, T Z) {                                      \
    return greater(__vi##kind##3##type(X, Y, Z), 0);                                               \
  }                                                                                                \
  UNWARP_VECTOR T __viadd##kind##type##_relu(T X, T Y, T Z) {                                      \
    return greater(__viadd##kind##type(X, Y, Z), 0);                                               \
  }
#define UNWARP_DPX_WORD(kind, type, T)                                                             \
  UNWARP_DPX(kind, type, T, (kind), unsigned(X) + unsigned(Y))                                     \
  UNWARP_INLINE T __vib##kind##type(T X, T Y, bool *First) {                                       \
    *First = (kind)(X, Y) == X;                                                                    \
    return (kind)(X, Y);                                                                           \
  }
#define UNWARP_DPX_HALVES(kind, type, pick)                                                        \
  UNWARP_DPX(kind, type, unsigned, pick, __vadd2(X, Y))                                            \
  UNWARP_INLINE unsigned __vib##kind##type(unsigned X, unsigned Y, bool *High, bool *Low) {        \
    const unsigned Picked = pick(X, Y);                                                            \
    *High = (Picked ^ X) >> 16 == 0;                                                               \
    *Low = (Picked ^ X) << 16 == 0;                                                                \
    return Picked;                                                                                 \
  }
#define UNWARP_DPX_FAMILY(kind)                                                                    \
  UNWARP_DPX_WORD(kind, _s32, int)                                                                 \
  UNWARP_DPX_WORD(kind, _u32, unsigned)                                                            \
  UNWARP_DPX_HALVES(kind, _s16x2, __v##kind##s2)                                                   \
  UNWARP_DPX_HALVES(kind, _u16x2, __v##kind##u2)                                                   \
  UNWARP_DPX_RELU(kind, _s32, int, (kind), (max))                                                  \
  UNWARP_DPX_RELU(kind, _s16x2, unsigned, __v##kind##s2, __vmaxs2)
UNWARP_DPX_FAMILY(max)
UNWARP_DPX_FAMILY(min)

// Programs for GPUs before 6.1 supply these themselves.
#define UNWARP_DOT_PRODUCTS(T, isSigned, Bytes, Halves)                                            \
  namespace unwarp::packed {                                                                       \
  UNWARP_VECTOR T dotOfBytes(T X, T Y, T Sum) { return T(dot(X, isSigned, 8, Y, isSigned, Sum)); } \
  UNWARP_VECTOR T dotOfHalves(T X, T Y, T Sum) {                                                   \
    return T(dot(X, isSigned, 16, Y, isSigned, Sum));                                              \
  }                                                                                                \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __dp4a(T X, T Y, T Sum) { return unwarp::packed::dotOfBytes(X, Y, Sum); }   \
  UNWARP_OVERRIDABLE T __dp2a_lo(T X, T Y, T Sum) {                                                \
    return unwarp::packed::dotOfHalves(X, Y, Sum);                                                 \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __dp2a_hi(T X, T Y, T Sum) { return __dp2a_lo(X, Y >> 16, Sum); }           \
  UNWARP_OVERRIDABLE T __dp4a(Bytes X, Bytes Y, T Sum) {                                           \
    return __dp4a(T(unwarp::packed::bytes(X)), T(unwarp::packed::bytes(Y)), Sum);                  \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __dp2a_lo(Halves X, Bytes Y, T Sum) {                                       \
    return __dp2a_lo(T(unwarp::packed::halves(X)), T(unwarp::packed::bytes(Y)), Sum);              \
  }                                                                                                \
  UNWARP_OVERRIDABLE T __dp2a_hi(Halves X, Bytes Y, T Sum) {                                       \
    return __dp2a_hi(T(unwarp::packed::halves(X)), T(unwarp::packed::bytes(Y)), Sum);              \
  }
UNWARP_DOT_PRODUCTS(int, true, char4, short2)
UNWARP_DOT_PRODUCTS(unsigned, false, uchar4, ushort2)

#undef UNWARP_DOT_PRODUCTS
#undef UNWARP_DPX_FAMILY
#undef UNWARP_DPX_HALVES
#undef UNWARP_DPX_WORD
#undef UNWARP_DPX_RELU
#undef UNWARP_DPX
#undef UNWARP_UNARY
#undef UNWARP_ORDERING
#undef UNWARP_BOTH_SIGNS
#undef UNWARP_FIELDWISE
#undef UNWARP_BOTH_WIDTHS
#undef UNWARP_OVER_FIELDS

#endif
