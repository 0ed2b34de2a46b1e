#include "Emit/Types.h"

#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

TypePrinter::TypePrinter() {
  for (const char *Namespace : {"lanes", "gpu", "simd", "math"})
    RecordNames.claim(Namespace);
}

static std::string scalarName(const Type *Ty) {
  if (Ty->isFloat())
    return Ty->Size == 4 ? "float" : "double";
  if (!Ty->isInt())
    return Ty->isBool() ? "bool" : "void";
  static constexpr const char *Signed[] = {"signed char", "short", "int", "long"};
  static constexpr const char *Unsigned[] = {"unsigned char", "unsigned short", "unsigned",
                                             "unsigned long"};
  return (Ty->Signed ? Signed : Unsigned)[llvm::Log2_64(Ty->Size)];
}

std::string TypePrinter::declare(const Type *Ty, const std::string &Name) {
  if (Ty->isPointer())
    return declare(Ty->Element, "*" + Name);
  if (Ty->isArray()) {
    const bool Binds = !Name.empty() && (Name.front() == '*' || Name.front() == '&');
    return declare(Ty->Element, (Binds ? "(" + Name + ")" : Name) + "[" +
                                    (Ty->count() ? std::to_string(Ty->count()) : "") + "]");
  }
  // `struct` lets a variable have the same name.
  const std::string Base =
      Ty->Kind == TypeKind::Record ? "struct " + standIn(Ty).Name : scalarName(Ty);
  return Name.empty() || Name.front() == '[' ? Base + Name : Base + " " + Name;
}

TypePrinter::StandIn &TypePrinter::standIn(const Type *Record) {
  std::unique_ptr<StandIn> &Known = Records[Record];
  if (!Known) {
    Known = std::make_unique<StandIn>();
    Known->Name = RecordNames.claim(Record->Name);
    Known->MemberNames.claim(Known->Name);
  }
  return *Known;
}

std::string TypePrinter::member(const Expr *Field) {
  const Type *Record = Field->arg(0)->Ty->Element;
  const Type *Ty = Field->Ty->Element;
  const uint64_t Offset = Field->Bits;
  if (Record->Kind != TypeKind::Record || Ty->Size == 0 || Ty == Record ||
      Offset % Ty->Align != 0 || Ty->Align > Record->Align || Offset + Ty->Size > Record->Size)
    return {};
  StandIn &Own = standIn(Record);
  for (const auto &[Start, Other] : Own.Members)
    if (Start < Offset + Ty->Size && Offset < Start + Other.Ty->Size)
      return Start == Offset && Other.Ty == Ty ? Other.Name : "";
  declare(Ty);
  return (Own.Members[Offset] = {Ty, Own.MemberNames.claim(Field->Text)}).Name;
}

void TypePrinter::define(const Type *Ty, std::string &Out) {
  while (Ty->isArray())
    Ty = Ty->Element;
  if (Ty->Kind != TypeKind::Record || std::exchange(standIn(Ty).Defined, true))
    return;
  StandIn &Own = standIn(Ty);
  std::string Text = "struct " + Own.Name + " {\n";
  uint64_t End = 0;
  const auto SkipTo = [&](uint64_t Offset) {
    if (Offset > End)
      Text += llvm::formatv("  char {0}[{1}];\n", Own.MemberNames.claim("other"), Offset - End);
  };
  for (const auto &[Offset, Field] : Own.Members) {
    define(Field.Ty, Out);
    SkipTo(Offset);
    Text += "  " + declare(Field.Ty, Field.Name) + ";\n";
    End = Offset + Field.Ty->Size;
  }
  SkipTo(Ty->Size);
  Out += Text + "};\n";
}

std::string TypePrinter::definitions() {
  std::string Declared;
  std::string Defined;
  // Otherwise `struct T *` would name the user's own T.
  for (const auto &[Record, Own] : Records)
    Declared += "struct " + Own->Name + ";\n";
  for (const auto &Entry : Records)
    define(Entry.first, Defined);
  return Records.empty() ? "" : Declared + Defined + "\n";
}

std::string vectorTypeOf(const Type *Ty) {
  if (Ty->isBool())
    return "simd::Mask";
  if (Ty->isFloat())
    return Ty->Size == 4 ? "simd::Floats" : "simd::Doubles";
  if (Ty->Size == 8)
    return Ty->Signed ? "simd::Longs" : "simd::Ulongs";
  return Ty->Signed ? "simd::Ints" : "simd::Uints";
}

std::string readLane(const Type *Ty, const std::string &Array, const std::string &Lane,
                     TypePrinter &Types) {
  return llvm::formatv("simd::{0}({1}, {2})",
                       Ty->isBool() ? "test" : "get<" + Types.declare(Ty) + ">", Array, Lane);
}

std::string writeLane(const Type *Ty, const std::string &Array, const std::string &Lane,
                      const std::string &Value, TypePrinter &Types) {
  return llvm::formatv("simd::{0}({1}, {2}, {3});",
                       Ty->isBool() ? "set" : "put<" + Types.declare(Ty) + ">", Array, Lane, Value);
}

} // namespace unwarp
