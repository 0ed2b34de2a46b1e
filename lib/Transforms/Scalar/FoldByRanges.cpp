// Above all, this finds that `threadIdx.x % 32` is the lane and `threadIdx.x / 32` is the row.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"

namespace unwarp {
namespace {

class RangeFolder : LaneAnalysis {
public:
  RangeFolder(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : LaneAnalysis(Tree, Shape, K), K(K) {}

  const Expr *fold(const Expr *E) {
    if (isComparison(E->Kind) && E->arg(0)->Ty->isInt())
      return comparison(E);
    if (!E->Ty->isInt() || E->isConstant() || E->HasVolatile)
      return E;
    if (const llvm::ConstantRange Values = Bounds.of(E); Values.isSingleElement())
      return K.constant(E->Ty, Values.getLower().getZExtValue());
    const uint64_t Divisor = constantDivisor(E);
    const bool Truncates = E->Kind == Op::Div || E->Kind == Op::Rem;
    if (Divisor == 0 || (Truncates && E->Ty->Signed && !Bounds.isNonNegative(E->arg(0))))
      return E;
    return divided(E, Divisor, E->Kind == Op::Div || E->Kind == Op::Shr);
  }

private:
  /// The value as a base and a lane offset that never carries into a multiple of `Unit`.
  std::optional<Affine> aligned(const Expr *Value, uint64_t Unit) const {
    const std::optional<Affine> Parts = Lanes.split(Value);
    if (!Parts || Parts->Stride <= 0)
      return std::nullopt;
    const unsigned Zeros = std::min<unsigned>(Bounds.zeros(Parts->Base), llvm::countr_zero(Unit));
    const uint64_t Reach = Parts->Stride * (Bounds.Shape.maxLanes() - 1);
    return Zeros >= 63 || Reach >> Zeros == 0 ? Parts : std::nullopt;
  }

  const Expr *divided(const Expr *E, uint64_t Divisor, bool IsQuotient) {
    const Expr *Value = E->arg(0);
    if (!IsQuotient && Bounds.of(Value).getUnsignedMax().ult(Divisor))
      return Value;
    if (!IsQuotient && llvm::isPowerOf2_64(Divisor) &&
        Bounds.zeros(Value) >= llvm::Log2_64(Divisor))
      return K.constant(E->Ty, 0);
    const std::optional<Affine> Parts = aligned(Value, Divisor);
    if (!Parts)
      return E;
    const Expr *OfBase = fold(K.binary(E->Kind, Parts->Base, E->arg(1)));
    return IsQuotient ? OfBase : Lanes.join({OfBase, Parts->Stride});
  }

  const Expr *comparison(const Expr *E) {
    if (const std::optional<bool> Always = E->HasVolatile ? std::nullopt : Bounds.decide(E))
      return K.truth(*Always);
    // `threadIdx.x < 32` takes whole rows.
    if ((E->Kind == Op::Lt || E->Kind == Op::Ge) && E->arg(1)->isConstant() &&
        E->arg(1)->asSigned() > 0)
      if (const std::optional<Affine> Parts = aligned(E->arg(0), E->arg(1)->Bits))
        return K.binary(E->Kind, Parts->Base, E->arg(1));
    return E;
  }

  Kernel &K;
};

} // namespace

void foldByRanges(Block &Tree, Kernel &K, const BlockShape &Shape) {
  RangeFolder Folder(Tree, K, Shape);
  K.rewriteAll(Tree, [&](const Expr *E) { return Folder.fold(E); });
}

} // namespace unwarp
