#include "Analysis/Affine.h"
#include "Analysis/CheckWidening.h"
#include "Analysis/CountedLoop.h"
#include "Analysis/Pointers.h"
#include "Analysis/SpinWaits.h"

#include <gtest/gtest.h>

namespace unwarp {
namespace {

class AnalysisTest : public testing::Test {
protected:
  AnalysisTest() { K.addOrigin({{"kernel.cu", 1, 1}}); }

  const Variable *integer(const char *Name) { return K.addVariable(Name, K.int32()); }
  const Expr *number(int64_t Value) { return K.intConstant(Value); }
  const Expr *less(const Expr *Left, const Expr *Right) { return K.binary(Op::Lt, Left, Right); }
  Stmt set(const Variable *Target, const Expr *Value) { return makeAssign(0, Target, Value); }
  Stmt step(const Variable *Target) { return set(Target, K.binary(Op::Add, K.read(Target), 1)); }
  Stmt use(const Variable *Register) { return makeStore(0, Out, K.read(Register)); }

  const Expr *parameter(const Type *Ty, bool Restrict = false) {
    Variable *Passed = K.addVariable("parameter", Ty, Space::Argument);
    Passed->Restrict = Restrict;
    return K.load(K.addressOf(Passed));
  }

  Kernel K;
  const BlockShape Shape{.Size = {32, 4, 1}, .Lanes = 32, .Likely = true};
  const Expr *Lane = K.builtin(Builtin::Lane);
  const Expr *Row = K.builtin(Builtin::Row);
  const Expr *Count = parameter(K.int32());
  const Expr *Out = parameter(K.pointerTo(K.int32()));
};

TEST_F(AnalysisTest, FoldingFollowsTheGpu) {
  EXPECT_EQ(K.binary(Op::Add, number(INT32_MAX), 1), number(INT32_MIN));
  EXPECT_EQ(K.binary(Op::Shl, number(1), 40), number(0));
  EXPECT_EQ(K.binary(Op::Shr, number(-8), 40), number(-1));
  EXPECT_FALSE(K.binary(Op::Div, number(1), number(0))->isConstant());
  EXPECT_EQ(K.add(K.binary(Op::Add, Lane, 2), K.binary(Op::Sub, Row, 2)), K.add(Lane, Row));
  const Expr *Real = parameter(K.real(4));
  EXPECT_FALSE(K.binary(Op::Eq, Real, Real)->isConstant());
}

TEST_F(AnalysisTest, AValueCarriedAroundALoopIsLive) {
  const Variable *Carried = integer("carried");
  const Variable *Fresh = integer("fresh");
  const Block Tree{
      makeWhile(0, less(Lane, Count), {set(Fresh, K.read(Carried)), set(Carried, K.read(Fresh))})};
  EXPECT_TRUE(liveAtEntry(Tree).test(Carried->Id));
  EXPECT_FALSE(liveAtEntry(Tree).test(Fresh->Id));
  EXPECT_EQ(findDefinitions(Tree).onlyValue(Fresh), K.read(Carried));
  EXPECT_EQ(findDefinitions(Tree).onlyValue(Carried), nullptr);
}

TEST_F(AnalysisTest, OnlyWhatOutlivesADivergentBranchVaries) {
  const Variable *Inside = integer("inside");
  const Variable *After = integer("after");
  const Variable *ByRow = integer("by_row");
  const Uniformity Levels = analyzeUniformity(
      {set(After, number(0)), set(ByRow, number(0)),
       makeIf(0, less(Lane, Count), {set(Inside, Count), use(Inside), set(After, Count)}),
       makeIf(0, less(Row, Count), {set(ByRow, Count)}), use(After), use(ByRow)});
  EXPECT_EQ(Levels.of(Inside), Level::Block);
  EXPECT_EQ(Levels.of(After), Level::Lane);
  EXPECT_EQ(Levels.of(ByRow), Level::Row);
}

TEST_F(AnalysisTest, WhatOneArmChangesAndTheOtherReadsVaries) {
  const Variable *Shared = integer("shared");
  const Block Tree{set(Shared, Count),
                   makeIf(0, less(Lane, Count), {step(Shared), use(Shared)}, {use(Shared)})};
  EXPECT_EQ(analyzeUniformity(Tree).of(Shared), Level::Lane);
}

TEST_F(AnalysisTest, RangesFollowRegisters) {
  const Variable *Rank = integer("rank");
  const Ranges Bounds({set(Rank, K.add(K.binary(Op::Mul, Row, 32), Lane))}, Shape);
  EXPECT_EQ(Bounds.decide(less(K.read(Rank), number(128))), true);
  EXPECT_EQ(Bounds.decide(less(K.read(Rank), number(127))), std::nullopt);
  EXPECT_EQ(Bounds.zeros(K.binary(Op::Mul, Row, 96)), 5U);
  EXPECT_FALSE(Bounds.canAdd(Count, 0, 1));
}

TEST_F(AnalysisTest, WideningIsAffineOnlyWhereNothingWraps) {
  const Uniformity Levels;
  const Ranges Bounds({}, Shape);
  const AffineAxis Lanes{Level::Lane, Levels, Bounds, K};
  const auto StrideOf = [&](const Expr *E) {
    const std::optional<Affine> Parts = Lanes.split(E);
    return Parts ? std::optional(Parts->Stride) : std::nullopt;
  };
  const Expr *Falling = K.binary(Op::Sub, Count, K.binary(Op::Shl, Lane, 1));
  EXPECT_EQ(StrideOf(Falling), -2);
  EXPECT_EQ(StrideOf(K.cast(Falling, K.int64())), std::nullopt);
  EXPECT_EQ(StrideOf(K.cast(K.add(Row, Lane), K.int64())), 1);
  EXPECT_EQ(StrideOf(K.cast(K.cast(K.binary(Op::Sub, Lane, 3), K.uint32()), K.int64())),
            std::nullopt);
  EXPECT_EQ(classifyAccess(K.element(Out, Lane), Lanes), Access::Contiguous);
  EXPECT_EQ(classifyAccess(K.element(Out, K.binary(Op::Mul, Lane, 3)), Lanes), Access::Strided);
  EXPECT_EQ(classifyAccess(K.element(Out, K.binary(Op::Mul, Lane, Lane)), Lanes),
            Access::Scattered);
}

TEST_F(AnalysisTest, WidenedChecksFailWhereALaneWouldWrap) {
  const Ranges Bounds({}, Shape);
  const auto IsFixed = [&](const Expr *E) { return Uniformity().of(E) == Level::Block; };
  const auto Index = [&](const Expr *E) {
    return E == Lane ? std::optional(intervalBelow(number(32), E->Ty, K)) : std::nullopt;
  };
  const Expr *Test =
      CheckWidener{IsFixed, Index, Bounds, K}.alwaysHolds(less(K.add(Count, Lane), number(100)));
  const auto HoldsFor = [&](int64_t Value) {
    return K.replace(Test, [&](const Expr *E) { return E == Count ? number(Value) : nullptr; })
        ->isTrue();
  };
  EXPECT_TRUE(HoldsFor(68));
  EXPECT_FALSE(HoldsFor(69));
  EXPECT_FALSE(HoldsFor(INT32_MAX - 3));
}

TEST_F(AnalysisTest, ACountedLoopStepsOnce) {
  const Variable *Index = integer("index");
  const Expr *Test = less(K.read(Index), number(9));
  EXPECT_TRUE(matchCountedLoop(makeWhile(0, Test, {use(Index), step(Index)})));
  EXPECT_FALSE(matchCountedLoop(makeWhile(0, Test, {step(Index), step(Index)})));
}

TEST_F(AnalysisTest, ParametersAliasUnlessRestricted) {
  const Pointers Memory({}, K);
  const auto Conflict = [&](const Expr *Stored, const Expr *Loaded) {
    return Memory.conflict(Memory.effectsOf(makeStore(0, Stored, Lane)),
                           Memory.effectsOf(set(integer("loaded"), K.load(Loaded))));
  };
  const Expr *Tile = K.addressOf(K.addVariable("tile", K.int32(), Space::Shared));
  EXPECT_TRUE(Conflict(Out, parameter(Out->Ty)));
  EXPECT_FALSE(Conflict(parameter(Out->Ty, true), parameter(Out->Ty, true)));
  EXPECT_FALSE(Conflict(Out, Tile));
  EXPECT_TRUE(Memory.isShared(Tile));
}

TEST_F(AnalysisTest, ALockWaitsAndARetryDoesNot) {
  const Variable *Seen = integer("seen"), *Assumed = integer("assumed");
  const auto Swaps = [&](const Expr *Expected, const Expr *Until) {
    const Stmt Swap{.Kind = StmtKind::Atomic,
                    .Target = Seen,
                    .Args = {Out, Expected, number(1)},
                    .Atomic = AtomicKind::Swap};
    return Block{
        set(Seen, number(1)), set(Assumed, number(0)),
        makeWhile(0, K.binary(Op::Ne, K.read(Seen), Until), {set(Assumed, K.read(Seen)), Swap})};
  };
  const Expr *Provided = K.truth(true);
  EXPECT_EQ(findSpinWaits(Swaps(number(0), number(0)), K, Provided).size(), 1U);
  EXPECT_EQ(findSpinWaits(Swaps(K.read(Assumed), number(0)), K, Provided).size(), 1U);
  EXPECT_EQ(findSpinWaits(Swaps(K.read(Assumed), K.read(Assumed)), K, Provided).size(), 0U);
}

} // namespace
} // namespace unwarp
