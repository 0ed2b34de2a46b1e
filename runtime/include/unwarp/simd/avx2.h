// Vectors of 8 lanes, for x86-64-v3. See types.h.
#ifndef UNWARP_SIMD_AVX2_H
#define UNWARP_SIMD_AVX2_H

#define UNWARP_SIMD_BYTES 32
#include <unwarp/simd/by_lane.h>
#include <unwarp/simd/x86.h>

namespace unwarp::simd {
namespace {

UNWARP_SIMD unsigned bits(Mask M) { return _mm256_movemask_ps((__m256)M.Lanes); }

// Conversions.

UNWARP_SIMD __m128i lowHalf(Ints X) { return _mm256_castsi256_si128((__m256i)X); }
UNWARP_SIMD __m128i highHalf(Ints X) { return _mm256_extracti128_si256((__m256i)X, 1); }
UNWARP_SIMD Ints joined(__m128i Low, __m128i High) { return (Ints)_mm256_set_m128i(High, Low); }

UNWARP_SIMD Longs widened(Ints X) {
  return {(Register<long>)_mm256_cvtepi32_epi64(lowHalf(X)),
          (Register<long>)_mm256_cvtepi32_epi64(highHalf(X))};
}
UNWARP_SIMD Longs widened(Uints X) {
  return {(Register<long>)_mm256_cvtepu32_epi64(lowHalf((Ints)X)),
          (Register<long>)_mm256_cvtepu32_epi64(highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Floats X) {
  return {_mm256_cvtps_pd((__m128)lowHalf((Ints)X)), _mm256_cvtps_pd((__m128)highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Ints X) {
  return {_mm256_cvtepi32_pd(lowHalf(X)), _mm256_cvtepi32_pd(highHalf(X))};
}
UNWARP_SIMD Floats floats(Doubles X) {
  return (Floats)joined((__m128i)_mm256_cvtpd_ps(X.Low), (__m128i)_mm256_cvtpd_ps(X.High));
}
UNWARP_SIMD Ints truncated(Floats X) { return (Ints)_mm256_cvttps_epi32(X); }
UNWARP_SIMD Ints truncated(Doubles X) {
  return joined(_mm256_cvttpd_epi32(X.Low), _mm256_cvttpd_epi32(X.High));
}

UNWARP_SIMD Floats decodeHalf(Uints Codes) {
  const Ints Low = (Ints)Codes & 0xffff;
  return _mm256_cvtph_ps(_mm_packus_epi32(lowHalf(Low), highHalf(Low)));
}
UNWARP_SIMD Floats roundedToHalf(Floats X) {
  return _mm256_cvtph_ps(_mm256_cvtps_ph(X, ToNearest));
}
UNWARP_SIMD Uints nearestHalf(Floats X) {
  return (Uints)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(X, ToNearest));
}

// Arithmetic.

UNWARP_SIMD Floats min(Floats A, Floats B) { return _mm256_min_ps(A, B); }
UNWARP_SIMD Register<double> min(Register<double> A, Register<double> B) {
  return _mm256_min_pd(A, B);
}
UNWARP_SIMD Floats max(Floats A, Floats B) { return _mm256_max_ps(A, B); }
UNWARP_SIMD Register<double> max(Register<double> A, Register<double> B) {
  return _mm256_max_pd(A, B);
}
UNWARP_SIMD Floats squareRoot(Floats X) { return _mm256_sqrt_ps(X); }
UNWARP_SIMD Register<double> squareRoot(Register<double> X) { return _mm256_sqrt_pd(X); }
template <Rounding Mode> UNWARP_SIMD Floats rounded(Floats X) {
  return _mm256_round_ps(X, Mode | _MM_FROUND_NO_EXC);
}
template <Rounding Mode> UNWARP_SIMD Register<double> rounded(Register<double> X) {
  return _mm256_round_pd(X, Mode | _MM_FROUND_NO_EXC);
}
UNWARP_SIMD Floats fused(Floats A, Floats B, Floats C) { return _mm256_fmadd_ps(A, B, C); }
UNWARP_SIMD Register<double> fused(Register<double> A, Register<double> B, Register<double> C) {
  return _mm256_fmadd_pd(A, B, C);
}
UNWARP_SIMD Floats rsqrt(Floats X) { return 1.0f / squareRoot(X); }

// Sums neighbouring products in 16 bits, with saturation.
UNWARP_SIMD Uints mixedPairs(Uints Unsigned, Uints Signed) {
  return (Uints)_mm256_maddubs_epi16((__m256i)Unsigned, (__m256i)Signed);
}
UNWARP_SIMD Ints dotOfShorts(Uints A, Uints B) {
  return (Ints)_mm256_madd_epi16((__m256i)A, (__m256i)B);
}

UNWARP_SIMD Uints pick(Uints Low, Uints High, Uints Places) {
  return select(Mask{(Ints)(Places << 28)},
                (Uints)_mm256_permutevar8x32_epi32((__m256i)High, (__m256i)Places),
                (Uints)_mm256_permutevar8x32_epi32((__m256i)Low, (__m256i)Places));
}
UNWARP_SIMD Uints lookUp(const Uints *Words, Uints Places) {
  return select(Mask{(Ints)(Places << 27)}, pick(Words[2], Words[3], Places),
                pick(Words[0], Words[1], Places));
}

// Memory.

UNWARP_SIMD Uints loadWords(const void *Address, Mask M) {
  return (Uints)_mm256_maskload_epi32(static_cast<const int *>(Address), (__m256i)M.Lanes);
}
// AMD's CPUs take tens of cycles for a masked store.
UNWARP_SIMD void storeWords(void *Address, Uints Words, Mask M) {
  if (bits(M) == AllBits)
    storeWords(Address, Words);
  else
    _mm256_maskstore_epi32(static_cast<int *>(Address), (__m256i)M.Lanes, (__m256i)Words);
}

UNWARP_SIMD Uints widenedNarrow(const signed char *Address) {
  return (Uints)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)Address));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned char *Address) {
  return (Uints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)Address));
}
UNWARP_SIMD Uints widenedNarrow(const short *Address) {
  return (Uints)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)Address));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned short *Address) {
  return (Uints)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)Address));
}

template <int Scale> UNWARP_SIMD Uints gatherWords(const void *Base, Ints Indices, Mask M) {
  return (Uints)_mm256_mask_i32gather_epi32(__m256i{}, static_cast<const int *>(Base),
                                            (__m256i)Indices, (__m256i)M.Lanes, Scale);
}
UNWARP_SIMD Uints gatherWords(Ulongs At, Mask M) {
  const int *const Base = nullptr;
  return (Uints)joined(
      _mm256_mask_i64gather_epi32(__m128i{}, Base, (__m256i)At.Low, lowHalf(M.Lanes), 1),
      _mm256_mask_i64gather_epi32(__m128i{}, Base, (__m256i)At.High, highHalf(M.Lanes), 1));
}
template <int Scale> UNWARP_SIMD Ulongs gatherWide(const void *Base, Ints Indices, Mask M) {
  using Half = Register<unsigned long>;
  const auto *const From = static_cast<const long long *>(Base);
  const Longs Both = widened(M.Lanes);
  return {(Half)_mm256_mask_i32gather_epi64(__m256i{}, From, lowHalf(Indices), (__m256i)Both.Low,
                                            Scale),
          (Half)_mm256_mask_i32gather_epi64(__m256i{}, From, highHalf(Indices), (__m256i)Both.High,
                                            Scale)};
}
UNWARP_SIMD Ulongs gatherWide(Ulongs At, Mask M) {
  using Half = Register<unsigned long>;
  const long long *const Base = nullptr;
  const Longs Both = widened(M.Lanes);
  return {
      (Half)_mm256_mask_i64gather_epi64(__m256i{}, Base, (__m256i)At.Low, (__m256i)Both.Low, 1),
      (Half)_mm256_mask_i64gather_epi64(__m256i{}, Base, (__m256i)At.High, (__m256i)Both.High, 1)};
}

template <int Slot> UNWARP_SIMD Uints withPiece(Uints Words, const void *Address) {
  const __m128i Piece = _mm_loadu_si128(static_cast<const __m128i *>(Address));
  if constexpr (Slot == 0)
    return (Uints)_mm256_broadcastsi128_si256(Piece);
  else
    return (Uints)_mm256_inserti128_si256((__m256i)Words, Piece, 1);
}

} // namespace
} // namespace unwarp::simd

#include <unwarp/simd/operations.h>

#endif
