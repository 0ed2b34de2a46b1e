// Vectors of 4 lanes, for x86-64-v2. See types.h.
#ifndef UNWARP_SIMD_SSE4_H
#define UNWARP_SIMD_SSE4_H

#define UNWARP_SIMD_BYTES 16
#include <smmintrin.h>
#include <unwarp/simd/by_lane.h>

namespace unwarp::simd {
namespace {

UNWARP_SIMD unsigned bits(Mask M) { return _mm_movemask_ps((__m128)M.Lanes); }

UNWARP_SIMD __m128i highHalf(Ints X) { return _mm_unpackhi_epi64((__m128i)X, (__m128i)X); }

UNWARP_SIMD Longs widened(Ints X) {
  return {(Register<long>)_mm_cvtepi32_epi64((__m128i)X),
          (Register<long>)_mm_cvtepi32_epi64(highHalf(X))};
}
UNWARP_SIMD Longs widened(Uints X) {
  return {(Register<long>)_mm_cvtepu32_epi64((__m128i)X),
          (Register<long>)_mm_cvtepu32_epi64(highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Floats X) {
  return {_mm_cvtps_pd(X), _mm_cvtps_pd((__m128)highHalf((Ints)X))};
}
UNWARP_SIMD Doubles doubles(Ints X) {
  return {_mm_cvtepi32_pd((__m128i)X), _mm_cvtepi32_pd(highHalf(X))};
}
UNWARP_SIMD Floats floats(Doubles X) {
  return _mm_movelh_ps(_mm_cvtpd_ps(X.Low), _mm_cvtpd_ps(X.High));
}
UNWARP_SIMD Ints truncated(Floats X) { return (Ints)_mm_cvttps_epi32(X); }
UNWARP_SIMD Ints truncated(Doubles X) {
  return (Ints)_mm_unpacklo_epi64(_mm_cvttpd_epi32(X.Low), _mm_cvttpd_epi32(X.High));
}

// Without F16C. No step is subnormal, as the CPU may be flushing.
UNWARP_SIMD Floats decodeHalf(Uints Codes) {
  const auto Size = (Ints)(Codes & 0x7fff);
  const Ints Normal = (Size << 13) + ((Size < 0x7c00) & 112 << 23) + ((Size >= 0x7c00) & 224 << 23);
  const Floats Value =
      Size < 0x400 ? __builtin_convertvector(Size, Floats) * 0x1p-24f : (Floats)Normal;
  return (Floats)((Uints)Value | (Codes & 0x8000) << 16);
}

UNWARP_SIMD Floats min(Floats A, Floats B) { return _mm_min_ps(A, B); }
UNWARP_SIMD Register<double> min(Register<double> A, Register<double> B) {
  return _mm_min_pd(A, B);
}
UNWARP_SIMD Floats max(Floats A, Floats B) { return _mm_max_ps(A, B); }
UNWARP_SIMD Register<double> max(Register<double> A, Register<double> B) {
  return _mm_max_pd(A, B);
}
UNWARP_SIMD Floats squareRoot(Floats X) { return _mm_sqrt_ps(X); }
UNWARP_SIMD Register<double> squareRoot(Register<double> X) { return _mm_sqrt_pd(X); }
template <Rounding Mode> UNWARP_SIMD Floats rounded(Floats X) {
  return _mm_round_ps(X, Mode | _MM_FROUND_NO_EXC);
}
template <Rounding Mode> UNWARP_SIMD Register<double> rounded(Register<double> X) {
  return _mm_round_pd(X, Mode | _MM_FROUND_NO_EXC);
}
UNWARP_SIMD Floats fused(Floats A, Floats B, Floats C) {
  for (int Place = 0; Place < Width; ++Place)
    C[Place] = __builtin_fmaf(A[Place], B[Place], C[Place]);
  return C;
}
UNWARP_SIMD Register<double> fused(Register<double> A, Register<double> B, Register<double> C) {
  return Register<double>{__builtin_fma(A[0], B[0], C[0]), __builtin_fma(A[1], B[1], C[1])};
}
UNWARP_SIMD Floats rsqrt(Floats X) { return 1.0f / squareRoot(X); }

// Sums neighbouring products in 16 bits, with saturation.
UNWARP_SIMD Uints mixedPairs(Uints Unsigned, Uints Signed) {
  return (Uints)_mm_maddubs_epi16((__m128i)Unsigned, (__m128i)Signed);
}
UNWARP_SIMD Ints dotOfShorts(Uints A, Uints B) {
  return (Ints)_mm_madd_epi16((__m128i)A, (__m128i)B);
}

UNWARP_SIMD __m128i fourBytes(const void *Address) {
  int Word;
  __builtin_memcpy(&Word, Address, sizeof Word);
  return _mm_cvtsi32_si128(Word);
}
UNWARP_SIMD Uints widenedNarrow(const signed char *Address) {
  return (Uints)_mm_cvtepi8_epi32(fourBytes(Address));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned char *Address) {
  return (Uints)_mm_cvtepu8_epi32(fourBytes(Address));
}
UNWARP_SIMD Uints widenedNarrow(const short *Address) {
  return (Uints)_mm_cvtepi16_epi32(_mm_loadl_epi64((const __m128i *)Address));
}
UNWARP_SIMD Uints widenedNarrow(const unsigned short *Address) {
  return (Uints)_mm_cvtepu16_epi32(_mm_loadl_epi64((const __m128i *)Address));
}

} // namespace
} // namespace unwarp::simd

#include <unwarp/simd/operations.h>

#endif
