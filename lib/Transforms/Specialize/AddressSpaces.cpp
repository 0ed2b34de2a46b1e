// Each shared variable is normally an object of its own. A kernel that asks for shared addresses as
// numbers, or for the space of a pointer that may lead to either, gets them all in one.
#include "Transforms/Passes.h"

#include "Analysis/Pointers.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

/// A question that the builder has left as a call to its primitive.
static bool asks(const Expr *E, llvm::StringRef Primitive) {
  llvm::StringRef Name = E->Kind == Op::Call ? llvm::StringRef(E->Function->Name) : "";
  return Name.consume_front("::unwarp::primitive::") && Name == Primitive;
}

static bool asks(const Block &Tree, llvm::ArrayRef<llvm::StringRef> Primitives) {
  bool Found = false;
  walkExprs(Tree, [&](const Expr *E) {
    Found |= llvm::any_of(Primitives, [&](llvm::StringRef Name) { return asks(E, Name); });
  });
  return Found;
}

Variable *mergeSharedVariables(Block &Tree, Kernel &K) {
  constexpr uint64_t DynamicAlignment = 1024;
  llvm::MapVector<const Variable *, uint64_t> Offsets;
  const Variable *Dynamic = nullptr;
  uint64_t Size = 0;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind != Op::AddressOf || !E->Var->isShared() || Offsets.contains(E->Var))
      return;
    if (E->Var->Where == Space::DynamicShared) {
      Dynamic = E->Var;
      return;
    }
    Offsets[E->Var] = Size = llvm::alignTo(Size, std::max(E->Var->Align, E->Var->Ty->Align));
    Size += E->Var->Ty->Size;
  });
  if (Dynamic) {
    Offsets[Dynamic] = Size = llvm::alignTo(Size, DynamicAlignment);
    Size += Dynamic->Ty->Size;
  }
  Variable *Whole = K.addVariable("shared", K.arrayOf(K.byte(), Size), Space::DynamicShared);
  const Expr *Start = K.castToPointer(K.addressOf(Whole), K.byte());
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    if (E->Kind != Op::AddressOf || !E->Var->isShared())
      return nullptr;
    return K.cast(K.element(Start, K.constant(K.int32(), Offsets.lookup(E->Var))), E->Ty);
  });
  return Whole;
}

void bindSharedBase(Block &Tree, Kernel &K) {
  if (!asks(Tree, {"sharedBase"}))
    return;
  const Expr *Base = K.addressOf(mergeSharedVariables(Tree, K));
  K.replaceAll(
      Tree, [&](const Expr *E) { return asks(E, "sharedBase") ? K.cast(Base, E->Ty) : nullptr; });
}

/// Null unless all that the pointer may lead to agrees. What the host passes is in global memory.
static const Expr *answer(const Expr *Question, const Pointers &Memory, Kernel &K) {
  const auto IsInSpace = [&](const Variable *Object) {
    return asks(Question, "isShared") ? Object->isShared()
           : asks(Question, "isLocal")
               ? Object->isPerThread() || Object->Where == Space::Argument
               : Object->Where == Space::Constant && Object->Initializer.empty();
  };
  const Pointees Set = Memory.of(Question->arg(0));
  bool May = Set.Unknown && asks(Question, "isConstant");
  bool MayNot = Set.Unknown || !Set.Arguments.empty();
  for (const unsigned Id : Set.Unknown ? Set.Objects | Memory.escaped() : Set.Objects)
    (IsInSpace(K.variable(Id)) ? May : MayNot) = true;
  return May && MayNot ? nullptr : K.truth(May);
}

std::optional<Remark> answerAddressSpaces(Block &Tree, Kernel &K) {
  const std::array<llvm::StringRef, 3> Questions = {"isShared", "isLocal", "isConstant"};
  const auto Asks = [&](const Expr *E) {
    return llvm::any_of(Questions, [&](llvm::StringRef Name) { return asks(E, Name); });
  };
  // A pointer escapes into its question, so each answer may allow others.
  for (bool Changed = asks(Tree, Questions); std::exchange(Changed, false);) {
    const Pointers Memory(Tree, K);
    K.rewriteAll(Tree, [&](const Expr *E) {
      const Expr *Known = Asks(E) ? answer(E, Memory, K) : nullptr;
      Changed |= Known != nullptr;
      return Known ? Known : E;
    });
    simplify(Tree, K);
  }

  if (asks(Tree, {"isShared"})) {
    const Variable *Whole = mergeSharedVariables(Tree, K);
    const Type *Number = K.integer(8, false);
    const Expr *Size = K.binary(Op::Add, K.cast(K.builtin(Builtin::DynamicSharedSize), Number),
                                static_cast<int64_t>(Whole->Ty->Size));
    K.rewriteAll(Tree, [&](const Expr *E) {
      if (!asks(E, "isShared"))
        return E;
      const Expr *Offset =
          K.binary(Op::Sub, K.cast(E->arg(0), Number), K.cast(K.addressOf(Whole), Number));
      return K.binary(Op::Lt, Offset, Size);
    });
  }
  std::optional<Remark> Open;
  walk(Tree, [&](const Stmt &S) {
    for (const Expr *Arg : S.Args)
      if (contains(Arg, [](const Expr *E) { return asks(E, "isLocal") || asks(E, "isArgument"); }))
        Open = K.remark(
            RemarkKind::Unsupported, S.Origin,
            "lane loops cannot tell whether this points to a local variable or a parameter");
  });
  return Open;
}

} // namespace unwarp
