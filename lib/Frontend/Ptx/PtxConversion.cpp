// The forms of `cvt`.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

constexpr llvm::StringLiteral ToNearest = "::unwarp::rounding::ToNearest";

std::string packIntegers(Instruction &Given) {
  const SmallVector<StringRef> Names = Given.takeInOrder({"u4", "s4", "u2", "s2"});
  unsigned Bits = 0;
  if (!Given.take("sat") || Names.size() < 2 || Names[0].drop_front().getAsInteger(10, Bits) ||
      Bits > 16)
    return Given.unknown();
  constexpr Type Signed{Type::Signed, 32};
  return Given.write(0, formatv("@packSaturated({0}, {1}, {2}, {3}, {4})", Given.read(1, Signed),
                                Given.read(2, Signed), Bits == 16 ? "0" : Given.read(3, Word), Bits,
                                Names[0][0] == 's'));
}

/// To and from pairs of 8-bit formats.
std::string convertBytes(Instruction &Given, StringRef Pair) {
  const std::string Format = "::unwarp::narrow::" + Pair.drop_back(2).upper();
  const Type Other = Given.type();
  if (!Given.take("rn"))
    return Given.unknown();
  if (!Given.take("satfinite"))
    return Given.write(0, Given.finish(Other, [&](unsigned Part) {
      return formatv("::unwarp::narrow::decodeTiny({0} >> {1}, {2})", Given.read(1, Word), 8 * Part,
                     Format)
          .str();
    }));
  const bool Rectifies = Given.take("relu");
  const auto Encode = [&](unsigned Part) {
    const std::string Value = Other.count() == 2 ? Given.readValue(Given.operand(1), Other, Part)
                                                 : Given.readValue(Given.operand(2 - Part), Float);
    return formatv("::unwarp::narrow::encodeTiny({0}({1}), {2}, true, {3})",
                   Rectifies ? "@positivePart" : "", Value, Format, ToNearest)
        .str();
  };
  return Given.write(0, Encode(0) + " | " + Encode(1) + " << 8");
}

std::string toTensorFloat(Instruction &Given) {
  std::string Value = Given.readValue(Given.operand(1), Float);
  if (Given.take("satfinite"))
    Value = "@finiteClamp(" + Value + ", @as<float>(0x7f7fe000))";
  if (Given.take("relu"))
    Value = "@positivePart(" + Value + ")";
  if (Given.take("rna"))
    return Given.write(0, "::unwarp::narrow::toTensorFloat(" + Value + ")");
  if (!Given.has("rn") && !Given.has("rz"))
    return Given.unknown();
  return Given.write(0, "@toTensorFloat(" + Value + ", " + Given.takeRounding() + ")");
}

std::string convert(Instruction &Given) {
  const Type To = Given.type(0);
  const Type From = Given.type(1);
  const auto Source = [&](size_t Index) { return Given.readValue(Given.operand(Index), From); };
  if (To.Is == Type::Predicate || From.Is == Type::Predicate || From.Is == Type::Tensor ||
      From.count() != 1 || std::max(To.Width, From.Width) > 64)
    return Given.unknown();
  if (To.Is == Type::Tensor)
    return toTensorFloat(Given);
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
    Rounding = ToNearest;
  const bool StaysFinite = To.Is == Type::Half && Given.take("satfinite");
  const auto Convert = [&](unsigned Part) -> std::string {
    // The first source of a pair goes in its upper half.
    std::string Value = Source(To.count() - Part);
    if (!Whole.empty())
      Value = formatv("::unwarp::rounding::toWhole({0}, {1})", Value, Whole);
    if (StaysFinite)
      return formatv("@finiteClamp({0}, @as<float>({1}))", Value,
                     To.IsBfloat ? "0x7f7f0000" : "0x477fe000");
    if (To.Is == Type::Half)
      return "::unwarp::narrow::forNarrowing(" + Value + ")";
    return formatv("::unwarp::rounding::convert<{0}>({1}, {2})", To.spelling(), Value, Rounding);
  };
  return Given.write(0, Given.finish(To, Convert, Rounding));
}

} // namespace

std::optional<std::string> translateConversion(Instruction &Given) {
  if (Given.opcode() != "cvt")
    return std::nullopt;
  if (Given.take("pack"))
    return packIntegers(Given);
  const StringRef Pair = Given.takeOneOf({"e4m3x2", "e5m2x2"});
  return Pair.empty() ? convert(Given) : convertBytes(Given, Pair);
}

} // namespace unwarp::ptx
