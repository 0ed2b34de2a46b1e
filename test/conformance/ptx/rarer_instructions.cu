// The rarer forms of PTX for capability 8.0 on random and special operands, bit for bit.
// Left out are the video forms on which a Hopper GPU departs from the PTX manual.
// flags: -arch=sm_80
#include "../rows.h"

#define RESULT(T, kind, text, ...) [&] { T d; asm(text : kind(d) : __VA_ARGS__); return d; }()
#define WORDS(text) RESULT(unsigned, "=r", text, "r"(u), "r"(v), "r"(w), "r"(small))
#define REALS(text) RESULT(unsigned, "=r", text, "f"(a), "f"(b))
#define PAIRS(text) RESULT(unsigned, "=r", text, "r"(u & 0x87ffbfff), "r"(v & 0xbfff87ff))

#define VIDEO(X)                                                                                   \
  X(WORDS("vabsdiff.s32.s32.u32 %0.b0, %1, %2, %3;")) X(WORDS("vmax.u32.s32.u32.min %0, %1.h1, %2.b0, %3;")) \
  X(WORDS("vset.s32.u32.lt %0, %1, %2;")) X(WORDS("vset.u32.u32.ge.add %0, %1.b1, %2.b2, %3;"))    \
  X(WORDS("vmad.u32.u32.u32 %0, %1.h0, %2.h1, %3;")) \
  X(WORDS("vmad.s32.s32.s32.shr7 %0, -%1.h1, %2.b1, %3;")) \
  X(WORDS("vmad.s32.u32.u32.sat %0, -%1.h0, %2.h0, %3;")) \
  X(WORDS("vavrg2.s32.s32.s32 %0, %1, %2, %3;")) X(WORDS("vavrg4.u32.u32.s32.sat %0, %1, %2, %3;")) \
  X(WORDS("vadd2.u32.u32.u32.sat %0.h0, %1.h21, %2.h03, %3;")) X(WORDS("vmin4.s32.s32.u32.add %0.b31, %1.b7250, %2.b1144, %3;")) \
  X(WORDS("vsub4.s32.s32.s32.sat %0.b210, %1, %2.b0123, %3;")) X(WORDS("vset2.s32.s32.le %0.h1, %1, %2, %3;")) \
  X(WORDS("vset4.u32.s32.gt.add %0, %1, %2, %3;")) X(WORDS("vsub2.u32.u32.u32.add %0, %1, %2, %3;"))

#define OTHERS(X)                                                                                  \
  X(WORDS("prmt.b32.b4e %0, %1, %2, %3;")) X(WORDS("prmt.b32.rc8 %0, %1, %2, %3;")) X(WORDS("prmt.b32.ecl %0, %1, %2, %3;")) \
  X(WORDS("prmt.b32.ecr %0, %1, %2, %3;")) X(WORDS("prmt.b32.rc16 %0, %1, %2, %3;"))               \
  X(WORDS("szext.clamp.s32 %0, %1, %4;")) X(WORDS("szext.wrap.u32 %0, %1, %4;")) X(WORDS("szext.wrap.s32 %0, %1, %4;")) \
  X(WORDS("mad24.hi.sat.s32 %0, %1, %2, %3;")) X(WORDS("cvt.pack.sat.s16.s32 %0, %1, %4;"))        \
  X(WORDS("cvt.pack.sat.u8.s32.b32 %0, %4, %2, %3;")) X(WORDS("cvt.pack.sat.s4.s32.b32 %0, %1, %4, %3;")) \
  X(WORDS("cvt.pack.sat.u2.s32.b32 %0, %4, %1, %3;"))                                              \
  X(WORDS("{ .reg .pred p, q; setp.gt.u32 q, %4, 20; lop3.and.b32 %0|p, %1, %4, 1, 0x80, q; @p add.u32 %0, %0, 8; }")) \
  X(WORDS("{ .reg .v2 .u32 t, s; mov.v2.u32 t, {%1, %2}; mov.v2.u32 s, t; sub.u32 %0, s.x, s.y; }")) \
  X(WORDS("{ .reg .b128 q; .reg .b64 l, h; mov.b64 l, {%1, %2}; mov.b64 h, {%3, %4}; mov.b128 q, {l, h};" \
          "mov.b128 {h, l}, q; mov.b64 {%0, _}, l; }"))                                            \
  X(WORDS("{ .local .align 8 .b32 cell[4]; .reg .u64 p; st.local.v2.u32 [cell + 8], {%1, %2}; mov.u64 p, cell;" \
          "ld.local.u32 %0, [p + 12]; }"))                                                         \
  X(WORDS("{ .shared .align 4 .b32 cells[128]; .reg .u32 p, t; mov.u32 p, cells; mov.u32 t, %%tid.x; mad.lo.u32 p, t, 4, p;" \
          "st.shared.u32 [p], %1; bar.sync 0; ld.shared.u32 %0, [cells + 20]; bar.sync 0; }"))     \
  X(WORDS("{ .reg .u32 n; and.b32 n, %1, 1; list: .branchtargets even, odd; brx.idx n, list;"      \
          "even: mov.u32 %0, 7; bra done; odd: mov.u32 %0, 9; done: }"))                           \
  X(WORDS("{ mov.u32 %0, 1; bra end; mov.u32 %0, 2; end: } { bra end; mov.u32 %0, 3; end: }"))     \
  X(WORDS("add.s32 %0, %1, (17 / 5) + (3 < 4) + (2 == 2 ? 8 : 9);"))                               \
  X(REALS("cvt.rn.satfinite.f16x2.f32 %0, %1, %2;")) X(REALS("cvt.rz.relu.satfinite.bf16x2.f32 %0, %1, %2;")) \
  X(REALS("{ cvt.rna.tf32.f32 %0, %1; and.b32 %0, %0, 0xffffe000; }"))                             \
  X(REALS("{ .reg .f16 h; set.lt.f16.f32 h, %1, %2; mov.b32 %0, {h, h}; }"))                       \
  X(PAIRS("add.ftz.f16x2 %0, %1, %2;")) X(PAIRS("fma.rn.ftz.relu.f16x2 %0, %1, %2, %1;")) X(PAIRS("mul.ftz.f16x2 %0, %1, %2;")) \
  X(PAIRS("max.ftz.f16x2 %0, %1, %2;")) X(PAIRS("set.eq.ftz.u32.f16x2 %0, %1, %2;")) X(PAIRS("neg.ftz.f16x2 %0, %1;")) \
  X(WORDS("abs.bf16x2 %0, %1;")) X(WORDS("neg.f16x2 %0, %1;")) X(acrossStatements(small))          \
  X(pasted<Down>(a)) X(pasted<Flushed>(a)) X(barrier(u))

__device__ __noinline__ unsigned acrossStatements(unsigned count) {
  unsigned sum;
  asm volatile("{ .reg .u32 left, total; .reg .pred p; mov.u32 left, %0; mov.u32 total, 0;" ::"r"(count));
  asm volatile("again: setp.eq.u32 p, left, %0; @p bra out;" ::"n"(0));
  asm volatile("add.u32 total, total, left; sub.u32 left, left, 1; bra again; out:");
  asm volatile("mov.u32 %0, total; }" : "=r"(sum));
  return sum;
}

struct Down { static constexpr char rounding[] = ".rm", extra[] = ""; };
struct Flushed { static constexpr char rounding[] = ".rp", extra[] = ".ftz"; };
template <class Mode> __device__ float pasted(float x) {
  asm("mul%1%2.f32 %0, %0, 0.3;" : "+f"(x) : "C"(Mode::rounding), "C"(Mode::extra));
  return x;
}

// Half of the threads drop out after the first phase.
__device__ __noinline__ unsigned barrier(unsigned value) {
  __shared__ Word state;
  __shared__ unsigned values[128];
  const unsigned place = __cvta_generic_to_shared(&state), own = threadIdx.x;
  unsigned pending = 0;
  if (own == 0)
    asm volatile("{ .reg .b64 t; mbarrier.init.shared.b64 [%1], 133; mbarrier.arrive.noComplete.shared.b64 t, [%1], 5;"
                 "mbarrier.pending_count.b64 %0, t; }" : "=r"(pending) : "r"(place) : "memory");
  __syncthreads();
  values[own] = value;
  if (own % 2) {
    asm volatile("mbarrier.arrive_drop.b64 _, [%0];" ::"l"(&state) : "memory");
    return 0;
  }
  for (unsigned phase = 0; phase < 2; phase++) {
    if (phase == 1 && own < 10)
      asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(place) : "memory");
    asm volatile("{ .reg .pred p; cp.async.mbarrier.arrive.shared.b64 [%0]; mbarrier.arrive.shared.b64 _, [%0];"
                 "wait: mbarrier.test_wait.parity.shared.b64 p, [%0], %1; @!p bra wait; }" ::"r"(place), "r"(phase) : "memory");
  }
  return values[127 - own] + pending;
}

#define KERNEL(name, ROWS)                                                                         \
  __global__ void name(Word *rows) {                                                               \
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;                                        \
    [[maybe_unused]] float a = random_float(3 * i), b = random_float(3 * i + 1);                   \
    unsigned u = scramble(i), v = scramble(u), w = scramble(v), small = scramble(w) % 40;          \
    ROWS(EVALUATE)                                                                                 \
  }
KERNEL(video, VIDEO)
KERNEL(others, OTHERS)

int main(int, char **argv) {
  RUN_ROWS(video, VIDEO)
  RUN_ROWS(others, OTHERS)
}
