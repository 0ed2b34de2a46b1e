// An instruction or a constant as a C++ expression.
#pragma once

#include "Fallback/Text/Names.h"

namespace unwarp::text {

/// Each function gives nothing for what C++ cannot say.
class ExpressionPrinter {
public:
  using Text = std::optional<std::string>;

  explicit ExpressionPrinter(NameTable &Names) : Names(Names) {}
  virtual ~ExpressionPrinter() = default;

  /// Needs no brackets around it.
  std::string operand(const llvm::Value *Value);
  Text expression(const llvm::Instruction &Operation);

protected:
  /// An argument, or the result of an instruction.
  virtual std::string local(const llvm::Value &) { llvm_unreachable("not a constant"); }
  /// The variable at the address, if it has that type.
  virtual Text variableAt(const llvm::Value &, const llvm::Type &) { return std::nullopt; }

  NameTable &Names;

private:
  std::string constant(const llvm::Constant &Value);
  std::string asSigned(const llvm::Value *Integer);
  std::string truncated(const llvm::Twine &Integer, llvm::Type &Type);
  std::string object(const llvm::Value &Address, llvm::Type *Type, llvm::Align Alignment,
                     bool IsVolatile);
  std::string bitCast(llvm::Type *Type, const std::string &Value);
  Text binary(const llvm::BinaryOperator &Operation);
  Text comparison(const llvm::CmpInst &Operation);
  Text conversion(const llvm::CastInst &Operation);
  std::string address(const llvm::GetElementPtrInst &Operation);
  Text access(const llvm::Instruction &Operation);
  Text aggregate(const llvm::Instruction &Operation);

  // Calls.cpp
  Text atomic(const llvm::Instruction &Operation);
  Text call(const llvm::CallInst &Call);
  Text intrinsic(const llvm::CallInst &Call);
  Text integerIntrinsic(const llvm::CallInst &Call);
};

} // namespace unwarp::text
