#include "nvrtc/Compiler.h"

#include "driver/ModuleImage.h"
#include "exec/Registry.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

using namespace unwarp;
namespace fs = std::filesystem;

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
    {"--ftz", "-ftz"},
    {"--prec-sqrt", "-prec-sqrt"},
    {"--prec-div", "-prec-div"},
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

/// The value follows `=` or a space, or comes right after -D, -U and -I; these three also take it
/// from the next option. Returns the option that it does not know, if any.
std::optional<std::string_view> translateOptions(std::span<const char *const> Options,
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
    if (Rule->Ours.size() == 2 && !Value.empty())
      Command.insert(Command.end(), {std::string(Rule->Ours), std::string(Value)});
    else if (!Rule->Ours.empty())
      Command.push_back(std::string(Rule->Ours) + (Value.empty() ? "" : "=") + std::string(Value));
  }
  return std::nullopt;
}

class TemporaryFolder {
public:
  TemporaryFolder() {
    std::string Pattern = fs::absolute(fs::temp_directory_path() / "unwarp-nvrtc-XXXXXX");
    if (!mkdtemp(Pattern.data()))
      throw std::system_error(errno, std::generic_category(), "cannot create " + Pattern);
    Path = Pattern;
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code Ignored;
    fs::remove_all(Path, Ignored);
  }

  fs::path Path;
};

std::string lineDirective(std::string_view Name) {
  std::string Text = "#line 1 \"";
  for (char Letter : Name) {
    if (Letter == '"' || Letter == '\\' || Letter == '\n')
      Text += '\\';
    Text += Letter == '\n' ? 'n' : Letter;
  }
  return Text + "\"\n";
}

void writeWholeFile(const fs::path &Path, const std::string &Text) {
  fs::create_directories(Path.parent_path());
  std::ofstream File(Path, std::ios::binary);
  if (!(File << Text).flush())
    throw std::system_error(errno, std::generic_category(), "cannot write " + Path.string());
}

/// NVRTC has no standard headers, so its programs define the fixed-width types themselves, often
/// differently from the C library that our headers include. Those get other names.
std::string renameOwnIntegerTypes(const RuntimeSource &Source) {
  constexpr std::pair<std::string_view, std::string_view> Definitions[] = {
      {"char", "int8_t"},        {"long long", "int64_t"},   {"long long", "uint64_t"},
      {"long long", "intptr_t"}, {"long long", "uintptr_t"}, {"long long", "size_t"},
      {"long long", "ptrdiff_t"}};
  std::string Words, Macros;
  auto AddWords = [&](const std::string &Text) {
    std::istringstream Stream(Text);
    for (std::string Word; Stream >> Word;)
      Words += Word == "int" || Word == "unsigned" ? "" : Word + ' ';
  };
  AddWords(Source.Text);
  for (const auto &[Name, Text] : Source.Headers)
    AddWords(Text);
  for (auto [TypeView, NameView] : Definitions) {
    std::string Type(TypeView), Name(NameView);
    for (const std::string &Spelling :
         {"typedef " + Type + ' ' + Name + ';', "typedef signed " + Type + ' ' + Name + ';',
          "using " + Name + " = " + Type})
      if (Words.find(Spelling) != Words.npos)
        Macros += "#define " + Name + " unwarp_" + Name + '\n';
  }
  return Macros;
}

constexpr const char *AddressTable = "unwarpNameExpressions";

/// Taking their addresses instantiates the named things, and lets us look them up afterwards.
std::string addressTable(const std::vector<std::string> &Expressions) {
  if (Expressions.empty())
    return "";
  std::string Text = "\n" + lineDirective("name expressions") + "extern \"C\" const void *const " +
                     AddressTable + "[] = {";
  for (const std::string &Expression : Expressions)
    Text += "(const void *)(" + Expression + "),\n";
  return Text + "};\n";
}

/// The compiler of the toolkit that the runtime came from, or else the one on the path.
std::string compilerPath() {
  if (const char *Chosen = std::getenv("UNWARP_COMPILER"); Chosen && *Chosen)
    return Chosen;
  fs::path Runtime = runtimePath();
  fs::path Beside = Runtime.parent_path() / "../bin/nvcc";
  return Runtime.filename() == "libunwarp.so" && fs::exists(Beside) ? Beside : "unwarp";
}

void runCompiler(std::vector<std::string> Command, const fs::path &Log) {
  std::vector<char *> Words;
  Words.reserve(Command.size() + 1);
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, Log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&Files, STDOUT_FILENO, STDERR_FILENO);
  pid_t Child = 0;
  int Error = posix_spawnp(&Child, Words[0], &Files, nullptr, Words.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  if (Error)
    throw std::system_error(Error, std::generic_category(),
                            "cannot run '" + Command[0] + "' (UNWARP_COMPILER names another)");
  // The output tells how it went, since a program that ignores SIGCHLD gets no status.
  while (waitpid(Child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

RuntimeBuild failedBuild(nvrtcResult Status, const std::string &Cause) {
  return {Status, "nvrtc: error: " + Cause + "\n"};
}

/// Runs the compiler with these arguments, and returns its output as the image.
RuntimeBuild buildInFolder(std::vector<std::string> Arguments, const fs::path &Folder) {
  fs::path Output = Folder / "output", Log = Folder / "log";
  Arguments.insert(Arguments.begin(), {compilerPath(), "-o", Output});
  runCompiler(std::move(Arguments), Log);
  std::optional<std::string> Made = readWholeFile(Output.c_str());
  return {Made ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION, readWholeFile(Log.c_str()).value_or(""),
          Made.value_or("")};
}

RuntimeBuild findLoweredNames(RuntimeBuild Build, const std::vector<std::string> &Expressions) {
  std::unique_ptr<LoadedImage> Loaded;
  if (ImageError Error = LoadedImage::load(Build.Image.c_str(), Loaded))
    return failedBuild(NVRTC_ERROR_COMPILATION, Error.Message);
  const auto *Address = static_cast<const void *const *>(dlsym(Loaded->library(), AddressTable));
  for (const std::string &Expression : Expressions) {
    auto LinkName = [](const auto &Found) { return Found.LinkName ? Found.LinkName : Found.Name; };
    if (const Kernel *Found = findKernel(*Address))
      Build.LoweredNames[Expression] = LinkName(*Found);
    else if (std::optional<Variable> Found = findVariable(*Address))
      Build.LoweredNames[Expression] = LinkName(*Found);
    else
      return failedBuild(NVRTC_ERROR_COMPILATION,
                         "'" + Expression + "' names no kernel and no device variable");
    ++Address;
  }
  return Build;
}

RuntimeBuild compileInFolder(const RuntimeSource &Source, std::span<const char *const> Options,
                             const fs::path &Folder) {
  // Deep enough that headers named `../x.h` stay inside.
  fs::path Sources = Folder / "a/b/c/d", Main = Sources / "unwarp_program.cu";
  std::vector<std::string> Command = {Main, "-I", Sources, "-D__CUDACC_RTC__"};
  if (std::optional<std::string_view> Unknown = translateOptions(Options, Command))
    return failedBuild(NVRTC_ERROR_INVALID_OPTION,
                       "unrecognized option " + std::string(*Unknown) + " found");
  if (fs::path Named = fs::path(Source.Name).parent_path(); !Named.empty())
    Command.insert(Command.end(), {"-I", Named});
  Command.emplace_back("-I.");

  for (const auto &[Name, Text] : Source.Headers) {
    fs::path Header = (Sources / Name).lexically_normal();
    if (!Header.native().starts_with((Folder / "a/").lexically_normal().native()))
      return failedBuild(NVRTC_ERROR_INVALID_INPUT,
                         "the header name '" + Name + "' is absolute or leads too far up");
    writeWholeFile(Header, lineDirective(Name) + Text);
  }
  writeWholeFile(Main, renameOwnIntegerTypes(Source) + lineDirective(Source.Name) + Source.Text +
                           addressTable(Source.NameExpressions));
  bool MakesObject = std::ranges::count(Command, "-dc");
  if (MakesObject && !Source.NameExpressions.empty())
    return failedBuild(NVRTC_ERROR_INVALID_OPTION, "name expressions do not work with -dlto");
  Command.emplace_back(MakesObject ? "-Xcompiler=-fPIC" : "-ptx");
  RuntimeBuild Build = buildInFolder(std::move(Command), Folder);
  if (MakesObject)
    Build.Object.swap(Build.Image);
  if (!Build.Status && !Source.NameExpressions.empty())
    return findLoweredNames(std::move(Build), Source.NameExpressions);
  return Build;
}

RuntimeBuild linkInFolder(std::span<const std::string> Objects, const fs::path &Folder) {
  std::vector<std::string> Command = {"-shared", "-Xlinker=-Bsymbolic,--no-undefined"};
  for (const std::string &Object : Objects)
    writeWholeFile(Command.emplace_back(Folder / (std::to_string(Command.size()) + ".o")), Object);
  RuntimeBuild Build = buildInFolder(std::move(Command), Folder);
  if (!Build.Status)
    Build.Image = imageOf(Build.Image);
  return Build;
}

template <class Builder> RuntimeBuild inTemporaryFolder(Builder Build) {
  try {
    TemporaryFolder Folder;
    return Build(Folder.Path);
  } catch (const std::system_error &Error) {
    return failedBuild(NVRTC_ERROR_INTERNAL_ERROR, Error.what());
  }
}

} // namespace

RuntimeBuild unwarp::compileAtRuntime(const RuntimeSource &Source,
                                      std::span<const char *const> Options) {
  return inTemporaryFolder(
      [&](const fs::path &Folder) { return compileInFolder(Source, Options, Folder); });
}

RuntimeBuild unwarp::linkAtRuntime(std::span<const std::string> Objects) {
  return inTemporaryFolder([&](const fs::path &Folder) { return linkInFolder(Objects, Folder); });
}
