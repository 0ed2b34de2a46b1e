#include "Driver/Reports.h"

#include "Report/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unwarp {
namespace {

using Renderer = std::string (*)(const Report &);

Renderer rendererFor(StringRef Path) {
  return StringSwitch<Renderer>(sys::path::extension(Path))
      .Case(".json", renderJson)
      .Case(".sarif", renderSarif)
      .Case(".html", renderHtml)
      .Default(nullptr);
}

/// Hands a file's text to `Use`, and names the file in any error.
Error useFile(StringRef Path, function_ref<Error(StringRef)> Use) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  if (Error E = Use(*Text))
    return createStringError("cannot use '" + Path + "': " + toString(std::move(E)));
  return Error::success();
}

Error publish(const Job &J, Report &Kernels, StringRef Output) {
  if (!J.Opts.Profile.empty())
    if (Error E =
            useFile(J.Opts.Profile, [&](StringRef Text) { return addProfile(Kernels, Text); }))
      return E;
  for (StringRef Pattern : J.Opts.Reports)
    if (Error E = J.Work.write(join(split(Pattern, "%o"), Output), rendererFor(Pattern)(Kernels)))
      return E;
  return Error::success();
}

} // namespace

Error checkReportNames(const Options &Opts) {
  for (StringRef Path : Opts.Reports)
    if (!rendererFor(Path))
      return createStringError("the report '" + Path + "' must end in .json, .sarif or .html");
  return Error::success();
}

Error writeReports(const Job &J, ArrayRef<Verdict> Verdicts, StringRef Output) {
  if (J.Opts.Reports.empty())
    return Error::success();
  SmallString<256> Directory;
  if (std::error_code Failure = sys::fs::current_path(Directory))
    return createStringError("cannot name the current folder: " + Failure.message());
  Report Kernels;
  for (const Verdict &Kernel : Verdicts)
    Kernels.push_back({Kernel, Directory.str().str(), std::nullopt});
  removeRepeats(Kernels);
  return publish(J, Kernels, Output);
}

Error mergeReports(const Job &J) {
  if (J.Opts.Inputs.empty() || J.Opts.Reports.empty())
    return createStringError("--merge-reports needs JSON reports to read, and a --report to write");
  Report Kernels;
  for (const Input &File : J.Opts.Inputs)
    if (Error E = useFile(File.Text, [&](StringRef Text) { return readJson(Kernels, Text); }))
      return E;
  removeRepeats(Kernels);
  return publish(J, Kernels, "merged");
}

} // namespace unwarp
