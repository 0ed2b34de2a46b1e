#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace unwarp {
namespace {

bool isLabel(const Stmt *Statement) { return isa<LabelStmt, SwitchCase>(Statement); }

const Stmt *withoutLabels(const Stmt *Statement) {
  while (isLabel(Statement))
    Statement = isa<LabelStmt>(Statement) ? cast<LabelStmt>(Statement)->getSubStmt()
                                          : cast<SwitchCase>(Statement)->getSubStmt();
  return Statement;
}

ArrayRef<Decl *> declaredBy(const Stmt *Statement) {
  const auto *Declaration = dyn_cast<DeclStmt>(withoutLabels(Statement));
  return Declaration ? ArrayRef(Declaration->decl_begin(), Declaration->decl_end())
                     : ArrayRef<Decl *>();
}

/// `T x = value;` becomes `T x; x = value;`.
bool assignInstead(ArrayRef<Decl *> Declared, const RepairRound &Round) {
  const auto *Variable = Declared.size() == 1 ? dyn_cast<VarDecl>(Declared.front()) : nullptr;
  const std::optional<unsigned> Name =
      Variable ? Round.File.tokenAt(Variable->getLocation()) : std::nullopt;
  if (!Name || !startsWith(Round.Code, *Name + 1, {"="}))
    return false;
  const QualType Type = Variable->getType();
  if (Type.isConstQualified() || Type->getContainedAutoType() || Type->isArrayType() ||
      !Type.isTrivialType(Round.File.context()))
    return false;
  Round.Out.insertBefore(*Name + 1, {";", Round.Code[*Name].Text});
  return true;
}

/// Puts braces around the statements up to the next label, if nothing after it needs their names.
bool endScopeAtLabel(ArrayRef<Stmt *> Statements, SourceLocation BlockEnd,
                     const RepairRound &Round) {
  const size_t Count = 1 + Statements.drop_front().take_until(isLabel).size();
  if (Count == Statements.size())
    return false;
  const std::optional<unsigned> First =
      Round.File.tokenAt(withoutLabels(Statements.front())->getBeginLoc());
  const std::optional<TokenRange> Later =
      Round.File.tokensOf({Statements[Count]->getBeginLoc(), BlockEnd});
  if (!First || !Later)
    return false;
  const auto IsUsedLater = [&](const Decl *Declared) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    return !Variable || !Variable->getIdentifier() ||
           llvm::any_of(Round.Code.slice(Later->First, Later->Last - Later->First),
                        [&](const Token &Next) { return Next.is(Variable->getName()); });
  };
  for (const Stmt *Statement : Statements.take_front(Count))
    if (llvm::any_of(declaredBy(Statement), IsUsedLater))
      return false;
  Round.Out.wrap({declarationStart(Round.Code, *First), Later->First - 1}, {"{"}, "}");
  return true;
}

bool repairInBlock(const CompoundStmt &Block, SourceLocation Variable, const RepairRound &Round) {
  const ArrayRef<Stmt *> Rest =
      ArrayRef(Block.body_begin(), Block.size()).drop_until([&](const Stmt *Statement) {
        return llvm::any_of(declaredBy(Statement), [&](const Decl *Declared) {
          return Declared->getLocation() == Variable;
        });
      });
  return !Rest.empty() && (assignInstead(declaredBy(Rest.front()), Round) ||
                           endScopeAtLabel(Rest, Block.getRBracLoc(), Round));
}

} // namespace

void repairJumpPast(SourceLocation Variable, const RepairRound &Round) {
  bool Repaired = false;
  // A template comes before its instantiations, so a repair that suits them all is preferred.
  for (const FunctionDecl *Function : Round.Declared.Functions)
    if (Function->getBody()->getSourceRange().fullyContains(Variable))
      forEachStatement(*Function, [&](const Stmt &Statement) {
        if (const auto *Block = dyn_cast<CompoundStmt>(&Statement); Block && !Repaired)
          Repaired = repairInBlock(*Block, Variable, Round);
      });
}

} // namespace unwarp
