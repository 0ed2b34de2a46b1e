#include "Analysis/Pointers.h"

namespace unwarp {

bool Pointees::add(const Pointees &Other) {
  bool Grew = Other.Unknown && !std::exchange(Unknown, true);
  Grew |= Objects |= Other.Objects;
  Grew |= Arguments |= Other.Arguments;
  return Grew;
}

void Effects::add(const Effects &Other) {
  Reads |= Other.Reads;
  Writes |= Other.Writes;
  Loads.add(Other.Loads);
  Stores.add(Other.Stores);
  Orders |= Other.Orders;
  Accesses |= Other.Accesses;
}

Pointers::Pointers(const Block &Tree, const Kernel &Owner) : K(Owner) {
  walk(Tree, [&](const Stmt &S) {
    if (S.Target && S.Target->Ty->isPointer())
      Registers.try_emplace(S.Target);
  });
  for (bool Changed = true; std::exchange(Changed, false);)
    walk(Tree, [&](const Stmt &S) {
      if (!S.Target || !S.Target->Ty->isPointer())
        return;
      const Pointees Value = S.is(StmtKind::Assign) ? of(S.value()) : Pointees{{}, {}, true};
      Changed |= Registers[S.Target].add(Value);
    });

  const auto Escape = [&](const Expr *Value) {
    if (Value->Ty->isPointer())
      Escaped |= of(Value).Objects;
  };
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Call))
      llvm::for_each(S.Args, Escape);
    else if (S.is(StmtKind::Store) || S.is(StmtKind::Atomic))
      llvm::for_each(llvm::drop_begin(S.Args), Escape);
  });
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind == Op::AddressOf)
      Anything.Objects.set(E->Var->Id);
    if (E->Kind == Op::Call || E->Kind == Op::BitCast ||
        (E->Kind == Op::Cast && !E->isPointerCast()))
      llvm::for_each(E->Args, Escape);
  });
}

Pointees Pointers::of(const Expr *Pointer) const {
  const Expr *Root = rootPointer(Pointer);
  const Variable *Source = Root->Kind == Op::Load ? rootObject(Root->arg(0)) : nullptr;
  Pointees Result;
  if (Root->Kind == Op::AddressOf) {
    Result.Objects.set(Root->Var->Id);
  } else if (Root->Kind == Op::Read) {
    const auto Found = Registers.find(Root->Var);
    Result = Found == Registers.end() ? Anything : Found->second;
  } else if (Root->Kind == Op::Select) {
    Result = of(Root->arg(1));
    Result.add(of(Root->arg(2)));
  } else if (Source && Source->Where == Space::Argument) {
    Result.Arguments.set(Source->Id);
  } else {
    Result.Unknown = Root->Kind != Op::String && !Root->isFalse();
  }
  return Result;
}

bool Pointers::isShared(const Expr *Pointer) const {
  const Pointees Set = of(Pointer);
  bool Shared = !Set.Unknown && Set.Arguments.empty() && !Set.Objects.empty();
  for (const unsigned Id : Set.Objects)
    Shared &= K.variable(Id)->isShared();
  return Shared;
}

bool Pointers::isGlobal(const Expr *Pointer) const {
  const Pointees Set = of(Pointer);
  bool Global = true;
  for (const unsigned Id : Set.Unknown ? Set.Objects | Escaped : Set.Objects)
    Global &= K.variable(Id)->Where == Space::Global;
  return Global;
}

Effects Pointers::effectsOf(llvm::ArrayRef<Stmt> Stmts) const {
  Effects Result;
  Result.Writes = assignedIn(Stmts);
  walkExprs(Stmts, [&](const Expr *E) {
    if (E->Kind == Op::Read)
      Result.Reads.set(E->Var->Id);
    if (E->Kind != Op::Load)
      return;
    if (const Variable *Object = rootObject(E->arg(0)); Object && Object->isReadOnly())
      return;
    Result.Loads.add(of(E->arg(0)));
    Result.Accesses = true;
  });
  const auto MayStoreThrough = [&](const Expr *Operand) {
    if (Operand->Ty->isPointer())
      Result.Stores.add(of(Operand));
  };
  walk(Stmts, [&](const Stmt &S) {
    Result.Orders |= S.orders();
    if (S.is(StmtKind::Store) || S.is(StmtKind::Atomic))
      Result.Stores.add(of(S.address()));
    else if (S.is(StmtKind::Call) && S.Function->Kind == Callee::Opaque)
      Result.Stores.Unknown = true;
    else if (S.is(StmtKind::Call) && S.Function->hasEffects())
      llvm::for_each(S.Args, MayStoreThrough);
    else
      return;
    Result.Accesses = true;
  });
  return Result;
}

bool Pointers::reachesGlobal(const Pointees &Set) const {
  bool Reaches = Set.Unknown;
  for (const unsigned Id : Set.Objects)
    Reaches |= K.variable(Id)->Where == Space::Global;
  return Reaches;
}

bool Pointers::mayOverlap(const Pointees &First, const Pointees &Second) const {
  const auto OneWay = [&](const Pointees &A, const Pointees &B) {
    return (A.Unknown && (reachesGlobal(B) || B.Objects.intersects(Escaped))) ||
           (!A.Arguments.empty() && reachesGlobal(B));
  };
  if (First.Objects.intersects(Second.Objects) || OneWay(First, Second) || OneWay(Second, First))
    return true;
  for (const unsigned A : First.Arguments)
    for (const unsigned B : Second.Arguments)
      if (A == B || !K.variable(A)->Restrict || !K.variable(B)->Restrict)
        return true;
  return false;
}

bool Pointers::mayShareArray(const Pointees &First, const Pointees &Second) const {
  if (First.Unknown || Second.Unknown)
    return mayOverlap(First, Second);
  return First.Objects.intersects(Second.Objects) || First.Arguments.intersects(Second.Arguments);
}

bool Pointers::conflict(const Effects &First, const Effects &Second) const {
  const auto OneWay = [&](const Effects &A, const Effects &B) {
    return A.Writes.intersects(B.Reads) || (A.Orders && (B.Accesses || B.Orders)) ||
           mayOverlap(A.Stores, B.Loads);
  };
  return OneWay(First, Second) || OneWay(Second, First) || First.Writes.intersects(Second.Writes) ||
         mayOverlap(First.Stores, Second.Stores);
}

} // namespace unwarp
