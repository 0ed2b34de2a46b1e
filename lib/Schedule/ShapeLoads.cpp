// g++ 12 vectorizes a strided load only if it is unconditional and its stride is short, and a
// gather only if one index varies. One load that it cannot do leaves the whole loop scalar.
#include "Analysis/Displacement.h"
#include "Schedule/Scheduling.h"

namespace unwarp {
namespace {

class LoadShaper {
public:
  LoadShaper(const Block &Body, const AffineAxis &Lanes, Kernel &K) : Lanes(Lanes), K(K) {
    walkAccesses(Body, [&](const Expr *Address, bool Stores) {
      if (Stores)
        return;
      const auto [Base, Bytes, MayWrap] = splitDisplacement(Address, K);
      auto &[Low, High] = Extents.try_emplace(Base, Bytes, Bytes).first->second;
      Low = std::min(Low, Bytes);
      High = std::max(High, Bytes);
    });
  }

  void visit(Block &Stmts, bool Masked) {
    for (Stmt &S : Stmts) {
      for (const Expr *&Arg : S.Args)
        Arg = shape(Arg, Masked);
      if (S.is(StmtKind::Store))
        S.Args[0] = flattened(S.address());
      visit(S.Body, true);
      visit(S.Else, true);
    }
  }

private:
  const Expr *shape(const Expr *E, bool Masked) {
    if (namesLane(E))
      return K.replace(
          E, [&](const Expr *Part) { return Part == Lanes.index() ? hiddenLane() : nullptr; });

    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args)
      Args.push_back(shape(Arg, Masked || (E->chooses() && !Args.empty())));
    if (E->Kind == Op::Load && E->Ty->Size >= 4 && Lanes.Levels.varies(E))
      Args[0] = asGather(Args[0], Masked);
    return K.rebuild(E, Args);
  }

  const Expr *asGather(const Expr *Address, bool Masked) {
    const auto Size = static_cast<int64_t>(Address->Ty->Element->Size);
    const std::optional<Affine> Parts = Lanes.split(Address);
    if (!Parts || Parts->Stride % Size != 0 ||
        std::abs(Parts->Stride / Size) > INT32_MAX / MaxThreads)
      return flattened(Address);
    const auto [Low, High] = Extents.lookup(splitDisplacement(Address, K).Base);
    if (!needsGather(Parts->Stride, Size, Masked) &&
        !gapIsCostly(Parts->Stride, High - Low + Size, Lanes.Bounds.Shape))
      return flattened(Address);
    return K.element(Parts->Base, K.binary(Op::Mul, hiddenLane(), Parts->Stride / Size));
  }

  const Expr *hiddenLane() {
    if (!Hidden)
      Hidden = K.call(K.addCallee({"lanes::hidden", Callee::Vector}), K.int32(), Lanes.index());
    return Hidden;
  }

  /// From `lane == 15`, g++ would jump straight out of the loop, and then find it has two exits.
  static bool namesLane(const Expr *E) {
    return isComparison(E->Kind) && E->arg(1)->isConstant() && !contains(E, [](const Expr *Part) {
             return Part->Kind == Op::Read || Part->Kind == Op::Load;
           });
  }

  /// `tile[y][x]` with one index, where both vary.
  const Expr *flattened(const Expr *Address) {
    const uint64_t Size = Address->Ty->Element->Size;
    const Variable *Object = rootObject(Address);
    // Small objects are indexed in 32 bits, which halves the work of a gather.
    const bool Small = Object && Object->Where != Space::Global && !Lanes.split(Address);
    const Expr *Index = K.constant(Small ? K.int32() : K.int64(), 0);
    unsigned Varying = 0;
    const std::function<const Expr *(const Expr *)> Base = [&](const Expr *Part) -> const Expr * {
      if (!Part->isOffset())
        return Lanes.Levels.varies(Part) ? nullptr : Part;
      const Expr *Inner = Base(Part->arg(0));
      if (!Inner || Part->Kind != Op::Element)
        return Inner ? K.rebuild(Part, Inner) : nullptr;
      if (!Lanes.Levels.varies(Part->arg(1)))
        return K.element(Inner, Part->arg(1));
      ++Varying;
      const uint64_t Stride = Part->Ty->Element->Size;
      Index = K.add(Index, K.binary(Op::Mul, K.cast(Part->arg(1), Index->Ty),
                                    static_cast<int64_t>(Stride / Size)));
      return Stride % Size == 0 ? Inner : nullptr;
    };
    const Expr *Start = Base(Address);
    return Start && Varying > 1 ? K.element(K.cast(Start, Address->Ty), Index) : Address;
  }

  const AffineAxis &Lanes;
  Kernel &K;
  /// The lowest and the highest displacement that is loaded from each base.
  llvm::DenseMap<const Expr *, std::pair<int64_t, int64_t>> Extents;
  const Expr *Hidden = nullptr;
};

} // namespace

void shapeLoads(Block &Body, const AffineAxis &Lanes, Kernel &K) {
  LoadShaper(Body, Lanes, K).visit(Body, false);
}

} // namespace unwarp
