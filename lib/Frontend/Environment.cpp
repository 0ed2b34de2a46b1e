#include "Frontend/Environment.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace unwarp {
namespace {

std::string normalized(StringRef Path) {
  SmallString<128> Normal(Path);
  sys::path::remove_dots(Normal, /*remove_dot_dot=*/true);
  return Normal.str().str();
}

bool isInside(StringRef Path, StringRef Folder) {
  return normalized(Path).starts_with(normalized(Folder) + '/');
}

/// What the command prints on both streams, if it succeeds.
std::optional<std::string> outputOf(ArrayRef<StringRef> Command, Diagnostics &Report) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program || !sys::fs::can_execute(*Program)) {
    Report.error({}, "cannot find the host compiler '" + Command.front() + "'");
    return std::nullopt;
  }
  SmallString<128> Path;
  if (const std::error_code Error = sys::fs::createTemporaryFile("unwarp-host", "txt", Path)) {
    Report.error({}, "cannot create a temporary file: " + Error.message());
    return std::nullopt;
  }
  sys::RemoveFileOnSignal(Path);
  const scope_exit Remove([&] {
    std::ignore = sys::fs::remove(Path);
    sys::DontRemoveFileOnSignal(Path);
  });
  const int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt, {StringRef(), Path.str(), Path.str()});
  const auto Output = MemoryBuffer::getFile(Path);
  const StringRef Text = Output ? (*Output)->getBuffer() : "";
  if (Status == 0 && Text.contains("#define __cplusplus"))
    return Text.str();
  Report.error({}, "the host compiler '" + Command.front() + "' failed to list its macros");
  // On a full disk, the compiler's own message could not be written either.
  std::error_code Unopened;
  raw_fd_ostream Probe(Path, Unopened, sys::fs::OF_Append);
  if (!Unopened)
    (Probe << '\n').flush();
  if (Probe.has_error())
    Report.note({}, "cannot write '" + Path + "': " + Probe.error().message());
  Probe.clear_error();
  for (const StringRef Line : split(Text, '\n'))
    if (Line.contains("error"))
      Report.note({}, Line);
  return std::nullopt;
}

void readAnswer(StringRef Answer, Environment &Around) {
  bool InSearchList = false;
  for (const StringRef Line : split(Answer, '\n')) {
    if (InSearchList && Line.starts_with(" "))
      Around.HostDirs.push_back(normalized(Line.trim()));
    else
      InSearchList = Line.starts_with("#include <...>");
    // The output is always built with OpenMP, but that is no business of the user's code.
    if (Line.starts_with("#define ") && (Around.OpenMP || !Line.starts_with("#define _OPENMP ")))
      Around.HostMacros += (Line + "\n").str();
  }
}

/// Whether the host compiler's flag changes how types are laid out or which code is valid.
bool changesLanguage(StringRef Flag) {
  return is_contained({"-funsigned-char", "-fsigned-char", "-fshort-enums", "-fshort-wchar",
                       "-fms-extensions", "-fno-operator-names", "-fchar8_t", "-fno-char8_t",
                       "-fno-access-control"},
                      Flag) ||
         Flag.starts_with("-march=") || Flag.starts_with("-mavx") || Flag.starts_with("-msse") ||
         Flag.starts_with("-ftemplate-depth=") || Flag.starts_with("-fconstexpr-depth=");
}

} // namespace

bool Environment::isRuntimeHeader(StringRef Path) const { return isInside(Path, RuntimeDir); }

bool Environment::isHostHeader(StringRef Path) const {
  return any_of(HostDirs, [&](StringRef Folder) { return isInside(Path, Folder); });
}

std::optional<Environment> askHostCompiler(Environment Partial, StringRef Compiler,
                                           ArrayRef<std::string> HostArguments,
                                           Diagnostics &Report) {
  std::vector<StringRef> Command{Compiler};
  // Macros and folders are the user's own, even when they came by way of -Xcompiler.
  bool TakesValue = false;
  for (const StringRef Flag : HostArguments) {
    const bool IsUsers = TakesValue || any_of(ArrayRef<StringRef>{"-D", "-U", "-I", "-isystem"},
                                              [&](StringRef S) { return Flag.starts_with(S); });
    TakesValue = !TakesValue && is_contained({"-D", "-U", "-I", "-isystem"}, Flag);
    if (IsUsers || changesLanguage(Flag))
      Partial.Arguments.push_back(Flag.str());
    if (!IsUsers)
      Command.push_back(Flag);
  }
  for (const StringRef Flag : Partial.Arguments)
    if (Flag.starts_with("-std="))
      Command.push_back(Flag);
  if (Partial.OpenMP)
    Command.emplace_back("-fopenmp");
  Command.insert(Command.end(), {"-x", "c++", "-E", "-dM", "-v", "/dev/null"});

  const std::optional<std::string> Answer = outputOf(Command, Report);
  if (!Answer)
    return std::nullopt;
  readAnswer(*Answer, Partial);
  return Partial;
}

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Environment &Around,
                                                          ArrayRef<std::string> More) {
  // -Wno-everything also lifts the errors that are only warnings to nvcc, such as narrowing.
  std::vector<const char *> Command{"clang++",         "-fsyntax-only", "-nostdinc",
                                    "-Wno-everything", "-isystem",      Around.RuntimeDir.c_str()};
  for (const std::string &Argument : concat<const std::string>(Around.Arguments, More))
    Command.push_back(Argument.c_str());
  Command.insert(Command.end(), {"-x", "c++", "-"});
  std::shared_ptr<clang::CompilerInvocation> Invocation = clang::createInvocation(Command);
  if (Invocation) {
    Invocation->getFrontendOpts().Inputs.clear();
    Invocation->getFrontendOpts().DisableFree = false;
    Invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  }
  return Invocation;
}

} // namespace unwarp
