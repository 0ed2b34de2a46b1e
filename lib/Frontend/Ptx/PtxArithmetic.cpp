// The instructions that compute a value from their operands alone.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

struct Rule {
  StringRef Name, Classes, Operands, Code;
};

constexpr Rule Rules[] = {
#define PTX_RULE(Name, Classes, Operands, Code) {Name, Classes, Operands, Code},
#include "Frontend/Ptx/PtxArithmetic.def"
};

bool takeIfFits(Instruction &Given, const Rule &Tried) {
  const auto [Opcode, Rest] = Tried.Name.split('.');
  if (Opcode != Given.opcode() ||
      Given.types().size() != (Tried.Operands.contains('S') ? 2U : 1U) ||
      !Tried.Classes.contains(Given.type().Is) || Given.type().Width == 8)
    return false;
  SmallVector<StringRef> Required;
  Rest.split(Required, '.', -1, /*KeepEmpty=*/false);
  return all_of(Required, [&](StringRef Modifier) { return Given.has(Modifier); }) &&
         all_of(Required, [&](StringRef Modifier) { return Given.take(Modifier); });
}

Type typeOfOperand(Instruction &Given, char Letter) {
  if (Letter == 'U' || Letter == 'P')
    return Letter == 'U' ? Word : Flag;
  Type Named = Given.type(Letter == 'S');
  if (Letter == 'W' && (Named.Width *= 2) > 64)
    Given.unknown();
  return Named;
}

std::string applyRule(Instruction &Given, const Rule &Found) {
  std::string Rounding = Found.Code.contains("$R") ? Given.takeRounding() : "";
  if (Given.type().Is == Type::Half && Given.opcode() == "fma")
    Rounding = "::unwarp::rounding::ToOdd";
  else if (Rounding.empty())
    Rounding = "::unwarp::rounding::ToNearest";
  const auto Expand = [&](unsigned Part) {
    std::string Code;
    for (size_t At = 0; At < Found.Code.size(); ++At) {
      if (Found.Code[At] != '$') {
        Code += Found.Code[At];
      } else if (const char Key = Found.Code[++At]; isDigit(Key)) {
        Code += Given.readValue(Given.operand(Key - '0'),
                                typeOfOperand(Given, Found.Operands[Key - '0']), Part);
      } else {
        Code += Key == 'R' ? Rounding : Given.around().carryFlag(/*Reads=*/Key == 'C');
      }
    }
    return Code;
  };
  return Given.write(0, Given.finish(typeOfOperand(Given, Found.Operands[0]), Expand));
}

/// The format of the comparison's C++, over its two operands.
const char *takeRelation(Instruction &Given, Type Compared) {
  const StringRef Name =
      Given.takeOneOf({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu",
                       "ltu", "leu", "gtu", "geu", "num", "nan"});
  if (Name.empty())
    Given.unknown();
  return StringSwitch<const char *>(Name)
      .Case("ne", Compared.isInteger() ? "{0} != {1}" : "{0} < {1} || {0} > {1}")
      .Cases({"lt", "lo"}, "{0} < {1}")
      .Cases({"le", "ls"}, "{0} <= {1}")
      .Cases({"gt", "hi"}, "{0} > {1}")
      .Cases({"ge", "hs"}, "{0} >= {1}")
      .Case("equ", "!({0} < {1} || {0} > {1})")
      .Case("neu", "{0} != {1}")
      .Case("ltu", "!({0} >= {1})")
      .Case("leu", "!({0} > {1})")
      .Case("gtu", "!({0} <= {1})")
      .Case("geu", "!({0} < {1})")
      .Case("num", "{0} <= {1} || {0} > {1}")
      .Case("nan", "!({0} <= {1} || {0} > {1})")
      .Default("{0} == {1}");
}

/// `setp` and `set`
std::string comparison(Instruction &Given) {
  const bool SetsPredicates = Given.opcode() == "setp";
  const Type Compared = Given.type(SetsPredicates ? 0 : 1);
  const char *Relation = takeRelation(Given, Compared);
  const StringRef Combination = Given.takeOneOf({"and", "or", "xor"});
  const auto Test = [&](unsigned Part, bool Negated) {
    const std::string Plain = (Negated ? "!(" : "(") +
                              formatv(Relation, Given.readValue(Given.operand(1), Compared, Part),
                                      Given.readValue(Given.operand(2), Compared, Part))
                                  .str() +
                              ")";
    if (Combination.empty())
      return Plain;
    const char *Operator = Combination == "and" ? " && " : Combination == "or" ? " || " : " != ";
    return "((" + Plain + ")" + Operator + Given.read(3, Flag) + ")";
  };

  if (!SetsPredicates) {
    const Type Result = Given.type();
    if (Result.isInteger() && Compared.count() == 2)
      return Given.write(0, formatv("({0} ? 0xffffu : 0) | ({1} ? 0xffff0000u : 0)", Test(0, false),
                                    Test(1, false)));
    return Given.write(0, Given.finish(Result, [&](unsigned Part) {
      return Test(Part, false) + (Result.isInteger() ? " ? -1 : 0" : " ? 1.0f : 0.0f");
    }));
  }
  const Operand &Target = Given.operand(0);
  if (Target.Is != Operand::Pair)
    return Given.write(Target, Test(0, false));
  // The second result is the other half's, or else the opposite.
  const std::string Second = Compared.count() == 2 ? Test(1, false) : Test(0, true);
  return "{ const bool __second = " + Second + "; " + Given.write(Target.Parts[0], Test(0, false)) +
         Given.write(Target.Parts[1], "__second") + " }";
}

std::string conversion(Instruction &Given) {
  const Type To = Given.type(0);
  const Type From = Given.type(1);
  const auto Source = [&](size_t Index) { return Given.readValue(Given.operand(Index), From); };
  if (To.Is == Type::Predicate || From.Is == Type::Predicate || From.Is == Type::Tensor ||
      From.count() != 1)
    return Given.unknown();
  if (To.Is == Type::Tensor && Given.take("rna"))
    return Given.write(0, "::unwarp::narrow::toTensorFloat(" + Source(1) + ")");
  if (To.isInteger() && From.isInteger())
    return Given.write(0,
                       formatv(Given.take("sat") ? "@saturate<{0}>({1})" : "static_cast<{0}>({1})",
                               To.spelling(), Source(1)));

  const std::string Whole = From.isInteger() ? "" : Given.takeRounding("i");
  if (To.isInteger()) {
    Given.take("sat"); // These always do.
    return Whole.empty() ? Given.unknown()
                         : Given.write(0, formatv("::unwarp::rounding::toInteger<{0}>({1}, {2})",
                                                  To.spelling(), Source(1), Whole));
  }
  std::string Rounding = Given.takeRounding();
  if (Rounding.empty())
    Rounding = "::unwarp::rounding::ToNearest";
  const auto Convert = [&](unsigned Part) -> std::string {
    // The first source of a pair goes in its upper half.
    std::string Value = Source(To.count() - Part);
    if (!Whole.empty())
      Value = formatv("::unwarp::rounding::toWhole({0}, {1})", Value, Whole);
    if (To.Is == Type::Half)
      return "::unwarp::narrow::forNarrowing(" + Value + ")";
    return formatv("::unwarp::rounding::convert<{0}>({1}, {2})", To.spelling(), Value, Rounding);
  };
  return To.Is == Type::Tensor ? Given.unknown()
                               : Given.write(0, Given.finish(To, Convert, Rounding));
}

/// A field of a video instruction's operand. Selectors such as `.b2` and `.h1` narrow it.
std::string videoOperand(Instruction &Given, size_t Index, unsigned Position, unsigned Width) {
  Operand Whole = Given.operand(Index);
  if (Width == 32 && is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, Whole.Selector)) {
    Width = Whole.Selector[0] == 'b' ? 8 : 16;
    Position = Width * (Whole.Selector[1] - '0');
    Whole.Selector = {};
  }
  return formatv("@videoField({0}, {1}, {2}, {3})", Given.read(Whole, Word), Position, Width,
                 Given.type(Index).Is == Type::Signed);
}

std::optional<std::string> video(Instruction &Given) {
  StringRef Name = Given.opcode();
  const unsigned Width = Name.consume_back("4") ? 8 : Name.consume_back("2") ? 16 : 32;
  const char *Operation = StringSwitch<const char *>(Name)
                              .Case("vadd", "{0} + {1}")
                              .Case("vsub", "{0} - {1}")
                              .Case("vabsdiff", "::llabs({0} - {1})")
                              .Case("vmin", "::min({0}, {1})")
                              .Case("vmax", "::max({0}, {1})")
                              .Case("vshl", "@shiftLeft({0}, {1})")
                              .Case("vshr", "@shiftRight({0}, {1})")
                              .Default(nullptr);
  if (!Operation)
    return std::nullopt;
  const StringRef Limit = Name.starts_with("vsh") ? Given.takeOneOf({"clamp", "wrap"}) : "";
  const bool Saturates = Given.take("sat");
  const bool IsSigned = Given.type().Is == Type::Signed;
  const StringRef Secondary =
      Width == 32 ? Given.takeOneOf({"add", "min", "max"}) : Given.takeOneOf({"add"});

  std::string Result;
  for (unsigned Position = 0; Position < 32; Position += Width) {
    std::string Second = videoOperand(Given, 2, Position, Width);
    if (!Limit.empty())
      Second = formatv(Limit == "wrap" ? "{0} & 31" : "::min({0}, 32ll)", Second);
    std::string Field =
        "(" + formatv(Operation, videoOperand(Given, 1, Position, Width), Second).str() + ")";
    if (Saturates)
      Field = formatv("@videoSaturate({0}, {1}, {2})", Field, Width, IsSigned);
    if (Secondary.empty())
      Field = formatv("(({0} & {1}u) << {2})", Field, ~0U >> (32 - Width), Position);
    Result += (Position ? " + " : "") + Field;
  }
  // The packed forms always have a last operand, though they read it only to add to it.
  if (Width < 32 || !Secondary.empty()) {
    const std::string Last = formatv("@videoField({0}, 0, 32, {1})", Given.read(3, Word), IsSigned);
    if (!Secondary.empty())
      Result = Secondary == "add" ? Result + " + " + Last
                                  : formatv("::{0}({1}, {2})", Secondary, Result, Last).str();
  }
  return Given.write(0, "@U32(" + Result + ")");
}

} // namespace

std::optional<std::string> translateArithmetic(Instruction &Given) {
  if (Given.opcode() == "setp" || Given.opcode() == "set")
    return comparison(Given);
  if (Given.opcode() == "cvt")
    return conversion(Given);
  for (const Rule &Tried : Rules)
    if (takeIfFits(Given, Tried))
      return applyRule(Given, Tried);
  return video(Given);
}

} // namespace unwarp::ptx
