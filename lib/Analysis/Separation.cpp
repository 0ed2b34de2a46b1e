#include "Analysis/Separation.h"

namespace unwarp {

static bool loadsArgument(const Expr *E) {
  const Variable *Object = E->Kind == Op::Load ? rootObject(E->arg(0)) : nullptr;
  return Object && Object->Where == Space::Argument && constantOffset(E->arg(0));
}

Separation::Separation(const Block &Tree, const Pointers &Memory, Kernel &K)
    : Memory(Memory), K(K), Apart(K.addCallee({"lanes::apart", Callee::Pure})),
      ApartFromVariables(K.addCallee({"lanes::apartFromVariables", Callee::Pure})) {
  const Definitions Defined = findDefinitions(Tree);
  const auto Leading = llvm::ArrayRef(Tree).take_while([&](const Stmt &S) {
    return S.is(StmtKind::Assign) && loadsArgument(S.value()) && Defined.onlyValue(S.Target);
  });
  for (const Stmt &S : Leading)
    Sources[S.Target] = K.read(S.Target);

  for (bool Changed = true; std::exchange(Changed, false);)
    walk(llvm::ArrayRef(Tree).drop_front(Leading.size()), [&](const Stmt &S) {
      if (!S.Target || !S.Target->Ty->isPointer())
        return;
      const Expr *Source = S.is(StmtKind::Assign) ? sourceOf(S.value()) : nullptr;
      const auto [Known, IsNew] = Sources.try_emplace(S.Target, Source);
      if (!IsNew && Known->second != Source)
        Changed |= std::exchange(Known->second, nullptr) != nullptr;
    });
}

const Expr *Separation::sourceOf(const Expr *Pointer) const {
  const Expr *Root = rootPointer(Pointer);
  if (Root->Kind == Op::Read)
    return Sources.lookup(Root->Var);
  const bool IsGlobal = Root->Kind == Op::AddressOf && Root->Var->Where == Space::Global;
  return IsGlobal || loadsArgument(Root) ? Root : nullptr;
}

const Expr *Separation::test(const Expr *First, const Expr *Second) const {
  const Variable *Objects[] = {rootObject(First), rootObject(Second)};
  if (llvm::any_of(Objects,
                   [](const Variable *Object) { return Object && Object->isReadOnly(); }) ||
      !Memory.mayOverlap(Memory.of(First), Memory.of(Second)))
    return K.truth(true);
  const Expr *One = sourceOf(First);
  const Expr *Other = sourceOf(Second);
  if (!One || !Other || One == Other)
    return K.truth(false);
  if (One->Kind == Op::AddressOf && Other->Kind == Op::AddressOf)
    return K.truth(true);
  if (One->Kind == Op::AddressOf || Other->Kind == Op::AddressOf)
    return K.call(ApartFromVariables, K.boolean(), One->Kind == Op::AddressOf ? Other : One);
  if (One->Var && Other->Var && Other->Var->Id < One->Var->Id)
    std::swap(One, Other);
  return K.call(Apart, K.boolean(), {One, Other});
}

} // namespace unwarp
