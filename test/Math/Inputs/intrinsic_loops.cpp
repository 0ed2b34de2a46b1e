// A lane loop around each kind of intrinsic and helper that claims to vectorize.
#define __CUDACC__
#include <cuda_fp8.h>
#include <unwarp/ptx.h>

using namespace unwarp;

#define LOOP(label, In, Out, value)                                                                \
  __attribute__((target(FEATURES))) void label(const In *Xs, const In *Ys, Out *Results, int U) {  \
    (void)U;                                                                                       \
    _Pragma("omp simd") for (long Lane = 0; Lane < 1024; ++Lane) {                                 \
      [[maybe_unused]] const In X = Xs[Lane], Y = Ys[Lane];                                        \
      Results[Lane] = value;                                                                       \
    }                                                                                              \
  }

LOOP(fastMath, float, float, __powf(X, Y) + __tanf(X) + __saturatef(Y))
LOOP(classes, float, int, math::isnan(X) + math::isinf(X) + math::isfinite(Y) + math::signbit(Y))
LOOP(wideClasses, double, int, math::isnan(X) + math::isinf(X) + math::signbit(Y))
LOOP(exponents, double, double, math::ldexpNear(X, math::frexpExponent(Y)))
LOOP(lengths, float, float, norm3df(X, Y, 1) + rnorm4df(X, Y, 1, 2))
LOOP(directed, float, float, __fadd_rd(X, Y) + __fdiv_ru(X, Y) + __fsqrt_rz(X) + __fmul_rn(X, Y))
LOOP(toIntegers, float, int, __float2int_rn(X) + __float2int_rd(Y))
LOOP(fromIntegers, int, float, __int2float_rz(X) + __uint2float_ru(Y))
LOOP(counts, int, int, __clz(X) + __ffs(Y) + __popc(X))
LOOP(bits, unsigned, unsigned, __brev(X) + __byte_perm(X, Y, Y) + __funnelshift_rc(X, Y, Y))
LOOP(products, int, int, __mul24(X, Y) + __mulhi(X, Y) + __sad(X, Y, 1) + min(X, Y) + math::abs(Y))
LOOP(packedBytes, unsigned, unsigned, __vaddss4(X, Y) + __vcmpgtu2(X, Y) + __dp4a(X, Y, 1u))
LOOP(toHalves, float, unsigned,
     narrow::encodeHalf(X, 0) + narrow::encodeBfloat(Y, rounding::Upward))
LOOP(fromHalves, unsigned short, float,
     narrow::greaterOrNaN(narrow::decodeHalf(X), narrow::decodeBfloat(Y)))
LOOP(fusedHalves, float, float,
     narrow::multiplyAddHalf(X, Y, Y) + narrow::multiplyAddBfloat(X, Y, Y))
LOOP(bytes, float, float, narrow::decodeTiny(narrow::encodeTiny(X, narrow::E4M3, true, 0), narrow::E4M3))
LOOP(positions, float, int, texel::position(X) + texel::normalizedPosition(Y, U, 2, U, U))
LOOP(texels, int, float, texel::finishUnsigned(texel::texelAt(texel::resolve(X, U, 0, U), Y, U)))
LOOP(instructions, unsigned, unsigned, ptx::permute(X, Y, Y) + ptx::lookUpBits(X, Y, 5, 0xe8))
