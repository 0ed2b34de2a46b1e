#include "IR/Kernel.h"

namespace unwarp {

Variable *Kernel::addVariable(const llvm::Twine &Name, const Type *Ty, Space Where) {
  const auto Id = static_cast<unsigned>(Variables.size());
  return &Variables.emplace_back(
      Variable{.Id = Id, .Name = Name.str(), .Ty = Ty, .Where = Where, .Align = Ty->Align});
}

Variable *Kernel::addTemporary(const llvm::Twine &Name, const Type *Ty) {
  Variable *Made = addVariable(Name, Ty);
  Made->Temporary = true;
  return Made;
}

Variable *Kernel::cloneVariable(const Variable *Model) {
  Variable *Made = &Variables.emplace_back(*Model);
  Made->Id = static_cast<unsigned>(Variables.size() - 1);
  return Made;
}

const Callee *Kernel::addCallee(Callee Function) {
  return &Callees.emplace_back(std::move(Function));
}

unsigned Kernel::addOrigin(Origin Place) {
  Origins.push_back(std::move(Place));
  return static_cast<unsigned>(Origins.size() - 1);
}

const Expr *Kernel::spill(const llvm::Twine &Name, const Expr *Value, unsigned Origin, Block &Out) {
  const Variable *Copy = addTemporary(Name, Value->Ty);
  Out.push_back(makeAssign(Origin, Copy, Value));
  return read(Copy);
}

void Kernel::rewriteAll(llvm::MutableArrayRef<Stmt> Stmts,
                        llvm::function_ref<const Expr *(const Expr *)> Change) {
  walkMutable(Stmts, [&](Stmt &S) {
    for (const Expr *&Arg : S.Args)
      Arg = rewrite(Arg, Change);
  });
}

void Kernel::replaceAll(llvm::MutableArrayRef<Stmt> Stmts,
                        llvm::function_ref<const Expr *(const Expr *)> Replacement) {
  walkMutable(Stmts, [&](Stmt &S) {
    for (const Expr *&Arg : S.Args)
      Arg = replace(Arg, Replacement);
  });
}

llvm::StringRef Kernel::libraryCall(unsigned Origin) const {
  llvm::StringRef Function;
  for (; Origins[Origin].InSystemHeader && Origins[Origin].Caller != 0;
       Origin = Origins[Origin].Caller)
    Function = Origins[Origin].Function;
  return Function;
}

Remark Kernel::remark(RemarkKind Kind, unsigned Origin, const llvm::Twine &Message) const {
  while (Origins[Origin].InSystemHeader && Origins[Origin].Caller != 0)
    Origin = Origins[Origin].Caller;
  Remark Result{Kind, Origins[Origin].Position, Message.str(), {}};
  for (; Origins[Origin].Caller != 0; Origin = Origins[Origin].Caller)
    Result.Calls.insert(Result.Calls.begin(),
                        {Origins[Origin].Function, Origins[Origins[Origin].Caller].Position});
  return Result;
}

} // namespace unwarp
