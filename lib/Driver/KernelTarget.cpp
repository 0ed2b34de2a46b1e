#include "Driver/KernelTarget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringRef KernelFeatures[] = {
#define UNWARP_FEATURE(Name) Name,
#include "unwarp/features.def"
};

void setFeature(StringMap<bool> &Features, StringRef Name, bool Enable) {
  Features[Name] = Enable;
  X86::updateImpliedFeatures(Name, Enable, Features);
}

StringMap<bool> featuresOf(StringRef Cpu) {
  if (Cpu == "native")
    return sys::getHostCPUFeatures();
  // A name that LLVM does not know is left for the host compiler to judge.
  SmallVector<StringRef> Names;
  if (X86::parseArchX86(Cpu) != X86::CK_None)
    X86::getFeaturesForCPU(Cpu, Names);
  StringMap<bool> Features;
  for (StringRef Name : Names)
    setFeature(Features, Name, true);
  return Features;
}

} // namespace

KernelTarget kernelTargetOf(const Options &Opts) {
  // Every AArch64 processor has NEON and fused multiplication.
  if (Opts.Host.Target == Processor::AArch64)
    return {{"neon"}, "generic", false};

  const Arguments &HostFlags = Opts.HostFlags;
  StringRef Cpu = OwnProcessor == Processor::X86_64 ? "native" : "x86-64";
  for (StringRef Flag : HostFlags)
    if (Flag.consume_front("-march="))
      Cpu = Flag;

  StringMap<bool> Features = featuresOf(Cpu);
  for (StringRef Flag : HostFlags) {
    bool Enable = !Flag.consume_front("-mno-");
    if ((!Enable || Flag.consume_front("-m")) && is_contained(KernelFeatures, Flag))
      setFeature(Features, Flag, Enable);
  }

  KernelTarget Target{{}, (Cpu == "native" ? sys::getHostCPUName() : Cpu).str(), Cpu == "native"};
  if (X86::parseTuneCPU(Target.Tuning) == X86::CK_None)
    Target.Tuning = "generic";
  for (const StringRef Feature : KernelFeatures)
    if (Features.lookup(Feature))
      Target.Features.emplace_back(Feature);
  return Target;
}

Arguments kernelTargetFlags(const KernelTarget &Target) {
  Arguments Flags;
  if (!Target.Features.empty() && !is_contained(Target.Features, "neon"))
    Flags.push_back("-DUNWARP_FEATURES=" + join(Target.Features, ","));
  // An explicit -march= brings its own tuning.
  if (Target.IsNative)
    Flags.emplace_back("-mtune=native");
  if (Target.Tuning.starts_with("znver"))
    Flags.emplace_back("-DUNWARP_FAST_DIVIDER");
  if (is_contained(Target.Features, "avx512f"))
    Flags.emplace_back("-mprefer-vector-width=512");
  return Flags;
}

} // namespace unwarp
