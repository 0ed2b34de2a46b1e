#include "Driver/Workspace.h"

#include "Driver/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace unwarp {
namespace {

Error cannotWrite(const Twine &Path, std::error_code Cause) {
  return createStringError("cannot write '" + Path + "': " + Cause.message());
}

std::error_code writeInPlace(StringRef Path, StringRef Text) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  if (Failure)
    return Failure;
  OS << Text;
  if (Path == "-")
    OS.flush();
  else
    OS.close();
  Failure = OS.error();
  OS.clear_error();
  return Failure;
}

/// A device or a pipe cannot be replaced by a file.
bool isStream(StringRef Path) {
  sys::fs::file_status Status;
  return Path == "-" || Path == "/dev/stdout" || Path == "/dev/stderr" ||
         (!sys::fs::status(Path, Status) && sys::fs::is_other(Status));
}

} // namespace

char ReportedError::ID;

Expected<std::string> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError("cannot read '" + Path + "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Expected<std::string> Workspace::temporary(const Twine &Name) {
  const std::scoped_lock Guard(FolderLock);
  SmallString<256> Path;
  if (!Folder) {
    if (std::error_code Failure = sys::fs::createUniqueDirectory("unwarp", Path))
      return createStringError("cannot make a temporary folder (check TMPDIR): " +
                               Failure.message());
    Folder.emplace(Path.str().str());
  }
  Path = Folder->path();
  sys::path::append(Path, Twine(Temporaries++));
  if (std::error_code Failure = sys::fs::create_directory(Path))
    return cannotWrite(Path, Failure);
  sys::path::append(Path, Name);
  return Path.str().str();
}

Error Workspace::produce(StringRef Output, function_ref<Error(const std::string &)> Make) const {
  if (DryRun || isStream(Output))
    return Make(Output.str());
  if (sys::fs::is_directory(Output))
    return cannotWrite(Output, make_error_code(std::errc::is_a_directory));

  // The process id makes the name unique. The user's path may hold the `%` of LLVM's name models.
  SmallString<256> Name = sys::path::parent_path(Output);
  constexpr size_t MaxKept = 200;
  sys::path::append(Name, ".unwarp-" + Twine(getpid()) + "-" +
                              sys::path::filename(Output).take_back(MaxKept));
  Disposable Staged(Name.str().str());
  // Finds a missing or read-only folder now, so that the message names the user's own path.
  if (std::error_code Failure = writeInPlace(Name, ""))
    return cannotWrite(Output, Failure);
  std::ignore = sys::fs::remove(Name);

  if (Error E = Make(Staged.path()))
    return E;
  if (std::error_code Failure = sys::fs::rename(Name, Output))
    return cannotWrite(Output, Failure);
  return Error::success();
}

Error Workspace::write(StringRef Output, StringRef Text) const {
  if (DryRun)
    return Error::success();
  return produce(Output, [&](const std::string &Staged) {
    std::error_code Failure = writeInPlace(Staged, Text);
    return Failure ? cannotWrite(Output, Failure) : Error::success();
  });
}

Error Workspace::run(const Arguments &Command, std::string *Diagnostics) {
  trace(joinWords(Command));
  return execute(Command, STDERR_FILENO, Diagnostics);
}

Expected<std::string> Workspace::ask(const Arguments &Command) {
  std::string Answer;
  if (Error E = execute(Command, STDOUT_FILENO, &Answer))
    return E;
  return Answer;
}

Error Workspace::execute(const Arguments &Command, int Stream, std::string *Captured) {
  if (DryRun)
    return Error::success();
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createStringError("cannot find '" + Command.front() + "'");

  std::string Log;
  SmallVector<std::optional<StringRef>> Redirects;
  if (Captured) {
    if (Error E = temporary("captured").moveInto(Log))
      return E;
    Redirects.resize(3);
    Redirects[Stream] = Log;
  }

  sys::ProcessInfo Child;
  std::string Problem;
  superviseChild(
      [&] {
        SmallVector<StringRef> Words(Command.begin(), Command.end());
        Child = sys::ExecuteNoWait(*Program, Words, std::nullopt, Redirects, 0, &Problem);
        return Child.Pid;
      },
      [&] {
        if (Child.Pid != sys::ProcessInfo::InvalidPid)
          Child = sys::Wait(Child, std::nullopt, &Problem);
      });

  if (!Problem.empty())
    return createStringError("'" + Command.front() + "' failed: " + Problem);
  if (Captured)
    if (Error E = readFile(Log).moveInto(*Captured))
      return E;
  return Child.ReturnCode == 0 ? Error::success() : make_error<ReportedError>(Child.ReturnCode);
}

void Workspace::trace(const Twine &Line) const {
  if (Verbose || DryRun)
    errs() << ("#$ " + Line + "\n").str();
}

} // namespace unwarp
