#include "Driver/Depfile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace unwarp {
namespace {

std::string escapeForMake(StringRef Path) {
  std::string Text;
  for (char C : Path) {
    if (C == ' ' || C == '\t' || C == '#')
      Text += '\\';
    else if (C == '$')
      Text += '$';
    Text += C;
  }
  return Text;
}

/// Unlike gcc's, nvcc's `-MT` takes a plain path, which may hold spaces.
std::string ruleTarget(const DependencyOptions &Opts, StringRef Default) {
  return escapeForMake(Opts.Target.empty() ? Default : Opts.Target);
}

} // namespace

std::string dependencyRule(const DependencyOptions &Opts, StringRef Target, StringRef Source,
                           const Translation &Result) {
  SetVector<StringRef> Headers;
  Headers.insert_range(Result.UserFiles);
  if (Opts.SystemHeaders)
    Headers.insert_range(Result.SystemFiles);
  Headers.remove(Source);

  std::string Rule = ruleTarget(Opts, Target) + " : " + escapeForMake(Source);
  for (StringRef Header : Headers)
    Rule += " \\\n    " + escapeForMake(Header);
  Rule += '\n';
  if (Opts.PhonyTargets)
    for (StringRef Header : Headers)
      Rule += '\n' + escapeForMake(Header) + ":\n";
  return Rule;
}

Arguments dependencyFlags(const DependencyOptions &Opts, StringRef Target, StringRef File) {
  std::string Mode = Opts.SystemHeaders ? "-M" : "-MM";
  if (Opts.WhileCompiling)
    Mode += 'D';
  Arguments Flags = {Mode, "-MT", ruleTarget(Opts, Target), "-MF", File.str()};
  if (Opts.PhonyTargets)
    Flags.emplace_back("-MP");
  return Flags;
}

} // namespace unwarp
