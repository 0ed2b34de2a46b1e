#include "Analysis/LanePatterns.h"

#include "Analysis/LinearForm.h"
#include "Analysis/Liveness.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

/// Larger offsets belong to hashes, not to indices.
static constexpr int64_t MaxLaneOffset = 1 << 30;
/// Each use of a register computes its offset again.
static constexpr unsigned MaxOffsetSize = 40;

bool dependsOnlyOnLane(const Expr *E) {
  return E->Size <= MaxOffsetSize && !contains(E, [](const Expr *Part) {
           if (!Part->Ty->isInt() && !Part->Ty->isBool())
             return true;
           if (Part->Kind == Op::Div || Part->Kind == Op::Rem)
             return constantDivisor(Part) == 0;
           return Part->Args.empty() ? !Part->isConstant() && !Part->is(Builtin::Lane)
                                     : Part->Kind == Op::Load || Part->Kind == Op::Call;
         });
}

const Expr *LanePatterns::noOffset(const Type *Ty) const {
  return Pool.constant(Ty->isPointer() ? Pool.int64() : Ty, 0);
}

llvm::ArrayRef<int64_t> LanePatterns::values(const Expr *Offset) {
  std::vector<int64_t> &Table = Tables[Offset];
  while (Table.size() < Bounds.Shape.paddedLanes()) {
    const Expr *Number = Pool.intConstant(static_cast<int64_t>(Table.size()));
    Table.push_back(
        Pool.replace(Offset, [&](const Expr *E) { return E->is(Builtin::Lane) ? Number : nullptr; })
            ->asSigned());
  }
  return Table;
}

std::optional<LanePattern> LanePatterns::split(const Expr *E) {
  if (const auto Found = Known.find(E); Found != Known.end())
    return Found->second;
  const std::optional<LanePattern> Parts = compute(E);
  return Known[E] = Parts;
}

std::optional<LanePattern> LanePatterns::compute(const Expr *E) {
  if (!E->Ty->isPointer() && !(E->Ty->isInt() && E->Ty->Size >= 4))
    return std::nullopt;
  if (!Levels.varies(E))
    return LanePattern{E, noOffset(E->Ty)};
  if (dependsOnlyOnLane(E))
    return LanePattern{Pool.constant(E->Ty, 0), E};
  if (E->Kind == Op::Read) {
    const Expr *Offset = Registers.lookup(E->Var);
    if (!Offset)
      return std::nullopt;
    return LanePattern{ConstantBases.lookup_or(E->Var, E), Offset};
  }
  if (E->Kind == Op::AddressOf && SplitsPrivate && E->Var->Where == Space::Private)
    return LanePattern{E, Pool.binary(Op::Mul, Pool.cast(Pool.builtin(Builtin::Lane), Pool.int64()),
                                      static_cast<int64_t>(E->Var->Ty->Size))};
  if (const Expr *Resolved = inTermsOfLane(E))
    return LanePattern{Pool.constant(E->Ty, 0), Resolved};
  if (E->isWidening())
    return widened(E->arg(0), E->Ty);
  return linearFactors(E).empty() ? bitwise(E) : linear(E);
}

/// Null unless the registers that it reads have constant bases.
const Expr *LanePatterns::inTermsOfLane(const Expr *E) {
  if (ConstantBases.empty() || E->Size > MaxOffsetSize)
    return nullptr;
  const Expr *Resolved = Pool.replace(E, [&](const Expr *Part) -> const Expr * {
    const Expr *Base = Part->Kind == Op::Read ? ConstantBases.lookup(Part->Var) : nullptr;
    return Base ? join({Base, Registers.lookup(Part->Var)}) : nullptr;
  });
  return dependsOnlyOnLane(Resolved) ? Resolved : nullptr;
}

/// Most offsets only weigh the lane's bits, however many steps made them. As a sum of its bit
/// fields, such an offset stays short.
const Expr *LanePatterns::shortened(const Expr *Offset) {
  constexpr unsigned ShortEnough = 7;
  if (Offset->Size <= ShortEnough)
    return Offset;
  const std::vector<int64_t> Table = values(Offset);
  const auto WeightOf = [&](size_t Unit) { return static_cast<uint64_t>(Table[Unit]) - Table[0]; };
  const Expr *Sum = noOffset(Offset->Ty);
  for (size_t Unit = 1, End = 0; Unit < Table.size(); Unit = End) {
    for (End = 2 * Unit; End < Table.size() && WeightOf(End) == 2 * WeightOf(End / 2);)
      End *= 2;
    const Expr *Field =
        Pool.binary(Op::Div, Pool.builtin(Builtin::Lane), static_cast<int64_t>(Unit));
    if (End < Table.size())
      Field = Pool.binary(Op::Rem, Field, static_cast<int64_t>(End / Unit));
    Sum = Pool.add(
        Sum, Pool.binary(Op::Mul, Pool.cast(Field, Sum->Ty), static_cast<int64_t>(WeightOf(Unit))));
  }
  Sum = Pool.binary(Op::Add, Sum, Table[0]);
  return Sum->Size < Offset->Size && llvm::equal(values(Sum), Table) ? Sum : Offset;
}

std::optional<LanePattern> LanePatterns::linear(const Expr *E) {
  llvm::SmallVector<const Expr *, 2> Bases;
  const Expr *Offset = noOffset(E->Ty);
  for (const auto [Arg, Factor] : llvm::zip(E->Args, linearFactors(E))) {
    const bool IsNarrowIndex = E->Kind == Op::Element && Arg->Ty->Size < 8 && Levels.varies(Arg);
    const std::optional<LanePattern> Part = IsNarrowIndex ? widened(Arg, Pool.int64()) : split(Arg);
    if (!Part)
      return std::nullopt;
    Bases.push_back(Part->Base);
    Offset = Pool.add(Offset, Pool.binary(Op::Mul, Pool.cast(Part->Offset, Offset->Ty), Factor));
  }
  return LanePattern{Pool.rebuild(E, Bases), Offset};
}

std::optional<LanePattern> LanePatterns::widened(const Expr *Narrow, const Type *To) {
  const std::optional<LanePattern> Parts = split(Narrow);
  if (!Parts)
    return std::nullopt;
  const llvm::ArrayRef<int64_t> Table = values(Parts->Offset);
  int64_t Step = 0;
  for (const auto [Lane, Value] : llvm::enumerate(Table)) {
    if (std::abs(Value - Table[0]) > MaxLaneOffset)
      return std::nullopt;
    Step = std::max(Step, std::abs(Value - Table[Lane ? Lane - 1 : 0]));
  }
  if (!Bounds.stepsWithoutWrap(Narrow, Step))
    return std::nullopt;
  const Expr *FromFirst = Pool.cast(Pool.binary(Op::Sub, Parts->Offset, Table[0]), Pool.int32());
  return LanePattern{Pool.cast(Pool.binary(Op::Add, Parts->Base, Table[0]), To),
                     Pool.cast(FromFirst, To)};
}

/// Such an operation takes the base and the offset separately, unless one carries into the other.
std::optional<LanePattern> LanePatterns::bitwise(const Expr *E) {
  const uint64_t Divisor = constantDivisor(E);
  const bool IsLogical = E->Kind >= Op::BitAnd && E->Kind <= Op::BitXor;
  if (!(IsLogical ? E->arg(1)->isConstant() : llvm::isPowerOf2_64(Divisor)))
    return std::nullopt;
  const Expr *Value = E->arg(0), *Operand = E->arg(1);
  std::optional<LanePattern> Parts = split(Value);
  if (!Parts ||
      ((E->Kind == Op::Div || E->Kind == Op::Rem) && E->Ty->Signed && !Bounds.isNonNegative(Value)))
    return std::nullopt;
  if (Parts->Base->addsConstant() && Parts->Base->arg(1)->asSigned() > 0)
    Parts = {Parts->Base->arg(0), Pool.add(Parts->Offset, Parts->Base->arg(1))};
  const auto [Least, Most] = std::ranges::minmax(values(Parts->Offset));
  if (Least < 0 || Most > MaxLaneOffset)
    return std::nullopt;

  const uint64_t Unit = uint64_t{1} << std::min(Bounds.zeros(Parts->Base), 31U);
  const bool IsBelowUnit = static_cast<uint64_t>(Most) < Unit;
  const bool IsRemainder = E->Kind == Op::Rem || (E->Kind == Op::BitAnd && Operand->Bits < Unit);
  const auto Apply = [&](const Expr *To, const Expr *With) {
    return Pool.binary(E->Kind, To, With);
  };
  if (IsRemainder && Divisor <= Unit)
    return LanePattern{noOffset(E->Ty), Apply(Parts->Offset, Operand)};
  if (IsLogical && IsBelowUnit)
    return LanePattern{Apply(Parts->Base, Pool.constant(E->Ty, Operand->Bits & -Unit)),
                       Apply(Parts->Offset, Pool.constant(E->Ty, Operand->Bits % Unit))};
  const bool Distributes = IsBelowUnit || (Divisor <= Unit && Bounds.canAdd(Parts->Base, 0, Most));
  if (IsLogical || !Distributes)
    return std::nullopt;
  return LanePattern{Apply(Parts->Base, Operand), Apply(Parts->Offset, Operand)};
}

const Expr *LanePatterns::join(const LanePattern &Parts) const {
  const Type *Ty = Parts.Base->Ty;
  if (!Ty->isPointer())
    return Pool.add(Parts.Base, Parts.Offset);
  return Pool.cast(Pool.element(Pool.castToPointer(Parts.Base, Pool.byte()), Parts.Offset), Ty);
}

void LanePatterns::findRegisters(const Block &Tree) {
  const Definitions Defined = findDefinitions(Tree);
  llvm::DenseSet<const Variable *> Rejected;
  for (bool Changed = true; std::exchange(Changed, false);) {
    Registers.clear();
    ConstantBases.clear();
    Known.clear();
    walk(Tree, [&](const Stmt &S) {
      const Variable *Register = S.Target;
      if (!Register || Levels.of(Register) != Level::Lane || Rejected.contains(Register))
        return;
      const bool Eligible =
          S.is(StmtKind::Assign) && Levels.FromControl.lookup(Register) < Level::Lane;
      const std::optional<LanePattern> Value = Eligible ? split(S.value()) : std::nullopt;
      const Expr *Offset = Value ? shortened(Value->Offset) : nullptr;
      if (Offset && Offset->Size <= MaxOffsetSize * 3 / 4 &&
          Registers.try_emplace(Register, Offset).first->second == Offset) {
        if (Value->Base->isConstant() && Register->Ty->isInt() && Defined.onlyValue(Register))
          ConstantBases[Register] = Value->Base;
        return;
      }
      Rejected.insert(Register);
      // What was derived from its first assignment has to be looked at again.
      Changed |= Registers.erase(Register);
    });
  }
}

} // namespace unwarp
