#include "Driver/OptionTable.h"

#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace unwarp {
namespace {

/// A string literal as a template argument.
template <size_t N> struct Literal {
  constexpr Literal(const char (&Source)[N]) { std::copy_n(Source, N, Text); }
  char Text[N] = {};
};

template <auto Member, auto Value = true> void set(Options &O, StringRef) { O.*Member = Value; }
template <auto Member> void assign(Options &O, StringRef Value) { O.*Member = Value; }
template <auto Member> void append(Options &O, StringRef Value) { (O.*Member).emplace_back(Value); }
template <Action Goal> constexpr auto perform = set<&Options::Goal, Goal>;
template <Query Question> void ask(Options &O, StringRef) { O.Queries.push_back(Question); }

template <Literal Prefix> void passToHost(Options &O, StringRef Value) {
  O.HostFlags.push_back(Prefix.Text + Value.str());
}

template <Literal Name> void preprocess(Options &O, StringRef Value) {
  O.Language.Preprocessor.push_back({Name.Text, Value.str()});
}

template <Literal Macro> void define(Options &O, StringRef) { preprocess<"-D">(O, Macro.Text); }

/// nvcc passes macros through a shell, so builds may escape a string's quotes once more.
void defineMacro(Options &O, StringRef Macro) {
  const bool IsEscaped = Macro.split('=').second.starts_with("\\\"");
  preprocess<"-D">(O, IsEscaped ? join(split(Macro, "\\\""), "\"") : Macro.str());
}

template <Literal Extension> void makeModule(Options &O, StringRef) {
  O.Goal = Action::Module;
  O.ModuleExtension = Extension.Text;
}

template <bool WhileCompiling, bool SystemHeaders> void listDependencies(Options &O, StringRef) {
  if (!WhileCompiling)
    O.Goal = Action::ListDependencies;
  O.Dependencies.WhileCompiling = WhileCompiling;
  O.Dependencies.SystemHeaders = SystemHeaders;
}

template <bool Relocatable> void compileDevice(Options &O, StringRef) {
  O.Goal = Action::Compile;
  O.Language.Relocatable = Relocatable;
}

/// Takes the first number in `sm_86`, `compute_90a` or `arch=compute_70,code=sm_72`. A name with no
/// number, such as `native`, means the device's own architecture.
void addArchitecture(Options &O, StringRef Value) {
  if (size_t Start = Value.find("arch="); Start != StringRef::npos)
    Value = Value.substr(Start);
  unsigned Number = 0;
  Value = Value.drop_until(isDigit);
  if (Value.consumeInteger(10, Number))
    return;
  O.Language.Architectures.push_back(Number * 10);
  O.Language.SpecificArchitecture |= Value.starts_with("a") || Value.starts_with("f");
}

void addLinkerFlags(Options &O, StringRef Value) {
  for (std::string &Word : splitWords(Value)) {
    O.Inputs.push_back({"-Xlinker", InputKind::LinkerFlag});
    O.Inputs.push_back({std::move(Word), InputKind::LinkerFlag});
  }
}

void makeErrors(Options &O, StringRef Kind) {
  O.RefuseCrossCalls |= Kind == "all-warnings" || Kind == "cross-execution-space-call";
  if (Kind == "unoptimized")
    O.RequireOptimized = true;
  else if (Kind == "all-warnings")
    O.HostFlags.emplace_back("-Werror");
  else if (!is_contained({"cross-execution-space-call", "default-stream-launch",
                          "missing-launch-bounds", "ext-lambda-captures-this"},
                         Kind))
    passToHost<"-Werror=">(O, Kind);
}

constexpr OptionSpec Phases[] = {
    {"--link -link", "", "Compile and link. This is the default.", perform<Action::Link>},
    {"--compile -c", "", "Compile each input to an object file.", perform<Action::Compile>},
    {"--device-c -dc", "", "The same as -c -rdc=true.", compileDevice<true>},
    {"--device-w -dw", "", "The same as -c -rdc=false.", compileDevice<false>},
    {"--device-link -dlink", "", "Write an empty object: the host linker links device code.",
     perform<Action::DeviceLink>},
    {"--lib -lib", "", "Compile, and make a static library.", perform<Action::Archive>},
    {"--run -run", "", "Compile, link and run.", perform<Action::Run>},
    {"--translate --cuda", "", "Write the OpenMP C++ for each input.", perform<Action::Translate>},
    {"--ptx -ptx", "", "Write a module for cuModuleLoad. It holds CPU code.", makeModule<"ptx">},
    {"--cubin -cubin", "", "The same as -ptx.", makeModule<"cubin">},
    {"--fatbin -fatbin", "", "The same as -ptx.", makeModule<"fatbin">},
    {"--preprocess -E", "", "Only preprocess.", perform<Action::Preprocess>},
    {"-fsyntax-only --fdevice-syntax-only", "", "Write only diagnostics, remarks and reports.",
     perform<Action::CheckSyntax>},
    {"--merge-reports", "", "Read the inputs as JSON reports, and write them as one --report.",
     perform<Action::MergeReports>},
};

constexpr OptionSpec Remarks[] = {
    {"-Minfo", "[={missed|all}]", "Print a verdict per kernel, only the misses, or every decision.",
     [](Options &O, StringRef Level) {
       O.Remarks = StringSwitch<RemarkLevel>(Level)
                       .Case("missed", RemarkLevel::Missed)
                       .Case("all", RemarkLevel::All)
                       .Default(RemarkLevel::Verdicts);
     }},
    {"--report", "<file>",
     "Write a .json, .sarif or .html report. %o stands for the output's path.",
     append<&Options::Reports>},
    {"--report-profile", "<file>", "Add the times in a profile to the report.",
     assign<&Options::Profile>},
    {"--Werror -Werror", "<kind>,...",
     "Make errors of warnings. 'unoptimized' fails on a kernel that is not optimized.", makeErrors},
    {"--disable-warnings -w", "", "Print no warnings.",
     [](Options &O, StringRef) {
       O.Warnings = false;
       O.HostFlags.emplace_back("-w");
     }},
    {"--Wreorder -Wreorder", "", "Warn of reordered member initializers.", passToHost<"-Wreorder">},
    {"--Wno-deprecated-declarations", "", "Do not warn of deprecated names.",
     passToHost<"-Wno-deprecated-declarations">},
};

constexpr OptionSpec Kernels[] = {
    {"--lowering", "{loops|fibers}", "'fibers' forces the fallback for every kernel.",
     [](Options &O, StringRef How) { O.ForceFibers = How == "fibers"; }},
    {"--dump-ir", "<pass>,...", "Print each kernel's IR after this pass, after 'import' or 'all'.",
     [](Options &O, StringRef Pass) { O.Passes.DumpAfter.emplace_back(Pass); }},
    {"--disable-pass", "<pass>,...", "Skip an optional pass.",
     [](Options &O, StringRef Pass) { O.Passes.Disabled.emplace_back(Pass); }},
    {"--time-passes", "", "Print the time that each pass takes.",
     [](Options &O, StringRef) { O.Passes.Time = true; }},
    {"--check", "", "Check for races, missing waits and bad accesses at run time.",
     set<&Options::Check>},
    {"--device-debug -G", "", "Run kernels as written, for a debugger.",
     set<&Options::DeviceDebug>},
    {"--device-emulation -deviceemu", "", "Let device code call host functions.",
     [](Options &O, StringRef) { O.Language.DeviceEmulation = true; }},
    {"--nvrtc", "", "Compile as NVRTC does: device code alone, and no standard names.",
     [](Options &O, StringRef) { O.Language.RunTime = true; }},
    {"--generate-line-info -lineinfo", "", "Emit line tables.",
     [](Options &O, StringRef) { O.HostFlags.insert(O.HostFlags.begin(), "-g1"); }},
    {"-march", "<cpu>", "Compile for this CPU. By default, kernels suit the build machine.",
     passToHost<"-march=">},
    {"--cpus", "<cpu>,...", "Compile kernels for each of these CPUs; a launch takes the best.",
     append<&Options::Cpus>},
    {"--Ofast-compile -Ofc", "{0|min|mid|max}",
     "Compile faster, to slower code; 0 does not even for a large file.",
     [](Options &O, StringRef Level) {
       O.HasBudget &= Level != "0";
       O.KernelOptimization =
           StringSwitch<unsigned>(Level).Case("min", 2).Case("mid", 1).Case("max", 0).Default(3);
     }},
    {"--threads -t*", "<count>", "How many units of a file may compile at once; 0 for any number.",
     [](Options &O, StringRef Count) { O.Threads = to_integer(Count, O.Threads) ? O.Threads : 1; }},
    {"--fmad -fmad", "{true|false}", "Whether to fuse multiplications with additions.",
     [](Options &O, StringRef Fuse) { O.FuseMultiplyAdd = Fuse == "true"; }},
    {"--use_fast_math -use_fast_math", "", "Use less exact math functions and division, and flush.",
     [](Options &O, StringRef) { O.Language.FastMath = true; }},
    {"--ftz -ftz", "{true|false}", "Whether kernels flush subnormal floats to zero.",
     [](Options &O, StringRef Flush) { O.Language.FlushToZero = Flush == "true"; }},
    {"--prec-div -prec-div", "{true|false}", "Whether division is exact under --use_fast_math.",
     [](Options &O, StringRef Exact) { O.Language.PreciseDivision = Exact == "true"; }},
    {"--gpu-architecture -arch", "<arch>", "Set __CUDA_ARCH__, which is 800 by default.",
     addArchitecture},
    {"--generate-code -gencode", "<spec>", "Of several, the one that suits an 8.0 device counts.",
     addArchitecture},
    {"--relocatable-device-code -rdc", "{true|false}", "Let device code span files.",
     [](Options &O, StringRef Allow) { O.Language.Relocatable = Allow == "true"; }},
    {"--default-stream", "{legacy|null|per-thread}", "Choose the default stream.",
     [](Options &O, StringRef Stream) {
       if (Stream == "per-thread")
         preprocess<"-D">(O, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
     }},
};

constexpr OptionSpec Language[] = {
    {"--x -x", "{c|c++|cu|cuda}", "Treat every source file as this language.",
     [](Options &O, StringRef Name) {
       O.ForcedKind = Name == "c" ? InputKind::C : Name == "c++" ? InputKind::Cxx : InputKind::Cuda;
     }},
    {"--std -std", "<standard>", "Choose the C++ standard. CUDA files get at least C++17.",
     [](Options &O, StringRef Name) { O.Language.Standard = Name; }},
    {"--strict", "", "Refuse what nvcc 13 refuses, and hold launches to the limits of -arch.",
     set<&Options::Strict>},
    {"--define-macro -D*", "<macro>,...", "Define a macro.", defineMacro},
    {"--define", "<macro>", "Define one macro, whose value may hold commas.", preprocess<"-D">},
    {"--undefine-macro -U*", "<macro>,...", "Undefine a macro.", preprocess<"-U">},
    {"--include-path -I*", "<dir>,...", "Search a folder for headers.", preprocess<"-I">},
    {"--system-include -isystem*", "<dir>,...", "Search a folder for system headers.",
     preprocess<"-isystem">},
    {"--pre-include -include", "<file>,...", "Include a file first.", preprocess<"-include">},
    {"-p", "<path>", "Take each file's includes and macros from a compile_commands.json.",
     assign<&Options::CompilationDatabase>},
    {"--extended-lambda --expt-extended-lambda", "", "Define __CUDACC_EXTENDED_LAMBDA__.",
     define<"__CUDACC_EXTENDED_LAMBDA__">},
    {"--expt-relaxed-constexpr", "", "Define __CUDACC_RELAXED_CONSTEXPR__.",
     define<"__CUDACC_RELAXED_CONSTEXPR__">},
    {"--ftemplate-depth", "<limit>", "Limit the depth of templates.",
     passToHost<"-ftemplate-depth=">},
    {"--ftemplate-backtrace-limit", "<limit>", "Limit the notes on an error in a template.",
     passToHost<"-ftemplate-backtrace-limit=">},
    {"--no-exceptions -noeh", "", "Disable exceptions.", passToHost<"-fno-exceptions">},
};

constexpr OptionSpec Files[] = {
    {"--output-file -o", "<file>", "Name the output.", assign<&Options::Output>},
    {"--output-directory -odir", "<dir>", "Put outputs that -o does not name in this folder.",
     assign<&Options::OutputDirectory>},
    {"--generate-dependencies -M", "", "Only list the headers, for make.",
     listDependencies<false, true>},
    {"--generate-nonsystem-dependencies -MM", "", "The same as -M, without system headers.",
     listDependencies<false, false>},
    {"--generate-dependencies-with-compile -MD", "", "Also list the headers, for make.",
     listDependencies<true, true>},
    {"--generate-nonsystem-dependencies-with-compile -MMD", "",
     "The same as -MD, without system headers.", listDependencies<true, false>},
    {"--dependency-output -MF", "<file>", "Write the list of headers here.",
     [](Options &O, StringRef File) { O.Dependencies.File = File; }},
    {"--dependency-target-name -MT", "<target>", "Name the rule's target.",
     [](Options &O, StringRef Target) { O.Dependencies.Target = Target; }},
    {"--generate-dependency-targets -MP", "", "Add an empty rule for each header.",
     [](Options &O, StringRef) { O.Dependencies.PhonyTargets = true; }},
    {"--keep --save-temps", "", "Keep the translation of NAME.cu as NAME.cu.cpp.",
     set<&Options::Keep>},
    {"--keep-dir", "<dir>", "Put kept files in this folder.", assign<&Options::KeepDirectory>},
    {"--options-file -optf", "<file>,...", "Read more options from a file, as @file does."},
};

constexpr OptionSpec Host[] = {
    {"--compiler-bindir -ccbin", "<path>", "Name the host compiler or its folder; g++ by default.",
     assign<&Options::HostCompiler>},
    {"--compiler-options -Xcompiler", "<options>", "Pass options to the host compiler.",
     [](Options &O, StringRef List) { append_range(O.HostFlags, splitHostOptions(List)); }},
    {"--forward-unknown-to-host-compiler --forward-unknown-to-host-linker --forward-unknown-opts",
     "", "Pass unknown options to the host compiler.", set<&Options::ForwardUnknown>},
    {"--optimize -O*", "[=<level>]", "Optimize host code. Device code always is, unless -G.",
     passToHost<"-O">},
    {"--debug -g", "", "Emit debug information.", passToHost<"-g">},
    {"--profile -pg", "", "Instrument for gprof.", passToHost<"-pg">},
    {"--frandom-seed", "<seed>", "Seed the host compiler's symbol names.",
     passToHost<"-frandom-seed=">},
    {"--machine -m", "{64}", "Compile for 64 bits, as always."},
    {"--m64 -m64", "", "The same as --machine 64."},
};

constexpr OptionSpec Linking[] = {
    {"--library -l*", "<name>,...", "Link a library.", append<&Options::Libraries>},
    {"--library-path -L*", "<dir>,...", "Search a folder for libraries.",
     append<&Options::LibraryDirectories>},
    {"--shared -shared", "", "Link a shared library.",
     [](Options &O, StringRef) { O.Inputs.push_back({"-shared", InputKind::LinkerFlag}); }},
    {"--relocatable-link -r", "", "Link objects into one object.",
     [](Options &O, StringRef) {
       O.Inputs.push_back({"-r", InputKind::LinkerFlag});
       O.Runtime = RuntimeLibrary::None;
     }},
    {"--linker-options -Xlinker", "<option>,...", "Pass options to the linker.", addLinkerFlags},
    {"--cudart -cudart", "{none|shared|static}", "Choose the runtime library; shared by default.",
     [](Options &O, StringRef Kind) {
       O.Runtime = StringSwitch<RuntimeLibrary>(Kind)
                       .Case("none", RuntimeLibrary::None)
                       .Case("static", RuntimeLibrary::Static)
                       .Default(RuntimeLibrary::Shared);
     }},
    {"--archiver-binary -arbin", "<path>", "Name the archiver.", assign<&Options::Archiver>},
    {"--archive-options -Xarchive", "<option>,...", "Pass options to the archiver.",
     append<&Options::ArchiverFlags>},
    {"--run-args", "<argument>,...", "Pass arguments to the program under --run.",
     append<&Options::RunArguments>},
};

constexpr OptionSpec Information[] = {
    {"--help -h", "", "Print this text.", ask<Query::Help>},
    {"--version -V", "", "Print the version.", ask<Query::Version>},
    {"--cflags", "", "Print the flags that compile a translation.", ask<Query::CompileFlags>},
    {"--libs", "", "Print the flags that link the runtime.", ask<Query::LinkFlags>},
    {"--cuda-root", "", "Print a folder that is laid out like a CUDA toolkit.", ask<Query::Root>},
    {"--list-gpu-arch -arch-ls", "", "Print the device's architecture.", ask<Query::Architectures>},
    {"--list-gpu-code -code-ls", "", "Print the device's code name.", ask<Query::Codes>},
    {"--verbose -v", "", "Print each command as it runs.", set<&Options::Verbose>},
    {"--dryrun -dryrun", "", "Print the commands, and run none.", set<&Options::DryRun>},
};

constexpr OptionSpec GpuOnly[] = {
    {"--gpu-code -code", "<code>"},
    {"--maxrregcount", "<count>"},
    {"--ptxas-options -Xptxas", "<options>"},
    {"--nvlink-options -Xnvlink", "<options>"},
    {"--fatbin-options -Xfatbin", "<options>"},
    {"-Xcudafe", "<options>"},
    {"-Xcicc", "<options>"},
    {"--opencc-options -Xopencc", "<options>"},
    {"--host-compilation", "<language>"},
    {"--abi", "{yes|no}"},
    {"--prec-sqrt", "{true|false}"},
    {"--dopt", "<kind>"},
    {"--optimization-info -opt-info", "<kind>"},
    {"--split-compile", "<count>"},
    {"--split-compile-extended", "<count>"},
    {"--cudadevrt", "<kind>"},
    {"--libdevice-directory -ldir", "<dir>"},
    {"--target-directory -target-dir", "<name>"},
    {"--entries -e", "<names>"},
    {"--diag-error", "<numbers>"},
    {"--diag-suppress", "<numbers>"},
    {"--diag-warn", "<numbers>"},
    {"--brief-diagnostics -brief-diag", "{true|false}"},
    {"--static-global-template-stub", "{true|false}"},
    {"--device-entity-has-hidden-visibility", "{true|false}"},
    {"--device-stack-protector", "{true|false}"},
    {"--jump-table-density -jtd", "<percent>"},
    {"--compress-mode", "<mode>"},
    {"--fdevice-time-trace", "<file>"},
    {"--dlink-time-opt -dlto", ""},
    {"--lto", ""},
    {"--gen-opt-lto", ""},
    {"--no-device-link -nodlink", ""},
    {"--extensible-whole-program -ewp", ""},
    {"--extra-device-vectorization", ""},
    {"--keep-device-functions", ""},
    {"--source-in-ptx -src-in-ptx", ""},
    {"--relocatable-ptx -reloc-ptx", ""},
    {"--resource-usage -res-usage", ""},
    {"--restrict", ""},
    {"--no-compress", ""},
    {"--no-align-double", ""},
    {"--no-host-device-initializer-list -nohdinitlist", ""},
    {"--no-host-device-move-forward -nohdmoveforward", ""},
    {"--display-error-number -err-no", ""},
    {"--no-display-error-number -no-err-no", ""},
    {"--Wno-deprecated-gpu-targets", ""},
    {"--Wdefault-stream-launch", ""},
    {"--Wmissing-launch-bounds", ""},
    {"--Wext-lambda-captures-this", ""},
    {"--allow-unsupported-compiler", ""},
    {"--dont-use-profile -noprof", ""},
    {"--objdir-as-tempdir -objtemp", ""},
    {"--use-local-env", ""},
    {"--jobserver", ""},
};

constexpr OptionSpec Refused[] = {
    {"--m32 -m32", "", "unwarp builds only 64-bit programs"},
    {"--optix-ir", "", "unwarp has no OptiX"},
    {"--ltoir", "", "unwarp makes no GPU code; -ptx writes a module for cuModuleLoad"},
    {"--compile-as-tools-patch -astoolspatch", "", "unwarp makes no GPU code"},
    {"--host-linker-script -hls", "<kind>", "unwarp needs no linker script"},
    {"--augment-host-linker-script -aug-hls", "", "unwarp needs no linker script"},
    {"--sanitize", "<tool>", "use --check, or -Xcompiler -fsanitize=address"},
    {"--clean-targets -clean", "", "unwarp leaves no intermediate files without --keep"},
    {"--time", "<file>", "unwarp does not time its phases"},
    {"--qpp-config", "<config>", "unwarp does not target QNX"},
    {"--force-cl-env-setup", "", "unwarp does not run on Windows"},
    {"--drive-prefix -dp --input-drive-prefix -idp --dependency-drive-prefix -ddp", "<prefix>",
     "unwarp does not run on Windows"},
};

constexpr OptionGroup Groups[] = {
    {"What to make", Treatment::Honoured, Phases},
    {"Remarks, reports and warnings", Treatment::Honoured, Remarks},
    {"Kernels", Treatment::Honoured, Kernels},
    {"Language and preprocessor", Treatment::Honoured, Language},
    {"Files", Treatment::Honoured, Files},
    {"Host compiler", Treatment::Honoured, Host},
    {"Linking", Treatment::Honoured, Linking},
    {"Information", Treatment::Honoured, Information},
    {"Ignored, since they concern only a GPU or NVIDIA's tools", Treatment::Ignored, GpuOnly},
    {"Refused", Treatment::Refused, Refused},
};

void printOption(raw_ostream &OS, const OptionSpec &Option) {
  ListSeparator Comma;
  OS << "  ";
  for (StringRef Name : split(Option.Names, ' '))
    OS << Comma << Name.rtrim('*');
  if (!Option.Value.empty() && !Option.Value.starts_with("["))
    OS << ' ';
  OS << Option.Value << '\n';
  if (!Option.Help.empty())
    OS << "      " << Option.Help << '\n';
}

} // namespace

ArrayRef<OptionGroup> optionGroups() { return Groups; }

std::string helpText() {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "usage: unwarp [options] file.cu file.cpp file.o ...\n\n"
        "Builds CUDA programs to run on the CPU. It takes nvcc's options.\n";
  for (const OptionGroup &Group : Groups) {
    OS << '\n' << Group.Title << ":\n";
    for (const OptionSpec &Option : Group.Members)
      printOption(OS, Option);
  }
  return Text;
}

} // namespace unwarp
