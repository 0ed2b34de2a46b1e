// `row = matrix + i * n` gets a register for its index, so that the address can be spread to its
// uses. A gather takes twice as many 32-bit indices as pointers.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Liveness.h"

namespace unwarp {

void separatePointerIndices(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const auto &[Levels, Bounds, Lanes] = LaneAnalysis(Tree, Shape, K);
  const Definitions Defined = findDefinitions(Tree);
  VariableSet Pointers;
  walk(Tree, [&](const Stmt &S) {
    if (S.Target && S.Target->Ty->isPointer() && Defined.onlyValue(S.Target) &&
        Levels.varies(S.value()) && !Lanes.split(S.value()) &&
        !Levels.varies(rootPointer(S.value())) && !rootPointer(S.value())->HasLoad)
      Pointers.set(S.Target->Id);
  });
  expand(Tree, [&](Stmt S, Block &Out) {
    const std::function<const Expr *(const Expr *)> Separate = [&](const Expr *Address) {
      if (!Address->isOffset())
        return Address;
      const Expr *Base = Separate(Address->arg(0));
      if (Address->Kind != Op::Element)
        return K.rebuild(Address, Base);
      const Expr *Index = Address->arg(1);
      if (!Index->Args.empty()) {
        Out.push_back(
            makeAssign(S.Origin, K.addVariable(S.Target->Name + "_index", Index->Ty), Index));
        Index = K.read(Out.back().Target);
      }
      return K.element(Base, Index);
    };
    if (S.Target && Pointers.test(S.Target->Id))
      S.Args[0] = Separate(S.value());
    Out.push_back(std::move(S));
  });
}

} // namespace unwarp
