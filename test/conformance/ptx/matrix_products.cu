// Every shape and type of mma, dense and sparse, and PTX's wmma. The elements are small whole
// numbers, so that no sum is rounded.
// flags: -arch=sm_80 -Ofc=max
#include "../rows.h"
#include <cuda_bf16.h>

enum Kind { F16, BF16, F32, Bits, Small, Huge };

template <Kind kind> __device__ unsigned element(int seed) {
  const Word r = scramble(seed);
  const float x = int(r % 7) - 3, y = int(r / 7 % 7) - 3;
  if (kind == F16)
    return __half_as_ushort(x) | __half_as_ushort(y) << 16;
  if (kind == BF16)
    return __bfloat16_as_ushort(x) | __bfloat16_as_ushort(y) << 16;
  return kind == F32 ? __float_as_uint(x) : kind == Small ? r % 99 : kind == Huge ? 0x7fffc000u + r % 0x8000 : r;
}

// Two of four positions in each nibble. A tf32 value takes two neighbouring ones.
__device__ unsigned positions(int seed, bool pairs) {
  unsigned word = 0;
  for (int n = 0; n < 8; n++) {
    const unsigned r = scramble(8 * seed + n) >> 40;
    word |= (pairs ? (r % 2 ? 0x4 : 0xe) : 0x48c9de >> r % 6 * 4 & 15) << 4 * n;
  }
  return word;
}

#define EIGHT(kind, v) kind(v[0]), kind(v[1]), kind(v[2]), kind(v[3]), kind(v[4]), kind(v[5]), kind(v[6]), kind(v[7])
#define D2 " {%0, %1}"
#define D4 " {%0, %1, %2, %3}"
#define D8 " {%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 " {%8}"
#define A2 " {%8, %9}"
#define A4 " {%8, %9, %10, %11}"
#define A8 " {%8, %9, %10, %11, %12, %13, %14, %15}"
#define B1 " {%16}"
#define B2 " {%16, %17}"
#define B4 " {%16, %17, %18, %19}"
#define B8 " {%16, %17, %18, %19, %20, %21, %22, %23}"

// As whole numbers, since the sign of a zero depends on the order of the sum.
template <Kind kind> __device__ Word digest(const unsigned *d, int count) {
  Word all = 0;
  for (int n = 0; n < count; n++)
    all = all * 65537 + (kind == F32   ? int(__uint_as_float(d[n]))
                         : kind == F16 ? int(__half2float(__ushort_as_half(d[n]))) * 1024 +
                                             int(__half2float(__ushort_as_half(d[n] >> 16)))
                                       : int(d[n]));
  return all;
}

#define RUN(Out, count, In, Sum, text)                                                             \
  [&] {                                                                                            \
    unsigned d[8], a[8], b[8];                                                                     \
    for (int n = 0; n < 8; n++)                                                                    \
      d[n] = element<Sum>(24 * i + n), a[n] = element<In>(24 * i + 8 + n), b[n] = element<In>(24 * i + 16 + n); \
    asm volatile(text : EIGHT("+r", d) : EIGHT("r", a), EIGHT("r", b), "r"(positions(i, In == F32)), "l"(tile), "l"(tile + 256), "l"(tile + 512) : "memory"); \
    return digest<Out>(d, count);                                                                  \
  }()
#define MMA(In, Sum, d, a, b, form) RUN(Sum, d, In, Sum, "mma.sync.aligned." form D##d "," A##a "," B##b "," D##d ";")
#define SPARSE(In, Sum, d, a, form, selector)                                                      \
  RUN(Sum, d, In, Sum, "mma.sp::ordered_metadata.sync.aligned." form D##d "," A##a "," B##a "," D##d ", %24, " #selector ";")

#define DENSE(X)                                                                                   \
  X(MMA(Bits, Small, 2, 1, 1, "m8n8k16.row.col.s32.u8.s8.s32"))                                    \
  X(MMA(Bits, Huge, 4, 2, 1, "m16n8k16.row.col.satfinite.s32.s8.s8.s32"))                          \
  X(MMA(Bits, Huge, 4, 4, 2, "m16n8k32.row.col.satfinite.s32.s8.u8.s32"))                          \
  X(MMA(Bits, Small, 2, 1, 1, "m8n8k32.row.col.s32.s4.u4.s32"))                                    \
  X(MMA(Bits, Small, 4, 2, 1, "m16n8k32.row.col.s32.u4.s4.s32"))                                   \
  X(MMA(Bits, Small, 4, 4, 2, "m16n8k64.row.col.s32.s4.s4.s32"))                                   \
  X(MMA(Bits, Small, 2, 1, 1, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc"))                          \
  X(MMA(Bits, Small, 4, 4, 2, "m16n8k256.row.col.s32.b1.b1.s32.and.popc"))                         \
  X(MMA(F32, F32, 4, 2, 1, "m16n8k4.row.col.f32.tf32.tf32.f32"))                                   \
  X(MMA(F16, F16, 2, 4, 2, "m16n8k16.row.col.f16.f16.f16.f16"))                                    \
  X(MMA(F16, F16, 4, 2, 2, "m8n8k4.row.col.f16.f16.f16.f16"))                                      \
  X(MMA(F16, F32, 8, 2, 2, "m8n8k4.row.row.f32.f16.f16.f32"))                                      \
  X(MMA(F16, F32, 8, 2, 2, "m8n8k4.col.col.f32.f16.f16.f32"))                                      \
  X(RUN(F32, 8, F16, F16, "mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f16" D8 "," A2 "," B2 "," D4 ";")) \
  X(doubles(i))                                                                                    \
  X(RUN(Bits, 1, Bits, Bits, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %8;"))

#define SPARSES(X)                                                                                 \
  X(SPARSE(F16, F32, 4, 2, "m16n8k16.row.col.f32.f16.f16.f32", 2))                                 \
  X(SPARSE(BF16, F32, 4, 4, "m16n8k32.row.col.f32.bf16.bf16.f32", 1))                              \
  X(SPARSE(F16, F16, 2, 4, "m16n8k32.row.col.f16.f16.f16.f16", 0))                                 \
  X(SPARSE(F32, F32, 4, 2, "m16n8k8.row.col.f32.tf32.tf32.f32", 3))                                \
  X(SPARSE(F32, F32, 4, 4, "m16n8k16.row.col.f32.tf32.tf32.f32", 1))                               \
  X(SPARSE(Bits, Small, 4, 2, "m16n8k32.row.col.s32.s8.u8.s32", 1))                                \
  X(SPARSE(Bits, Small, 4, 4, "m16n8k64.row.col.s32.u8.s8.s32", 0))                                \
  X(SPARSE(Bits, Small, 4, 2, "m16n8k64.row.col.s32.s4.u4.s32", 1))                                \
  X(SPARSE(Bits, Small, 4, 4, "m16n8k128.row.col.s32.s4.s4.s32", 0))

// Loads all three matrices from a warp's tile, stores the product there, and loads that again.
#define WMMA(In, Sum, shape, d, a, b, layoutA, layoutB, in, sum, stride, form)                     \
  (fill<In, Sum>(tile, i),                                                                         \
   RUN(Sum, d, In, Sum,                                                                            \
       "{ .reg .b32 a<8>, b<8>;"                                                                   \
       "wmma.load.a.sync.aligned." layoutA "." shape "." in " {" R##a("a") "}, [%25]" stride ";"   \
       "wmma.load.b.sync.aligned." layoutB "." shape "." in " {" R##b("b") "}, [%26]" stride ";"   \
       "wmma.load.c.sync.aligned.col." shape "." sum D##d ", [%27];"                               \
       "wmma.mma" form D##d ", {" R##a("a") "}, {" R##b("b") "}," D##d ";"                         \
       "wmma.store.d.sync.aligned.row." shape "." sum " [%27]," D##d "; bar.warp.sync -1; }"),     \
   digest<Sum>(tile + 512 + threadIdx.x % 32 * d, d))
#define R1(r) r "0"
#define R2(r) R1(r) "," r "1"
#define R4(r) R2(r) "," r "2," r "3"
#define R8(r) R4(r) "," r "4," r "5," r "6," r "7"

#define WMMAS(X)                                                                                   \
  X(WMMA(F16, F32, "m16n16k16", 8, 8, 8, "row", "col", "f16", "f32", ", 24", ".sync.aligned.row.col.m16n16k16.f32.f32")) \
  X(WMMA(F16, F16, "m8n32k16", 4, 8, 8, "col", "row", "f16", "f16", "", ".sync.aligned.col.row.m8n32k16.f16.f16")) \
  X(WMMA(Bits, Small, "m32n8k16", 8, 4, 1, "col", "col", "s8", "s32", "", ".sync.aligned.col.col.m32n8k16.s32.s8.s8.s32")) \
  X(WMMA(F32, F32, "m16n16k8", 8, 4, 4, "row", "row", "tf32", "f32", "", ".sync.aligned.row.row.m16n16k8.f32.tf32.tf32.f32")) \
  X(WMMA(Bits, Small, "m8n8k128", 2, 1, 1, "row", "col", "b1", "s32", ", 256", ".xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32"))

template <Kind in, Kind sum> __device__ void fill(unsigned *tile, int i) {
  __syncwarp();
  for (int n = 0; n < 24; n++)
    tile[32 * n + i % 32] = n < 16 ? element<in>(24 * i + n) : element<sum>(24 * i + n);
  __syncwarp();
}

// Each step of this one rounds.
__device__ Word doubles(int i) {
  const double a = 1.0 / (i + 3), b = 1.0 / (i % 37 - 18.5);
  double low = i / 7.0, high = 0;
  asm("mma.sync.aligned.m8n8k4.row.col.rz.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+d"(low), "+d"(high) : "d"(a), "d"(b));
  return bits(low) * 65537 + bits(high);
}

#define KERNEL(name, ROWS)                                                                         \
  __global__ void name(Word *rows) {                                                               \
    __shared__ __align__(32) unsigned tiles[4][768];                                               \
    unsigned *tile = tiles[threadIdx.x / 32];                                                      \
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;                                        \
    ROWS(EVALUATE)                                                                                 \
  }
KERNEL(dense, DENSE)
KERNEL(sparse, SPARSES)
KERNEL(whole, WMMAS)

int main(int, char **argv) {
  RUN_ROWS(dense, DENSE)
  RUN_ROWS(sparse, SPARSES)
  RUN_ROWS(whole, WMMAS)
}
