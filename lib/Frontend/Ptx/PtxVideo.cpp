// The video instructions, which compute on the bytes or halves of words without overflow.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

struct Field {
  unsigned Position = 0, Width = 32;
};

Operand withoutSelector(Operand Selected) {
  Selected.Selector = {};
  return Selected;
}

/// What `.b2` or `.h1` selects.
Field selectedField(Instruction &Given, const Operand &Selected) {
  if (Selected.Selector.empty())
    return {};
  if (!is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, Selected.Selector))
    Given.fail("unsupported selector '." + Selected.Selector + "'");
  const unsigned Width = Selected.Selector[0] == 'b' ? 8 : 16;
  return {Width * (Selected.Selector.back() - '0') % 32, Width};
}

std::string readField(Instruction &Given, const Operand &Source, Field Part, bool IsSigned) {
  return formatv("@videoField({0}, {1}, {2}, {3})", Given.read(withoutSelector(Source), Word),
                 Part.Position, Part.Width, IsSigned);
}

std::string placeField(const std::string &Value, Field Part) {
  return formatv("((@U32({0}) & {1}u) << {2})", Value, ~0U >> (32 - Part.Width), Part.Position);
}

struct VideoOperation {
  /// The C++, over the two operands.
  std::string Format;
  bool Saturates = false;
  /// Of the result and the two operands.
  bool IsSigned[3] = {};

  std::string apply(const std::string &A, const std::string &B, unsigned Width) const {
    const std::string Value = "@S64(" + formatv(Format.c_str(), A, B).str() + ")";
    return Saturates ? formatv("@videoSaturate({0}, {1}, {2})", Value, Width, IsSigned[0]).str()
                     : Value;
  }
};

std::string takeOperationFormat(Instruction &Given, StringRef Name) {
  if (Name == "vset")
    return StringSwitch<const char *>(Given.takeOneOf({"eq", "ne", "lt", "le", "gt", "ge"}))
        .Case("eq", "{0} == {1}")
        .Case("ne", "{0} != {1}")
        .Case("lt", "{0} < {1}")
        .Case("le", "{0} <= {1}")
        .Case("gt", "{0} > {1}")
        .Case("ge", "{0} >= {1}")
        .Default("");
  if (Name == "vshl" || Name == "vshr")
    return std::string(Name == "vshl" ? "@shiftLeft" : "@shiftRight") +
           (Given.takeOneOf({"clamp", "wrap"}) == "wrap" ? "({0}, {1} & 31)"
                                                         : "({0}, ::min({1}, 32ll))");
  return StringSwitch<const char *>(Name)
      .Case("vadd", "{0} + {1}")
      .Case("vsub", "{0} - {1}")
      .Case("vabsdiff", "::llabs({0} - {1})")
      .Case("vavrg", "@videoAverage({0}, {1})")
      .Case("vmin", "::min({0}, {1})")
      .Case("vmax", "::max({0}, {1})")
      .Default("");
}

std::string scalarVideo(Instruction &Given, const VideoOperation &Operation) {
  const auto Source = [&](size_t Index) {
    const Operand &Selected = Given.operand(Index);
    return readField(Given, Selected, selectedField(Given, Selected), Operation.IsSigned[Index]);
  };
  const Field Target = selectedField(Given, Given.operand(0));
  std::string Result = Operation.apply(Source(1), Source(2), Target.Width);
  if (const StringRef Secondary = Given.takeOneOf({"add", "min", "max"}); !Secondary.empty())
    Result = formatv(Secondary == "add"   ? "{0} + {1}"
                     : Secondary == "min" ? "::min({0}, {1})"
                                          : "::max({0}, {1})",
                     Result, readField(Given, Given.operand(3), {}, Operation.IsSigned[0]));
  else if (Target.Width < 32)
    Result = formatv("{0} | ({1} & ~{2})", placeField(Result, Target), Given.read(3, Word),
                     placeField("-1", Target));
  return Given.write(withoutSelector(Given.operand(0)), "@U32(" + Result + ")");
}

/// A selector's digits number the fields of both operands, for the result's highest field first.
std::string packedVideo(Instruction &Given, const VideoOperation &Operation, unsigned Count) {
  const unsigned Width = 32 / Count;
  const auto Digits = [&](size_t Index, StringRef Default, unsigned Limit) {
    StringRef Selector = Given.operand(Index).Selector;
    if (Selector.empty())
      return Default;
    if (Selector.consume_front(Count == 2 ? "h" : "b") &&
        (Index == 0 || Selector.size() == Count) &&
        all_of(Selector, [&](char Digit) { return unsigned(Digit - '0') < Limit; }))
      return Selector;
    Given.fail("unsupported selector '." + Given.operand(Index).Selector + "'");
    return Default;
  };
  const auto Source = [&](size_t Index, unsigned Lane) {
    const StringRef Default = StringRef("76543210").take_back(Index * Count).take_front(Count);
    const unsigned Number = Digits(Index, Default, 2 * Count)[Count - 1 - Lane] - '0';
    return readField(Given, Given.operand(1 + Number / Count), {Number % Count * Width, Width},
                     Operation.IsSigned[Index]);
  };
  const bool Adds = Given.take("add");
  std::string Result, Kept = Given.read(3, Word);
  for (unsigned Lane = 0; Lane < Count; ++Lane) {
    if (!Digits(0, "3210", Count).contains(char('0' + Lane)))
      continue;
    const std::string Value = Operation.apply(Source(1, Lane), Source(2, Lane), Width);
    Result += (Adds ? Value : placeField(Value, {Lane * Width, Width})) + " + ";
    Kept += Adds ? "" : " & ~" + placeField("-1", {Lane * Width, Width});
  }
  return Given.write(withoutSelector(Given.operand(0)), "@U32(" + Result + "(" + Kept + "))");
}

std::string videoMultiplyAdd(Instruction &Given) {
  const auto IsNegated = [&](size_t Index) {
    return Given.operand(Index).Text == "-" && Given.operand(Index).Parts.size() == 1;
  };
  const auto IsSigned = [&](size_t Index) { return Given.type(Index).Is == Type::Signed; };
  const bool SignedSum = IsSigned(1) || IsSigned(2) || IsNegated(1) != IsNegated(2) || IsNegated(3);
  const auto Source = [&](size_t Index) {
    const Operand &Plain = IsNegated(Index) ? Given.operand(Index).Parts[0] : Given.operand(Index);
    return (IsNegated(Index) ? "- " : "") + readField(Given, Plain, selectedField(Given, Plain),
                                                      Index == 3 ? SignedSum : IsSigned(Index));
  };
  const int Shift = Given.take("shr7") ? 7 : Given.take("shr15") ? 15 : 0;
  return Given.write(0, formatv("@videoMultiplyAdd({0}, {1}, {2} + {3}, {4}, {5}, {6})", Source(1),
                                Source(2), Source(3), Given.take("po"), Shift, Given.take("sat"),
                                SignedSum));
}

} // namespace

std::optional<std::string> translateVideo(Instruction &Given) {
  StringRef Name = Given.opcode();
  if (Name == "vmad")
    return videoMultiplyAdd(Given);
  const unsigned Count = Name.consume_back("4") ? 4 : Name.consume_back("2") ? 2 : 1;
  VideoOperation Operation{takeOperationFormat(Given, Name)};
  if (Operation.Format.empty())
    return std::nullopt;
  Operation.Saturates = Given.take("sat");
  // A comparison names no type for its result.
  const size_t First = Name == "vset" ? 1 : 0;
  for (size_t Index = First; Index < 3; ++Index)
    Operation.IsSigned[Index] = Given.type(Index - First).Is == Type::Signed;
  return Count == 1 ? scalarVideo(Given, Operation) : packedVideo(Given, Operation, Count);
}

} // namespace unwarp::ptx
