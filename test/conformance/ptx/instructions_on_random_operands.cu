// Single instructions of every family on random and special operands, bit for bit.
// flags: -arch=sm_80
#include "../rows.h"

#define RESULT(T, kind, text, ...) [&] { T d; asm(text : kind(d) : __VA_ARGS__); return d; }()
#define WORDS(text) RESULT(unsigned, "=r", text, "r"(u), "r"(v), "r"(small))
#define WIDE(text) RESULT(Word, "=l", text, "l"(w), "l"(x), "r"(small), "r"(u))
#define REALS(text) RESULT(float, "=f", text, "f"(a), "f"(b), "f"(c), "r"(u))
#define FROM_REALS(text) RESULT(unsigned, "=r", text, "f"(a), "f"(b))
#define PAIRS(text) RESULT(unsigned, "=r", text, "r"(u & 0xbfffbfff), "r"(v & 0xbfffbfff))

#define ROWS(X)                                                                                          \
    X(WORDS("add.sat.s32 %0, %1, %2;")) X(WORDS("mul24.hi.s32 %0, %1, %2;")) X(WORDS("sad.s32 %0, %1, %2, %3;")) \
    X(WORDS("mad.hi.sat.s32 %0, %1, %2, %1;")) X(WORDS("rem.s32 %0, %1, -77;")) X(WORDS("abs.s32 %0, %1;")) \
    X(WORDS("shr.s32 %0, %1, %3;")) X(WORDS("bfind.shiftamt.s32 %0, %1;")) X(WORDS("bmsk.clamp.b32 %0, %3, 9;")) \
    X(WORDS("prmt.b32.f4e %0, %1, %2, %3;")) X(WORDS("shf.l.clamp.b32 %0, %1, %2, %3;"))                  \
    X(WORDS("dp4a.u32.s32 %0, %1, %2, %3;")) X(WORDS("slct.u32.s32 %0, %2, %3, %1;"))                     \
    X(WORDS("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;")) X(WORDS("set.lo.u32.u32 %0, %1, %2;"))     \
    X(WORDS("cvt.sat.s8.s32 %0, %1;")) X(WORDS("cvt.s32.s8 %0, %1;")) X(WORDS("cvt.sat.u16.s32 %0, %1;")) \
    X(WORDS("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;")) X(WORDS("vadd2.s32.s32.u32.sat %0, %1, %2, %3;")) \
    X(WORDS("vshr.u32.u32.u32.clamp.add %0, %1, %3, %2;")) X(WORDS("vshl.u32.u32.u32.wrap %0, %1, %3;"))  \
    X(WORDS("vmin.s32.s32.s32.max %0, %1, %2, %3;")) X(WORDS("vsub.s32.u32.s32.sat %0, %1.b2, %2.h1;"))   \
    X(WORDS("{ .reg .b16 h<2>; .reg .b8 b<4>; mov.b32 {h0, h1}, %1; mov.b32 {b0, b1, b2, b3}, %2;"        \
            "mul.hi.s16 h0, h0, h1; mov.b16 h1, {b3, b0}; mov.b32 %0, {h1, h0}; }"))                      \
    X(WORDS("{ .reg .pred p, q; setp.gt.u32 p, %3, 20; setp.lt.xor.s32 p|q, %1, %2, !p; selp.u32 %0, 1, 2, q;" \
            "and.pred p, p, q; @!p add.u32 %0, %0, 010; }"))                                              \
    X(WORDS("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }"))                                 \
    X(WORDS("{ .reg .u32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0; }"))                                 \
    X(WORDS("{ .reg .pred p; shfl.sync.down.b32 %0|p, %1, 3, 0x181f, -1; @p not.b32 %0, %0; }"))          \
    X(WORDS("shfl.sync.idx.b32 %0, %1, %3, 0x101f, -1;")) X(WORDS("redux.sync.min.s32 %0, %1, -1;"))      \
    X(WORDS("match.any.sync.b32 %0, %3, -1;"))                                                            \
    X(WORDS("{ .reg .pred p; setp.lt.u32 p, %3, 9; bar.red.popc.u32 %0, 0, p; }"))                        \
    X(WIDE("mul.hi.s64 %0, %1, %2;")) X(WIDE("mad.wide.s32 %0, %4, -3, %1;")) X(WIDE("bfe.s64 %0, %1, %3, 30;")) \
    X(WIDE("bfi.b64 %0, %1, %2, %3, 37;")) X(WIDE("shl.b64 %0, %1, %3;")) X(WIDE("cvt.rp.f64.s64 %0, %1;")) \
    X(WIDE("{ .reg .u64 t; mad.lo.cc.u64 t, %1, %2, %2; madc.hi.u64 %0, %1, %2, 0; }"))                   \
    X(REALS("fma.rm.ftz.sat.f32 %0, %1, %2, %3;")) X(REALS("mul.rz.ftz.f32 %0, %1, -0.375;"))             \
    X(REALS("div.rp.f32 %0, %1, %2;")) X(REALS("max.NaN.f32 %0, %1, %2;")) X(REALS("min.f32 %0, %1, %2;")) \
    X(REALS("cvt.rmi.f32.f32 %0, %1;")) X(REALS("cvt.rz.f32.s32 %0, %4;")) X(REALS("set.gtu.f32.f32 %0, %1, %2;")) \
    X(REALS("{ .reg .f16 h; cvt.rz.f16.f32 h, %1; cvt.f32.f16 %0, h; }"))                                 \
    X(REALS("{ .reg .pred p; testp.normal.f32 p, %1; selp.f32 %0, 1.0, 0fC0000000, p; }"))                \
    X(REALS("{ .reg .b32 t; cvt.rna.tf32.f32 t, %1; and.b32 t, t, 0xffffe000; mov.b32 %0, t; }"))         \
    X(FROM_REALS("cvt.rni.s32.f32 %0, %1;")) X(FROM_REALS("cvt.rzi.sat.u8.f32 %0, %1;"))                  \
    X(FROM_REALS("cvt.rn.relu.bf16x2.f32 %0, %1, %2;")) X(FROM_REALS("cvt.rn.f16x2.f32 %0, %1, %2;"))     \
    X(PAIRS("fma.rn.f16x2 %0, %1, %2, %1;")) X(PAIRS("sub.sat.f16x2 %0, %1, %2;"))                        \
    X(PAIRS("fma.rn.bf16x2 %0, %1, %2, %2;")) X(PAIRS("set.lt.u32.f16x2 %0, %1, %2;"))

__global__ void evaluate(Word *rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    float a = random_float(3 * i), b = random_float(3 * i + 1), c = random_float(3 * i + 2);
    Word w = scramble(i), x = scramble(w) >> i % 64;
    unsigned u = int(scramble(i + 5000)) >> i / 2 % 32 * (i % 2), v = scramble(i + 9000), small = w % 70;
    ROWS(EVALUATE)
}

int main(int, char **argv) { RUN_ROWS(evaluate, ROWS) }
