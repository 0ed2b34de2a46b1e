// Calls, intrinsics and atomics.
#include "Fallback/Text/Expressions.h"
#include "Fallback/Text/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp {

std::string mathFunctionOf(const Function &Intrinsic) {
  const StringRef Base = Intrinsic::getBaseName(Intrinsic.getIntrinsicID()).split('.').second;
  constexpr StringLiteral Same =
      "acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp llrint "
      "llround log log10 log2 lrint lround nearbyint pow powi rint round roundeven sin sinh sqrt "
      "tan "
      "tanh trunc";
  const StringRef Name = StringSwitch<StringRef>(Base)
                             .Case("minnum", "fmin")
                             .Case("maxnum", "fmax")
                             .Case("fmuladd", "fma")
                             .Default(is_contained(split(Same, ' '), Base) ? Base : "");
  const llvm::Type *Real = Name.empty() ? nullptr : Intrinsic.getArg(0)->getType();
  if (!Real || Real->isVectorTy())
    return "";
  return Name.str() + (Real->isFloatTy() ? "f" : Real->isDoubleTy() ? "" : "l");
}

namespace text {

static std::string orderOf(AtomicOrdering Order) {
  constexpr StringLiteral Names[] = {"RELAXED", "CONSUME", "ACQUIRE",
                                     "RELEASE", "ACQ_REL", "SEQ_CST"};
  return ("__ATOMIC_" + Names[static_cast<int>(toCABI(Order))]).str();
}

ExpressionPrinter::Text ExpressionPrinter::atomic(const Instruction &Operation) {
  if (const auto *Fence = dyn_cast<FenceInst>(&Operation))
    return formatv("__atomic_{0}_fence({1})",
                   Fence->getSyncScopeID() == SyncScope::SingleThread ? "signal" : "thread",
                   orderOf(Fence->getOrdering()));
  const auto Address = [&](unsigned Index, llvm::Type *Type) {
    return "(" + Names.type(Type) + " *)" + operand(Operation.getOperand(Index));
  };
  if (const auto *Load = dyn_cast<LoadInst>(&Operation))
    return formatv("::unwarp::text::loadAtomic({0}, {1})", Address(0, Load->getType()),
                   orderOf(Load->getOrdering()));
  if (const auto *Store = dyn_cast<StoreInst>(&Operation))
    return formatv("::unwarp::text::storeAtomic({0}, {1}, {2})",
                   Address(1, Store->getValueOperand()->getType()),
                   operand(Store->getValueOperand()), orderOf(Store->getOrdering()));
  const std::string Target = Address(0, Operation.getOperand(1)->getType());
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Operation))
    return formatv("::unwarp::text::compareAndSwap<{0}>({1}, {2}, {3})",
                   Names.type(Swap->getType()), Target, operand(Swap->getCompareOperand()),
                   operand(Swap->getNewValOperand()));
  const auto &Update = cast<AtomicRMWInst>(Operation);
  const StringRef Name = AtomicRMWInst::getOperationName(Update.getOperation());
  if (!is_contained({"xchg", "add", "sub", "and", "or", "xor", "nand"}, Name))
    return std::nullopt;
  return formatv("__atomic_{0}({1}, {2}, {3})",
                 Name == "xchg" ? "exchange_n" : "fetch_" + Name.str(), Target,
                 operand(Update.getValOperand()), orderOf(Update.getOrdering()));
}

ExpressionPrinter::Text ExpressionPrinter::integerIntrinsic(const CallInst &Call) {
  const Value *First = Call.getArgOperand(0);
  llvm::Type &Type = *First->getType();
  if (!Type.isIntegerTy() || Type.getIntegerBitWidth() > 64)
    return std::nullopt;
  const auto [Name, Variant] =
      Intrinsic::getBaseName(Call.getIntrinsicID()).split('.').second.split('.');
  if (Variant == "with.overflow") {
    const auto Operand = [&](unsigned Index) {
      return Name.starts_with("s") ? asSigned(Call.getArgOperand(Index))
                                   : operand(Call.getArgOperand(Index));
    };
    return formatv("({{ {0} v0; v0.f1 = __builtin_{1}_overflow({2}, {3}, ({4}{5} *)&v0.f0); v0; })",
                   Names.type(Call.getType()), Name.drop_front(), Operand(0), Operand(1),
                   Name.front(), storedBits(Type));
  }
  if (!Variant.empty() || !is_contained({"abs", "bitreverse", "bswap", "ctlz", "ctpop", "cttz",
                                         "fshl", "fshr", "smax", "smin", "umax", "umin"},
                                        Name))
    return std::nullopt;
  SmallVector<std::string> Arguments;
  for (const Value *Argument : Call.args())
    if (Argument->getType() == &Type)
      Arguments.push_back(operand(Argument));
  return formatv("::unwarp::text::{0}<{1}>({2})", Name, Names.type(&Type), join(Arguments, ", "));
}

ExpressionPrinter::Text ExpressionPrinter::intrinsic(const CallInst &Call) {
  const auto Builtin = [&](const Twine &Name, unsigned Count) {
    SmallVector<std::string> Arguments;
    for (unsigned Index = 0; Index < Count; ++Index)
      Arguments.push_back(operand(Call.getArgOperand(Index)));
    return (Name + "(" + join(Arguments, ", ") + ")").str();
  };
  if (const auto *Bytes = dyn_cast<MemIntrinsic>(&Call))
    return Builtin(isa<MemSetInst>(Bytes) ? "__builtin_memset" : "__builtin_memmove", 3);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::threadlocal_address:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
    return operand(Call.getArgOperand(0));
  case Intrinsic::is_constant:
  case Intrinsic::stacksave:
  case Intrinsic::invariant_start:
    return Names.type(Call.getType()) + "{}";
  case Intrinsic::objectsize:
    return operand(ConstantInt::getSigned(
        Call.getType(), cast<ConstantInt>(Call.getArgOperand(1))->isOne() ? 0 : -1));
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    return "__builtin_trap()";
  case Intrinsic::is_fpclass:
    return Builtin("::unwarp::text::isOfClass", 2);
  case Intrinsic::fma:
    return Builtin("::unwarp::text::fused", 3);
  case Intrinsic::frexp:
  case Intrinsic::modf:
  case Intrinsic::sincos:
    return Builtin(
        "::unwarp::text::" + Intrinsic::getBaseName(Call.getIntrinsicID()).split('.').second + "<" +
            Names.type(Call.getType()) + ">",
        1);
  default:
    break;
  }
  if (const std::string Name = mathFunctionOf(*Call.getCalledFunction()); !Name.empty())
    return "(" + Names.type(Call.getType()) + ")" + Builtin("__builtin_" + Name, Call.arg_size());
  return Call.arg_empty() ? std::nullopt : integerIntrinsic(Call);
}

ExpressionPrinter::Text ExpressionPrinter::call(const CallInst &Call) {
  if (isa<IntrinsicInst>(Call))
    return intrinsic(Call);
  // Without instructions, it only keeps the optimizer from seeing through something.
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (!Assembly->getAsmString().trim().empty())
      return std::nullopt;
    if (Call.getType()->isVoidTy())
      return R"(__asm__ volatile("" ::: "memory"))";
    if (Call.arg_size() != 1 || Call.getArgOperand(0)->getType() != Call.getType())
      return std::nullopt;
    return "::unwarp::text::opaque(" + operand(Call.getArgOperand(0)) + ")";
  }

  FunctionType &Signature = *Call.getFunctionType();
  SmallVector<std::string> Arguments;
  for (const auto [Index, Argument] : enumerate(Call.args()))
    Arguments.push_back(
        (Call.isByValArgument(Index)
             ? "*(" + Names.parameter(Signature, Call.getAttributes(), Index) + " *)"
             : "") +
        operand(Argument));
  const Function *Callee = Call.getCalledFunction();
  const std::string Target = Callee
                                 ? Names.global(*Callee)
                                 : "((" + Names.signature(Signature, Call.getAttributes(), "(*)") +
                                       ")" + operand(Call.getCalledOperand()) + ")";
  return Target + "(" + join(Arguments, ", ") + ")";
}

} // namespace text
} // namespace unwarp
