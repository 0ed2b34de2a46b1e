#include "Fallback/Text/Expressions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::text {
namespace {

std::string integerText(const APInt &Value) {
  if (Value.getBitWidth() == 1)
    return Value.isOne() ? "true" : "false";
  if (Value.getBitWidth() <= 64)
    return toString(Value, 10, /*Signed=*/false) + (Value.getBitWidth() > 32 ? "UL" : "U");
  return formatv("(u128({0}UL) << 64 | {1}UL)", Value.lshr(64).getZExtValue(),
                 Value.trunc(64).getZExtValue());
}

StringRef operatorOf(unsigned Opcode) {
  using enum Instruction::BinaryOps;
  constexpr std::pair<unsigned, StringLiteral> Symbols[] = {
      {Add, "+"},   {FAdd, "+"},  {Sub, "-"},  {FSub, "-"}, {Mul, "*"},  {FMul, "*"},
      {UDiv, "/"},  {SDiv, "/"},  {FDiv, "/"}, {URem, "%"}, {SRem, "%"}, {Shl, "<<"},
      {LShr, ">>"}, {AShr, ">>"}, {And, "&"},  {Or, "|"},   {Xor, "^"}};
  const auto *Found = find_if(Symbols, [&](const auto &Entry) { return Entry.first == Opcode; });
  return Found == std::end(Symbols) ? StringRef() : StringRef(Found->second);
}

} // namespace

std::string ExpressionPrinter::operand(const Value *Value) {
  const auto *Known = dyn_cast<Constant>(Value);
  return Known ? constant(*Known) : local(*Value);
}

std::string ExpressionPrinter::bitCast(llvm::Type *Type, const std::string &Value) {
  return "__builtin_bit_cast(" + Names.type(Type) + ", " + Value + ")";
}

std::string ExpressionPrinter::constant(const Constant &Value) {
  llvm::Type *Type = Value.getType();
  if (const auto *Global = dyn_cast<GlobalValue>(&Value))
    return "ptr(&" + Names.global(*Global) + ")";
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value); Integer && !Type->isVectorTy())
    return storedBits(*Type) < 32 && !Type->isIntegerTy(1)
               ? Names.type(Type) + "(" + integerText(Integer->getValue()) + ")"
               : integerText(Integer->getValue());
  if (const auto *Real = dyn_cast<ConstantFP>(&Value); Real && !Type->isVectorTy()) {
    if (!Real->getValue().isFinite() || (!Type->isFloatTy() && !Type->isDoubleTy())) {
      const APInt Bits = Real->getValue().bitcastToAPInt();
      return bitCast(Type, constant(*ConstantInt::get(Value.getContext(), Bits)));
    }
    char Digits[64];
    Real->getValue().convertToHexString(Digits, 0, false, RoundingMode::NearestTiesToEven);
    return formatv(Real->isNegative() ? "({0}{1})" : "{0}{1}", Digits,
                   Type->isFloatTy() ? "f" : "");
  }
  if (const auto *Computed = dyn_cast<ConstantExpr>(&Value)) {
    const unique_value Operation(Computed->getAsInstruction());
    return "(" + *expression(*cast<Instruction>(Operation.get())) + ")";
  }
  if (Value.isNullValue() || isa<UndefValue>(Value))
    return Names.type(Type) + "{}";
  SmallVector<std::string> Parts;
  while (const Constant *Part = Value.getAggregateElement(Parts.size()))
    Parts.push_back(constant(*Part));
  return Names.type(Type) + "{" + join(Parts, ", ") + "}";
}

std::string ExpressionPrinter::asSigned(const Value *Integer) {
  const unsigned Bits = storedBits(*Integer->getType());
  const unsigned Spare = Bits - Integer->getType()->getIntegerBitWidth();
  if (Spare == 0)
    return formatv("(s{0}){1}", Bits, operand(Integer));
  return formatv("((s{0})({1} << {2}) >> {2})", Bits, operand(Integer), Spare);
}

std::string ExpressionPrinter::truncated(const Twine &Integer, llvm::Type &Type) {
  const unsigned Bits = Type.getIntegerBitWidth();
  if (Bits == storedBits(Type))
    return ("(" + Names.type(&Type) + ")(" + Integer + ")").str();
  return formatv("({0})(({1}) & {2})", Names.type(&Type), Integer,
                 integerText(APInt::getLowBitsSet(storedBits(Type), Bits)));
}

ExpressionPrinter::Text ExpressionPrinter::binary(const BinaryOperator &Operation) {
  const Value *Left = Operation.getOperand(0), *Right = Operation.getOperand(1);
  const unsigned Opcode = Operation.getOpcode();
  llvm::Type &Type = *Operation.getType();
  if (Opcode == Instruction::FRem)
    return formatv("__builtin_fmod{0}({1}, {2})",
                   Type.isFloatTy()    ? "f"
                   : Type.isDoubleTy() ? ""
                                       : "l",
                   operand(Left), operand(Right));
  const bool IsSigned =
      is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, Opcode);
  if (IsSigned)
    return Type.isVectorTy()
               ? Text()
               : truncated(asSigned(Left) + " " + operatorOf(Opcode) + " " + asSigned(Right), Type);
  const std::string Plain =
      formatv("{0} {1} {2}", operand(Left), operatorOf(Opcode), operand(Right));
  return !Type.isIntegerTy() || Type.isIntegerTy(32) || Type.isIntegerTy(64)
             ? Plain
             : truncated(Plain, Type);
}

ExpressionPrinter::Text ExpressionPrinter::comparison(const CmpInst &Operation) {
  const Value *Left = Operation.getOperand(0), *Right = Operation.getOperand(1);
  if (Left->getType()->isVectorTy())
    return std::nullopt;
  const CmpInst::Predicate Test = Operation.getPredicate();
  const std::string A =
      Operation.isSigned() && Left->getType()->isIntegerTy() ? asSigned(Left) : operand(Left);
  const std::string B =
      Operation.isSigned() && Left->getType()->isIntegerTy() ? asSigned(Right) : operand(Right);
  if (Test == CmpInst::FCMP_ORD || Test == CmpInst::FCMP_UNO)
    return formatv("{0}__builtin_isunordered({1}, {2})", Test == CmpInst::FCMP_ORD ? "!" : "", A,
                   B);
  if (Test == CmpInst::FCMP_ONE || Test == CmpInst::FCMP_UEQ)
    return formatv("{0}__builtin_islessgreater({1}, {2})", Test == CmpInst::FCMP_UEQ ? "!" : "", A,
                   B);
  const bool IsNegated = CmpInst::isUnordered(Test) && Test != CmpInst::FCMP_UNE;
  const StringRef Relation =
      StringSwitch<StringRef>(
          CmpInst::getPredicateName(IsNegated ? CmpInst::getInversePredicate(Test) : Test)
              .take_back(2))
          .Case("eq", "==")
          .Case("ne", "!=")
          .Case("lt", "<")
          .Case("le", "<=")
          .Case("gt", ">")
          .Default(">=");
  return formatv(IsNegated ? "!({0} {1} {2})" : "{0} {1} {2}", A, Relation, B);
}

ExpressionPrinter::Text ExpressionPrinter::conversion(const CastInst &Operation) {
  const Value *From = Operation.getOperand(0);
  llvm::Type *To = Operation.getType();
  if (Operation.getOpcode() == Instruction::BitCast)
    return bitCast(To, operand(From));
  if (To->isVectorTy())
    return std::nullopt;
  switch (Operation.getOpcode()) {
  case Instruction::Trunc:
    return truncated(operand(From), *To);
  case Instruction::PtrToInt:
    return truncated("(u64)" + operand(From), *To);
  case Instruction::SExt:
    return truncated(asSigned(From), *To);
  case Instruction::FPToSI:
    return truncated("(s" + Twine(storedBits(*To)) + ")" + operand(From), *To);
  case Instruction::SIToFP:
    return "(" + Names.type(To) + ")" + asSigned(From);
  case Instruction::IntToPtr:
    return "(ptr)(u64)" + operand(From);
  default:
    return "(" + Names.type(To) + ")" + operand(From);
  }
}

std::string ExpressionPrinter::address(const GetElementPtrInst &Operation) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(64, 0);
  Operation.collectOffset(Names.layout(), 64, Indices, Offset);
  std::string Sum = operand(Operation.getPointerOperand());
  for (const auto &[Index, Scale] : Indices)
    Sum +=
        " + " + asSigned(Index) + (Scale.isOne() ? "" : " * " + itostr(Scale.getSExtValue()) + "L");
  return Offset.isZero() ? Sum : Sum + " + " + itostr(Offset.getSExtValue());
}

std::string ExpressionPrinter::object(const Value &Address, llvm::Type *Type, Align Alignment,
                                      bool IsVolatile) {
  if (const Text Variable = IsVolatile ? std::nullopt : variableAt(Address, *Type))
    return *Variable;
  const bool IsAligned = Alignment >= Names.layout().getABITypeAlign(Type);
  return formatv("*({0} {1}*){2}", IsAligned ? Names.type(Type) : Names.unaligned(Type),
                 IsVolatile ? "volatile " : "", operand(&Address));
}

ExpressionPrinter::Text ExpressionPrinter::access(const Instruction &Operation) {
  llvm::Type *Type = getLoadStoreType(&Operation);
  const Value &Address = *getLoadStorePointerOperand(&Operation);
  const bool IsLoad = isa<LoadInst>(Operation);
  const uint64_t Size = Names.layout().getTypeStoreSize(Type);
  if (Type->isIntegerTy() && 8 * Size != storedBits(*Type))
    return IsLoad ? formatv("::unwarp::text::load<{0}>({1}, {2})", Names.type(Type),
                            operand(&Address), Size)
                        .str()
                  : formatv("::unwarp::text::store({0}, {1}, {2})", operand(&Address),
                            operand(Operation.getOperand(0)), Size)
                        .str();
  const std::string Object =
      object(Address, Type, getLoadStoreAlignment(&Operation), Operation.isVolatile());
  return IsLoad ? Object : Object + " = " + operand(Operation.getOperand(0));
}

ExpressionPrinter::Text ExpressionPrinter::aggregate(const Instruction &Operation) {
  const Value *Whole = Operation.getOperand(0);
  std::string Path;
  if (isa<ExtractElementInst, InsertElementInst>(Operation)) {
    Path = "[" + operand(Operation.getOperand(Operation.getNumOperands() - 1)) + "]";
  } else {
    llvm::Type *Part = Whole->getType();
    for (const unsigned Index : isa<ExtractValueInst>(Operation)
                                    ? cast<ExtractValueInst>(Operation).getIndices()
                                    : cast<InsertValueInst>(Operation).getIndices()) {
      Path += formatv(Part->isArrayTy() ? ".e[{0}]" : ".f{0}", Index);
      Part = ExtractValueInst::getIndexedType(Part, Index);
    }
  }
  if (isa<ExtractValueInst, ExtractElementInst>(Operation))
    return operand(Whole) + Path;
  return formatv("({{ auto v0 = {0}; v0{1} = {2}; v0; })", operand(Whole), Path,
                 operand(Operation.getOperand(1)));
}

ExpressionPrinter::Text ExpressionPrinter::expression(const Instruction &Operation) {
  if (Operation.isAtomic())
    return atomic(Operation);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Operation))
    return binary(*Binary);
  if (const auto *Cast = dyn_cast<CastInst>(&Operation))
    return conversion(*Cast);
  switch (Operation.getOpcode()) {
  case Instruction::ICmp:
  case Instruction::FCmp:
    return comparison(cast<CmpInst>(Operation));
  case Instruction::GetElementPtr:
    return address(cast<GetElementPtrInst>(Operation));
  case Instruction::Load:
  case Instruction::Store:
    return access(Operation);
  case Instruction::Call:
    return call(cast<CallInst>(Operation));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return aggregate(Operation);
  case Instruction::FNeg:
    return "-" + operand(Operation.getOperand(0));
  case Instruction::Freeze:
    return operand(Operation.getOperand(0));
  case Instruction::Select:
    return formatv("{0} ? {1} : {2}", operand(Operation.getOperand(0)),
                   operand(Operation.getOperand(1)), operand(Operation.getOperand(2)));
  case Instruction::Alloca: {
    const auto &Room = cast<AllocaInst>(Operation);
    return formatv("ptr(__builtin_alloca({0} * {1}))", operand(Room.getArraySize()),
                   Names.layout().getTypeAllocSize(Room.getAllocatedType()).getFixedValue());
  }
  default:
    return std::nullopt;
  }
}

} // namespace unwarp::text
