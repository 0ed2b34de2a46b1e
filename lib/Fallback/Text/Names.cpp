#include "Fallback/Text/Names.h"

#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::text {

/// Whether it could be one of the names that the text makes up: `ptr`, `u32`, `v7`, `t2`.
static bool looksMadeUp(StringRef Name) {
  return Name == "ptr" || (StringRef("bstuv").contains(Name.front()) && Name.size() > 1 &&
                           all_of(Name.drop_front(), isDigit));
}

unsigned storedBits(const llvm::Type &Integer) {
  return std::max<unsigned>(8, PowerOf2Ceil(Integer.getIntegerBitWidth()));
}

std::string NameTable::claim(StringRef Wanted, StringSet<> &Scope) const {
  std::string Stem;
  for (const char Letter : Wanted.ltrim("_."))
    Stem += isAlnum(Letter) ? Letter : '_';
  if (Stem.empty() || isDigit(Stem.front()))
    Stem.insert(0, "unnamed");
  const clang::IdentifierTable &Words = Device.File.context().Idents;
  const auto IsFree = [&](const std::string &Name) {
    const auto Word = Words.find(Name);
    const bool IsSpecial = Word != Words.end() && Word->second &&
                           (Word->second->getTokenID() != clang::tok::identifier ||
                            Word->second->hadMacroDefinition());
    return !IsSpecial && !looksMadeUp(Name) && !Taken.contains(Name) && Scope.insert(Name).second;
  };
  std::string Name = Stem;
  // Counting from here keeps a thousand namesakes from taking quadratic time.
  for (size_t Number = Scope.size(); !IsFree(Name); ++Number)
    Name = Stem + "_" + utostr(Number);
  return Name;
}

const std::string &NameTable::global(const GlobalValue &Global) {
  std::unique_ptr<std::string> &Known = Globals[&Global];
  if (Known)
    return *Known;
  const auto *Declared = Device.declOf<clang::NamedDecl>(Global);
  const std::string Own = Declared ? Declared->getNameAsString() : Global.getName().str();
  if (Global.getName().starts_with(SymbolPrefix))
    Known = std::make_unique<std::string>(
        Global.isDeclaration() ? "::" + Own : claim(Own.substr(SymbolPrefix.size()), Taken));
  else // A name with C's linkage is the same in every namespace.
    Known = std::make_unique<std::string>(
        claim(Global.hasLocalLinkage() ? Own : "extern_" + Own, Taken));
  return *Known;
}

std::string NameTable::define(const std::string &Definition) {
  const auto [Known, IsNew] = Defined.try_emplace(Definition, "t" + utostr(Defined.size()));
  if (IsNew) {
    const auto [Before, After] = StringRef(Definition).split("{0}");
    Definitions += (Before + Known->second + After + ";\n").str();
  }
  return Known->second;
}

std::string NameTable::type(llvm::Type *Type) {
  switch (Type->getTypeID()) {
  case llvm::Type::VoidTyID:
    return "void";
  case llvm::Type::HalfTyID:
    return "_Float16";
  case llvm::Type::FloatTyID:
    return "float";
  case llvm::Type::DoubleTyID:
    return "double";
  case llvm::Type::X86_FP80TyID:
    return "long double";
  case llvm::Type::FP128TyID:
    return define("typedef float {0} __attribute__((mode(TF)))");
  case llvm::Type::PointerTyID:
    return "ptr";
  case llvm::Type::IntegerTyID:
    return Type->isIntegerTy(1)      ? "bool"
           : storedBits(*Type) > 128 ? ""
                                     : "u" + utostr(storedBits(*Type));
  case llvm::Type::ArrayTyID:
    return define("struct {0} { " + type(Type->getArrayElementType()) + " e[" +
                  utostr(Type->getArrayNumElements()) + "]; }");
  case llvm::Type::FixedVectorTyID:
    return define("typedef " + type(Type->getScalarType()) + " {0} __attribute__((vector_size(" +
                  utostr(layout().getTypeAllocSize(Type)) + ")))");
  case llvm::Type::StructTyID: {
    std::string Fields;
    for (const auto [Index, Field] : enumerate(Type->subtypes()))
      Fields += formatv(" {0} f{1};", type(Field), Index);
    const bool IsPacked = cast<StructType>(Type)->isPacked();
    return define((IsPacked ? "struct __attribute__((packed)) {0} {" : "struct {0} {") + Fields +
                  " }");
  }
  default:
    return "";
  }
}

std::string NameTable::unaligned(llvm::Type *Type) {
  return define("typedef " + type(Type) + " {0} __attribute__((aligned(1)))");
}

std::string NameTable::inMemory(uint64_t Size, Align Alignment) {
  // A field that is not aligned keeps even a small one out of registers.
  const std::string Fields = Size < 3 ? "char e[" + utostr(Size) + "];"
                                      : "char a; short b; char e[" + utostr(Size - 3) + "];";
  return define("struct __attribute__((packed, aligned(" + utostr(Alignment.value()) +
                "))) {0} { " + Fields + " }");
}

std::string NameTable::parameter(FunctionType &Signature, AttributeList Marks, unsigned Index) {
  if (llvm::Type *Copied = Marks.getParamByValType(Index))
    return inMemory(layout().getTypeAllocSize(Copied), Marks.getParamAlignment(Index).valueOrOne());
  llvm::Type *Type = Signature.getParamType(Index);
  return Marks.hasParamAttr(Index, Attribute::SExt) ? "s" + utostr(storedBits(*Type)) : type(Type);
}

std::string NameTable::signature(FunctionType &Signature, AttributeList Marks,
                                 const Twine &Declarator, ArrayRef<std::string> Names) {
  SmallVector<std::string> Parameters;
  for (unsigned Index = 0; Index < Signature.getNumParams(); ++Index)
    Parameters.push_back(parameter(Signature, Marks, Index) +
                         (Names.empty() ? "" : " " + Names[Index]));
  if (Signature.isVarArg())
    Parameters.emplace_back("...");
  return (type(Signature.getReturnType()) + " " + Declarator + "(" + join(Parameters, ", ") + ")")
      .str();
}

} // namespace unwarp::text
