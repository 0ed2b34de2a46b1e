#include "Driver/HostCompiler.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr unsigned OldestGcc = 11, OldestClang = 14;

Expected<std::string> findHostCompiler(StringRef Name) {
  std::string Program = sys::fs::is_directory(Name) ? (Name + "/g++").str() : Name.str();
  if (!Program.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Program);
        Path && sys::fs::can_execute(*Path))
      return Program;
  return createStringError("cannot find the host compiler '" + Program +
                           "'; install it, or name another with -ccbin");
}

/// Zero if it is not defined as a number.
unsigned macroValue(StringRef Macros, StringRef Name) {
  unsigned Value = 0;
  Macros.split(("#define " + Name + " ").str()).second.consumeInteger(10, Value);
  return Value;
}

} // namespace

Error identifyHostCompiler(Options &Opts, Workspace &Work) {
  if (Error E = findHostCompiler(Opts.HostCompiler).moveInto(Opts.HostCompiler))
    return E;
  Arguments Command = {Opts.HostCompiler, "-E", "-dM", "-w", "-x", "c", "/dev/null"};
  copy_if(Opts.HostFlags, std::back_inserter(Command),
          [](StringRef Flag) { return Flag.starts_with("--target="); });
  // A compiler that cannot answer will fail at its real work too, and say why.
  const std::string Macros = expectedToOptional(Work.ask(Command)).value_or("");
  HostIdentity &Host = Opts.Host;
  Host.IsClang = macroValue(Macros, "__clang__");
  Host.Version = macroValue(Macros, Host.IsClang ? "__clang_major__" : "__GNUC__");
  if (macroValue(Macros, "__aarch64__"))
    Host.Target = Processor::AArch64;
  else if (macroValue(Macros, "__x86_64__"))
    Host.Target = Processor::X86_64;
  else if (Host.Version)
    return createStringError("the host compiler '" + Opts.HostCompiler +
                             "' builds for neither x86-64 nor AArch64");
  return Error::success();
}

Error checkHostVersion(const Options &Opts) {
  const HostIdentity &Host = Opts.Host;
  if (!Host.Version || Host.Version >= (Host.IsClang ? OldestClang : OldestGcc))
    return Error::success();
  return createStringError(formatv(
      "the host compiler '{0}' is {1} {2}, and unwarp needs g++ {3} or "
      "Clang {4}, or later; name one with -ccbin",
      Opts.HostCompiler, Host.IsClang ? "Clang" : "g++", Host.Version, OldestGcc, OldestClang));
}

} // namespace unwarp
