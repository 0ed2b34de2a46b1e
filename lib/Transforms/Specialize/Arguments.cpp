#include "Transforms/Passes.h"

#include "Analysis/Pointers.h"
#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

/// Copies word by word. A short copy is unrolled, and its words become registers.
static void copyArgument(const Variable *From, const Variable *To, Kernel &K, Block &Out) {
  constexpr uint64_t MaxSpelledOut = 64;
  const Type *Word = K.integer(std::min<uint64_t>(From->Ty->Align, 8), false);
  const auto CopyWord = [&](const Expr *Index) {
    return makeStore(0, K.element(K.castToPointer(K.addressOf(To), Word), Index),
                     K.load(K.element(K.castToPointer(K.addressOf(From), Word), Index)));
  };
  const uint64_t Count = From->Ty->Size / Word->Size;
  if (Count <= MaxSpelledOut) {
    for (uint64_t Index = 0; Index < Count; ++Index)
      Out.push_back(CopyWord(K.constant(K.int32(), Index)));
    return;
  }
  const Expr *Index = K.spill("word", K.intConstant(0), 0, Out);
  Out.push_back(
      makeWhile(0, K.binary(Op::Lt, Index, K.constant(K.int32(), Count)),
                {CopyWord(Index), makeAssign(0, Index->Var, K.binary(Op::Add, Index, 1))}));
}

static void copyChangedArguments(Block &Tree, Kernel &K) {
  const Pointers Memory(Tree, K);
  const VariableSet Stored = Memory.effectsOf(Tree).Stores.Objects;
  llvm::SetVector<const Variable *> Changed;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind == Op::AddressOf && E->Var->Where == Space::Argument &&
        (Stored.test(E->Var->Id) || Memory.hasEscaped(E->Var)))
      Changed.insert(E->Var);
  });
  for (const Variable *Argument : Changed) {
    Variable *Copy = K.cloneVariable(Argument);
    Copy->Where = Space::Private;
    K.replaceAll(Tree,
                 [&](const Expr *E) { return E->Var == Argument ? K.addressOf(Copy) : nullptr; });
    Block Prologue;
    copyArgument(Argument, Copy, K, Prologue);
    append(Prologue, std::move(Tree));
    Tree = std::move(Prologue);
  }
}

void bindArguments(Block &Tree, Kernel &K) {
  copyChangedArguments(Tree, K);
  Block Prologue;
  llvm::DenseMap<const Expr *, const Variable *> Fields;
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    const Variable *Object = E->Kind == Op::Load ? rootObject(E->arg(0)) : nullptr;
    if (!Object || Object->Where != Space::Argument || !constantOffset(E->arg(0)))
      return nullptr;
    const Variable *&Field = Fields[E];
    if (!Field) {
      Field = K.addVariable(accessName(E->arg(0)), E->Ty);
      Prologue.push_back(makeAssign(0, Field, E));
    }
    return K.read(Field);
  });
  append(Prologue, std::move(Tree));
  Tree = std::move(Prologue);
}

} // namespace unwarp
