#include "IR/RemoveExits.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

using Labels = llvm::SmallSetVector<unsigned, 4>;

bool alwaysExits(const Block &Stmts) {
  return llvm::any_of(Stmts, [](const Stmt &S) {
    return S.is(StmtKind::Exit) ||
           (S.is(StmtKind::If) && alwaysExits(S.Body) && alwaysExits(S.Else));
  });
}

class ExitRemover {
public:
  ExitRemover(llvm::ArrayRef<const Variable *> Flags, Kernel &K) : Flags(Flags), K(K) {}

  /// Returns the enclosing scopes that the statements may leave.
  Labels run(Block &Stmts) {
    Block Input = std::exchange(Stmts, {});
    for (auto Next = Input.begin(); Next != Input.end();) {
      Stmt &S = *Next++;
      const auto TakeRest = [&] {
        return Block(std::make_move_iterator(std::exchange(Next, Input.end())),
                     std::make_move_iterator(Input.end()));
      };
      if (S.is(StmtKind::Exit)) {
        Stmts.push_back(makeAssign(S.Origin, Flags[S.Label], K.truth(true)));
        return Labels(&S.Label, &S.Label + 1);
      }
      if (S.is(StmtKind::If) && alwaysExits(S.Body))
        append(S.Else, TakeRest());
      else if (S.is(StmtKind::If) && alwaysExits(S.Else))
        append(S.Body, TakeRest());

      Labels Left = lower(std::move(S), Stmts);
      if (Left.empty())
        continue;
      if (Block Rest = TakeRest(); !Rest.empty()) {
        const Expr *Stayed = stayed(Left);
        const unsigned Origin = Rest.front().Origin;
        Left.set_union(run(Rest));
        Stmts.push_back(makeIf(Origin, Stayed, std::move(Rest)));
      }
      return Left;
    }
    return {};
  }

private:
  Labels lower(Stmt S, Block &Out) {
    Labels Left = run(S.Body);
    Left.set_union(run(S.Else));
    if (S.is(StmtKind::Scope)) {
      if (Left.remove(S.Label))
        Out.push_back(makeAssign(S.Origin, Flags[S.Label], K.truth(false)));
      append(Out, std::move(S.Body));
      return Left;
    }
    if (S.isLoop())
      S.Args[0] = K.both(stayed(Left), S.condition());
    Out.push_back(std::move(S));
    return Left;
  }

  const Expr *stayed(const Labels &Left) {
    const Expr *Condition = K.truth(true);
    for (const unsigned Label : Left)
      Condition = K.both(Condition, K.logicalNot(K.read(Flags[Label])));
    return Condition;
  }

  llvm::ArrayRef<const Variable *> Flags;
  Kernel &K;
};

} // namespace

void removeExits(Block &Tree, llvm::ArrayRef<const Variable *> Flags, Kernel &Owner) {
  ExitRemover(Flags, Owner).run(Tree);
}

} // namespace unwarp
