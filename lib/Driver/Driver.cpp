#include "Driver/Driver.h"

#include "Driver/Build.h"
#include "Driver/CommandLine.h"
#include "Driver/HostCompiler.h"
#include "Driver/HostFlags.h"
#include "Driver/KernelTarget.h"
#include "Driver/OptionTable.h"
#include "Driver/Reports.h"
#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace unwarp {
namespace {

std::string answer(Query Question, const Job &J) {
  switch (Question) {
  case Query::Help:
    return helpText();
  case Query::Version:
    return versionText();
  case Query::CompileFlags:
    // A translation has GNU line markers, and Clang may be given a flag that only g++ uses.
    return joinWords(translationFlags(J.Opts, J.Kit)) +
           " -Wno-pedantic -Wno-unused-command-line-argument\n";
  case Query::LinkFlags:
    return joinWords(libraryPathFlags(J.Kit)) + ' ' + joinWords(runtimeLinkFlags(J.Opts, J.Kit)) +
           '\n';
  case Query::Root:
    return J.Kit.Root + '\n';
  case Query::Architectures:
    return "compute_80\n";
  case Query::Codes:
    return "sm_80\n";
  }
  llvm_unreachable("unknown query");
}

/// CMake finds the toolkit, its headers and the link line from these, as it does with nvcc.
void traceToolkit(const Job &J) {
  J.Work.trace("TOP=" + J.Kit.Root);
  J.Work.trace("PATH=" + sys::Process::GetEnv("PATH").value_or(""));
  J.Work.trace("INCLUDES=\"-I" + J.Kit.includeDirectory() + "\"");
  J.Work.trace("LIBRARIES=" + joinWords("-L" + J.Kit.libraryDirectory()));
}

bool dependsOnHostCompiler(Query Question) {
  return Question == Query::CompileFlags || Question == Query::LinkFlags;
}

Error execute(Options &Opts, Toolkit Kit) {
  Workspace Work(Opts);
  if (any_of(Opts.Queries, dependsOnHostCompiler)) {
    // The answers are wanted where there is no g++, too.
    consumeError(identifyHostCompiler(Opts, Work));
  } else if (Opts.Queries.empty() && Opts.Goal != Action::MergeReports) {
    if (Error E = identifyHostCompiler(Opts, Work))
      return E;
  }
  if (Error E = orderCpus(Opts))
    return E;
  Kit.Target = Opts.Host.Target;
  Job J{Opts, Kit, Work};
  if (!Opts.Queries.empty()) {
    dropForeignHeaders(Opts.Language);
    std::string Answers;
    for (Query Question : Opts.Queries)
      Answers += answer(Question, J);
    return Work.write("-", Answers);
  }

  traceToolkit(J);
  if (Error E = checkReportNames(Opts))
    return E;
  if (Opts.Goal == Action::MergeReports)
    return mergeReports(J);

  if (is_contained({Action::Link, Action::Run, Action::Module}, Opts.Goal) &&
      Kit.Target != OwnProcessor && !Kit.hasLibrary("unwarp"))
    return createStringError("'" + Opts.HostCompiler + "' builds for " + nameOf(Kit.Target) +
                             ", and '" + Kit.libraryDirectory() +
                             "' has no runtime; scripts/cross.sh builds one");
  dropForeignHeadersFromEnvironment();
  replaceForeignLibraries(Opts, Kit);

  // A step that translates nothing, such as a link with the same flags, leaves reports alone.
  std::optional<std::vector<Verdict>> Verdicts;
  Error Failure = build(J, Verdicts);
  if (!Verdicts)
    return Failure;
  return joinErrors(std::move(Failure), writeReports(J, *Verdicts, primaryOutput(Opts)));
}

Error run(int Argc, char **Argv) {
  Expected<Options> Opts = parseCommandLine(withEnvironmentFlags(Arguments(Argv + 1, Argv + Argc)));
  if (!Opts)
    return Opts.takeError();
  Expected<Toolkit> Kit =
      Toolkit::locate(sys::fs::getMainExecutable(Argv[0], reinterpret_cast<void *>(&run)));
  if (!Kit)
    return Kit.takeError();
  return execute(*Opts, *Kit);
}

} // namespace

int runDriver(int Argc, char **Argv) {
  handleInterrupts();
  int Status = 0;
  handleAllErrors(
      run(Argc, Argv), [&](const ReportedError &Failure) { Status = Failure.status(); },
      [&](const ErrorInfoBase &Failure) {
        WithColor::error(errs(), "unwarp") << Failure.message() << '\n';
        Status = 1;
      });
  return Status;
}

} // namespace unwarp
