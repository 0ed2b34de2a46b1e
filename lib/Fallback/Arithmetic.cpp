#include "Fallback/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace unwarp {
namespace {

std::optional<APSInt> constantOf(const clang::Expr &Operand, const clang::ASTContext &Context) {
  clang::Expr::EvalResult Result;
  if (Operand.isValueDependent() || !Operand.getType()->isIntegerType() ||
      !Operand.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt();
}

/// Makes the operation `Answer | 0`, which has the value that a GPU gives.
void foldIfUndefined(clang::BinaryOperator &Binary, const clang::ASTContext &Context) {
  const clang::BinaryOperatorKind Kind = Binary.getOpcode();
  if (!Binary.isShiftOp() && Kind != clang::BO_Div && Kind != clang::BO_Rem)
    return;
  const std::optional<APSInt> Right = constantOf(*Binary.getRHS(), Context);
  if (!Right ||
      (Binary.isShiftOp() ? Right->ult(Context.getIntWidth(Binary.getType()))
                          : !Right->isZero() && !(Right->isSigned() && Right->isAllOnes())))
    return;
  const std::optional<APSInt> Left = constantOf(*Binary.getLHS(), Context);
  if (!Left)
    return;
  APInt Answer(Left->getBitWidth(), 0);
  if (Binary.isShiftOp() ? Kind == clang::BO_Shr && Left->isNegative() : Right->isZero())
    Answer.setAllBits();
  else if (Kind == clang::BO_Div)
    Answer -= *Left;
  const auto Literal = [&](const APInt &Value) {
    return clang::IntegerLiteral::Create(Context, Value, Binary.getType(), Binary.getOperatorLoc());
  };
  Binary.setOpcode(clang::BO_Or);
  Binary.setLHS(Literal(Answer));
  Binary.setRHS(Literal(APInt::getZero(Answer.getBitWidth())));
}

bool mayBeUndefined(const BinaryOperator &Binary) {
  const llvm::Type &Type = *Binary.getType();
  if ((!Binary.isShift() && !Binary.isIntDivRem()) ||
      (!Type.isIntegerTy(32) && !Type.isIntegerTy(64)))
    return false;
  const auto *Right = dyn_cast<ConstantInt>(Binary.getOperand(1));
  return !Right || (Binary.isShift() ? Right->uge(Type.getIntegerBitWidth())
                                     : Right->isZero() || Right->isMinusOne());
}

/// Types narrower than `int` take the low bits of a 32-bit result.
Value *convertToInteger(IntrinsicInst &Cast, bool IsPlain, DeviceModule &Device) {
  IRBuilder<> Builder(&Cast);
  Value *From = Cast.getArgOperand(0);
  const bool IsSigned = Cast.getIntrinsicID() == Intrinsic::fptosi_sat;
  const bool IsFloat = From->getType()->isFloatTy();
  const unsigned Bits = std::max(32U, Cast.getType()->getScalarSizeInBits());
  if (IsPlain || Bits > 64 || (!IsFloat && !From->getType()->isDoubleTy()))
    return Builder.CreateCast(IsSigned ? Instruction::FPToSI : Instruction::FPToUI, From,
                              Cast.getType());
  return Builder.CreateTrunc(
      Device.callHook(Builder,
                      (IsSigned ? "fptosi" : "fptoui") + Twine(Bits) + (IsFloat ? "f" : ""), From),
      Cast.getType());
}

Value *gpuVersionOf(Instruction &Operation, bool IsPlain, DeviceModule &Device) {
  if (auto *Cast = dyn_cast<IntrinsicInst>(&Operation);
      Cast && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, Cast->getIntrinsicID()))
    return convertToInteger(*Cast, IsPlain, Device);
  const auto *Binary = dyn_cast<BinaryOperator>(&Operation);
  if (IsPlain || !Binary || !mayBeUndefined(*Binary))
    return nullptr;
  IRBuilder<> Builder(&Operation);
  return Device.callHook(Builder,
                         Binary->getOpcodeName() + Twine(Binary->getType()->getIntegerBitWidth()),
                         {Binary->getOperand(0), Binary->getOperand(1)});
}

} // namespace

void foldUndefinedConstants(const Inventory &Declared) {
  for (const clang::FunctionDecl *Function : Declared.Functions)
    if (!Function->isDependentContext())
      forEachStatement(*Function, [&](const clang::Stmt &Statement) {
        if (const auto *Binary = dyn_cast<clang::BinaryOperator>(&Statement))
          foldIfUndefined(*const_cast<clang::BinaryOperator *>(Binary), Function->getASTContext());
      });
}

void useGpuArithmetic(DeviceModule &Device) {
  for (Function &Owner : *Device.IR) {
    const bool IsPlain = Device.isPlainCxx(Owner);
    for (Instruction &Operation : make_early_inc_range(instructions(Owner)))
      if (Value *Replacement = gpuVersionOf(Operation, IsPlain, Device)) {
        Operation.replaceAllUsesWith(Replacement);
        Operation.eraseFromParent();
      }
  }
}

} // namespace unwarp
