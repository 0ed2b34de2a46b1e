// Element `i` of all lanes is then one contiguous run, which a uniform `i` loads as a vector.
#include "Transforms/Passes.h"

#include "Analysis/Displacement.h"
#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

void interleaveArrays(Block &Tree, Kernel &K, Remarks &Notes) {
  llvm::DenseMap<const Variable *, const Variable *> Arrays;
  for (const auto &[Object, Addresses] : findPrivateAccesses(Tree)) {
    const Type *Accessed = Addresses.back()->Ty->Element;
    const Type *Word = Accessed->isBool() ? K.byte() : Accessed;
    if (!llvm::all_of(Addresses, [&](const Expr *Address) {
          return Address->Ty->Element->Size == Word->Size && wordIndex(Address, Word->Size, K);
        }))
      continue;
    Variable *Array =
        K.addVariable(Object->Name, K.arrayOf(Word, llvm::divideCeil(Object->Ty->Size, Word->Size)),
                      Space::Interleaved);
    Arrays[Object] = Array;
    Notes.push_back(K.remark(RemarkKind::PerThreadStorage, Object->Origin,
                             "'" + Object->Name +
                                 "' is kept as one array per element, with the "
                                 "lanes side by side"));
  }

  const auto Moved = [&](const Expr *Address) -> const Expr * {
    const Variable *Array = Arrays.lookup(rootObject(Address));
    if (!Array)
      return nullptr;
    const Type *Word = Array->Ty->Element;
    return K.element(K.castToPointer(K.addressOf(Array), Word), wordIndex(Address, Word->Size, K));
  };
  K.rewriteAll(Tree, [&](const Expr *E) {
    const Expr *Address = E->Kind == Op::Load ? Moved(E->arg(0)) : nullptr;
    return Address ? K.bitCast(K.load(Address), E->Ty) : E;
  });
  walkMutable(Tree, [&](Stmt &S) {
    if (const Expr *Address = S.is(StmtKind::Store) ? Moved(S.address()) : nullptr)
      S.Args = {Address, K.bitCast(S.value(), Address->Ty->Element)};
  });

  llvm::SetVector<const Variable *> Left;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind == Op::AddressOf && E->Var->Where == Space::Private && Left.insert(E->Var))
      Notes.push_back(
          K.remark(RemarkKind::PrivateMemory, E->Var->Origin,
                   "'" + E->Var->Name +
                       "' stays in memory, one copy per thread: its "
                       "address is kept, or it is indexed and has parts of several sizes"));
  });
}

} // namespace unwarp
