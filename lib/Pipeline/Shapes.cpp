#include "Pipeline/Shapes.h"

#include "Analysis/Affine.h"
#include "Analysis/Liveness.h"

namespace unwarp {

constexpr unsigned MinLanes = 8, MaxKnownShapes = 2;

bool usesWarps(const Block &Tree) {
  return contains(Tree, [](const Stmt &S) { return S.isWarpOperation(); });
}

static bool reads(const Block &Tree, Builtin Which) {
  bool Found = false;
  walkExprs(Tree, [&](const Expr *E) { Found |= E->is(Which); });
  return Found;
}

/// A kernel that cuts threadIdx.x up with `/ 16` and `% 16` thinks in rows of 16. Returns 0 if not.
static unsigned impliedRowWidth(const Block &Tree, unsigned SizeX) {
  const Definitions Defined = findDefinitions(Tree);
  VariableSet Indices;
  const std::function<bool(const Expr *)> IsThreadIndex = [&](const Expr *E) {
    if (E->Kind == Op::Read)
      return Indices.test(E->Var->Id);
    return E->is(Builtin::ThreadX) || (E->Size < 16 && (E->Kind == Op::Add || E->isIntCast()) &&
                                       llvm::any_of(E->Args, IsThreadIndex));
  };
  walk(Tree, [&](const Stmt &S) {
    if (S.Target && Defined.onlyValue(S.Target) && IsThreadIndex(S.value()))
      Indices.set(S.Target->Id);
  });
  unsigned Width = 0;
  walkExprs(Tree, [&](const Expr *E) {
    const uint64_t Divisor = constantDivisor(E);
    if (Divisor < MinLanes || !llvm::isPowerOf2_64(Divisor) || SizeX % Divisor != 0 ||
        !IsThreadIndex(E->arg(0)))
      return;
    // The narrowest serves the wider ones too, unless it wastes half of each vector.
    if (Width == 0 || Width == MinLanes || (Divisor < Width && Divisor > MinLanes))
      Width = static_cast<unsigned>(Divisor);
  });
  return Width;
}

static BlockShape knownShape(const Block &Tree, const BlockSize &Size) {
  BlockShape Shape{.Size = Size, .Lanes = Size[0], .Likely = true};
  if (usesWarps(Tree) || (Size[0] < MinLanes && Shape.threads() % WarpSize == 0)) {
    Shape.Lanes = WarpSize;
    Shape.WholeRows = Size[0] % WarpSize == 0;
  } else if (const unsigned Width = impliedRowWidth(Tree, Size[0])) {
    Shape.Lanes = Width;
  }
  return Shape;
}

std::optional<BlockShape> transposed(const Block &Tree, const BlockShape &Shape) {
  if (Shape.threads() == 0 || Shape.Size[1] < MinLanes / 2 || usesWarps(Tree))
    return std::nullopt;
  return BlockShape{.Size = Shape.Size,
                    .Lanes = Shape.Size[1],
                    .Transposed = true,
                    .Likely = true,
                    .Machine = Shape.Machine};
}

static int64_t contiguityOf(const Block &Stmts, const AffineAxis &Lanes) {
  constexpr int64_t LoopWeight = 8;
  int64_t Score = 0;
  const auto Count = [&](const Expr *Address) {
    const Variable *Object = rootObject(Address);
    const Access Kind = classifyAccess(Address, Lanes);
    if (Kind != Access::Uniform && !(Object && Object->isPerThread()))
      Score += (Kind == Access::Contiguous ? 1 : -1) * (Object ? 1 : 2);
  };
  for (const Stmt &S : Stmts) {
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->Kind == Op::Load)
          Count(E->arg(0));
      });
    if (S.is(StmtKind::Store))
      Count(S.address());
    const int64_t Inside = contiguityOf(S.Body, Lanes) + contiguityOf(S.Else, Lanes);
    Score += std::clamp<int64_t>(Inside, INT32_MIN, INT32_MAX) * (S.isLoop() ? LoopWeight : 1);
  }
  return Score;
}

int64_t contiguity(const Block &Tree, Kernel &K, const BlockShape &Shape) {
  return contiguityOf(Tree, LaneAnalysis(Tree, Shape, K).Lanes);
}

/// The general version would give each thread of a column a row of its own.
static std::vector<BlockShape> columnShapes(const Block &Tree,
                                            llvm::ArrayRef<BlockSize> LikelySizes,
                                            const BlockShape &General, unsigned MaxVersions) {
  std::vector<BlockShape> Shapes;
  const BlockSize *Known =
      llvm::find_if(LikelySizes, [](const BlockSize &Size) { return Size[1] != 0; });
  if (Known != LikelySizes.end() && MaxVersions > 2)
    Shapes.push_back(knownShape(Tree, *Known));
  Shapes.push_back({.Size = ColumnBlock, .Lanes = WarpSize, .WholeRows = false, .Likely = true});
  if (MaxVersions > 2 || llvm::any_of(LikelySizes, [](const BlockSize &S) { return S[0] != 1; }))
    Shapes.push_back(General);
  for (BlockShape &Shape : Shapes)
    Shape.Machine = General.Machine;
  return Shapes;
}

std::vector<BlockShape> chooseShapes(const Block &Tree, llvm::ArrayRef<BlockSize> LikelySizes,
                                     Target::Id Machine, unsigned MaxVersions) {
  const unsigned Lanes = usesWarps(Tree) ? WarpSize : 0;
  const BlockShape General{.Lanes = Lanes, .WholeRows = Lanes == 0, .Machine = Machine};
  if (llvm::is_contained(LikelySizes, ColumnBlock))
    return columnShapes(Tree, LikelySizes, General, MaxVersions);
  // A kernel that asks for the width of its rows is written for narrow ones too.
  const bool TakesAnyWidth = reads(Tree, Builtin::ThreadY) && reads(Tree, Builtin::BlockDimX);
  const bool FillsWarps = llvm::all_of(LikelySizes, [&](const BlockSize &Size) {
    return Size == AnyBlock ? !TakesAnyWidth : Size[0] % WarpSize == 0;
  });
  if (MaxVersions == 1 && LikelySizes.size() == 1 && LikelySizes.front() != AnyBlock) {
    BlockShape Only = knownShape(Tree, LikelySizes.front());
    Only.Machine = Machine;
    return {Only};
  }
  if (MaxVersions == 1)
    return {{.Lanes = Lanes,
             .WholeRows = Lanes == 0 || FillsWarps,
             .Likely = true,
             .Machine = Machine}};
  // The general version serves a kernel with warps badly, so that needs one for any whole warps.
  llvm::SmallVector<BlockSize> Known(LikelySizes);
  llvm::erase(Known, AnyBlock);
  const size_t Room = std::min(MaxVersions - 1, MaxKnownShapes);
  const bool HasOthers =
      Known.empty() || Known.size() > Room || (Lanes != 0 && Known.size() != LikelySizes.size());
  Known.truncate(std::min<size_t>({Known.size(), Room, MaxVersions - (HasOthers ? 2 : 1)}));
  std::vector<BlockShape> Shapes;
  for (const BlockSize &Size : Known)
    Shapes.push_back(knownShape(Tree, Size));
  if (HasOthers) {
    const auto Along = [&](Builtin Index) { return reads(Tree, Index) ? 0U : 1U; };
    Shapes.push_back({.Size = {0, Along(Builtin::ThreadY), Along(Builtin::ThreadZ)},
                      .Lanes = Lanes,
                      .Likely = true});
  }
  Shapes.push_back(General);
  for (BlockShape &Shape : Shapes)
    Shape.Machine = Machine;
  return Shapes;
}

} // namespace unwarp
