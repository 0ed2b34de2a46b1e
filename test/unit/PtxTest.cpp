#include "Frontend/Ptx/PtxFunction.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <random>

namespace {

/// The C++ for a statement of four operands, or "error: " and the reason.
std::string translatePtx(llvm::StringRef Text) {
  unwarp::ptx::Function Function(/*IsKernel=*/true, /*SharesCarry=*/false);
  auto Statements = unwarp::ptx::parse(Text);
  if (!Statements)
    return "error: " + toString(Statements.takeError());
  llvm::Expected<unwarp::ptx::Translated> Code = Function.translate(*Statements, {4, ""});
  return Code ? Function.declarations() + Code->Body : "error: " + toString(Code.takeError());
}

constexpr const char *ValidPtx[] = {
    "{ .reg .pred p, q; setp.lt.and.s32 p|q, %1, -0x10U, !p; @!q selp.b32 %0, 1, 2, p; }",
    ".reg .b16 h<2>; mov.b32 {h0, h1}, %1; /* swap */ mov.b32 %0, {h1, h0}; // done",
    "ld.global.nc.L2::128B.v2.f32 {%0, _}, [%1 + 4 * %2]; fma.rn.ftz.f32 %0, %0, 0f3F000000, 1e-3;",
    "again%=: sub.cc.u32 %0, %0, (1 << 2) | 1; bar.red.popc.u32 %1, 1, 64, 1; bra again%=;",
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%1}, {%2,%3};",
    "cp.async.ca.shared.global [%0], [%1], 8, %2; vadd.s32.u32.s32.sat %0, %1.b1, %2;",
    "cvt.rn.f16x2.f32 %0, %1, %2; atom.shared.cas.b32 %0, [%1], %2, %%tid.x;",
    "mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%1,%2}, {%2,%3}, %1, "
    "0;",
    "wmma.load.a.sync.aligned.row.m8n8k32.shared.s4 {%0}, [%1], 64; vadd4.u32.u32.u32 %0.b31, "
    "%1.b7250, %2, %3;",
    ".reg .v2 .f32 v; .local .align 8 .b8 a[8]; ld.volatile.v2.f32 v, [a]; sust.b.1d.b32.trap [%0, "
    "{4}], {v.y};",
    "t: .branchtargets a, b; brx.idx %0, t; a: tex.1d.v4.u32.s32 {%0,%1,%2,%3}, [%1, {1 < 2 ? 3 : "
    "4}]; b:",
};

TEST(Ptx, TranslatesEachFormOfOperand) {
  for (const char *Text : ValidPtx)
    EXPECT_FALSE(translatePtx(Text).starts_with("error")) << translatePtx(Text);
}

TEST(Ptx, KeepsRegistersToTheirScope) {
  EXPECT_EQ(translatePtx("{ .reg .u32 t; } mov.u32 %0, t;"),
            "error: unknown register 't' in the PTX instruction 'mov.u32'");
  EXPECT_EQ(translatePtx(".reg .u32 t<2>; mov.u32 t2, 0;"),
            "error: unknown register 't2' in the PTX instruction 'mov.u32'");
  EXPECT_EQ(translatePtx("}"), "error: unmatched '}' in PTX");
}

TEST(Ptx, RefusesEndlessNesting) {
  EXPECT_TRUE(translatePtx("mov.u32 %0, " + std::string(100000, '('))
                  .starts_with("error: expected a shorter"));
}

// Later stages rely on brackets that pair up.
TEST(Ptx, GivesAnErrorOrBalancedCodeForAnyText) {
  std::mt19937 Random(1);
  const auto Pick = [&] { return std::string(ValidPtx[Random() % std::size(ValidPtx)]); };
  for (int Round = 0; Round < 20000; ++Round) {
    std::string Text = Pick();
    for (unsigned Edits = 1 + Random() % 3; Edits > 0; --Edits) {
      const std::string Other = Pick();
      const std::string Piece = Random() % 8 ? Other.substr(Random() % Other.size(), Random() % 6)
                                             : std::string(1, char(Random()));
      Text.replace(Random() % (Text.size() + 1), Random() % 6, Piece);
    }
    const std::string Code = translatePtx(Text);
    if (Code.starts_with("error"))
      continue;
    for (const char *Pair : {"()", "[]", "{}"})
      ASSERT_EQ(llvm::count(Code, Pair[0]), llvm::count(Code, Pair[1])) << Text;
  }
}

} // namespace
