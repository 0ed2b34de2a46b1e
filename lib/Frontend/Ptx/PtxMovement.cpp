// The instructions that move values between registers and memory, or move control.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

size_t takeVectorLength(Instruction &Given) {
  const StringRef Length = Given.takeOneOf({"v2", "v4", "v8"});
  return Length.empty() ? 1 : Length[1] - '0';
}

/// `mov` also packs a vector into one register, and unpacks it again.
std::string moveRegisters(Instruction &Given) {
  const Type Whole = Given.type();
  if (const size_t Length = takeVectorLength(Given); Length > 1)
    return "{ const " + Given.readVector(1, Length, Whole, "__parts") +
           Given.writeVector(0, Length, "__parts") + " }";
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

/// An ordered access to a vector is one access, so that no other thread sees half of it.
std::string accessWhole(Instruction &Given, bool Loads, size_t Count) {
  const Type Held = Given.type();
  const size_t Bits = Count * Held.Width;
  const std::string Whole = Bits == 128 ? "@U64" : "@U" + utostr(Bits);
  std::string Code = "auto *const __place = " +
                     Given.pointer(Loads ? 1 : 0, "volatile " + Whole, /*Shared=*/false) +
                     "; alignas(16) ";
  Code += Loads ? formatv("{0} __parts[{1}]; ", Held.spelling(), Count).str()
                : Given.readVector(1, Count, Held, "__parts");
  if (Bits == 128)
    Code += Loads ? "@as<@U64>(*__place); @copyWhole(__parts, (const void *)__place);"
                  : "@copyWhole((void *)__place, __parts);";
  else
    Code += formatv(Loads ? "*({0} *)__parts = *__place;" : "*__place = *({0} *)__parts;", Whole);
  return Loads ? Code + Given.writeVector(0, Count, "__parts") : Code;
}

/// `ld` and `st`
std::string access(Instruction &Given, bool Loads) {
  const bool Shared = Given.takeSpace();
  Given.take("mmio");
  const StringRef Order = Given.takeOneOf({"volatile", "relaxed", "acquire", "release", "cv"});
  const size_t Count = takeVectorLength(Given);
  const ArrayRef<Operand> Values = Given.elements(Loads ? 0 : 1);
  if (Values.size() != Count)
    return Given.fail("a vector of the wrong length");

  std::string Code = Order == "release" ? "{ ::__threadfence(); " : "{ ";
  const size_t Bits = Count * Given.type().Width;
  if (!Order.empty() && !Shared && (Bits == 128 || (Count > 1 && Bits >= 16 && Bits <= 64))) {
    Code += accessWhole(Given, Loads, Count);
  } else {
    const std::string Pointee = (Order.empty() ? "" : "volatile ") + Given.type().spelling();
    Code += "auto *const __place = " + Given.pointer(Loads ? 1 : 0, Pointee, Shared) + "; ";
    for (const auto [Index, Value] : enumerate(Values)) {
      const std::string Element = formatv("__place[{0}]", Index);
      Code += Loads ? Given.write(Value, Element)
                    : Element + " = " + Given.read(Value, Given.type()) + ";";
    }
  }
  return Code + (Order == "acquire" ? "::__threadfence(); }" : " }");
}

/// `atom` and `red`. Every ordering gets the strongest.
std::string atomic(Instruction &Given, bool Returns) {
  const bool Shared = Given.takeSpace();
  const StringRef Order = Given.takeOneOf({"relaxed", "acquire", "release", "acq_rel"});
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
  } else if (Held.Width > 64) {
    return Given.unknown();
  } else if (Name == "cas") {
    Call = formatv("::atomicCAS({0}, {1}, {2})", Place, Given.read(First + 1, Held),
                   Given.read(First + 2, Held));
  } else if (!Name.empty() && Held.Width >= 32 && Held.Is != Type::Half) {
    Call = formatv("::atomic{0}{1}({2}, {3})", Name.take_front().upper(), Name.drop_front(), Place,
                   Given.read(First + 1, Held));
  } else {
    return Given.unknown();
  }
  if (Order == "release" || Order == "acq_rel")
    Call = "(::unwarp::marks::releaseAccesses(), " + Call + ")";
  return Returns ? Given.write(0, Call) : Call + ";";
}

/// The copy is done at once, so only --check has anything to commit or wait for.
std::string copyAsync(Instruction &Given) {
  if (!Given.take("async"))
    return Given.unknown();
  const std::string AwaitAll = "::unwarp::marks::awaitAllAsyncCopies();";
  if (Given.take("commit_group"))
    return "::unwarp::marks::commitAsyncCopies();";
  if (Given.take("wait_all"))
    return AwaitAll;
  if (Given.takeAll({"mbarrier", "arrive"})) {
    const std::string Barrier = Given.pointer(0, "@U64", Given.takeSpace());
    return "{ " + AwaitAll + "::unwarp::marks::releaseAccesses();" +
           (Given.take("noinc") ? "::unwarp::mbarrier::arrive(" + Barrier + ", 1); }" : " }");
  }
  if (Given.take("wait_group"))
    return "::unwarp::marks::awaitAsyncCopies(" + Given.read(0, Word) + ");";
  if (!Given.takeSpace() || !Given.take("global"))
    return Given.unknown();
  const std::string Size = Given.read(2, Word);
  std::string Filled = Size;
  if (Given.operandCount() > 3)
    Filled = Given.around().isPredicate(Given.operand(3)) ? Given.read(3, Flag) + " ? 0 : " + Size
                                                          : Given.read(3, Word);
  return formatv("::unwarp::marks::beginAsyncCopy(), @copy({0}, {1}, {2}, {3}), "
                 "::unwarp::marks::endAsyncCopy();",
                 Given.pointer(0, "@U32", true), Given.pointer(1, "const @U32", false), Size,
                 Filled);
}

/// `prefetch`, `applypriority` and `discard`
std::string cacheHint(Instruction &Given) {
  Given.pointer(0, "char", Given.takeSpace());
  if (!Given.opcode().starts_with("prefetch"))
    Given.read(1, Word);
  return {};
}

/// A cache policy is only ever a hint, so its value does not matter.
std::string createPolicy(Instruction &Given) {
  Given.takeSpace();
  Given.takeOneOf({"fractional", "range", "cvt"});
  Given.operand(std::max<size_t>(Given.operandCount(), 1) - 1);
  return Given.write(0, "0");
}

std::string testSpace(Instruction &Given) {
  static constexpr std::pair<StringRef, StringRef> Tests[] = {
      {"global", "Global"},          {"shared", "Shared"}, {"shared::cta", "Shared"},
      {"shared::cluster", "Shared"}, {"local", "Local"},   {"const", "Constant"},
      {"param", "GridConstant"}};
  for (const auto &[Space, Test] : Tests)
    if (Given.take(Space))
      return Given.write(0,
                         formatv("::__is{0}(@as<const void *>({1}))", Test, Given.read(1, Wide)));
  return Given.unknown();
}

std::string jumpTo(Instruction &Given, StringRef Label) {
  const std::string Jump = Label.empty() ? "" : Given.around().jumpTo(Label);
  return Jump.empty() ? Given.fail("a label that cannot be reached") : Jump;
}

std::string branch(Instruction &Given) {
  Given.take("uni");
  const Operand &Target = Given.operand(0);
  return jumpTo(Given, Target.Is == Operand::Name ? Target.Text : "");
}

std::string branchByIndex(Instruction &Given) {
  Given.take("uni");
  const ArrayRef<std::string> Labels = Given.around().targets(Given.operand(1).Text);
  if (!Given.take("idx") || Labels.empty())
    return Given.fail("expected a list of labels");
  std::string Code;
  for (const auto [Index, Label] : enumerate(Labels))
    Code += formatv("if ({0} == {1}) {2}", Given.read(0, Word), Index, jumpTo(Given, Label));
  return Code;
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
  if (is_contained({"prefetch", "prefetchu", "applypriority", "discard"}, Opcode))
    return cacheHint(Given);
  if (Opcode == "pmevent") { // Only a profiler sees it.
    Given.take("mask");
    Given.read(0, Word);
    return "";
  }
  if (Opcode == "createpolicy")
    return createPolicy(Given);
  if (Opcode == "isspacep")
    return testSpace(Given);
  if (Opcode == "bra")
    return branch(Given);
  if (Opcode == "brx")
    return branchByIndex(Given);
  if (Opcode == "trap" || Opcode == "brkpt")
    return "::__trap();";
  if (Opcode == "exit")
    return Given.around().isKernel() ? "return;" : "::unwarp::primitive::exitThread();";
  // In any other function, what it leaves depends on what was inlined.
  if (Opcode == "ret" && Given.around().isKernel()) {
    Given.take("uni");
    return "return;";
  }
  return std::nullopt;
}

} // namespace unwarp::ptx
