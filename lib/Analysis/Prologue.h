// The assignments with which a kernel starts. A Require stands after them, so it can test whatever
// they and the launch determine.
#pragma once

#include "Analysis/Liveness.h"
#include "Analysis/Uniformity.h"

namespace unwarp {

class Prologue {
public:
  Prologue(llvm::ArrayRef<Stmt> Tree, const Definitions &Defined, const Uniformity &Levels,
           ExprPool &Pool);

  /// Whether the value is the same for the whole block, and known at the end of the prologue.
  bool isFixed(const Expr *Root) const;
  /// In terms of what is fixed, the thread's position and loop counters, as far as possible.
  const Expr *resolve(const Expr *Root) const;

  /// In statements.
  size_t Length = 0;

private:
  const Definitions &Defined;
  const Uniformity &Levels;
  ExprPool &Pool;
  VariableSet Available;
};

size_t prologueLength(const Block &Tree, ExprPool &Pool);

/// The value in terms of the kernel's arguments and the launch's sizes; null if it rests on more.
const Expr *inTermsOfLaunch(const Expr *Value, const Definitions &Defined, ExprPool &Pool);

} // namespace unwarp
