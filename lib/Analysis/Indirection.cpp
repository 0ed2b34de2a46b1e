#include "Analysis/Indirection.h"

namespace unwarp {

std::optional<Remark> findIndirection(const Block &Tree, const Kernel &Owner) {
  const auto IsFunction = [](const Expr *E) {
    return E->Kind == Op::AddressOf && E->Var->Ty->Kind == TypeKind::Void;
  };
  std::optional<Remark> Found;
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::Unsupported) && !S.Function)
      Found = Owner.remark(RemarkKind::IndirectCall, S.Origin, "this call goes through a pointer");
    else if (!Found && S.is(StmtKind::Unsupported) && S.Function->Kind == Callee::Opaque)
      Found = Owner.remark(RemarkKind::Recursion, S.Origin,
                           "'" + S.Function->Name + "' is recursive, so it cannot be inlined");
    else if (!Found &&
             llvm::any_of(S.Args, [&](const Expr *Arg) { return contains(Arg, IsFunction); }))
      Found =
          Owner.remark(RemarkKind::IndirectCall, S.Origin, "this keeps the address of a function");
  });
  return Found;
}

} // namespace unwarp
