#include "Driver/HostQuery.h"

#include "Driver/HostCompiler.h"
#include "Driver/HostFlags.h"
#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace unwarp {
namespace {

/// Whether the host compiler's flag changes how types are laid out or which code is valid.
bool changesLanguage(StringRef Flag) {
  return is_contained({"-funsigned-char", "-fsigned-char", "-fshort-enums", "-fshort-wchar",
                       "-fms-extensions", "-fno-operator-names", "-fchar8_t", "-fno-char8_t",
                       "-fno-access-control", "-fno-rtti"},
                      Flag) ||
         Flag.starts_with("-march=") || Flag.starts_with("-mcpu=") || Flag.starts_with("-mavx") ||
         Flag.starts_with("-msse") || Flag.starts_with("-ftemplate-depth=") ||
         Flag.starts_with("-fconstexpr-depth=");
}

/// The folders that the output of `-v` lists for `#include <...>`.
Arguments searchList(StringRef Log) {
  Arguments Folders;
  for (StringRef Line : drop_begin(split(Log.split("\n#include <...>").second, '\n'))) {
    if (!Line.starts_with(" "))
      break;
    Folders.push_back(withoutDots(Line.trim()));
  }
  return Folders;
}

Error explainFailure(const Job &J, const std::string &Output, StringRef Log) {
  // On a full disk, the compiler's own message could not be written either.
  if (Error E = J.Work.write(Output, "\n"))
    return E;
  std::string Message = "the host compiler '" + J.Opts.HostCompiler + "' failed to list its macros";
  for (StringRef Line : split(Log, '\n'))
    if (Line.contains("error:"))
      Message += ("\n" + Line).str();
  return createStringError(Message);
}

Expected<std::string> preprocessText(const Job &J, StringRef Text) {
  Expected<std::string> Input = J.Work.temporary("questions.cpp");
  if (!Input)
    return Input;
  if (Error E = J.Work.write(*Input, Text))
    return E;
  return J.Work.ask(
      {J.Opts.HostCompiler, translationStandard(J.Opts.Language), "-E", "-P", "-w", *Input});
}

} // namespace

Expected<Environment> askHostCompiler(const Job &J) {
  if (Error E = checkHostVersion(J.Opts))
    return E;
  Environment Around;
  Around.Arguments = preprocessorFlags(J.Opts.Language);
  Around.Arguments.push_back(("--target=" + nameOf(J.Opts.Host.Target) + "-linux-gnu").str());
  Around.Arguments.push_back(translationStandard(J.Opts.Language));
  copy_if(J.Opts.HostFlags, std::back_inserter(Around.Arguments), changesLanguage);
  // The intrinsics that never fuse say so with a pragma.
  Around.Arguments.emplace_back(fusesMultiplyAdd(J.Opts) ? "-ffp-contract=fast-honor-pragmas"
                                                         : "-ffp-contract=off");
  Around.Arch = cudaArchitecture(J.Opts.Language);
  Around.Emulation = J.Opts.Language.DeviceEmulation;
  Around.RunTime = J.Opts.Language.RunTime;
  Around.RuntimeDir = J.Kit.includeDirectory();
  Around.OpenMP = usesOpenMP(J.Opts.HostFlags);

  Expected<std::string> Output = J.Work.temporary("macros");
  if (!Output)
    return Output.takeError();
  std::string Log;
  if (errorToBool(J.runHost(macroQueryFlags(J.Opts), *Output, &Log)))
    return explainFailure(J, *Output, Log);
  Around.HostMacros = expectedToOptional(readFile(*Output)).value_or("");
  if (!StringRef(Around.HostMacros).contains("#define __cplusplus"))
    return explainFailure(J, *Output, Log);
  Around.HostDirs = searchList(Log);
  Around.PreprocessOnHost = [J,
                             Known = std::make_shared<StringMap<std::string>>()](StringRef Text) {
    const auto [Answer, IsNew] = Known->try_emplace(Text);
    if (IsNew)
      Answer->second = expectedToOptional(preprocessText(J, Text)).value_or("");
    return Answer->second;
  };
  return Around;
}

} // namespace unwarp
