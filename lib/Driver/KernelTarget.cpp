#include "Driver/KernelTarget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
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

Error orderCpus(Options &Opts) {
  if (Opts.Cpus.empty())
    return Error::success();
  if (Opts.Host.Target != Processor::X86_64)
    return createStringError("--cpus is for x86-64; a program for AArch64 runs on all of them");
  if (any_of(Opts.HostFlags, [](StringRef Flag) { return Flag.starts_with("-march="); }))
    return createStringError("-march= would apply to every CPU of --cpus; give only one of them");
  for (const std::string &Cpu : Opts.Cpus)
    if (Cpu != "native" && X86::parseArchX86(Cpu, /*Only64Bit=*/true) == X86::CK_None)
      return createStringError("unknown CPU '" + Cpu + "' in --cpus");

  const auto FeaturesOf = [](StringRef Cpu) {
    const StringMap<bool> All = featuresOf(Cpu);
    return filter_to_vector(KernelFeatures, [&](StringRef Name) { return All.lookup(Name); });
  };
  std::ranges::stable_sort(Opts.Cpus, {}, [&](StringRef Cpu) { return FeaturesOf(Cpu).size(); });
  // The fallback is compiled once, so the oldest CPU's code must run on the others.
  for (const std::string &Cpu : Opts.Cpus)
    if (const StringMap<bool> Has = featuresOf(Cpu);
        !all_of(FeaturesOf(Opts.Cpus.front()), [&](StringRef Name) { return Has.lookup(Name); }))
      return createStringError("in --cpus, '" + Cpu + "' lacks features of '" + Opts.Cpus.front() +
                               "'; add an older CPU, such as x86-64-v2");
  return Error::success();
}

std::vector<Options> optionsForNewerCpus(const Options &Opts) {
  std::vector<Options> All;
  for (size_t Index = 1; Index < Opts.Cpus.size(); ++Index)
    All.emplace_back(Opts).Cpus = {Opts.Cpus[Index]};
  return All;
}

KernelTarget kernelTargetOf(const Options &Opts) {
  // Every AArch64 processor has NEON and fused multiplication.
  if (Opts.Host.Target == Processor::AArch64)
    return {{"neon"}, "generic", false};

  const Arguments &HostFlags = Opts.HostFlags;
  StringRef Cpu = OwnProcessor == Processor::X86_64 ? "native" : "x86-64";
  for (StringRef Flag : HostFlags)
    if (Flag.consume_front("-march="))
      Cpu = Flag;
  if (!Opts.Cpus.empty())
    Cpu = Opts.Cpus.front();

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
