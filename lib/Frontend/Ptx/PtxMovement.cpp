// The instructions that move values between registers and memory, or move control.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

/// `mov` also packs a vector into one register, and unpacks it again.
std::string moveRegisters(Instruction &Given) {
  const Type Whole = Given.type();
  const ArrayRef<Operand> Targets = Given.elements(0);
  const ArrayRef<Operand> Sources = Given.elements(1);
  const size_t Count = Targets.size() * Sources.size();
  if (Count == 1)
    return Given.write(Targets[0], Given.read(Sources[0], Whole));
  if (Whole.Is != Type::Bits || (Count != 2 && Count != 4) || Whole.Width < 8 * Count ||
      std::min(Targets.size(), Sources.size()) > 1)
    return Given.fail("a vector of the wrong length");
  const Type Part{Type::Bits, unsigned(Whole.Width / Count)};
  std::string Code;
  if (Targets.size() == 1) {
    for (const auto [Index, Source] : enumerate(Sources))
      Code += formatv("{0}{1}({2}) << {3}", Index ? " | " : "", Whole.spelling(),
                      Given.read(Source, Part), Index * Part.Width);
    return Given.write(Targets[0], Whole.spelling() + "(" + Code + ")");
  }
  for (const auto [Index, Target] : enumerate(Targets))
    Code +=
        Given.write(Target, formatv("{0}(__whole >> {1})", Part.spelling(), Index * Part.Width));
  return "{ const auto __whole = " + Given.read(Sources[0], Whole) + "; " + Code + " }";
}

/// Whether it is shared memory, the one space whose addresses are not the host's.
bool takeSpace(Instruction &Given) {
  Given.takeHints();
  Given.takeOneOf({"cta", "gpu", "sys"});
  return Given.takeOneOf({"shared", "shared::cta", "global", "const", "local"})
      .starts_with("shared");
}

/// `ld` and `st`
std::string access(Instruction &Given, bool Loads) {
  const bool Shared = takeSpace(Given);
  const StringRef Order = Given.takeOneOf({"volatile", "relaxed", "acquire", "release", "cv"});
  const StringRef Length = Given.takeOneOf({"v2", "v4", "v8"});
  const ArrayRef<Operand> Values = Given.elements(Loads ? 0 : 1);
  if (Values.size() != (Length.empty() ? 1U : Length[1] - '0'))
    return Given.fail("a vector of the wrong length");

  const std::string Pointee = (Order.empty() ? "" : "volatile ") + Given.type().spelling();
  std::string Code =
      "{ auto *const __place = " + Given.pointer(Loads ? 1 : 0, Pointee, Shared) + "; ";
  if (Order == "release")
    Code += "::__threadfence();";
  for (const auto [Index, Value] : enumerate(Values)) {
    const std::string Element = formatv("__place[{0}]", Index);
    Code += Loads ? Given.write(Value, Element)
                  : Element + " = " + Given.read(Value, Given.type()) + ";";
  }
  return Code + (Order == "acquire" ? "::__threadfence(); }" : " }");
}

/// `atom` and `red`. Every ordering gets the strongest.
std::string atomic(Instruction &Given, bool Returns) {
  const bool Shared = takeSpace(Given);
  Given.takeOneOf({"relaxed", "acquire", "release", "acq_rel"});
  const StringRef Name =
      Given.takeOneOf({"add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"});
  const Type Held = Given.type();
  const size_t First = Returns ? 1 : 0;
  const std::string Place = Given.pointer(First, Held.spelling(), Shared);
  std::string Call;
  if (Name == "add" && Held.Is == Type::Half && Given.take("noftz")) {
    Call = Held.count() == 2
               ? formatv("@atomicAddPair({0}, {1}, {2})", Place, Given.read(First + 1, Held),
                         !Held.IsBfloat)
                     .str()
               : formatv("::unwarp::narrow::atomicAddCode({0}, {1}, {2})", Place,
                         Given.readValue(Given.operand(First + 1), Held), !Held.IsBfloat)
                     .str();
  } else if (Name == "cas") {
    Call = formatv("::atomicCAS({0}, {1}, {2})", Place, Given.read(First + 1, Held),
                   Given.read(First + 2, Held));
  } else if (!Name.empty() && Held.Width >= 32 && Held.Is != Type::Half) {
    Call = formatv("::atomic{0}{1}({2}, {3})", Name.take_front().upper(), Name.drop_front(), Place,
                   Given.read(First + 1, Held));
  } else {
    return Given.unknown();
  }
  return Returns ? Given.write(0, Call) : Call + ";";
}

/// The copy is done at once, which leaves nothing to commit or wait for.
std::string copyAsync(Instruction &Given) {
  if (!Given.take("async"))
    return Given.unknown();
  if (!Given.takeOneOf({"commit_group", "wait_all"}).empty())
    return {};
  if (Given.take("wait_group")) {
    Given.read(0, Word);
    return {};
  }
  if (!takeSpace(Given) || !Given.take("global"))
    return Given.unknown();
  const std::string Size = Given.read(2, Word);
  std::string Filled = Size;
  if (Given.operandCount() > 3)
    Filled = Given.around().isPredicate(Given.operand(3)) ? Given.read(3, Flag) + " ? 0 : " + Size
                                                          : Given.read(3, Word);
  return formatv("@copy({0}, {1}, {2}, {3});", Given.pointer(0, "@U32", true),
                 Given.pointer(1, "const @U32", false), Size, Filled);
}

std::string prefetch(Instruction &Given) {
  Given.pointer(0, "char", takeSpace(Given));
  return {};
}

/// A cache policy is only ever a hint, so its value does not matter.
std::string createPolicy(Instruction &Given) {
  Given.takeHints();
  Given.take("fractional");
  if (Given.operandCount() > 1)
    Given.read(1, Float);
  return Given.write(0, "0");
}

std::string testSpace(Instruction &Given) {
  const StringRef Space = Given.takeOneOf({"global", "shared", "local", "const"});
  if (Space.empty())
    return Given.unknown();
  return Given.write(0, formatv("::__is{0}{1}{2}(@as<const void *>({3}))",
                                Space.take_front().upper(), Space.drop_front(),
                                Space == "const" ? "ant" : "", Given.read(1, Wide)));
}

std::string branch(Instruction &Given) {
  Given.take("uni");
  const Operand &Target = Given.operand(0);
  const std::string Label = Target.Is == Operand::Name ? Given.around().label(Target.Text) : "";
  return Label.empty() ? Given.fail("a label from outside the statement") : "goto " + Label + ";";
}

} // namespace

std::optional<std::string> translateMovement(Instruction &Given) {
  const StringRef Opcode = Given.opcode();
  if (Opcode == "mov")
    return moveRegisters(Given);
  if (Opcode == "ld" || Opcode == "ldu" || Opcode == "st")
    return access(Given, /*Loads=*/Opcode != "st");
  if (Opcode == "atom" || Opcode == "red")
    return atomic(Given, /*Returns=*/Opcode == "atom");
  if (Opcode == "cp")
    return copyAsync(Given);
  if (Opcode == "prefetch" || Opcode == "prefetchu")
    return prefetch(Given);
  if (Opcode == "createpolicy")
    return createPolicy(Given);
  if (Opcode == "isspacep")
    return testSpace(Given);
  if (Opcode == "bra")
    return branch(Given);
  if (Opcode == "trap" || Opcode == "brkpt")
    return "::__trap();";
  if (Opcode == "exit")
    return Given.around().isKernel()
               ? "return;"
               : Given.fail("no way to leave a kernel from a function that it calls");
  return std::nullopt;
}

} // namespace unwarp::ptx
