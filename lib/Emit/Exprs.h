// Prints expressions with every conversion spelled out, so that C++ adds none of its own.
#pragma once

#include "Analysis/Ranges.h"
#include "Emit/Types.h"

namespace unwarp {

/// How the function being printed refers to its variables.
class VariableSpelling {
public:
  virtual ~VariableSpelling() = default;
  /// The current thread's copy.
  virtual std::string variable(const Variable *Var) = 0;
  /// The current thread's element of an interleaved array.
  virtual std::string interleaved(const Variable *Array, const std::string &Index) = 0;
  virtual std::string builtin(Builtin Which) = 0;
};

class ExprPrinter {
public:
  ExprPrinter(TypePrinter &Types, VariableSpelling &Spell, const Ranges &Bounds)
      : Types(Types), Spell(Spell), Bounds(Bounds) {}

  enum Precedence {
    Conditional,
    Logical,
    Bitwise,
    Comparing,
    Additive,
    Multiplicative,
    Prefix,
    Postfix
  };
  struct Printed {
    std::string Text;
    Precedence Binds;

    std::string within(Precedence Needed) const { return Binds < Needed ? "(" + Text + ")" : Text; }
  };

  Printed print(const Expr *E);
  /// An arithmetic or bitwise operation on operands that have been printed.
  static Printed infix(const Expr *E, const Printed &Left, const Printed &Right);
  std::string value(const Expr *E) { return print(E).Text; }
  std::string list(llvm::ArrayRef<const Expr *> Args);
  /// What the address points to.
  std::string object(const Expr *Address) { return pointee(Address).Text; }
  std::string call(const Callee &Function, llvm::ArrayRef<const Expr *> Args, const Type *Result);
  /// `Target = Value`, or a compound assignment if `Old` is the target's value.
  std::string assignment(const std::string &Target, llvm::function_ref<bool(const Expr *)> IsOld,
                         const Expr *Value);

private:
  Printed pointee(const Expr *Address);
  Printed constant(const Expr *E);
  Printed converted(const Expr *E);
  Printed cast(const Type *To, const Printed &Operand);
  Printed binary(const Expr *E);
  Printed helper(const std::string &Name, llvm::ArrayRef<const Expr *> Args);

  TypePrinter &Types;
  VariableSpelling &Spell;
  const Ranges &Bounds;
};

} // namespace unwarp
