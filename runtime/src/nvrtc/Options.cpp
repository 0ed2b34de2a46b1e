#include "nvrtc/Options.h"

#include <algorithm>
#include <array>
#include <fnmatch.h>

namespace {

struct OptionRule {
  /// NVRTC's long and short names.
  std::string_view Long, Short;
  /// What unwarp calls it; nothing if it steers only a GPU's compiler.
  std::string_view Ours = {};
};

constexpr OptionRule OptionRules[] = {
    {"--define-macro", "-D", "--define"},
    {"--undefine-macro", "-U", "-U"},
    {"--include-path", "-I", "-I"},
    {"--pre-include", "-include", "-include"},
    {"--std", "-std", "-std"},
    {"--gpu-architecture", "-arch", "-arch"},
    {"--relocatable-device-code", "-rdc", "-rdc"},
    {"--device-c", "-dc", "-rdc=true"},
    {"--device-debug", "-G", "-G"},
    {"--generate-line-info", "-lineinfo", "-lineinfo"},
    {"--fmad", "-fmad", "-fmad"},
    {"--use_fast_math", "-use_fast_math", "-use_fast_math"},
    {"--ftz", "-ftz", "-ftz"},
    {"--prec-div", "-prec-div", "-prec-div"},
    {"--disable-warnings", "-w", "-w"},
    {"--device-as-default-execution-space", "-default-device", "-include=unwarp/default_device.h"},
    {"--Ofast-compile", "-Ofc", "-Ofc"},
    {"--dlink-time-opt", "-dlto", "-dc"},
    // These two are unwarp's own.
    {"-Minfo", "-Minfo", "-Minfo"},
    {"--lowering", "-lowering", "--lowering"},
    {"--device-w", "-dw"},
    {"--maxrregcount", "-maxrregcount"},
    {"--ptxas-options", "-Xptxas"},
    {"--prec-sqrt", "-prec-sqrt"},
    {"--dopt", "-dopt"},
    {"--restrict", "-restrict"},
    {"--minimal", "-minimal"},
    {"--pch", "-pch"},
    {"--no-cache", "-no-cache"},
    {"--extensible-whole-program", "-ewp"},
    {"--extra-device-vectorization", "-extra-device-vectorization"},
    {"--modify-stack-limit", "-modify-stack-limit"},
    {"--builtin-move-forward", "-builtin-move-forward"},
    {"--builtin-initializer-list", "-builtin-initializer-list"},
    {"--device-int128", "-device-int128"},
    {"--device-float128", "-device-float128"},
    {"--gen-opt-lto", "-gen-opt-lto"},
    {"--time", "-time"},
    {"--frandom-seed", "-frandom-seed"},
    {"--device-stack-protector", "-device-stack-protector"},
    {"--jump-table-density", "-jtd"},
    {"--version-ident", "-dQ"},
    {"--fdevice-syntax-only", "-fdevice-syntax-only"},
    {"--warning-as-error", "-Werror"},
    {"--no-source-include", "-no-source-include"},
    {"--optimization-info", "-opt-info"},
    {"--split-compile", "-split-compile"},
    {"--display-error-number", "-err-no"},
    {"--no-display-error-number", "-no-err-no"},
    {"--brief-diagnostics", "-brief-diag"},
    {"--diag-suppress", "-diag-suppress"},
    {"--diag-warn", "-diag-warn"},
    {"--diag-error", "-diag-error"},
};

std::string_view trimSpaces(std::string_view Text) {
  Text.remove_prefix(std::min(Text.find_first_not_of(' '), Text.size()));
  return Text.substr(0, Text.find_last_not_of(' ') + 1);
}

bool isValidValue(std::string_view Long, std::string_view Value) {
  if (Long == "--std")
    return std::ranges::count(std::array{"c++03", "c++11", "c++14", "c++17", "c++20"}, Value);
  if (Long != "--gpu-architecture")
    return true;
  return std::ranges::any_of(std::array{"sm_[1-9][0-9]*", "compute_[1-9][0-9]*"}, [&](auto Form) {
    return fnmatch(Form, std::string(Value).c_str(), 0) == 0;
  });
}

} // namespace

std::optional<std::string_view> unwarp::translateOptions(std::span<const char *const> Options,
                                                         std::vector<std::string> &Command) {
  for (size_t I = 0; I < Options.size(); ++I) {
    std::string_view Option = trimSpaces(Options[I]);
    if (Option.empty())
      continue;
    bool Attached =
        Option.starts_with("-D") || Option.starts_with("-U") || Option.starts_with("-I");
    std::string_view Name = Option.substr(0, Attached ? 2 : Option.find_first_of("= "));
    std::string_view Value = trimSpaces(Option.substr(Name.size()));
    Value.remove_prefix(Value.starts_with('='));
    const OptionRule *Rule = std::ranges::find_if(OptionRules, [&](const OptionRule &Each) {
      return Each.Long == Name || Each.Short == Name;
    });
    if (Rule == std::end(OptionRules))
      return Option;
    if (Value.empty() && I + 1 < Options.size() && Options[I + 1][0] != '-')
      Value = Options[++I];
    if (!isValidValue(Rule->Long, Value))
      return Option;
    if (Rule->Ours.size() == 2 && !Value.empty())
      Command.insert(Command.end(), {std::string(Rule->Ours), std::string(Value)});
    else if (!Rule->Ours.empty())
      Command.push_back(std::string(Rule->Ours) + (Value.empty() ? "" : "=") + std::string(Value));
  }
  return std::nullopt;
}
