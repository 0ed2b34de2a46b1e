// Under `omp simd`, compilers gather strided accesses into groups: loads move up to the first of
// theirs, and stores down to the last. That reorders the accesses of one lane.
#include "Analysis/Displacement.h"
#include "Schedule/Scheduling.h"

namespace unwarp {

bool regroupingIsUnsafe(const Block &Body, const Scheduling &State) {
  struct Family {
    bool Strided = false;
    /// By the numbers of statements, which load before they store.
    size_t FirstStore = SIZE_MAX;
    size_t LastAccess = 0;
  };
  llvm::DenseMap<std::pair<const Expr *, uint64_t>, Family> Families;
  size_t Number = 0;
  walk(Body, [&](const Stmt &S) {
    ++Number;
    const auto Add = [&](const Expr *Address) -> Family & {
      // The host compiler sees no distance between indices that may wrap, or words of two sizes.
      const Displacement Place = splitDisplacement(Address, State.K);
      Family &Kin = Families[{Place.MayWrap ? Address : Place.Base, Address->Ty->Element->Size}];
      Kin.Strided |= classifyAccess(Address, State.Lanes) == Access::Strided;
      Kin.LastAccess = Number;
      return Kin;
    };
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->Kind == Op::Load)
          Add(E->arg(0));
      });
    if (S.is(StmtKind::Store)) {
      Family &Kin = Add(S.address());
      Kin.FirstStore = std::min(Kin.FirstStore, Number);
    }
  });
  for (const auto &[First, A] : Families)
    for (const auto &[Second, B] : Families)
      if (First != Second && (A.Strided || B.Strided) && A.FirstStore < B.LastAccess &&
          State.Memory.mayOverlap(State.Memory.of(First.first), State.Memory.of(Second.first)))
        return true;
  return false;
}

} // namespace unwarp
