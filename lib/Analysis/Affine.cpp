#include "Analysis/Affine.h"

#include "Analysis/LinearForm.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

/// Larger strides belong to hashes, not to indices, and their products could overflow here.
static constexpr int64_t MaxStride = 1 << 24;

static bool isModest(int64_t Stride) { return Stride >= -MaxStride && Stride <= MaxStride; }

static bool mayBeAffine(const Type *Ty) {
  return Ty->isPointer() || (Ty->isInt() && Ty->Size >= 4);
}

const Expr *AffineAxis::index() const {
  return Pool.builtin(Along == Level::Lane ? Builtin::Lane : Builtin::Row);
}

std::optional<Affine> AffineAxis::split(const Expr *E) const {
  if (Levels.of(E) < Along)
    return Affine{E, 0};
  if (E == index())
    return Affine{Pool.intConstant(0), 1};
  if (E->Kind == Op::Read) {
    const auto Found = Strides.find(E->Var);
    return Found == Strides.end() ? std::nullopt : std::optional(Affine{E, Found->second});
  }
  const llvm::SmallVector<int64_t, 2> Factors = linearFactors(E);
  if (Factors.empty() || !mayBeAffine(E->Ty))
    return std::nullopt;

  llvm::SmallVector<const Expr *, 2> Bases;
  int64_t Stride = 0;
  for (const auto [Arg, Factor] : llvm::zip(E->Args, Factors)) {
    const std::optional<Affine> Part = split(Arg);
    if (!Part || (Part->Stride != 0 && !isModest(Factor)))
      return std::nullopt;
    const bool Widened = Arg->Ty->Size < E->Ty->Size;
    if (Widened && Part->Stride != 0 && !Bounds.stepsWithoutWrap(Arg, Part->Stride))
      return std::nullopt;
    Bases.push_back(Part->Base);
    Stride += Part->Stride * Factor;
  }
  return isModest(Stride) ? std::optional(Affine{Pool.rebuild(E, Bases), Stride}) : std::nullopt;
}

const Expr *AffineAxis::join(const Affine &Parts) const {
  const Type *Ty = Parts.Base->Ty;
  const auto Offset = [&](const Type *As, int64_t Stride) {
    return Pool.binary(Op::Mul, Pool.cast(index(), As), Stride);
  };
  if (!Ty->isPointer())
    return Pool.add(Parts.Base, Offset(Ty, Parts.Stride));
  const auto Size = static_cast<int64_t>(Ty->Element->Size);
  if (Size != 0 && Parts.Stride % Size == 0)
    return Pool.element(Parts.Base, Offset(Pool.int64(), Parts.Stride / Size));
  const Expr *Bytes = Pool.castToPointer(Parts.Base, Pool.byte());
  return Pool.cast(Pool.element(Bytes, Offset(Pool.int64(), Parts.Stride)), Ty);
}

void AffineAxis::findRegisters(const Block &Tree) {
  llvm::DenseSet<const Variable *> Rejected;
  for (bool Changed = true; std::exchange(Changed, false);) {
    Strides.clear();
    walk(Tree, [&](const Stmt &S) {
      const Variable *Register = S.Target;
      if (!Register || Levels.of(Register) != Along || Rejected.contains(Register))
        return;
      const bool Eligible = S.is(StmtKind::Assign) && mayBeAffine(Register->Ty) &&
                            Levels.FromControl.lookup(Register) < Along;
      const std::optional<Affine> Value = Eligible ? split(S.value()) : std::nullopt;
      if (Value && Strides.try_emplace(Register, Value->Stride).first->second == Value->Stride)
        return;
      Rejected.insert(Register);
      // What was derived from its first assignment has to be looked at again.
      Changed |= Strides.erase(Register);
    });
  }
}

Access classifyAccess(const Expr *Address, const AffineAxis &Lanes) {
  if (const Variable *Object = rootObject(Address); Object && Object->isPerThread()) {
    for (; Address->isOffset(); Address = Address->arg(0))
      if (Address->Kind == Op::Element && Lanes.Levels.varies(Address->arg(1)))
        return Access::Scattered;
    return Object->Where == Space::Interleaved ? Access::Contiguous : Access::Strided;
  }
  const std::optional<Affine> Parts = Lanes.split(Address);
  if (!Parts)
    return Access::Scattered;
  if (Parts->Stride == 0)
    return Access::Uniform;
  return static_cast<uint64_t>(std::abs(Parts->Stride)) == Address->Ty->Element->Size
             ? Access::Contiguous
             : Access::Strided;
}

} // namespace unwarp
