// Makes expressions, folding what is constant and putting the rest in a normal form.
#pragma once

#include "IR/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"

namespace unwarp {

class ExprPool : public TypeTable {
public:
  /// The kernel runs with the CPU flushing subnormal values, which the host compiler cannot know.
  /// So arithmetic on constant floats is folded here.
  bool ProcessorFlushes = false;

  /// `Bits` is cut to the type's width; for a float, it is the representation.
  const Expr *constant(const Type *Ty, uint64_t Bits);
  const Expr *intConstant(int64_t Value) { return constant(int32(), Value); }
  const Expr *realConstant(const Type *Ty, double Value);
  /// A float constant, or zero for a subnormal one.
  const Expr *flushedConstant(const Expr *Value);
  const Expr *truth(bool Value) { return constant(boolean(), Value ? 1 : 0); }
  const Expr *string(llvm::StringRef Bytes);
  /// Row, Lane and their counts are `int`; the others are `unsigned`, as in CUDA.
  const Expr *builtin(Builtin Which);
  const Expr *read(const Variable *Register);
  const Expr *addressOf(const Variable *Object);
  const Expr *load(const Expr *Address, bool Volatile = false);
  const Expr *element(const Expr *Pointer, const Expr *Index);
  const Expr *field(const Expr *Pointer, uint64_t Offset, const Type *Ty, llvm::StringRef Name);
  const Expr *cast(const Expr *Value, const Type *To);
  const Expr *castToPointer(const Expr *Value, const Type *To) {
    return cast(Value, pointerTo(To));
  }
  const Expr *bitCast(const Expr *Value, const Type *To);
  const Expr *negate(const Expr *Value);
  const Expr *logicalNot(const Expr *Value);
  /// Both operands have one type, except that a shift's count is `unsigned`.
  const Expr *binary(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *binary(Op Kind, const Expr *Left, int64_t Right);
  const Expr *add(const Expr *Left, const Expr *Right) { return binary(Op::Add, Left, Right); }
  const Expr *both(const Expr *Left, const Expr *Right) { return binary(Op::And, Left, Right); }
  const Expr *select(const Expr *Condition, const Expr *IfTrue, const Expr *IfFalse);
  const Expr *call(const Callee *Function, const Type *Result, llvm::ArrayRef<const Expr *> Args);

  /// The same operation on other operands.
  const Expr *rebuild(const Expr *Model, llvm::ArrayRef<const Expr *> Args);
  /// Applies `Change` to every node, operands first. It returns its argument to keep it.
  const Expr *rewrite(const Expr *Root, llvm::function_ref<const Expr *(const Expr *)> Change);
  /// Replaces the outermost nodes for which `Replacement` is not null.
  const Expr *replace(const Expr *Root, llvm::function_ref<const Expr *(const Expr *)> Replacement);

private:
  const Expr *intern(Expr Wanted);
  const Expr *node(Op Kind, const Type *Ty, llvm::ArrayRef<const Expr *> Args, uint64_t Bits = 0);
  const Expr *castConstant(const Expr *Value, const Type *To);
  const Expr *foldIntegers(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *foldFlushing(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *foldWithConstant(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *foldSum(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *foldComparison(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *foldLogic(Op Kind, const Expr *Left, const Expr *Right);

  llvm::BumpPtrAllocator Memory;
  llvm::FoldingSet<Expr> Known;
};

} // namespace unwarp
