#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {

static std::string flushCode(const std::string &Code, Type Format) {
  return "@flushCode(" + Code + (Format.IsBfloat ? ", 0x7f80)" : ", 0x7c00)");
}

Type Type::parse(StringRef Name) {
  if (Name == "pred")
    return Flag;
  if (Name == "tf32")
    return {Tensor, 32};
  if (is_contained({"f16", "bf16", "f16x2", "bf16x2"}, Name))
    return {Half, Name.ends_with("x2") ? 32U : 16U, Name.starts_with("b")};
  if (Name == "f32" || Name == "f64")
    return {Real, Name == "f32" ? 32U : 64U};
  for (const unsigned Width : {8, 16, 32, 64, 128})
    if (Name.substr(1) == utostr(Width) && StringRef("bsu").contains(Name[0]))
      return {Class(Name[0]), Width};
  return {};
}

std::string Type::spelling() const {
  if (Is == Predicate)
    return "@Pred";
  return (Is == Signed ? "@S" : Is == Real ? "@F" : "@U") + utostr(Width);
}

Instruction::Instruction(const Statement &Parsed, Surroundings &Around)
    : Parsed(Parsed), Around(Around), Operands(Parsed.Operands) {
  SmallVector<StringRef> Parts;
  Parsed.Text.split(Parts, '.');
  Opcode = Parts.front();
  for (const StringRef Part : drop_begin(Parts)) {
    if (const Type Named = Type::parse(Part); Named.Is != Type::None)
      Types.push_back(Named);
    else
      Modifiers.push_back(Part);
  }
  Flushes = take("ftz");
}

Expected<std::string> Instruction::translate() {
  std::optional<std::string> Code;
  for (const auto Family :
       {translateMovement, translateCollective, translateMatrix, translateTexture,
        translateConversion, translateVideo, translateArithmetic})
    if (!Code)
      Code = Family(*this);
  if (!Code || !Modifiers.empty()) {
    Problem.clear();
    unknown();
  }
  if (OperandsUsed < Operands.size())
    fail("too many operands");
  if (Code && KeepsSubnormals)
    Code = "{ @keepSubnormals(); " + *Code + " @stopKeepingSubnormals(); }";
  if (Code && Parsed.Guard)
    Code = "if (" + read(*Parsed.Guard, Flag) + ") { " + *Code + " }";
  if (!Problem.empty())
    return createStringError(Problem);
  return std::move(*Code);
}

std::string Instruction::fail(const Twine &Why) {
  if (Problem.empty())
    Problem = (Why + " in the PTX instruction '" + Parsed.Text + "'").str();
  return {};
}

std::string Instruction::unknown() {
  if (Problem.empty())
    Problem = ("unsupported PTX instruction '" + Parsed.Text + "'").str();
  return {};
}

Type Instruction::type(size_t Index) {
  if (Index < Types.size())
    return Types[Index];
  unknown();
  return Word;
}

const Operand &Instruction::operand(size_t Index) {
  static const Operand Missing;
  OperandsUsed = std::max(OperandsUsed, Index + 1);
  if (Index < Operands.size())
    return Operands[Index];
  fail("too few operands");
  return Missing;
}

ArrayRef<Operand> Instruction::elements(size_t Index) {
  const Operand &Whole = operand(Index);
  return Whole.Is == Operand::Vector ? ArrayRef(Whole.Parts) : ArrayRef(Whole);
}

bool Instruction::has(StringRef Modifier) const { return is_contained(Modifiers, Modifier); }

bool Instruction::take(StringRef Modifier) {
  auto *const Found = find(Modifiers, Modifier);
  if (Found == Modifiers.end())
    return false;
  Modifiers.erase(Found);
  return true;
}

StringRef Instruction::takeOneOf(ArrayRef<StringRef> Choices) {
  for (const StringRef Choice : Choices)
    if (take(Choice))
      return Choice;
  return {};
}

bool Instruction::takeAll(ArrayRef<StringRef> Wanted) {
  return all_of(Wanted, [&](StringRef Modifier) { return take(Modifier); });
}

bool Instruction::takeSpace() {
  takeHints();
  takeOneOf({"cta", "cluster", "gpu", "sys"});
  return takeOneOf(
             {"shared", "shared::cta", "shared::cluster", "global", "const", "local", "param"})
      .starts_with("shared");
}

std::array<unsigned, 3> Instruction::takeShape() {
  for (const StringRef Modifier : Modifiers) {
    std::array<unsigned, 3> Sizes{};
    StringRef Rest = Modifier;
    const auto Read = [&](StringRef Axis, unsigned &Size) {
      return Rest.consume_front(Axis) && !Rest.consumeInteger(10, Size) && Size <= 256;
    };
    if (Read("m", Sizes[0]) && Read("n", Sizes[1]) && Read("k", Sizes[2]) && Rest.empty()) {
      take(Modifier);
      return Sizes;
    }
  }
  return {};
}

SmallVector<StringRef> Instruction::takeInOrder(ArrayRef<StringRef> Others) {
  SmallVector<StringRef> Found;
  for (const StringRef Part : split(Parsed.Text, '.'))
    if (Type::parse(Part).Is != Type::None || (is_contained(Others, Part) && take(Part)))
      Found.push_back(Part);
  return Found;
}

void Instruction::takeHints() {
  if (has("L2::cache_hint") && !Operands.empty())
    Operands = Operands.drop_back();
  erase_if(Modifiers, [](StringRef Modifier) {
    return Modifier.starts_with("L1") || Modifier.starts_with("L2") ||
           is_contained({"ca", "cg", "cs", "lu", "nc", "wb", "wt", "weak"}, Modifier);
  });
}

std::string Instruction::takeRounding(StringRef Suffix) {
  for (const auto &[Modifier, Mode] : {std::pair{"rn", "ToNearest"}, std::pair{"rz", "TowardZero"},
                                       std::pair{"rp", "Upward"}, std::pair{"rm", "Downward"}})
    if (take((Modifier + Suffix).str()))
      return std::string("::unwarp::rounding::") + Mode;
  return {};
}

std::string Instruction::specialRegister(const Operand &Source) {
  const StringRef Vector = StringSwitch<StringRef>(Source.Text)
                               .Case("tid", "::threadIdx.")
                               .Case("ntid", "::blockDim.")
                               .Cases({"ctaid", "clusterid"}, "::blockIdx.")
                               .Cases({"nctaid", "nclusterid"}, "::gridDim.")
                               .Case("cluster_ctaid", "::uint3().")
                               .Case("cluster_nctaid", "::dim3().")
                               .Default("");
  if (!Vector.empty() && is_contained({"x", "y", "z"}, Source.Selector))
    return (Vector + Source.Selector).str();
  const StringRef Scalar =
      StringSwitch<StringRef>(Source.Selector.empty() ? Source.Text : "")
          .Case("WARP_SZ", "32")
          .Case("laneid", "@lane()")
          .Case("warpid", "::unwarp::primitive::threadRank() / 32")
          .Case("nwarpid", "64")
          .Case("smid", "@multiprocessor()")
          .Case("nsmid", "@multiprocessors()")
          .Case("lanemask_eq", "@lanesThrough() - @lanesBelow()")
          .Case("lanemask_lt", "@lanesBelow()")
          .Case("lanemask_le", "@lanesThrough()")
          .Case("lanemask_gt", "~@lanesThrough()")
          .Case("lanemask_ge", "~@lanesBelow()")
          .Cases({"clock", "clock64", "globaltimer", "globaltimer_lo"}, "::clock64()")
          .Cases({"clock_hi", "globaltimer_hi"}, "::clock64() >> 32")
          .Case("dynamic_smem_size", "::unwarp::primitive::dynamicSharedSize()")
          .Case("total_smem_size", "::unwarp::primitive::totalSharedSize()")
          .Case("gridid", "::unwarp::primitive::gridNumber()")
          .Cases({"cluster_ctarank", "is_explicit_cluster"}, "0")
          .Case("cluster_nctarank", "1")
          // Performance counters count only under a profiler.
          .Cases({"pm0", "pm1", "pm2", "pm3", "pm4", "pm5", "pm6", "pm7"}, "0")
          .Default("");
  return Scalar.empty() ? fail("unknown register '" + Source.Text + "'") : Scalar.str();
}

std::string Instruction::constant(const Operand &Source) {
  if (Source.Is != Operand::Operation)
    return read(Source, {Type::Signed, 64});
  const std::string Last = constant(Source.Parts.back());
  if (Source.Parts.size() == 3)
    return formatv("({0} ? {1} : {2})", constant(Source.Parts[0]), constant(Source.Parts[1]), Last);
  const std::string First = Source.Parts.size() == 2 ? constant(Source.Parts[0]) : "";
  return "(" + First + " " + Source.Text.str() + " " + Last + ")";
}

std::string Instruction::read(const Operand &Source, Type As) {
  std::string Value;
  bool IsNumber = true;
  switch (Source.Is) {
  case Operand::Argument:
  case Operand::Name:
    IsNumber = false;
    Value = Around.variable(Source);
    if (Value.empty() && Source.Is == Operand::Argument)
      return fail("there is no operand %" + Twine(Source.Value));
    if (Value.empty())
      Value = Around.address(Source);
    if (Value.empty())
      Value = specialRegister(Source);
    else if (!Source.Selector.empty())
      return fail("unsupported selector '." + Source.Selector + "'");
    break;
  case Operand::Integer:
    Value = utostr(Source.Value) + (Source.Value >> 31 ? "ull" : "");
    break;
  case Operand::Single:
  case Operand::Double:
    Value = formatv("@as<@F{0}>({1:x}ull)", Source.Is == Operand::Single ? 32 : 64, Source.Value);
    IsNumber = As.Is == Type::Real;
    break;
  case Operand::Operation:
    Value = As.Is == Type::Real && Source.Parts.size() == 1 && Source.Text == "-"
                ? "- " + read(Source.Parts[0], As)
                : constant(Source);
    break;
  default:
    return fail("an operand of the wrong kind");
  }
  return formatv(IsNumber ? "{0}({1})" : "@as<{0}>({1})", As.spelling(), Value);
}

std::string Instruction::readValue(const Operand &Source, Type As, unsigned Part) {
  std::string Value = read(Source, As);
  KeepsSubnormals |= !Flushes && (As.Is == Type::Real || As.IsBfloat) &&
                     !(Opcode == "cvt" && type().Is == Type::Half && As.Width == 32);
  if (As.Is == Type::Half) {
    Value += Part ? " >> 16" : "";
    return formatv("::unwarp::narrow::decode{0}({1})", As.IsBfloat ? "Bfloat" : "Half",
                   Flushes && Opcode != "cvt" ? flushCode(Value, As) : Value);
  }
  return Flushes && As.Is == Type::Real ? "@flush(" + Value + ")" : Value;
}

std::string Instruction::write(const Operand &Target, const std::string &Value) {
  if (Target.Is == Operand::Name && Target.Text == "_")
    return "(void)(" + Value + ");";
  const std::string Variable = Target.Selector.empty() ? Around.variable(Target) : "";
  if (Variable.empty())
    return fail(Target.Is == Operand::Name ? "unknown register '" + Target.Text.str() + "'"
                                           : "a result that is not a whole register");
  return "@set(" + Variable + ", " + Value + ");";
}

std::string Instruction::readVector(size_t Index, size_t Count, Type As, StringRef Array) {
  if (elements(Index).size() != Count)
    return fail("a vector of the wrong length");
  std::string Code = formatv("{0} {1}[] = {{", As.spelling(), Array);
  for (const Operand &Source : elements(Index))
    Code += read(Source, As) + ", ";
  return Code + "}; ";
}

std::string Instruction::writeVector(size_t Index, size_t Count, StringRef Array) {
  if (elements(Index).size() != Count)
    return fail("a vector of the wrong length");
  std::string Code;
  for (const auto [Position, Target] : enumerate(elements(Index)))
    Code += write(Target, formatv("{0}[{1}]", Array, Position));
  return Code;
}

std::string Instruction::finish(Type As, function_ref<std::string(unsigned)> ValueOfPart,
                                StringRef Rounding) {
  const bool IsReal = As.Is == Type::Real || As.Is == Type::Half;
  const bool Saturates = IsReal && take("sat");
  const bool Rectifies = IsReal && take("relu");
  std::string Result;
  for (unsigned Part = 0; Part < As.count(); ++Part) {
    std::string Value = ValueOfPart(Part);
    if (Flushes && As.Is == Type::Real)
      Value = "@flush(" + Value + ")";
    if (Saturates || Rectifies)
      Value = (Saturates ? "@unitClamp(" : "@positivePart(") + Value + ")";
    if (As.Is == Type::Half)
      Value = formatv("::unwarp::narrow::encode{0}({1}, {2})", As.IsBfloat ? "Bfloat" : "Half",
                      Value, Rounding);
    if (As.Is == Type::Half && Flushes && Opcode != "cvt")
      Value = flushCode(Value, As);
    Result += Part ? " | " + Value + " << 16" : Value;
  }
  return "static_cast<" + As.spelling() + ">(" + Result + ")";
}

std::string Instruction::pointer(size_t Index, const std::string &Pointee, bool Shared) {
  const Operand &Address = operand(Index);
  if (Address.Is != Operand::Address || Address.Parts.size() != 1)
    return fail("expected an address");
  // The register comes first, and what is added to it is an offset.
  const Operand *Base = &Address.Parts.front();
  std::string Offset = "0";
  for (; Base->Parts.size() == 2 && (Base->Text == "+" || Base->Text == "-");
       Base = &Base->Parts[0])
    Offset += " " + Base->Text.str() + " " + constant(Base->Parts[1]);
  const std::string Variable = Around.variable(*Base);
  return formatv("@at{0}<{1}>({2}, {3})", Shared ? "Shared" : "", Pointee,
                 Variable.empty() ? read(*Base, Wide) : Variable, Offset);
}

} // namespace unwarp::ptx
