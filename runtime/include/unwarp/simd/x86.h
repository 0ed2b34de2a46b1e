// The intrinsics for vectors of UNWARP_SIMD_BYTES. g++ takes longer over the whole of <immintrin.h>
// than over most kernels, so it gets only the parts that are used, where those are known.
#ifndef UNWARP_SIMD_X86_H
#define UNWARP_SIMD_X86_H

#if defined(__clang__) || __GNUC__ > 15 || defined(_IMMINTRIN_H_INCLUDED)
#include <immintrin.h>
#else
// clang-format off
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#if UNWARP_SIMD_BYTES == 64
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vlbwintrin.h>
#include <avx512vnniintrin.h>
#endif
#undef _IMMINTRIN_H_INCLUDED
// clang-format on
#endif

namespace unwarp::simd {
namespace {

// The prefetchers of AMD's CPUs do not learn from masked accesses, but do from this.
UNWARP_SIMD void announce(const void *Address, unsigned Bits) {
  if (!__builtin_constant_p(Bits) || Bits != AllBits)
    __builtin_prefetch(Address);
}

} // namespace
} // namespace unwarp::simd

#endif
