#include "Report/Report.h"

#include "Report/Json.h"
#include "Report/Text.h"
#include "Support/Sources.h"

#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;

namespace unwarp {

void removeRepeats(Report &Kernels) {
  std::set<std::tuple<std::string, std::string, unsigned, std::string>> Seen;
  erase_if(Kernels, [&](const ReportedKernel &Kernel) {
    const Verdict &V = Kernel.Outcome;
    std::string File = absolutePath(Kernel.Directory, V.Position.File);
    return !Seen.emplace(V.Name, File, V.Position.Line, summarize(V)).second;
  });
}

Error addProfile(Report &Kernels, StringRef Profile) {
  // A program knows its files only as the compiler was given them, so folders are left out.
  auto KeyOf = [](const std::string &Name, const SourcePosition &Position) {
    return std::tuple(Name, sys::path::filename(Position.File).str(), Position.Line);
  };
  std::map<std::tuple<std::string, std::string, unsigned>, KernelTime> Times;
  Error Failure = readKernelList(Profile, [&](const json::Value &Value, json::Path At) {
    std::string Name;
    SourcePosition Position;
    KernelTime Time;
    json::ObjectMapper Fields(Value, At);
    if (!Fields || !Fields.map("name", Name) || !Fields.map("file", Position.File) ||
        !Fields.map("line", Position.Line) || !Fields.map("launches", Time.Launches) ||
        !Fields.map("seconds", Time.Seconds))
      return false;
    KernelTime &Total = Times[KeyOf(Name, Position)];
    Total.Launches += Time.Launches;
    Total.Seconds += Time.Seconds;
    return true;
  });
  if (Failure)
    return Failure;

  for (ReportedKernel &Kernel : Kernels)
    Kernel.Time = Times[KeyOf(Kernel.Outcome.Name, Kernel.Outcome.Position)];
  auto Rank = [](const ReportedKernel &Kernel) {
    return std::pair(Kernel.Outcome.Optimized, -Kernel.Time.value_or(KernelTime()).Seconds);
  };
  std::ranges::stable_sort(Kernels, {}, Rank);
  return Error::success();
}

} // namespace unwarp
