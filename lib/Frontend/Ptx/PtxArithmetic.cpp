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
      !Tried.Classes.contains(Given.type().Is) || Given.type().Width == 8 ||
      Given.type().Width > 64)
    return false;
  SmallVector<StringRef> Required;
  Rest.split(Required, '.', -1, /*KeepEmpty=*/false);
  return all_of(Required, [&](StringRef Modifier) { return Given.has(Modifier); }) &&
         Given.takeAll(Required);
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
        const char Letter = Found.Operands[Key - '0'];
        const Operand &Source = Given.operand(Key - '0');
        Code += Letter == 'M' ? Given.read(Source, Given.type())
                              : Given.readValue(Source, typeOfOperand(Given, Letter), Part);
      } else {
        Code += Key == 'R' ? Rounding : Given.around().carryFlag(/*Reads=*/Key == 'C');
      }
    }
    return Code;
  };
  if (Found.Operands[0] == 'M')
    return Given.write(0, Given.type().spelling() + "(" + Expand(0) + ")");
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

/// The form of `lop3` that also sets a predicate.
std::string lookUpAndTest(Instruction &Given) {
  const Operand &Target = Given.operand(0);
  if (Target.Is != Operand::Pair)
    return Given.fail("expected two results");
  const std::string Test = Given.take("and") ? " && " : Given.take("or") ? " || " : "";
  return formatv("{{ const @U32 __bits = @lookUpBits({0}, {1}, {2}, {3}); {4} {5} }",
                 Given.read(1, Word), Given.read(2, Word), Given.read(3, Word), Given.read(4, Word),
                 Given.write(Target.Parts[1], "__bits != 0" + Test + Given.read(5, Flag)),
                 Given.write(Target.Parts[0], "__bits"));
}

} // namespace

std::optional<std::string> translateArithmetic(Instruction &Given) {
  if (Given.opcode() == "setp" || Given.opcode() == "set")
    return comparison(Given);
  if (Given.opcode() == "lop3" && (Given.has("and") || Given.has("or")))
    return lookUpAndTest(Given);
  for (const Rule &Tried : Rules)
    if (takeIfFits(Given, Tried))
      return applyRule(Given, Tried);
  return std::nullopt;
}

} // namespace unwarp::ptx
