// Two values of the type in scalar.inc, which explains the parameters. There are three more:
// UNWARP_PAIR, UNWARP_PAIR_RAW and UNWARP_PAIR_OPERATORS.

struct alignas(4) UNWARP_PAIR {
  UNWARP_TYPE x, y;

  UNWARP_PAIR() = default;
  constexpr UNWARP_PAIR(const UNWARP_TYPE &Low, const UNWARP_TYPE &High) : x(Low), y(High) {}
  constexpr UNWARP_PAIR(const UNWARP_PAIR_RAW &Raw) : x(UNWARP_RAW{Raw.x}), y(UNWARP_RAW{Raw.y}) {}
  UNWARP_INLINE operator UNWARP_PAIR_RAW() const { return {x.__x, y.__x}; }
};

#define UNWARP_MAKER(name, Low, High, ...)                                                         \
  UNWARP_OVERRIDABLE UNWARP_PAIR name(__VA_ARGS__) { return {UNWARP_TYPE(Low), UNWARP_TYPE(High)}; }
// clang-format off
UNWARP_MAKER(UNWARP_NAME(make_, 2), A, B, UNWARP_TYPE A, UNWARP_TYPE B)
UNWARP_MAKER(UNWARP_NAME(__halves2, 2), A, B, UNWARP_TYPE A, UNWARP_TYPE B)
UNWARP_MAKER(UNWARP_NAME(__floats2, 2_rn), X, Y, float X, float Y)
UNWARP_MAKER(UNWARP_NAME(__float2, 2_rn), X, X, float X)
UNWARP_MAKER(UNWARP_NAME(__float22, 2_rn), V.x, V.y, float2 V)
UNWARP_MAKER(UNWARP_NAME(__low2, 2), A.x, A.x, UNWARP_PAIR A)
UNWARP_MAKER(UNWARP_NAME(__high2, 2), A.y, A.y, UNWARP_PAIR A)
UNWARP_MAKER(UNWARP_NAME(__lows2, 2), A.x, B.x, UNWARP_PAIR A, UNWARP_PAIR B)
UNWARP_MAKER(UNWARP_NAME(__highs2, 2), A.y, B.y, UNWARP_PAIR A, UNWARP_PAIR B)
UNWARP_MAKER(__lowhigh2highlow, A.y, A.x, UNWARP_PAIR A)
UNWARP_MAKER(__hneg2, __hneg(A.x), __hneg(A.y), UNWARP_PAIR A)
UNWARP_MAKER(__habs2, __habs(A.x), __habs(A.y), UNWARP_PAIR A)
UNWARP_MAKER(__hisnan2, float(__hisnan(A.x)), float(__hisnan(A.y)), UNWARP_PAIR A)
UNWARP_MAKER(__hcmadd, __hfma(__hneg(A.y), B.y, __hfma(A.x, B.x, C.x)),
             __hfma(A.y, B.x, __hfma(A.x, B.y, C.y)), UNWARP_PAIR A, UNWARP_PAIR B, UNWARP_PAIR C)
// clang-format on

UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__low2, )(UNWARP_PAIR A) { return A.x; }
UNWARP_INLINE UNWARP_TYPE UNWARP_NAME(__high2, )(UNWARP_PAIR A) { return A.y; }
UNWARP_INLINE float __low2float(UNWARP_PAIR A) { return float(A.x); }
UNWARP_INLINE float __high2float(UNWARP_PAIR A) { return float(A.y); }
UNWARP_INLINE float2 UNWARP_NAME(__, 22float2)(UNWARP_PAIR A) { return {float(A.x), float(A.y)}; }

#define UNWARP_UNARY(name, value) UNWARP_MAKER(h2##name, h##name(A.x), h##name(A.y), UNWARP_PAIR A)
#define UNWARP_BINARY(name, tail, value)                                                           \
  UNWARP_MAKER(__h##name##2##tail, __h##name##tail(A.x, B.x), __h##name##tail(A.y, B.y),           \
               UNWARP_PAIR A, UNWARP_PAIR B)
#define UNWARP_FUSED(tail, value)                                                                  \
  UNWARP_MAKER(__hfma2##tail, __hfma##tail(A.x, B.x, C.x), __hfma##tail(A.y, B.y, C.y),            \
               UNWARP_PAIR A, UNWARP_PAIR B, UNWARP_PAIR C)
#define UNWARP_COMPARISON(name, value)                                                             \
  UNWARP_MAKER(__h##name##2, float(__h##name(A.x, B.x)), float(__h##name(A.y, B.y)),               \
               UNWARP_PAIR A, UNWARP_PAIR B)                                                       \
  UNWARP_OVERRIDABLE unsigned __h##name##2_mask(UNWARP_PAIR A, UNWARP_PAIR B) {                         \
    return (__h##name(A.x, B.x) ? 0xffffu : 0) | (__h##name(A.y, B.y) ? 0xffff0000u : 0);          \
  }                                                                                                \
  UNWARP_OVERRIDABLE bool __hb##name##2(UNWARP_PAIR A, UNWARP_PAIR B) {                                 \
    return __h##name##2_mask(A, B) == ~0u;                                                         \
  }
#include <unwarp/narrow/operations.def>
#undef UNWARP_MAKER

UNWARP_OVERRIDABLE UNWARP_PAIR __h2div(UNWARP_PAIR A, UNWARP_PAIR B) { return __hdiv2(A, B); }

#ifdef UNWARP_PAIR_OPERATORS
#define UNWARP_OPERAND UNWARP_PAIR
#define UNWARP_APPLY(name) __h##name##2
#define UNWARP_TEST(name) __hb##name##2
#define UNWARP_ONE UNWARP_NAME(__float2, 2_rn)(1)
#include <unwarp/narrow/operators.inc>
#endif

#ifdef __CUDACC__
// As on a GPU, each half is atomic on its own.
UNWARP_OVERRIDABLE UNWARP_PAIR atomicAdd(UNWARP_PAIR *Address, UNWARP_PAIR Value) {
  return {atomicAdd(&Address->x, Value.x), atomicAdd(&Address->y, Value.y)};
}

#define UNWARP_SHUFFLE(name, Lane)                                                                 \
  UNWARP_OVERRIDABLE UNWARP_PAIR name##_sync(unsigned Mask, UNWARP_PAIR A, Lane Which,                  \
                                        int Width = 32) {                                          \
    const unsigned Word = name##_sync(Mask, A.x.__x | unsigned(A.y.__x) << 16, Which, Width);      \
    return {UNWARP_NAME(__ushort_as_, )(Word), UNWARP_NAME(__ushort_as_, )(Word >> 16)};           \
  }                                                                                                \
  UNWARP_OVERRIDABLE UNWARP_TYPE name##_sync(unsigned Mask, UNWARP_TYPE A, Lane Which,                  \
                                        int Width = 32) {                                          \
    return UNWARP_NAME(__ushort_as_, )(name##_sync(Mask, unsigned(A.__x), Which, Width));          \
  }
UNWARP_SHUFFLE(__shfl, int)
UNWARP_SHUFFLE(__shfl_up, unsigned)
UNWARP_SHUFFLE(__shfl_down, unsigned)
UNWARP_SHUFFLE(__shfl_xor, int)
#undef UNWARP_SHUFFLE

UNWARP_OVERRIDABLE UNWARP_TYPE __ldg(const UNWARP_TYPE *Address) { return *Address; }
UNWARP_OVERRIDABLE UNWARP_PAIR __ldg(const UNWARP_PAIR *Address) { return *Address; }
#endif

#undef UNWARP_PAIR_OPERATORS
#undef UNWARP_PAIR_RAW
#undef UNWARP_PAIR
#undef UNWARP_OPERATORS
#undef UNWARP_EXPLICIT_INTEGERS
#undef UNWARP_EXPLICIT
#undef UNWARP_COMPUTES
#undef UNWARP_IS_HALF
#undef UNWARP_FORMAT
#undef UNWARP_NAME
#undef UNWARP_RAW
#undef UNWARP_TYPE
