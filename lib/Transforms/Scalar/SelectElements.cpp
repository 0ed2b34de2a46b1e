// `out[threadIdx.x] = sums[threadIdx.x]` would keep `sums` in memory for the whole kernel, and end
// in a gather. A few selects cost less, and leave it in registers.
#include "Transforms/Passes.h"

#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

constexpr uint64_t MaxElements = 8, MaxIndexSize = 12, MaxLoads = 4;

static uint64_t elementsAt(const Expr *Address) {
  return rootObject(Address)->Ty->Size / Address->Ty->Element->Size;
}

bool selectElements(Block &Tree, Kernel &K) {
  const Uniformity Levels = analyzeUniformity(Tree);
  llvm::DenseSet<const Expr *> Stored, Selected;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Store))
      Stored.insert(S.address());
  });
  const auto IsSelectable = [&](const Expr *Address) {
    if (Address->Kind != Op::Element || constantOffset(Address->arg(0)) != 0)
      return false;
    const Expr *Index = Address->arg(1);
    return !Stored.contains(Address) && Levels.varies(Index) && !Index->HasLoad &&
           Index->Size <= MaxIndexSize && elementsAt(Address) <= MaxElements;
  };
  for (auto &[Object, Addresses] : findPrivateAccesses(Tree)) {
    llvm::erase_if(Addresses, [](const Expr *Address) { return constantOffset(Address); });
    if (Addresses.size() <= MaxLoads && llvm::all_of(Addresses, IsSelectable))
      Selected.insert_range(Addresses);
  }
  if (Selected.empty())
    return false;

  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    if (E->Kind != Op::Load || !Selected.contains(E->arg(0)))
      return nullptr;
    const Expr *Address = E->arg(0), *Index = Address->arg(1);
    const auto At = [&](uint64_t Place) {
      return K.load(K.element(Address->arg(0), K.constant(Index->Ty, Place)));
    };
    const Expr *Value = At(0);
    for (uint64_t Place = 1; Place < elementsAt(Address); ++Place)
      Value = K.select(K.binary(Op::Eq, Index, K.constant(Index->Ty, Place)), At(Place), Value);
    return Value;
  });
  return true;
}

} // namespace unwarp
