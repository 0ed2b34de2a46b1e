// Which integers are multiples of a unit: always, or in the launches whose arguments make them so.
#pragma once

#include "Analysis/Liveness.h"
#include "Analysis/Ranges.h"

namespace unwarp {

class Divisibility {
public:
  /// The unit is a constant or blockDim.x.
  Divisibility(const Expr *Unit, const Definitions &Defined, const Ranges &Bounds, ExprPool &Pool)
      : Unit(Unit), Defined(Defined), Bounds(Bounds), Pool(Pool) {}

  /// A condition on the launch under which the value is a multiple; false if there is none.
  const Expr *condition(const Expr *Value);
  bool always(const Expr *Value) { return condition(Value)->isTrue(); }

private:
  const Expr *byOperands(const Expr *Value);
  const Expr *byAssignments(const Variable *Register);

  const Expr *Unit;
  const Definitions &Defined;
  const Ranges &Bounds;
  ExprPool &Pool;
  llvm::DenseMap<const Variable *, const Expr *> Registers;
  /// The register whose assignments are being looked at.
  const Variable *Open = nullptr;
};

} // namespace unwarp
