// What the math functions and the fast intrinsics make of zeros, infinities, NaN and extremes.
#include "../rows.h"
#include <cmath>

// Only the sign and the class, for approximate results.
__device__ int kind(float x) {
  const unsigned size = __float_as_uint(x) & 0x7fffffff;
  return size > 0x7f800000 ? 9 : (__float_as_uint(x) >> 31) * 4 + (size > 0) + (size >= 0x800000) + (size == 0x7f800000);
}
#define PTX(text) [&] { float r; asm(text : "=f"(r) : "f"(a), "f"(b)); return r; }()

#define ROWS(X)                                                                                    \
  X(lrintf(a)) X(llrintf(a)) X(lroundf(a)) X(llroundf(a)) X(lrint(d)) X(llrint(d)) X(lround(d)) X(llround(d)) \
  X(std::lround(a)) X(std::llrint(a)) X(ilogbf(a)) X(ilogb(d)) X(fminf(a, b)) X(fmaxf(a, b)) X(fmin(d, double(b))) \
  X(max(a, b)) X(fmaxf(0, a)) X(fminf(a, 0)) X(fmaxf(a, -0.0f)) X(std::fmin(b, a)) X(abs(int(a)))  \
  X(kind(__fdividef(a, b))) X(kind(fdividef(a, b))) X(kind(a / b)) X(kind(__powf(a, b))) X(kind(__powf(a, 2))) \
  X(kind(powf(a, b))) X(kind(__expf(a))) X(kind(__exp10f(a * 0.42f))) X(kind(exp2f(a * 1.4f))) X(kind(__logf(a))) X(kind(__log2f(a))) \
  X(isnan(__sinf(a))) X(isnan(__cosf(a))) X(kind(__saturatef(a))) X(kind(rsqrtf(a))) X(kind(__frsqrt_rn(a))) \
  X(kind(tanhf(a))) X(kind(PTX("div.approx.f32 %0, %1, %2;"))) X(kind(PTX("div.full.f32 %0, %1, %2;"))) \
  X(kind(PTX("rcp.approx.f32 %0, %1;"))) X(kind(PTX("ex2.approx.ftz.f32 %0, %1;"))) X(kind(PTX("lg2.approx.ftz.f32 %0, %1;"))) \
  X(kind(PTX("sqrt.approx.f32 %0, %1;"))) X(kind(PTX("tanh.approx.f32 %0, %1;")))                  \
  X(kind(lgammaf(a))) X(kind(tgammaf(a))) X(remainderf(a, b)) X(nextafterf(a, b)) X(logbf(a)) X(fdimf(a, b))

__global__ void evaluate(Word *rows) {
  const float values[16] = {0, 0x1p-140f, 0.5f, 1, 2, 2.5f, 3, 95, 200, 0x1p31f, 0x1p63f, 0x1.4p125f, 0x1.8p126f, 0x1.8p127f, INFINITY, NAN};
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
  const float a = __uint_as_float(__float_as_uint(values[i % 16]) | i / 16 << 31);
  const float b = __uint_as_float(__float_as_uint(values[i / 32 % 16]) | i / 512 << 31);
  const double d = a;
  ROWS(EVALUATE)
}

int main(int, char **argv) { RUN_ROWS(evaluate, ROWS) }
