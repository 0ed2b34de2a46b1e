// Gives gotos structure. A forward jump leaves a scope that ends where the label's statement
// starts. If the label is deeper inside, a flag skips what comes before it. A backward jump is a
// loop.
#include "Import/Builder.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

struct Jumps {
  llvm::SmallSetVector<const clang::LabelDecl *, 2> Defined, Targeted;

  void collect(const clang::Stmt *S) {
    if (!S || llvm::isa<clang::Expr>(S))
      return;
    if (const auto *Label = llvm::dyn_cast<clang::LabelStmt>(S))
      Defined.insert(Label->getDecl());
    if (const auto *Goto = llvm::dyn_cast<clang::GotoStmt>(S))
      Targeted.insert(Goto->getLabel());
    for (const clang::Stmt *Child : S->children())
      collect(Child);
  }
};

Jumps jumpsIn(llvm::ArrayRef<clang::Stmt *> Stmts) {
  Jumps Found;
  for (const clang::Stmt *S : Stmts)
    Found.collect(S);
  return Found;
}

const clang::LabelDecl *labelOn(const clang::Stmt *S) {
  const auto *Labelled = llvm::dyn_cast<clang::LabelStmt>(S);
  return Labelled ? Labelled->getDecl() : nullptr;
}

/// How many statements, from the first, end with the last jump back to it; 0 if there is none.
size_t loopLength(llvm::ArrayRef<clang::Stmt *> Stmts) {
  const clang::LabelDecl *Head = labelOn(Stmts.front());
  size_t Length = Head ? Stmts.size() : 0;
  while (Length != 0 && !jumpsIn(Stmts[Length - 1]).Targeted.contains(Head))
    --Length;
  return Length;
}

} // namespace

void Builder::compound(llvm::ArrayRef<clang::Stmt *> Stmts) {
  if (const clang::LabelDecl *Sought = Current->Sought) {
    const size_t Skipped =
        llvm::find_if(Stmts, [&](clang::Stmt *S) { return jumpsIn(S).Defined.contains(Sought); }) -
        Stmts.begin();
    const Expr *Arrived = K.logicalNot(seeking());
    Current->Sought = nullptr;
    emit(makeIf(Here, Arrived, capture([&] { compound(Stmts.take_front(Skipped)); })));
    Current->Sought = Sought;
    Stmts = Stmts.drop_front(Skipped);
  }

  // The labels that earlier statements jump to, and the statement that holds each.
  llvm::SmallVector<std::pair<const clang::LabelDecl *, const clang::Stmt *>> Ahead;
  Jumps Earlier;
  for (clang::Stmt *S : Stmts) {
    for (const clang::LabelDecl *Label : jumpsIn(S).Defined) {
      if (!Earlier.Targeted.contains(Label))
        continue;
      Ahead.emplace_back(Label, S);
      Current->Labels[Label] = newTarget("to_" + Label->getName().str());
      if (Label != labelOn(S))
        Current->Seeking[Label] = spill(K.truth(false), "seeking_" + Label->getName())->Var;
    }
    Earlier.collect(S);
  }

  const auto Start = static_cast<ptrdiff_t>(Out->size());
  while (!Stmts.empty()) {
    const size_t Looping = loopLength(Stmts);
    const llvm::ArrayRef<clang::Stmt *> Next = Stmts.take_front(std::max<size_t>(Looping, 1));
    Stmts = Stmts.drop_front(Next.size());
    for (const auto &[Label, Holder] : Ahead) {
      const auto Target = Current->Labels.find(Label);
      if (Target == Current->Labels.end())
        continue;
      // No jump may pass an initialization, so the objects alive here are alive at the label.
      Target->second.Depth = Cleanups.size();
      if (!llvm::is_contained(Next, Holder))
        continue;
      Block Skippable(std::make_move_iterator(Out->begin() + Start),
                      std::make_move_iterator(Out->end()));
      Out->erase(Out->begin() + Start, Out->end());
      emit({.Kind = StmtKind::Scope,
            .Origin = Here,
            .Body = std::move(Skippable),
            .Label = Target->second.Label});
      Current->Labels.erase(Target);
      if (Holder != Next.front() || Current->Sought)
        decline(RemarkKind::Goto,
                "the jumps to '" + Label->getName() + "' cross those to another label");
      if (Label != labelOn(Holder))
        Current->Sought = Label;
    }
    if (Looping != 0)
      backwardLoop(Next);
    else
      statement(Next.front());
  }
}

void Builder::backwardLoop(llvm::ArrayRef<clang::Stmt *> Stmts) {
  const auto *Head = llvm::cast<clang::LabelStmt>(Stmts.front());
  llvm::SmallVector<clang::Stmt *> Body(Stmts);
  Body.front() = const_cast<clang::Stmt *>(Head->getSubStmt());
  if (Current->Sought)
    decline(RemarkKind::Goto, "a goto jumps into the loop that this label starts");
  JumpTarget Finished;
  JumpTarget Again;
  exitable(Finished, "done", [&] {
    Block Repeated = capture([&] {
      exitable(Again, "again", [&] {
        Current->Labels[Head->getDecl()] = Again;
        compound(Body);
        if (Cleanups.size() != Again.Depth)
          decline(RemarkKind::Goto, "a goto jumps back past an object with a destructor");
        jump(Finished);
      });
    });
    emit(makeWhile(Here, K.truth(true), std::move(Repeated)));
  });
  Current->Labels.erase(Head->getDecl());
}

void Builder::label(const clang::LabelStmt &S) {
  if (S.getDecl() == Current->Sought) {
    emit(makeAssign(Here, seeking()->Var, K.truth(false)));
    Current->Sought = nullptr;
  }
  statement(S.getSubStmt());
}

void Builder::gotoStatement(const clang::GotoStmt &S) {
  const auto Target = Current->Labels.find(S.getLabel());
  if (Target == Current->Labels.end()) {
    decline(RemarkKind::Goto, "this goto jumps back into a statement, or across another jump");
    return;
  }
  if (const Variable *Flag = Current->Seeking.lookup(S.getLabel()))
    emit(makeAssign(Here, Flag, K.truth(true)));
  jump(Target->second);
}

} // namespace unwarp
