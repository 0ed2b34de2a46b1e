#include "Driver/CompilationDatabase.h"

#include "Driver/CommandLine.h"
#include "Driver/HostFlags.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace unwarp {
namespace {

void resolvePaths(LanguageOptions &Language, StringRef Directory) {
  for (PreprocessorFlag &Flag : Language.Preprocessor) {
    SmallString<256> Path(Flag.Value);
    sys::path::make_absolute(Directory, Path);
    // A pre-included file that is not in the build's folder is on the search path.
    if (Flag.isSearchPath() || (!Flag.isMacro() && sys::fs::exists(Path)))
      Flag.Value = Path.str();
  }
}

LanguageOptions overlay(LanguageOptions Base, const LanguageOptions &Given) {
  append_range(Base.Preprocessor, Given.Preprocessor);
  if (!Given.Standard.empty())
    Base.Standard = Given.Standard;
  if (!Given.Architectures.empty())
    Base.Architectures = Given.Architectures;
  Base.Relocatable |= Given.Relocatable;
  Base.DeviceEmulation |= Given.DeviceEmulation;
  Base.FastMath |= Given.FastMath;
  if (Given.FlushToZero)
    Base.FlushToZero = Given.FlushToZero;
  if (Given.PreciseDivision)
    Base.PreciseDivision = Given.PreciseDivision;
  return Base;
}

} // namespace

Expected<CompilationDatabase> CompilationDatabase::load(StringRef Path) {
  SmallString<256> File(Path);
  if (sys::fs::is_directory(File))
    sys::path::append(File, "compile_commands.json");
  std::string Problem;
  CompilationDatabase Database;
  Database.Entries = tooling::JSONCompilationDatabase::loadFromFile(
      File, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database.Entries)
    return createStringError("cannot read '" + File + "': " + Problem);
  return Database;
}

Arguments CompilationDatabase::cudaFiles() const {
  Arguments Files = Entries->getAllFiles();
  erase_if(Files, [](StringRef File) { return !File.ends_with(".cu"); });
  sort(Files);
  return Files;
}

Expected<Options> CompilationDatabase::optionsFor(StringRef File, const Options &Given) const {
  SmallString<256> Path(File);
  std::ignore = sys::fs::make_absolute(Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  std::vector<tooling::CompileCommand> Commands = Entries->getCompileCommands(Path);
  if (Commands.empty() || Commands.front().CommandLine.empty())
    return createStringError("'" + File + "' is not in the compilation database");

  // The command may be any compiler's, so its own name gives way to leniency.
  tooling::CompileCommand &Command = Commands.front();
  Command.CommandLine.front() = "--forward-unknown-opts";
  Expected<Options> Recorded = parseCommandLine(Command.CommandLine, Command.Directory);
  if (!Recorded)
    return Recorded;
  resolvePaths(Recorded->Language, Command.Directory);

  Options Result = Given;
  Result.Language = overlay(std::move(Recorded->Language), Given.Language);
  if (usesOpenMP(Recorded->HostFlags))
    Result.HostFlags.emplace_back("-fopenmp");
  return Result;
}

} // namespace unwarp
