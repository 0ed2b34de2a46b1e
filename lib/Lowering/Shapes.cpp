#include "Lowering/Shapes.h"

#include "Analysis/Liveness.h"

namespace unwarp {

/// Each shape is a copy of the kernel for the host compiler to work through.
constexpr size_t MaxKnownShapes = 2;
constexpr unsigned MinLanes = 8;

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
  const std::function<bool(const Expr *)> IsThreadIndex = [&](const Expr *E) {
    if (E->Kind == Op::Read)
      return Defined.onlyValue(E->Var) && IsThreadIndex(Defined.onlyValue(E->Var));
    return E->is(Builtin::ThreadX) || (E->Size < 16 && (E->Kind == Op::Add || E->isIntCast()) &&
                                       llvm::any_of(E->Args, IsThreadIndex));
  };
  unsigned Width = 0;
  walkExprs(Tree, [&](const Expr *E) {
    if (!E->Ty->isInt() || E->Args.size() != 2 || !E->arg(1)->isConstant())
      return;
    const uint64_t Operand = E->arg(1)->Bits;
    const uint64_t Divisor = E->Kind == Op::Div || E->Kind == Op::Rem ? Operand
                             : E->Kind == Op::BitAnd                  ? Operand + 1
                             : E->Kind == Op::Shr && Operand < 10     ? 1 << Operand
                                                                      : 0;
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
  BlockShape Shape{.Size = Size, .Lanes = Size[0], .SmallGrid = true};
  if (usesWarps(Tree) || (Size[0] < MinLanes && Shape.threads() % WarpSize == 0)) {
    Shape.Lanes = WarpSize;
    Shape.WholeRows = Size[0] % WarpSize == 0;
  } else if (const unsigned Width = impliedRowWidth(Tree, Size[0])) {
    Shape.Lanes = Width;
  }
  return Shape;
}

std::vector<BlockShape> chooseShapes(const Block &Tree, llvm::ArrayRef<BlockSize> LikelySizes) {
  const unsigned Lanes = usesWarps(Tree) ? WarpSize : 0;
  std::vector<BlockShape> Shapes;
  for (const BlockSize &Size : LikelySizes)
    if (const uint64_t Threads = uint64_t{Size[0]} * Size[1] * Size[2];
        Threads != 0 && Threads <= MaxThreads && Shapes.size() < MaxKnownShapes)
      Shapes.push_back(knownShape(Tree, Size));
  if (Shapes.empty() || LikelySizes.size() > MaxKnownShapes) {
    const auto Along = [&](Builtin Index) { return reads(Tree, Index) ? 0U : 1U; };
    Shapes.push_back({.Size = {0, Along(Builtin::ThreadY), Along(Builtin::ThreadZ)},
                      .Lanes = Lanes,
                      .SmallGrid = true});
  }
  Shapes.push_back({.Lanes = Lanes, .WholeRows = Lanes == 0});
  return Shapes;
}

} // namespace unwarp
