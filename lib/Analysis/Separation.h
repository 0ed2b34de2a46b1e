// Tells apart, when the kernel runs, pointers that might be equal for all that the code shows.
#pragma once

#include "Analysis/Pointers.h"

namespace unwarp {

class Separation {
public:
  Separation(const Block &Tree, const Pointers &Memory, Kernel &K);

  /// A condition under which the two addresses lie in different objects. It reads only the kernel's
  /// arguments, and is false if there is no such test.
  const Expr *test(const Expr *First, const Expr *Second) const;
  /// The argument or the global variable that a pointer always comes from, or null.
  const Expr *sourceOf(const Expr *Pointer) const;

private:
  const Pointers &Memory;
  Kernel &K;
  const Callee *Apart;
  const Callee *ApartFromVariables;
  /// Null for a register with several sources.
  llvm::DenseMap<const Variable *, const Expr *> Sources;
};

} // namespace unwarp
