// Expressions of the kernel tree. They have no side effects and follow the GPU's arithmetic:
// integers wrap, shifts clamp, conversions saturate and division never traps.
#pragma once

#include "IR/Type.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/Support/MathExtras.h"

#include <optional>
#include <vector>

namespace unwarp {

/// Where a variable lives. Registers are read and assigned; all others are loaded and stored.
enum class Space {
  Register,
  Private,     ///< One object per thread, at an address of its own.
  Interleaved, ///< A private array whose elements lie side by side with the other lanes'.
  Shared,
  DynamicShared,
  Global,
  Constant,
  Argument, ///< The launch's copy of a kernel parameter.
};

struct Variable {
  unsigned Id = 0;
  std::string Name;
  const Type *Ty = nullptr;
  Space Where = Space::Register;
  /// Made up by the translator, or a parameter of an inlined call: its name is not worth keeping.
  bool Temporary = false;
  bool Restrict = false;
  uint64_t Align = 1;
  unsigned ArgumentIndex = 0;
  unsigned Origin = 0;
  /// The qualified name of a global, if generated code can spell it.
  std::string Symbol{};
  /// The bytes of a constant, if they are known.
  std::vector<uint8_t> Initializer{};

  bool isPerThread() const { return Where == Space::Private || Where == Space::Interleaved; }
  bool isShared() const { return Where == Space::Shared || Where == Space::DynamicShared; }
  bool isReadOnly() const { return Where == Space::Constant || Where == Space::Argument; }
};

/// A function that generated code calls by name.
struct Callee {
  /// See unwarp/attributes.h.
  enum Class {
    Vector, ///< It has no effect, and vectorizes.
    Pure,   ///< It has no effect.
    /// One call serves all the threads that agree on its operands. It may load and store through
    /// those.
    Collective,
    Opaque, ///< Each thread calls it, and it may do anything.
  };
  std::string Name;
  Class Kind = Opaque;
  /// As declared, so that the call cannot bind to another overload. Empty for a generic builtin.
  std::vector<std::string> ParameterTypes{};
  std::string ResultType{};
  /// If not 0, it has a twin for a row of lanes that agree on this many leading arguments.
  unsigned SharedByRow = 0;

  bool hasEffects() const { return Kind >= Collective; }
};

enum class Builtin {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockX,
  BlockY,
  BlockZ,
  BlockDimX,
  BlockDimY,
  BlockDimZ,
  GridDimX,
  GridDimY,
  GridDimZ,
  DynamicSharedSize,
  /// The thread's rank in its block. With ThreadX to ThreadZ, it gives way to Row and Lane.
  Rank,
  Row,
  Lane,
  /// How many there are of each.
  Rows,
  Lanes,
};

inline Builtin alongAxis(Builtin X, unsigned Axis) {
  return static_cast<Builtin>(static_cast<unsigned>(X) + Axis);
}

enum class Op : uint8_t {
  Constant, ///< Bits
  String,   ///< Text
  Builtin,  ///< Bits
  Read,     ///< Var
  AddressOf,
  Load,    ///< Volatile if Bits is 1.
  Element, ///< Pointer plus index.
  Field,   ///< Pointer plus the byte offset in Bits; the field's name is Text.
  Cast,
  BitCast,
  Negate,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  And, ///< And, Or and Select load only from the operands that they need.
  Or,
  Select,
  Call,
};

inline bool isComparison(Op Kind) { return Kind >= Op::Eq && Kind <= Op::Ge; }
/// The comparison that holds with its operands exchanged.
Op swapped(Op Comparison);
/// The integer comparison that holds exactly when this one does not.
Op inverted(Op Comparison);

/// Interned by an ExprPool, so equal expressions have equal addresses.
struct Expr : llvm::FoldingSetNode {
  Op Kind = Op::Constant;
  const Type *Ty = nullptr;
  uint64_t Bits = 0;
  const Variable *Var = nullptr;
  const Callee *Function = nullptr;
  llvm::StringRef Text;
  llvm::ArrayRef<const Expr *> Args;
  /// Nodes in the expression, as printed.
  unsigned Size = 1;
  bool HasLoad = false;
  bool HasVolatile = false;

  const Expr *arg(unsigned Index) const { return Args[Index]; }
  bool isConstant() const { return Kind == Op::Constant; }
  bool is(Builtin Which) const { return Kind == Op::Builtin && builtin() == Which; }
  bool isInt(int64_t Value) const { return isConstant() && !Ty->isFloat() && asSigned() == Value; }
  bool isTrue() const { return isConstant() && Bits != 0; }
  bool isFalse() const { return isConstant() && Bits == 0; }
  /// A constant's bits as two's complement, whatever the sign of its type.
  int64_t asSigned() const { return llvm::SignExtend64(Bits, Ty->bits()); }
  /// A constant's value in its own type.
  int64_t value() const { return Ty->Signed ? asSigned() : static_cast<int64_t>(Bits); }
  double asReal() const;
  Builtin builtin() const { return static_cast<Builtin>(Bits); }
  bool isPointerCast() const {
    return Kind == Op::Cast && Ty->isPointer() && arg(0)->Ty->isPointer();
  }
  bool isIntCast() const { return Kind == Op::Cast && Ty->isInt() && arg(0)->Ty->isInt(); }
  bool isWidening() const { return isIntCast() && Ty->Size > arg(0)->Ty->Size; }
  /// The only shape in which a sum holds a constant.
  bool addsConstant() const { return Kind == Op::Add && Ty->isInt() && arg(1)->isConstant(); }
  bool isScalarCall() const { return Kind == Op::Call && Function->Kind == Callee::Pure; }
  /// Whether the first operand decides which of the others are evaluated.
  bool chooses() const { return Kind == Op::And || Kind == Op::Or || Kind == Op::Select; }
  /// An address computed from the pointer in its first operand.
  bool isOffset() const { return Kind == Op::Element || Kind == Op::Field || isPointerCast(); }

  void Profile(llvm::FoldingSetNodeID &ID) const; // NOLINT(readability-identifier-naming)
};

/// The pointer that an address is offset from.
const Expr *rootPointer(const Expr *Address);
/// The variable that an address points into, if the address alone shows it.
const Variable *rootObject(const Expr *Address);
/// The distance in bytes from rootPointer, if it is constant.
std::optional<int64_t> constantOffset(const Expr *Address);
/// What a division, a remainder, a shift or a mask divides by, if that is a constant; else 0.
/// Shifts and masks round down, and the others towards zero.
uint64_t constantDivisor(const Expr *E);
/// The operands of a chain of `Kind`, left to right; or the expression itself.
llvm::SmallVector<const Expr *> operandsOf(Op Kind, const Expr *Chain);

} // namespace unwarp
