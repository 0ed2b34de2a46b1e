// Vectors of 16 lanes, for x86-64-v4. See types.h.
#ifndef UNWARP_SIMD_AVX512_H
#define UNWARP_SIMD_AVX512_H

#define UNWARP_SIMD_BYTES 64
#include <unwarp/simd/types.h>
#include <unwarp/simd/x86.h>

namespace unwarp::simd {
namespace {

// Masks.

struct Mask {
  __mmask16 Bits;
};

UNWARP_SIMD unsigned bits(Mask M) { return M.Bits; }
UNWARP_SIMD Mask fromBits(unsigned long Bits) { return {__mmask16(Bits)}; }
UNWARP_SIMD Mask operator&(Mask A, Mask B) { return {__mmask16(A.Bits & B.Bits)}; }
UNWARP_SIMD Mask operator|(Mask A, Mask B) { return {__mmask16(A.Bits | B.Bits)}; }
UNWARP_SIMD Mask operator^(Mask A, Mask B) { return {__mmask16(A.Bits ^ B.Bits)}; }
UNWARP_SIMD Mask operator!(Mask M) { return {__mmask16(~M.Bits)}; }
UNWARP_SIMD __mmask8 low(Mask M) { return __mmask8(M.Bits); }
UNWARP_SIMD __mmask8 high(Mask M) { return __mmask8(M.Bits >> 8); }

UNWARP_SIMD bool test(const Mask *Masks, long Lane) {
  return Masks[Lane >> 4].Bits >> (Lane & 15) & 1;
}
UNWARP_SIMD void set(Mask *Masks, long Lane, bool Value) {
  __mmask16 &Bits = Masks[Lane >> 4].Bits;
  Bits = __mmask16((Bits & ~(1U << (Lane & 15))) | unsigned(Value) << (Lane & 15));
}

constexpr int OfReals[] = {_CMP_EQ_OQ, _CMP_NEQ_UQ, _CMP_LT_OQ, _CMP_LE_OQ, _CMP_GT_OQ, _CMP_GE_OQ};
constexpr int OfIntegers[] = {0, 4, 1, 2, 6, 5};

template <Comparison Kind, class V> UNWARP_SIMD Mask compare(V A, V B) {
  constexpr int Real = OfReals[Kind], Integer = OfIntegers[Kind];
  if constexpr (__is_same(V, Floats))
    return {_mm512_cmp_ps_mask(A, B, Real)};
  else if constexpr (__is_same(V, Ints))
    return {_mm512_cmp_epi32_mask((__m512i)A, (__m512i)B, Integer)};
  else if constexpr (__is_same(V, Uints))
    return {_mm512_cmp_epu32_mask((__m512i)A, (__m512i)B, Integer)};
  else if constexpr (__is_same(V, Doubles))
    return {_mm512_kunpackb(_mm512_cmp_pd_mask(A.High, B.High, Real),
                            _mm512_cmp_pd_mask(A.Low, B.Low, Real))};
  else if constexpr (__is_same(V, Longs))
    return {_mm512_kunpackb(_mm512_cmp_epi64_mask((__m512i)A.High, (__m512i)B.High, Integer),
                            _mm512_cmp_epi64_mask((__m512i)A.Low, (__m512i)B.Low, Integer))};
  else
    return {_mm512_kunpackb(_mm512_cmp_epu64_mask((__m512i)A.High, (__m512i)B.High, Integer),
                            _mm512_cmp_epu64_mask((__m512i)A.Low, (__m512i)B.Low, Integer))};
}

template <class V> UNWARP_SIMD V select(Mask M, V IfSet, V Otherwise) {
  if constexpr (__is_same(V, Floats)) {
    return _mm512_mask_mov_ps(Otherwise, M.Bits, IfSet);
  } else if constexpr (sizeof(V) == Bytes) {
    return (V)_mm512_mask_mov_epi32((__m512i)Otherwise, M.Bits, (__m512i)IfSet);
  } else if constexpr (__is_same(V, Doubles)) {
    return {_mm512_mask_mov_pd(Otherwise.Low, low(M), IfSet.Low),
            _mm512_mask_mov_pd(Otherwise.High, high(M), IfSet.High)};
  } else {
    using Half = decltype(IfSet.Low);
    return {(Half)_mm512_mask_mov_epi64((__m512i)Otherwise.Low, low(M), (__m512i)IfSet.Low),
            (Half)_mm512_mask_mov_epi64((__m512i)Otherwise.High, high(M), (__m512i)IfSet.High)};
  }
}

// Conversions.

UNWARP_SIMD __m256i lowHalf(Ints X) { return _mm512_castsi512_si256((__m512i)X); }
UNWARP_SIMD __m256i highHalf(Ints X) { return _mm512_extracti64x4_epi64((__m512i)X, 1); }
UNWARP_SIMD Ints joined(__m256i Low, __m256i High) {
  return (Ints)_mm512_inserti64x4(_mm512_castsi256_si512(Low), High, 1);
}

UNWARP_SIMD Longs widened(Ints X) {
  return {(Register<long>)_mm512_cvtepi32_epi64(lowHalf(X)),
          (Register<long>)_mm512_cvtepi32_epi64(highHalf(X))};
}
UNWARP_SIMD Longs widened(Uints X) {
  return {(Register<long>)_mm512_cvtepu32_epi64(lowHalf((Ints)X)),
          (Register<long>)_mm512_cvtepu32_epi64(highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Floats X) {
  return {_mm512_cvtps_pd((__m256)lowHalf((Ints)X)), _mm512_cvtps_pd((__m256)highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Ints X) {
  return {_mm512_cvtepi32_pd(lowHalf(X)), _mm512_cvtepi32_pd(highHalf(X))};
}
UNWARP_SIMD Floats floats(Doubles X) {
  return (Floats)joined((__m256i)_mm512_cvtpd_ps(X.Low), (__m256i)_mm512_cvtpd_ps(X.High));
}
UNWARP_SIMD Ints truncated(Floats X) { return (Ints)_mm512_cvttps_epi32(X); }
UNWARP_SIMD Ints truncated(Doubles X) {
  return joined(_mm512_cvttpd_epi32(X.Low), _mm512_cvttpd_epi32(X.High));
}

UNWARP_SIMD Floats decodeHalf(Uints Codes) {
  return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)Codes));
}
UNWARP_SIMD Floats roundedToHalf(Floats X) {
  return _mm512_cvtph_ps(_mm512_maskz_cvtps_ph(0xffff, X, ToNearest));
}
UNWARP_SIMD Uints nearestHalf(Floats X) {
  return (Uints)_mm512_cvtepu16_epi32(_mm512_maskz_cvtps_ph(0xffff, X, ToNearest));
}

// Arithmetic.

UNWARP_SIMD Floats min(Floats A, Floats B) { return _mm512_min_ps(A, B); }
UNWARP_SIMD Register<double> min(Register<double> A, Register<double> B) {
  return _mm512_min_pd(A, B);
}
UNWARP_SIMD Floats max(Floats A, Floats B) { return _mm512_max_ps(A, B); }
UNWARP_SIMD Register<double> max(Register<double> A, Register<double> B) {
  return _mm512_max_pd(A, B);
}
UNWARP_SIMD Floats squareRoot(Floats X) { return _mm512_sqrt_ps(X); }
UNWARP_SIMD Register<double> squareRoot(Register<double> X) { return _mm512_sqrt_pd(X); }
template <Rounding Mode> UNWARP_SIMD Floats rounded(Floats X) {
  return _mm512_roundscale_ps(X, Mode | _MM_FROUND_NO_EXC);
}
template <Rounding Mode> UNWARP_SIMD Register<double> rounded(Register<double> X) {
  return _mm512_roundscale_pd(X, Mode | _MM_FROUND_NO_EXC);
}
UNWARP_SIMD Floats fused(Floats A, Floats B, Floats C) { return _mm512_fmadd_ps(A, B, C); }
UNWARP_SIMD Register<double> fused(Register<double> A, Register<double> B, Register<double> C) {
  return _mm512_fmadd_pd(A, B, C);
}

// One step of Newton's method, which spoils only the estimates that are zero or infinite.
UNWARP_SIMD Floats rsqrt(Floats X) {
  const Floats Estimate = _mm512_rsqrt14_ps(X);
  const Floats Error = _mm512_fnmadd_ps(X * Estimate, Estimate, _mm512_set1_ps(1));
  // The multipliers have enough to do.
  const auto Half = (Floats)((Uints)Estimate - (1U << 23));
  return _mm512_mask3_fmadd_ps(Error, Half, Estimate, _mm512_cmp_ps_mask(Error, Error, _CMP_ORD_Q));
}

// Sums neighbouring products in 16 bits, with saturation.
UNWARP_SIMD Uints mixedPairs(Uints Unsigned, Uints Signed) {
  return (Uints)_mm512_maddubs_epi16((__m512i)Unsigned, (__m512i)Signed);
}
UNWARP_SIMD Ints dotOfShorts(Uints A, Uints B) {
  return (Ints)_mm512_madd_epi16((__m512i)A, (__m512i)B);
}
#define UNWARP_SIMD_MIXED_DOT hasFeature("avx512vnni")
template <class V> UNWARP_SIMD V mixedDot(V Sum, Uints Unsigned, Uints Signed) {
  return (V)_mm512_dpbusd_epi32((__m512i)Sum, (__m512i)Unsigned, (__m512i)Signed);
}

UNWARP_SIMD Uints pick(Uints Low, Uints High, Uints Places) {
  return (Uints)_mm512_permutex2var_epi32((__m512i)Low, (__m512i)Places, (__m512i)High);
}
UNWARP_SIMD Uints lookUp(const Uints *Words, Uints Places) {
  return pick(Words[0], Words[1], Places);
}

// Memory.

UNWARP_SIMD Uints loadWords(const void *Address, Mask M) {
  announce(Address, M.Bits);
  return (Uints)_mm512_maskz_loadu_epi32(M.Bits, Address);
}
UNWARP_SIMD void storeWords(void *Address, Uints Words, Mask M) {
  announce(Address, M.Bits);
  _mm512_mask_storeu_epi32(Address, M.Bits, (__m512i)Words);
}

// Fails unless the offsets, in words, rise from lane to lane and stay within two vectors.
UNWARP_SIMD bool storeRising(void *Start, Uints Offsets, Uints Words, Mask M) {
  const auto Earlier = (Uints)_mm512_alignr_epi32((__m512i)Offsets, (__m512i)Offsets, 15);
  if (bits(compare<Greater>(Offsets, Earlier)) != 0xfffe || Earlier[0] >= 32)
    return false;
  const auto Places = (__m512i)((Uints{} + 1) << Offsets);
  const auto All = unsigned(_mm512_reduce_or_epi32(Places));
  const auto Wanted = unsigned(_mm512_mask_reduce_or_epi32(M.Bits, Places));
  const __m512i Later = _mm512_maskz_compress_epi32(
      _mm512_cmpge_epu32_mask((__m512i)Offsets, _mm512_set1_epi32(16)), (__m512i)Words);
  _mm512_mask_storeu_epi32(Start, __mmask16(Wanted),
                           _mm512_maskz_expand_epi32(__mmask16(All), (__m512i)Words));
  _mm512_mask_storeu_epi32(static_cast<char *>(Start) + Bytes, __mmask16(Wanted >> 16),
                           _mm512_maskz_expand_epi32(__mmask16(All >> 16), Later));
  return true;
}

UNWARP_SIMD Ulongs loadWide(const void *Address, Mask M) {
  announce(Address, M.Bits);
  announce(static_cast<const char *>(Address) + Bytes, M.Bits);
  using Half = Register<unsigned long>;
  return {(Half)_mm512_maskz_loadu_epi64(low(M), Address),
          (Half)_mm512_maskz_loadu_epi64(high(M), static_cast<const char *>(Address) + Bytes)};
}
UNWARP_SIMD void storeWide(void *Address, Ulongs Values, Mask M) {
  announce(Address, M.Bits);
  announce(static_cast<const char *>(Address) + Bytes, M.Bits);
  _mm512_mask_storeu_epi64(Address, low(M), (__m512i)Values.Low);
  _mm512_mask_storeu_epi64(static_cast<char *>(Address) + Bytes, high(M), (__m512i)Values.High);
}

template <class T> UNWARP_SIMD Uints loadNarrow(const T *Address, Mask M) {
  announce(Address, M.Bits);
  constexpr bool Signed = gpu::detail::IsSigned<T>;
  if constexpr (sizeof(T) == 1) {
    const __m128i Packed = _mm_maskz_loadu_epi8(M.Bits, Address);
    return (Uints)(Signed ? _mm512_cvtepi8_epi32(Packed) : _mm512_cvtepu8_epi32(Packed));
  } else {
    const __m256i Packed = _mm256_maskz_loadu_epi16(M.Bits, Address);
    return (Uints)(Signed ? _mm512_cvtepi16_epi32(Packed) : _mm512_cvtepu16_epi32(Packed));
  }
}
template <class T> UNWARP_SIMD void storeNarrow(T *Address, Uints Values, Mask M) {
  announce(Address, M.Bits);
  if constexpr (sizeof(T) == 1)
    _mm_mask_storeu_epi8(Address, M.Bits, _mm512_cvtepi32_epi8((__m512i)Values));
  else
    _mm256_mask_storeu_epi16(Address, M.Bits, _mm512_cvtepi32_epi16((__m512i)Values));
}

template <int Scale> UNWARP_SIMD Uints gatherWords(const void *Base, Ints Indices, Mask M) {
  return (Uints)_mm512_mask_i32gather_epi32(__m512i{}, M.Bits, (__m512i)Indices, Base, Scale);
}
UNWARP_SIMD Uints gatherWords(Ulongs At, Mask M) {
  return (Uints)joined(
      _mm512_mask_i64gather_epi32(__m256i{}, low(M), (__m512i)At.Low, nullptr, 1),
      _mm512_mask_i64gather_epi32(__m256i{}, high(M), (__m512i)At.High, nullptr, 1));
}
template <int Scale> UNWARP_SIMD Ulongs gatherWide(const void *Base, Ints Indices, Mask M) {
  using Half = Register<unsigned long>;
  return {(Half)_mm512_mask_i32gather_epi64(__m512i{}, low(M), lowHalf(Indices), Base, Scale),
          (Half)_mm512_mask_i32gather_epi64(__m512i{}, high(M), highHalf(Indices), Base, Scale)};
}
UNWARP_SIMD Ulongs gatherWide(Ulongs At, Mask M) {
  using Half = Register<unsigned long>;
  return {(Half)_mm512_mask_i64gather_epi64(__m512i{}, low(M), (__m512i)At.Low, nullptr, 1),
          (Half)_mm512_mask_i64gather_epi64(__m512i{}, high(M), (__m512i)At.High, nullptr, 1)};
}

template <int Slot> UNWARP_SIMD Uints withPiece(Uints Words, const void *Address) {
  const __m128i Piece = _mm_loadu_si128(static_cast<const __m128i *>(Address));
  if constexpr (Slot == 0)
    return (Uints)_mm512_broadcast_i32x4(Piece);
  else
    return (Uints)_mm512_inserti32x4((__m512i)Words, Piece, Slot);
}

} // namespace
} // namespace unwarp::simd

#include <unwarp/simd/operations.h>

#endif
