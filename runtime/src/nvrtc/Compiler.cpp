#include "nvrtc/Compiler.h"

#include "driver/ModuleImage.h"
#include "exec/Registry.h"
#include "nvrtc/Cache.h"
#include "nvrtc/Options.h"
#include "nvrtc/Workspace.h"

#include <algorithm>
#include <filesystem>

using namespace unwarp;
namespace fs = std::filesystem;

namespace {

std::string lineDirective(std::string_view Name) {
  std::string Text = "#line 1 \"";
  for (char Letter : Name) {
    if (Letter == '"' || Letter == '\\' || Letter == '\n')
      Text += '\\';
    Text += Letter == '\n' ? 'n' : Letter;
  }
  return Text + "\"\n";
}

constexpr const char *AddressTable = "unwarpNameExpressions";

/// Taking their addresses instantiates the named things, and lets us look them up afterwards.
std::string addressTable(const std::vector<std::string> &Expressions) {
  if (Expressions.empty())
    return "";
  std::string Text = "\n" + lineDirective("name expressions") + "__device__ const void *" +
                     AddressTable + "[] = {";
  for (const std::string &Expression : Expressions)
    Text += "(const void *)(" + Expression + "),\n";
  return Text + "};\n";
}

RuntimeBuild failedBuild(nvrtcResult Status, const std::string &Cause) {
  return {Status, "nvrtc: error: " + Cause + "\n"};
}

RuntimeBuild buildOf(const Workspace::Outcome &Compiled) {
  const auto &[Output, Log] = Compiled;
  return {Output ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION, Log, Output.value_or("")};
}

RuntimeBuild findLoweredNames(RuntimeBuild Build, const std::vector<std::string> &Expressions) {
  std::unique_ptr<LoadedImage> Loaded;
  if (ImageError Error = LoadedImage::load(Build.Image.c_str(), Loaded))
    return failedBuild(NVRTC_ERROR_COMPILATION, Error.Message);
  const auto *Address = static_cast<const void *const *>(
      findVariableByName(AddressTable, Loaded->library())->Address);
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

RuntimeBuild compileSource(const RuntimeSource &Source, std::span<const char *const> Options,
                           const Workspace &Place) {
  // Deep enough that headers named `../x.h` stay inside.
  fs::path Sources = Place.folder() / "a/b/c/d", Main = Sources / "unwarp_program.cu";
  std::vector<std::string> Command = {Main, "-I", Sources, "--nvrtc"};
  if (std::optional<std::string_view> Unknown = translateOptions(Options, Command))
    return failedBuild(NVRTC_ERROR_INVALID_OPTION,
                       "unrecognized option " + std::string(*Unknown) + " found");
  if (fs::path Named = fs::path(Source.Name).parent_path(); !Named.empty())
    Command.insert(Command.end(), {"-I", Named});
  Command.emplace_back("-I.");

  for (const auto &[Name, Text] : Source.Headers) {
    fs::path Header = (Sources / Name).lexically_normal();
    if (!Header.native().starts_with((Place.folder() / "a/").lexically_normal().native()))
      return failedBuild(NVRTC_ERROR_INVALID_INPUT,
                         "the header name '" + Name + "' is absolute or leads too far up");
    Place.write(Header, lineDirective(Name) + Text);
  }
  Place.write(Main,
              lineDirective(Source.Name) + Source.Text + addressTable(Source.NameExpressions));
  bool MakesObject = std::ranges::count(Command, "-dc");
  if (MakesObject && !Source.NameExpressions.empty())
    return failedBuild(NVRTC_ERROR_INVALID_OPTION, "name expressions do not work with -dlto");
  const bool IsVirtual = std::ranges::any_of(
      Command, [](std::string_view Word) { return Word.starts_with("-arch=compute_"); });
  const bool SkipsCache = std::ranges::any_of(
      Options, [](std::string_view Option) { return Option.ends_with("-no-cache"); });
  if (MakesObject || SkipsCache)
    Command.emplace_back(MakesObject ? "-Xcompiler=-fPIC" : "-ptx");
  RuntimeBuild Build =
      buildOf(MakesObject || SkipsCache ? Place.compile(Command) : buildModuleOnce(Place, Command));
  Build.IsVirtual = IsVirtual;
  if (MakesObject)
    Build.Object.swap(Build.Image);
  if (!Build.Status && !Source.NameExpressions.empty())
    return findLoweredNames(std::move(Build), Source.NameExpressions);
  return Build;
}

RuntimeBuild linkObjects(std::span<const std::string> Objects, const Workspace &Place) {
  std::vector<std::string> Command = {"-shared", "-Xlinker=-Bsymbolic,--no-undefined"};
  for (const std::string &Object : Objects)
    Place.write(Command.emplace_back(Place.folder() / (std::to_string(Command.size()) + ".o")),
                Object);
  RuntimeBuild Build = buildOf(Place.compile(std::move(Command)));
  if (!Build.Status)
    Build.Image = imageOf(Build.Image);
  return Build;
}

template <class Builder> RuntimeBuild inWorkspace(Builder Build) {
  try {
    return Build(Workspace());
  } catch (const std::system_error &Error) {
    return failedBuild(NVRTC_ERROR_INTERNAL_ERROR, Error.what());
  }
}

} // namespace

RuntimeBuild unwarp::compileAtRuntime(const RuntimeSource &Source,
                                      std::span<const char *const> Options) {
  return inWorkspace([&](const Workspace &Place) { return compileSource(Source, Options, Place); });
}

RuntimeBuild unwarp::linkAtRuntime(std::span<const std::string> Objects) {
  return inWorkspace([&](const Workspace &Place) { return linkObjects(Objects, Place); });
}
