// Owns everything that the trees of one kernel refer to. Trees themselves are plain values, so a
// copy of one can be specialized on its own.
#pragma once

#include "IR/ExprPool.h"
#include "IR/Stmt.h"
#include "Support/Remark.h"

#include "llvm/ADT/Twine.h"

namespace unwarp {

/// A place in the source, and the inlined call through which the kernel reaches it.
struct Origin {
  SourcePosition Position;
  /// The function that holds the position, and the origin of the call to it; 0 in the kernel.
  std::string Function{};
  unsigned Caller = 0;
  bool InSystemHeader = false;
};

/// A function of scalars. It loads its Parameters, which are arguments, and ends with a Call that
/// takes its result.
struct FunctionBody {
  llvm::SmallVector<const Variable *> Parameters;
  Block Tree;
};

class Kernel : public ExprPool {
public:
  /// Of the callees that vectorize.
  llvm::DenseMap<const Callee *, FunctionBody> Bodies;

  Variable *addVariable(const llvm::Twine &Name, const Type *Ty, Space Where = Space::Register);
  Variable *addTemporary(const llvm::Twine &Name, const Type *Ty);
  /// A new variable like `Model`.
  Variable *cloneVariable(const Variable *Model);
  const Variable *variable(unsigned Id) const { return &Variables[Id]; }
  const Callee *addCallee(Callee Function);
  unsigned addOrigin(Origin Place);

  /// Assigns `Value` to a new temporary at the end of `Out`, and reads it.
  const Expr *spill(const llvm::Twine &Name, const Expr *Value, unsigned Origin, Block &Out);
  /// ExprPool::rewrite and ExprPool::replace on every expression of a tree.
  void rewriteAll(llvm::MutableArrayRef<Stmt> Stmts,
                  llvm::function_ref<const Expr *(const Expr *)> Change);
  void replaceAll(llvm::MutableArrayRef<Stmt> Stmts,
                  llvm::function_ref<const Expr *(const Expr *)> Replacement);

  SourcePosition position(unsigned Origin) const { return remark({}, Origin, "").Position; }
  /// The library function that the user's own code calls on the way to `Origin`; empty if none.
  llvm::StringRef libraryCall(unsigned Origin) const;
  /// Points at the innermost place on the way to `Origin` that is in the user's own code.
  Remark remark(RemarkKind Kind, unsigned Origin, const llvm::Twine &Message) const;

private:
  std::deque<Variable> Variables;
  std::deque<Callee> Callees;
  std::vector<Origin> Origins;
};

} // namespace unwarp
