#include "Fallback/Text/Text.h"

#include "Fallback/Text/Expressions.h"
#include "Fallback/Text/Functions.h"
#include "Support/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::text {
namespace {

/// A variable's first value: bytes, and among them the addresses that only the linker knows.
struct Image {
  std::string Bytes;
  std::vector<std::pair<uint64_t, const Constant *>> Addresses;
};

void serialize(const Constant &Value, uint64_t Offset, const DataLayout &Layout, Image &Out) {
  llvm::Type *Type = Value.getType();
  if (Value.isNullValue() || isa<UndefValue>(Value))
    return;
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&Value)) {
    copy(Data->getRawDataValues(), Out.Bytes.begin() + Offset);
  } else if (Type->isAggregateType() || Type->isVectorTy()) {
    auto *Record = dyn_cast<StructType>(Type);
    for (unsigned Index = 0; const Constant *Part = Value.getAggregateElement(Index); ++Index)
      serialize(*Part,
                Offset + (Record ? Layout.getStructLayout(Record)->getElementOffset(Index)
                                 : Layout.getTypeAllocSize(Part->getType()) * Index),
                Layout, Out);
  } else if (isa<ConstantInt, ConstantFP>(Value)) {
    const APInt Bits = isa<ConstantInt>(Value)
                           ? cast<ConstantInt>(Value).getValue()
                           : cast<ConstantFP>(Value).getValue().bitcastToAPInt();
    StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(&Out.Bytes[Offset]),
                     Layout.getTypeStoreSize(Type));
  } else {
    Out.Addresses.emplace_back(Offset, &Value);
  }
}

std::string bytesText(StringRef Bytes) {
  const StringRef Used = Bytes.rtrim('\0');
  if (Used.size() < Bytes.size() &&
      all_of(Used, [](char Letter) { return isPrint(Letter) || isSpace(Letter); }))
    return stringLiteral(Used);
  return "{" + join(map_range(Used.bytes(), [](uint8_t Byte) { return utostr(Byte); }), ",") + "}";
}

std::string labelOf(const GlobalValue &Global) {
  return " __asm__(" + stringLiteral(GlobalValue::dropLLVMManglingEscape(Global.getName())) + ")";
}

class ModulePrinter {
public:
  ModulePrinter(const DeviceModule &Device, Diagnostics &Report)
      : Device(Device), Report(Report), Names(Device), Constants(Names) {}

  std::string print() {
    // Functions keep their own names, where a variable wants the same.
    for (const GlobalValue &Each : Device.IR->global_values())
      if (!isa<Function>(Each) || !cast<Function>(Each).isIntrinsic())
        Names.global(Each);
    for (const GlobalVariable &Each : Device.IR->globals())
      addVariable(Each);
    for (const Function &Each : *Device.IR)
      if (!Each.isIntrinsic())
        addFunction(Each);
    return "#include <unwarp/text.h>\n" + Imports +
           "UNWARP_BEGIN_TEXT\nnamespace unwarp_fallback {\n" + Names.definitions() + Declarations +
           Variables + Functions + "#line 1 \"<unwarp>\"\n} // namespace unwarp_fallback\n" +
           Exports + "UNWARP_END_TEXT\n";
  }

private:
  /// Returns the variable's type, and its initializer with the `=`.
  std::pair<std::string, std::string> contentsOf(const GlobalVariable &Variable) {
    const uint64_t Size =
        std::max<uint64_t>(Names.layout().getTypeAllocSize(Variable.getValueType()), 1);
    if (Variable.isDeclaration() || Variable.getInitializer()->isNullValue())
      return {Names.define("struct {0} { u8 e[" + utostr(Size) + "]; }"), " = {}"};
    Image First{std::string(Size, '\0'), {}};
    serialize(*Variable.getInitializer(), 0, Names.layout(), First);
    std::string Fields;
    SmallVector<std::string> Values;
    uint64_t Done = 0;
    const auto AddBytes = [&](uint64_t End) {
      if (End == Done)
        return;
      Fields += formatv(" u8 f{0}[{1}];", Values.size(), End - Done);
      Values.push_back(bytesText(StringRef(First.Bytes).slice(Done, End)));
    };
    for (const auto &[Offset, Address] : First.Addresses) {
      AddBytes(Offset);
      Fields += formatv(" {0} f{1};", Names.type(Address->getType()), Values.size());
      Values.push_back(Constants.operand(Address));
      Done = Offset + Names.layout().getTypeStoreSize(Address->getType());
    }
    AddBytes(Size);
    return {Names.define("struct __attribute__((packed)) {0} {" + Fields + " }"),
            " = {" + join(Values, ", ") + "}"};
  }

  void addVariable(const GlobalVariable &Variable) {
    const StringRef Symbol = Variable.getName();
    if (Symbol.starts_with(SymbolPrefix) && Variable.isDeclaration()) {
      Imports += formatv("UNWARP_DECLARE_{0}({1})\n",
                         Variable.getValueType()->isPointerTy() ? "ADDRESS" : "KERNEL", Symbol);
      return;
    }
    const auto [Type, Value] = contentsOf(Variable);
    const std::string &Name = Names.global(Variable);
    if (Symbol.starts_with(SymbolPrefix)) {
      Variables +=
          formatv("const ptr {0} = {1};\n", Name, Constants.operand(Variable.getInitializer()));
      // Without optimization, a copy of a cast address is made only after it has been registered.
      const auto *Target = dyn_cast<GlobalVariable>(Variable.getInitializer());
      Exports += formatv("UNWARP_OFFER({0}, {1}unwarp_fallback::{2})\n", Symbol, Target ? "&" : "",
                         Target ? Names.global(*Target) : Name);
      return;
    }
    const std::string Declarator =
        formatv("{0}{1}{2} {3}", Variable.isThreadLocal() ? "__thread " : "",
                Variable.isConstant() ? "const " : "", Type, Name);
    const std::string Attributes =
        formatv(" __attribute__((aligned({0}){1}{2}))",
                Variable.getPointerAlignment(Names.layout()).value(),
                Variable.isWeakForLinker() ? ", weak" : "",
                Variable.getThreadLocalMode() == GlobalValue::InitialExecTLSModel
                    ? ", tls_model(\"initial-exec\")"
                    : "");
    if (Variable.hasLocalLinkage()) {
      Declarations += "namespace { extern " + Declarator + Attributes + "; }\n";
      Variables += "namespace { " + Declarator + Attributes + Value + "; }\n";
      return;
    }
    Declarations += "extern \"C\" " + Declarator + labelOf(Variable) + Attributes + ";\n";
    if (!Variable.isDeclaration())
      Variables += Declarator + Attributes + Value + ";\n";
  }

  void addFunction(const Function &Each) {
    const bool IsOwn = Each.hasLocalLinkage() || Each.getName().starts_with(SymbolPrefix);
    Declarations +=
        specifiersOf(Each, Device) +
        Names.signature(*Each.getFunctionType(), Each.getAttributes(), Names.global(Each)) +
        (IsOwn ? "" : labelOf(Each)) + ";\n";
    if (!Each.isDeclaration())
      Functions += printFunction(Each, Device, Names, Report);
    if (Each.getName().starts_with(SymbolPrefix))
      Exports +=
          formatv("UNWARP_EXPORT({0}, unwarp_fallback::{1})\n", Each.getName(), Names.global(Each));
  }

  const DeviceModule &Device;
  Diagnostics &Report;
  NameTable Names;
  ExpressionPrinter Constants;
  std::string Imports, Declarations, Variables, Functions, Exports;
};

} // namespace
} // namespace unwarp::text

std::string unwarp::printAsCxx(const DeviceModule &Device, Diagnostics &Report) {
  return text::ModulePrinter(Device, Report).print();
}
