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
  // A cluster is one block. Waiting is a whole barrier, which orders no less.
  if (Given.take("cluster")) {
    Given.takeOneOf({"acquire", "release", "relaxed"});
    return Given.take("arrive") ? "" : Given.take("wait") ? "::__syncthreads();" : Given.unknown();
  }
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
  Given.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  // Every way to reach memory goes through the same caches.
  if (Given.take("proxy")) {
    Given.takeSpace();
    return Given.takeOneOf({"alias", "async"}).empty() ? Given.unknown() : "::__threadfence();";
  }
  const StringRef Scope = Given.takeOneOf({"cta", "cluster", "gl", "gpu", "sys"});
  return Scope.empty()    ? Given.unknown()
         : Scope == "cta" ? "::__threadfence_block();"
                          : "::__threadfence();";
}

std::string memoryBarrier(Instruction &Given) {
  const bool Shared = Given.takeSpace();
  Given.takeOneOf({"acquire", "release", "relaxed"});
  const auto Call = [&](StringRef Name, size_t Address, const std::string &Rest) {
    return formatv("::unwarp::mbarrier::{0}({1}{2})", Name, Given.pointer(Address, "@U64", Shared),
                   Rest.empty() ? "" : ", " + Rest)
        .str();
  };
  if (Given.take("init"))
    return Call("initialize", 0, Given.read(1, Word)) + ";";
  if (Given.take("inval"))
    return Call("initialize", 0, "0") + ";";
  if (Given.take("pending_count"))
    return Given.write(0, "::unwarp::mbarrier::pendingCount(" + Given.read(1, Wide) + ")");
  if (const StringRef Kind = Given.takeOneOf({"arrive", "arrive_drop"}); !Kind.empty()) {
    Given.take("noComplete");
    const std::string Count = Given.operandCount() > 2 ? Given.read(2, Word) : "1";
    return Given.write(0, Call(Kind == "arrive" ? "arrive" : "arriveAndDrop", 1, Count));
  }
  const StringRef Kind = Given.takeOneOf({"test_wait", "try_wait"});
  if (Kind.empty())
    return Given.unknown();
  if (Kind == "try_wait" && Given.operandCount() > 3)
    Given.read(3, Word);
  return Given.write(0, Given.take("parity") ? Call("isPastParity", 1, Given.read(2, Word))
                                             : Call("isPast", 1, Given.read(2, Wide)));
}

std::string elect(Instruction &Given) {
  return "{ const @U32 __leader = @elect(" + takeMask(Given, 1) + "); " +
         writeBoth(Given, "__leader", "__leader == @lane()") + " }";
}

/// A kernel starts only when the one before it has ended.
std::string dependOnGrid(Instruction &Given) {
  return Given.takeOneOf({"wait", "launch_dependents"}).empty() ? Given.unknown() : "";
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
                             .Case("mbarrier", memoryBarrier)
                             .Case("elect", elect)
                             .Case("griddepcontrol", dependOnGrid)
                             .Case("nanosleep", sleep)
                             .Default(nullptr);
  return Translate ? std::optional(Translate(Given)) : std::nullopt;
}

} // namespace unwarp::ptx
