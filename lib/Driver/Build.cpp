#include "Driver/Build.h"

#include "Driver/CompilationDatabase.h"
#include "Driver/CompileCuda.h"
#include "Driver/Depfile.h"
#include "Driver/HostFlags.h"
#include "Driver/Link.h"
#include "Driver/PreprocessCuda.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unwarp {
namespace {

bool isSource(const Input &File) {
  return is_contained({InputKind::Cuda, InputKind::Cxx, InputKind::C}, File.Kind);
}

bool asksHostCompiler(const Options &Opts) {
  return any_of(Opts.HostFlags, [](StringRef Flag) {
    return Flag == "--version" || Flag.starts_with("-print-") ||
           is_contained({"-dumpversion", "-dumpfullversion", "-dumpmachine"}, Flag);
  });
}

bool combinesInputs(Action Goal) {
  return is_contained({Action::Link, Action::Run, Action::Archive, Action::DeviceLink}, Goal);
}

std::string withExtension(StringRef Path, const Twine &Extension) {
  SmallString<256> Result(Path);
  sys::path::replace_extension(Result, Extension);
  return Result.str().str();
}

std::string defaultOutput(const Options &Opts, StringRef Source) {
  StringRef Name = sys::path::filename(Source);
  switch (Opts.Goal) {
  case Action::Link:
  case Action::Run:
    return "a.out";
  case Action::Archive:
    return "a.a";
  case Action::DeviceLink:
    return "a_dlink.o";
  case Action::Compile:
    return withExtension(Name, "o");
  case Action::Module:
    return withExtension(Name, Opts.ModuleExtension);
  case Action::Translate:
  case Action::Preprocess:
  case Action::ListDependencies:
  case Action::CheckSyntax:
  case Action::MergeReports:
    return "-";
  }
  llvm_unreachable("unknown action");
}

std::string inOutputDirectory(const Options &Opts, const std::string &Name) {
  if (Name == "-" || Opts.OutputDirectory.empty())
    return Name;
  return Opts.OutputDirectory + "/" + Name;
}

std::string outputFor(const Options &Opts, StringRef Source) {
  return Opts.Output.empty() ? inOutputDirectory(Opts, defaultOutput(Opts, Source)) : Opts.Output;
}

Error checkInputs(const Options &Opts) {
  bool Combines = combinesInputs(Opts.Goal);
  if (Opts.Inputs.empty() && Opts.Libraries.empty())
    return createStringError("no input files");
  for (const Input &File : Opts.Inputs) {
    if (File.Kind == InputKind::LinkerFlag)
      continue;
    if (std::error_code Failure = sys::fs::access(File.Text, sys::fs::AccessMode::Exist))
      return createStringError("cannot read '" + File.Text + "': " + Failure.message());
    if (sys::fs::is_directory(File.Text))
      return createStringError("'" + File.Text + "' is a folder");
    // A device link reads nothing, so it may be given modules.
    if (File.Kind == InputKind::Unknown && Opts.Goal != Action::DeviceLink)
      return createStringError("'" + File.Text + "' has an unknown extension; -x names a " +
                               "source's language, and -Xlinker hands a file to the linker");
    if (sys::fs::is_regular_file(File.Text) &&
        sys::fs::equivalent(File.Text, outputFor(Opts, File.Text)))
      return createStringError("the output would overwrite the input '" + File.Text + "'");
    if (File.Kind != InputKind::Cuda &&
        is_contained({Action::Translate, Action::Module}, Opts.Goal))
      return createStringError("'" + File.Text + "' is not a .cu file; -x cu treats it as one");
  }
  auto Sources = count_if(Opts.Inputs, isSource);
  if (!Combines && Sources == 0)
    return createStringError("no source files");
  if (!Combines && Sources > 1 && !Opts.Output.empty())
    return createStringError("-o names one output, but each of the " + Twine(Sources) +
                             " source files makes its own");
  return Error::success();
}

/// Handles one source file, and whatever dependency rule goes with it.
class SourceBuilder {
public:
  SourceBuilder(const Job &J, const Input &File, std::string Output)
      : J(J), Opts(J.Opts), File(File), Output(std::move(Output)) {}

  Error buildWithHost() const {
    Arguments Flags = sourceFlags(File.Kind, Opts, J.Kit);
    Flags.push_back(File.Text);
    if (Opts.Goal == Action::ListDependencies)
      return J.Work.produce(ruleFile(), [&](const std::string &Path) {
        append_range(Flags, dependencyFlags(Opts.Dependencies, ruleTarget(), Path));
        return J.runHost(Flags, "/dev/null");
      });
    const Arguments ForRule = Opts.Dependencies.WhileCompiling
                                  ? dependencyFlags(Opts.Dependencies, ruleTarget(), ruleFile())
                                  : Arguments();
    if (File.Kind == InputKind::Cuda)
      return preprocessCuda(J, File.Text, ForRule, Output);
    append_range(Flags, ForRule);
    if (Opts.Goal == Action::CheckSyntax) {
      Flags.emplace_back("-fsyntax-only");
      return J.runHost(Flags, "/dev/null");
    }
    Flags.emplace_back(Opts.Goal == Action::Preprocess ? "-E" : "-c");
    return J.makeWithHost(Flags, Output);
  }

  Error buildCuda(std::optional<std::vector<Verdict>> &Verdicts) const {
    Expected<Translation> Result = translateFile(J, File.Text);
    if (!Result)
      return Result.takeError();
    if (Opts.Goal == Action::ListDependencies)
      return writeRule(*Result);

    Error Failure = emit(*Result);
    printRemarks(errs(), Result->Verdicts, Opts.Remarks, Opts.RequireOptimized);
    if (!Verdicts)
      Verdicts.emplace();
    append_range(*Verdicts, Result->Verdicts);
    if (Failure || !Opts.Dependencies.WhileCompiling)
      return Failure;
    return writeRule(*Result);
  }

private:
  Error emit(Translation &Result) const {
    if (Error E = checkVerdicts(Opts, Result.Verdicts); E || Opts.Goal == Action::CheckSyntax)
      return E;
    if (Opts.Goal == Action::Translate)
      return J.Work.write(Output, oneFileText(Result, Opts.Language));
    if (Opts.Goal != Action::Module)
      return compileTranslation(J, File.Text, Result, Output);

    Expected<std::string> Object = J.Work.temporary("module.o");
    if (!Object)
      return Object.takeError();
    if (Error E = compileTranslation(J, File.Text, Result, *Object))
      return E;
    return writeModule(J, *Object, Output);
  }

  /// The file that the user will see, as opposed to an object on its way to the linker.
  std::string visibleOutput() const { return outputFor(Opts, File.Text); }

  std::string ruleTarget() const {
    if (Opts.Goal != Action::ListDependencies && visibleOutput() != "-")
      return visibleOutput();
    return inOutputDirectory(Opts, withExtension(sys::path::filename(File.Text), "o"));
  }

  std::string ruleFile() const {
    if (!Opts.Dependencies.File.empty())
      return Opts.Dependencies.File;
    return Opts.Goal == Action::ListDependencies ? Output : withExtension(ruleTarget(), "d");
  }

  Error writeRule(const Translation &Result) const {
    return J.Work.write(ruleFile(),
                        dependencyRule(Opts.Dependencies, ruleTarget(), File.Text, Result));
  }

  const Job &J;
  const Options &Opts;
  const Input &File;
  std::string Output;
};

Error runProgram(const Job &J, const std::string &Path) {
  Arguments Command = {sys::path::is_absolute(Path) ? Path : "./" + Path};
  append_range(Command, J.Opts.RunArguments);
  return J.Work.run(Command);
}

/// The program that `--run` is given in place of sources. nvcc's shell would drop its quotes.
std::string givenProgram(const Options &Opts) {
  if (Opts.Goal != Action::Run || Opts.Inputs.size() != 1 || isSource(Opts.Inputs.front()))
    return {};
  const std::string Path = StringRef(Opts.Inputs.front().Text).trim('"').str();
  return sys::fs::can_execute(Path) ? Path : "";
}

Error combine(const Job &J, ArrayRef<Input> Objects) {
  std::string Output = primaryOutput(J.Opts);
  if (J.Opts.Goal == Action::Archive)
    return archive(J, Objects, Output);
  if (J.Opts.Goal == Action::DeviceLink)
    return writeEmptyObject(J, Output);
  if (Error E = link(J, Objects, Output); E || J.Opts.Goal == Action::Link)
    return E;
  return runProgram(J, Output);
}

/// Replaces `File` with its object, if that is to be linked.
Error buildSource(const Job &J, Input &File, std::optional<std::vector<Verdict>> &Verdicts) {
  std::string Output = outputFor(J.Opts, File.Text);
  if (combinesInputs(J.Opts.Goal)) {
    std::string Name = withExtension(sys::path::filename(File.Text), "o");
    // Coverage notes are named after the object, and must outlast the build.
    if (writesSideFiles(J.Opts.HostFlags))
      Output += "-" + Name;
    else if (Error E = J.Work.temporary(Name).moveInto(Output))
      return E;
  }
  SourceBuilder Builder(J, File, Output);
  bool Translates = File.Kind == InputKind::Cuda && J.Opts.Goal != Action::Preprocess;
  Error Failure = Translates ? Builder.buildCuda(Verdicts) : Builder.buildWithHost();
  File = {Output, InputKind::Linkable};
  return Failure;
}

} // namespace

std::string primaryOutput(const Options &Opts) {
  auto First = find_if(Opts.Inputs, isSource);
  return outputFor(Opts, First == Opts.Inputs.end() ? "" : First->Text);
}

Error build(const Job &Given, std::optional<std::vector<Verdict>> &Verdicts) {
  Options Opts = Given.Opts;
  if (const std::string Program = givenProgram(Opts); !Program.empty())
    return runProgram(Given, Program);
  // nvcc wants an input even then, so builds name one that does not exist.
  if (asksHostCompiler(Opts)) {
    Arguments Command = {Opts.HostCompiler};
    append_range(Command, Opts.HostFlags);
    return Given.Work.run(Command);
  }

  std::optional<CompilationDatabase> Database;
  if (!Opts.CompilationDatabase.empty()) {
    if (Error E = CompilationDatabase::load(Opts.CompilationDatabase).moveInto(Database))
      return E;
    if (Opts.Inputs.empty())
      for (const std::string &File : Database->cudaFiles())
        Opts.Inputs.push_back({File, InputKind::Cuda});
  }
  if (Error E = checkInputs(Opts))
    return E;

  std::vector<Input> Objects = Opts.Inputs;
  for (Input &File : make_filter_range(Objects, isSource)) {
    Expected<Options> ForFile = Database ? Database->optionsFor(File.Text, Opts) : Opts;
    if (!ForFile)
      return ForFile.takeError();
    dropForeignHeaders(ForFile->Language);
    if (Error E = buildSource({*ForFile, Given.Kit, Given.Work}, File, Verdicts))
      return E;
  }
  if (!combinesInputs(Opts.Goal))
    return Error::success();
  return combine({Opts, Given.Kit, Given.Work}, Objects);
}

} // namespace unwarp
