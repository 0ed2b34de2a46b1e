// The instructions through which threads meet.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

/// The forms without `.sync` have no mask, and act on the lanes that are active.
std::string takeMask(Instruction &Given, size_t Index) {
  return Given.take("sync") ? Given.read(Index, Word) : "::__activemask()";
}

/// Writes `d|p`, or `d` alone.
std::string writeBoth(Instruction &Given, const std::string &Value, const std::string &Predicate) {
  const Operand &Target = Given.operand(0);
  if (Target.Is != Operand::Pair)
    return Given.write(Target, Value);
  return Given.write(Target.Parts[0], Value) + Given.write(Target.Parts[1], Predicate);
}

std::string shuffleLanes(Instruction &Given) {
  const StringRef Mode = StringSwitch<StringRef>(Given.takeOneOf({"up", "down", "bfly", "idx"}))
                             .Case("up", "@Up")
                             .Case("down", "@Down")
                             .Case("bfly", "@Across")
                             .Case("idx", "@Indexed")
                             .Default("");
  if (Mode.empty())
    return Given.unknown();
  return formatv("{{ const @Shuffled __moved = @shuffle({0}, {1}, {2}, {3}, {4}); {5} }", Mode,
                 Given.read(1, Word), Given.read(2, Word), Given.read(3, Word), takeMask(Given, 4),
                 writeBoth(Given, "__moved.Value", "__moved.InRange"));
}

std::string vote(Instruction &Given) {
  const StringRef Mode = Given.takeOneOf({"all", "any", "uni", "ballot"});
  if (Mode.empty())
    return Given.unknown();
  return Given.write(
      0, formatv("::__{0}_sync({1}, {2})", Mode, takeMask(Given, 2), Given.read(1, Flag)));
}

std::string matchLanes(Instruction &Given) {
  const std::string Arguments = takeMask(Given, 2) + ", " + Given.read(1, Given.type());
  if (Given.take("any"))
    return Given.write(0, "::__match_any_sync(" + Arguments + ")");
  if (!Given.take("all"))
    return Given.unknown();
  return "{ const @U32 __lanes = ::unwarp::warp::matchAll(" + Arguments + "); " +
         writeBoth(Given, "__lanes", "__lanes != 0") + " }";
}

std::string reduceLanes(Instruction &Given) {
  const StringRef Operation = Given.takeOneOf({"add", "min", "max", "and", "or", "xor"});
  if (Operation.empty() || !Given.type().isInteger() || Given.type().Width != 32)
    return Given.unknown();
  return Given.write(0, formatv("::__reduce_{0}_sync({1}, {2})", Operation, takeMask(Given, 2),
                                Given.read(1, Given.type())));
}

std::string barrier(Instruction &Given) {
  Given.take("cta");
  Given.take("aligned");
  if (Given.take("warp"))
    return "::__syncwarp(" + takeMask(Given, 0) + ");";
  if (Given.take("arrive"))
    return formatv("::unwarp::primitive::namedArrive({0}, {1});", Given.read(0, Word),
                   Given.read(1, Word));
  const StringRef Reduction = Given.take("red") ? Given.takeOneOf({"popc", "and", "or"}) : "";
  if (Reduction.empty() && !Given.take("sync"))
    return Given.unknown();

  const size_t IdIndex = Reduction.empty() ? 0 : 1;
  const bool HasCount = Given.operandCount() > 2 * IdIndex + 1;
  // All threads vote true if none votes false.
  const std::string Vote = Reduction.empty() ? "false"
                                             : (Reduction == "and" ? "!" : "") +
                                                   Given.read(IdIndex + HasCount + 1, Flag);
  const Operand &Id = Given.operand(IdIndex);
  std::string Call;
  if (HasCount || Id.Is != Operand::Integer || Id.Value != 0)
    Call = formatv("::unwarp::primitive::namedBarrier({0}, {1}, {2})", Given.read(Id, Word),
                   HasCount ? Given.read(IdIndex + 1, Word) : "0", Vote);
  else
    Call = Reduction.empty() ? "::__syncthreads()" : "::__syncthreads_count(" + Vote + ")";
  if (Reduction.empty())
    return Call + ";";
  return Given.write(0, Call + (Reduction == "popc" ? "" : Reduction == "and" ? " == 0" : " != 0"));
}

std::string fence(Instruction &Given) {
  Given.takeOneOf({"sc", "acq_rel"});
  const StringRef Scope = Given.takeOneOf({"cta", "gl", "gpu", "sys"});
  return Scope.empty()    ? Given.unknown()
         : Scope == "cta" ? "::__threadfence_block();"
                          : "::__threadfence();";
}

bool takeAll(Instruction &Given, ArrayRef<StringRef> Modifiers) {
  return all_of(Modifiers, [&](StringRef Modifier) { return Given.take(Modifier); });
}

std::string loadMatrices(Instruction &Given) {
  const StringRef Count = Given.takeOneOf({"x1", "x2", "x4"});
  if (Count.empty() || !takeAll(Given, {"sync", "aligned", "m8n8"}))
    return Given.unknown();
  const bool Transposed = Given.take("trans");
  const bool Shared = !Given.takeOneOf({"shared", "shared::cta"}).empty();
  if (Given.elements(0).size() != size_t(Count[1] - '0'))
    return Given.fail("a vector of the wrong length");
  std::string Code = "{ const char *const __row = " + Given.pointer(1, "const char", Shared) + "; ";
  for (const auto [Index, Target] : enumerate(Given.elements(0)))
    Code += Given.write(Target, formatv("@loadMatrix(__row, {0}, {1})", Index, Transposed));
  return Code + " }";
}

StringRef elementsOf(Type Held) {
  if (Held.Is == Type::Half && Held.count() == 1)
    return Held.IsBfloat ? "@Bfloats" : "@Halves";
  if (Held.Width == 8)
    return Held.Is == Type::Signed ? "@SignedBytes" : "@UnsignedBytes";
  return Held.Is == Type::Tensor ? "@TensorFloats" : "";
}

/// `mma`, in the shapes of 16 by 8.
std::string multiplyMatrices(Instruction &Given) {
  const StringRef Shape = Given.takeOneOf({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32"});
  const StringRef OfA = elementsOf(Given.type(1));
  const StringRef OfB = elementsOf(Given.type(2));
  if (Shape.empty() || OfA.empty() || OfB.empty() ||
      !takeAll(Given, {"sync", "aligned", "row", "col"}))
    return Given.unknown();
  // Sums of halves come in pairs.
  const auto Register = [](Type Sum) { return Type{Sum.Is, 32, Sum.IsBfloat}; };
  const Type Result = Register(Given.type(0));
  const Type Addend = Register(Given.type(3));
  const ArrayRef<Operand> D = Given.elements(0), A = Given.elements(1), B = Given.elements(2),
                          C = Given.elements(3);
  if (A.size() != 2 * B.size() ||
      Shape != formatv("m16n8k{0}", 128 * B.size() / Given.type(2).Width).str() ||
      D.size() * Result.count() != 4 || C.size() * Addend.count() != 4)
    return Given.fail("a vector of the wrong length");

  std::string Code = Addend.isInteger() ? "{ int __sums[4] = {" : "{ float __sums[4] = {";
  for (unsigned Index = 0; Index < 4; ++Index)
    Code += Given.readValue(C[Index / Addend.count()], Addend, Index % Addend.count()) + ", ";
  Code += "}; ";
  for (size_t Block = 0; Block < B.size(); ++Block)
    Code +=
        formatv("@multiplyTile(__sums, {0}, {1}, {2}, {3}, {4});", Given.read(A[2 * Block], Word),
                Given.read(A[2 * Block + 1], Word), OfA, Given.read(B[Block], Word), OfB);
  for (size_t Index = 0; Index < D.size(); ++Index)
    Code += Given.write(D[Index], Given.finish(Result, [&](unsigned Part) {
      return formatv("__sums[{0}]", Index * Result.count() + Part).str();
    }));
  return Code + " }";
}

std::string sleep(Instruction &Given) { return "::__nanosleep(" + Given.read(0, Word) + ");"; }

} // namespace

std::optional<std::string> translateCollective(Instruction &Given) {
  const auto Translate = StringSwitch<std::string (*)(Instruction &)>(Given.opcode())
                             .Case("shfl", shuffleLanes)
                             .Case("vote", vote)
                             .Case("match", matchLanes)
                             .Case("redux", reduceLanes)
                             .Cases({"bar", "barrier"}, barrier)
                             .Cases({"membar", "fence"}, fence)
                             .Case("ldmatrix", loadMatrices)
                             .Case("mma", multiplyMatrices)
                             .Case("nanosleep", sleep)
                             .Default(nullptr);
  return Translate ? std::optional(Translate(Given)) : std::nullopt;
}

} // namespace unwarp::ptx
