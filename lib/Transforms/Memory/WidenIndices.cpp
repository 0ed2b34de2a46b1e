// A 32-bit index `base + lane` may wrap, so the host compiler would have to gather. If it does wrap
// between two accesses that are in bounds, the object has about 2^31 elements or more. Where the
// ranges do not rule wrapping out, the launch checks that no allocation is that large.
#include "Transforms/Passes.h"

#include "Analysis/LanePatterns.h"
#include "Analysis/Liveness.h"

namespace unwarp {

/// The largest distance from the base, in elements. unwarp/lanes.h leaves this much margin.
constexpr int64_t MaxOffset = 1 << 20;

static bool addsSmallConstant(const Expr *E) {
  return E->addsConstant() && std::abs(E->arg(1)->asSigned()) <= MaxOffset / 2;
}

namespace {

/// A uniform base, and a 64-bit offset from Least to Most that depends only on the lane.
struct WideIndex {
  const Expr *Base, *Offset;
  int64_t Least, Most;
};

} // namespace

static std::optional<WideIndex> splitIndex(const Expr *Index, const AffineAxis &Lanes,
                                           LanePatterns &Patterns) {
  ExprPool &Pool = Lanes.Pool;
  if (const std::optional<Affine> Parts = Lanes.split(Index)) {
    const int64_t Reach = Parts->Stride * (Lanes.Bounds.Shape.maxLanes() - 1);
    return WideIndex{Parts->Base, Lanes.join({Pool.constant(Pool.int64(), 0), Parts->Stride}),
                     std::min<int64_t>(Reach, 0), std::max<int64_t>(Reach, 0)};
  }
  const std::optional<LanePattern> Parts = Patterns.split(Index);
  if (!Parts)
    return std::nullopt;
  const auto [Least, Most] = std::ranges::minmax(Patterns.values(Parts->Offset));
  return WideIndex{Parts->Base, Pool.cast(Pool.cast(Parts->Offset, Pool.int32()), Pool.int64()),
                   Least, Most};
}

/// The pointer that `Pointer` is an offset from, if it may lie 2^31 elements or more below that.
static const Expr *distantOrigin(const Expr *Pointer, const Definitions &Defined,
                                 const Ranges &Bounds) {
  bool MayBeFar = false;
  for (;;) {
    const Expr *Value = Pointer->Kind == Op::Read ? Defined.onlyValue(Pointer->Var) : nullptr;
    if (Pointer->Kind == Op::Element && Pointer->arg(1)->Ty->Size == 8)
      MayBeFar |= Bounds.of(Pointer->arg(1)).getSignedMin().slt(INT32_MIN);
    if (Pointer->isOffset())
      Pointer = Pointer->arg(0);
    else if (Value && (Value->isOffset() || Value->Kind == Op::Read))
      Pointer = Value;
    else
      return MayBeFar && Value ? Pointer : nullptr;
  }
}

uint64_t widenIndices(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  const Callee *Widen = K.addCallee({"::unwarp::lanes::widen", Callee::Vector});
  const Definitions Defined = findDefinitions(Tree);
  LanePatterns Patterns(Lanes);
  uint64_t SmallestElement = UINT64_MAX;

  // Gathers take signed indices, and neighbours can share one.
  const auto Scattered = [&](const Expr *E, const Expr *Index, bool IsSmall) {
    if (IsSmall || !Index->Ty->Signed || !addsSmallConstant(Index))
      return K.element(E->arg(0), Index);
    SmallestElement = std::min(SmallestElement, E->Ty->Element->Size);
    return K.element(K.element(E->arg(0), Index->arg(1)), Index->arg(0));
  };

  const auto WidenUnsigned = [&](const Expr *Base, const Expr *Pointer) {
    const Expr *Origin = Levels.varies(Pointer) ? nullptr : distantOrigin(Pointer, Defined, Bounds);
    if (!Origin || Levels.varies(Origin))
      return K.call(Widen, K.int64(), Base);
    return K.call(Widen, K.int64(), {Base, Pointer, K.cast(Origin, Pointer->Ty)});
  };

  // Definitions point into the tree.
  Block Widened = Tree;
  K.rewriteAll(Widened, [&](const Expr *E) {
    if (E->Kind != Op::Element)
      return E;
    const Expr *Index = E->arg(1)->isWidening() ? E->arg(1)->arg(0) : E->arg(1);
    if (Index->Ty->Size != 4 || Index->isConstant())
      return E;
    const Variable *Object = rootObject(E);
    const bool IsSmall = Object && Object->Where != Space::Global;
    const std::optional<WideIndex> Parts = splitIndex(Index, Lanes, Patterns);
    if (!Parts || Parts->Least < -MaxOffset / 2 || Parts->Most > MaxOffset / 2)
      return Scattered(E, IsSmall ? K.cast(Index, K.int32()) : Index, IsSmall);

    const Expr *Base = Parts->Base;
    int64_t Offset = 0;
    if (addsSmallConstant(Base)) {
      Offset = Base->arg(1)->asSigned();
      Base = Base->arg(0);
    }
    if (Parts->Offset->isFalse() && Offset == 0)
      return K.element(E->arg(0), Base);

    const bool Exact = Bounds.canAdd(Base, Offset + Parts->Least, Offset + Parts->Most);
    const Expr *Wide = K.cast(IsSmall && !Exact ? K.cast(Base, K.int32()) : Base, K.int64());
    if (!Exact && !IsSmall) {
      SmallestElement = std::min(SmallestElement, E->Ty->Element->Size);
      if (!Base->Ty->Signed)
        Wide = WidenUnsigned(Base, E->arg(0));
    }
    return K.element(E->arg(0), K.binary(Op::Add, K.add(Wide, Parts->Offset), Offset));
  });
  Tree = std::move(Widened);
  return SmallestElement;
}

} // namespace unwarp
