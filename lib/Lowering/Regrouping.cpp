// Under `omp simd`, compilers gather strided accesses into groups, and so reorder those of one
// lane.
#include "Lowering/Scheduling.h"

namespace unwarp {

/// The same for addresses that are a constant distance apart.
static const Expr *withoutConstants(const Expr *Address, Kernel &K) {
  if (!Address->isOffset())
    return Address;
  const Expr *Base = withoutConstants(Address->arg(0), K);
  if (Address->Kind != Op::Element || Address->arg(1)->isConstant())
    return Base;
  const Expr *Index = Address->arg(1);

  return K.element(K.cast(Base, Address->Ty), Index->addsConstant() ? Index->arg(0) : Index);
}

bool regroupingIsUnsafe(const Block &Body, const Scheduling &State) {
  struct Family {
    bool Stored = false;
    bool Strided = false;
  };
  llvm::DenseMap<const Expr *, Family> Families;
  walkAccesses(Body, [&](const Expr *Address, bool Stores) {
    Family &Kin = Families[withoutConstants(Address, State.K)];
    Kin.Stored |= Stores;
    Kin.Strided |= classifyAccess(Address, State.Lanes) == Access::Strided;
  });
  for (const auto &[First, A] : Families)
    for (const auto &[Second, B] : Families)
      if (First != Second && A.Strided && (A.Stored || B.Stored) &&
          State.Memory.mayOverlap(State.Memory.of(First), State.Memory.of(Second)))
        return true;
  return false;
}

} // namespace unwarp
