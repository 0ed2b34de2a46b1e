#include "Driver/Strictness.h"

#include "Driver/HostFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {

static Error checkNvccKnows(const LanguageOptions &Language) {
  const auto Unknown = [](const Twine &Option) {
    return createStringError("nvcc 13 has no " + Option + " [--strict]");
  };
  for (const unsigned Arch : Language.Architectures)
    if (!is_contained({75U, 80U, 86U, 87U, 88U, 89U, 90U, 100U, 103U, 110U, 120U, 121U}, Arch / 10))
      return Unknown("-arch=sm_" + Twine(Arch / 10));
  if (is_contained({"23", "2b", "26", "2c"}, StringRef(Language.Standard).split("++").second))
    return Unknown("-std=" + Language.Standard);
  return Language.DeviceEmulation ? Unknown("-deviceemu") : Error::success();
}

Error makeStrict(const Options &Opts, ViewRequest &Request) {
  const LanguageOptions &Language = Opts.Language;
  if (Error E = checkNvccKnows(Language))
    return E;
  // NVRTC has no host, and so no rule about one.
  const auto Allows = [&](StringRef Macro) {
    return Language.RunTime || any_of(Language.Preprocessor, [&](const PreprocessorFlag &Flag) {
             return Flag.Name == "-D" && Flag.Value == Macro;
           });
  };
  StrictOptions &Strict = Request.Strict.emplace();
  Strict.ExtendedLambdas = Allows("__CUDACC_EXTENDED_LAMBDA__");
  Strict.RelaxedConstexpr = Allows("__CUDACC_RELAXED_CONSTEXPR__");
  Strict.HasLargeStaticShared = Language.SpecificArchitecture;
  Strict.RefuseCrossCalls = Opts.RefuseCrossCalls;
  Strict.BeforeCxx17 =
      !Language.Standard.empty() && translationStandard(Language) != "-std=" + Language.Standard;
  Strict.PermissiveHost = is_contained(Opts.HostFlags, "-fpermissive");
  if (!Language.Architectures.empty()) {
    Strict.OldestArch = *min_element(Language.Architectures);
    Request.Identity.push_back("#define __UNWARP_STRICT_ARCH__ " + utostr(*Request.Around.Arch));
  }
  return Error::success();
}

} // namespace unwarp
