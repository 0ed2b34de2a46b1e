// With -ftz=true, arithmetic on floats takes and gives no subnormal. Moves, doubles, bfloat16 and
// PTX without .ftz keep theirs, also within the same kernel.
// flags: -arch=sm_80 -ftz=true
#include "../rows.h"
#include <cuComplex.h>
#include <cuda_bf16.h>

template <class T> __device__ T scaled(T x, T factor) { return x *= factor; }
template <class T> struct Pair {
  T first, second;
  __device__ T difference() const { return first - second; }
};
__device__ float unflushed(float x, float y) {
  asm("add.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
__device__ Word raw(float x) { return __float_as_uint(x); }

#define FLOATS(X)                                                                                  \
  X(raw(a + b)) X(raw(a * c)) X(raw(a / c)) X(raw(a * 4 + b)) X(raw(-a)) X(raw(fabsf(a))) X(a < b) X(a == 0) X(!a) \
  X(raw(i % 3 ? a : b)) X(raw(copysignf(a, c))) X(raw(fminf(a, b))) X(raw(max(a, b))) X(raw(sqrtf(fabsf(a)))) \
  X(raw(fmaf(a, c, b))) X(raw(__fmul_ru(a, c))) X(raw(__fadd_rd(a, b))) X(raw(ceilf(a))) X(__float2int_ru(a)) \
  X(raw(scaled(a, c))) X(scaled(i, 3)) X(raw(Pair<float>{a, b}.difference())) X(raw(__saturatef(a))) \
  X(raw(cuCsubf({a, b}, {b, a}).y)) X(isinf(rsqrtf(a))) X(isinf(logf(a))) X(expf(-86 - i / 64.0f) == 0) \
  X(raw(float(a * 0.25))) X(double(a)) X(__bfloat16_as_ushort(a)) X(__half_as_ushort(half(c) * half(0x1p-15f)))
#define MIXED(X)                                                                                   \
  FLOATS(X) X(d * c) X(d + d) X(d > 0) X(scaled(d, 0.5)) X(sqrt(fabs(d))) X(raw(float(d * 0x1p895))) \
  X(raw(unflushed(a, b))) X(raw(__fmaf_ieee_rn(a, c, b))) X(__bfloat16_as_ushort(nv_bfloat16(a) + nv_bfloat16(b)))
#define ONLY_BFLOAT(X) X(__bfloat16_as_ushort(__hmax(nv_bfloat16(a), nv_bfloat16(b)))) X(raw(a * c))
#define ONLY_PTX(X) X(raw(unflushed(a, b))) X(raw(a * c))

#define KERNEL(name, ROWS)                                                                         \
  __global__ void name(Word *rows) {                                                               \
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;                                        \
    const Word r = scramble(i), s = scramble(r);                                                   \
    const float a = __uint_as_float(r & 0x81ffffff), b = __uint_as_float(r >> 32 & 0x81ffffff);    \
    const float c = __uint_as_float(0x3e000000 | (s & 0x81ffffff));                                  \
    [[maybe_unused]] const double d = __longlong_as_double(s & 0x803fffffffffffff);                \
    ROWS(EVALUATE)                                                                                 \
  }
KERNEL(floats, FLOATS)
KERNEL(mixed, MIXED)
KERNEL(bfloats, ONLY_BFLOAT)
KERNEL(assembly, ONLY_PTX)

int main(int, char **argv) {
  RUN_ROWS(floats, FLOATS)
  RUN_ROWS(mixed, MIXED)
  RUN_ROWS(bfloats, ONLY_BFLOAT)
  RUN_ROWS(assembly, ONLY_PTX)
  volatile float tiny = 0x1p-126f;
  printf("the host keeps %a\n", tiny / 4);
}
