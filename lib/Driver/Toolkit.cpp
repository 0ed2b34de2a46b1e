#include "Driver/Toolkit.h"

#include "Support/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>

using namespace llvm;

namespace unwarp {
namespace {

constexpr unsigned CudaMajor = UNWARP_CUDA_MAJOR;
constexpr unsigned CudaMinor = UNWARP_CUDA_MINOR;
constexpr unsigned DeviceArchitecture = 800;

bool isForeignHeaderFolder(StringRef Path) {
  // Since CUDA 13, Thrust and CUB have a folder of their own inside the toolkit's.
  StringRef Up = sys::path::filename(Path.rtrim('/')) == "cccl" ? "/.." : "";
  return sys::fs::exists(Path + Up + "/crt/host_config.h");
}

bool isNvidiaLibrary(StringRef Name) {
  static constexpr StringRef Names[] = {
      "cuda",       "cudart",     "cudadevrt", "cublas",    "cublasLt",      "cudnn",
      "cufft",      "cufftw",     "cufile",    "culibos",   "cupti",         "curand",
      "cusolver",   "cusolverMg", "cusparse",  "cutensor",  "nccl",          "nvblas",
      "nvfatbin",   "nvidia-ml",  "nvjpeg",    "nvJitLink", "nvptxcompiler", "nvrtc",
      "nvToolsExt", "nvvm",       "nppc",      "npps"};
  return is_contained(Names, Name) || Name.starts_with("nppi");
}

/// `cublas` for `cublas_static`, `:libcublas.so.12` and the like.
StringRef plainLibraryName(StringRef Name) {
  if (Name.consume_front(":lib"))
    Name = Name.split('.').first;
  return Name.split("_static").first;
}

} // namespace

Expected<Toolkit> Toolkit::locate(StringRef Executable) {
  Toolkit Kit{absolutePath(sys::path::parent_path(Executable), UNWARP_ROOT_FROM_BIN)};
  if (!sys::fs::is_directory(Kit.includeDirectory()))
    return createStringError("the installation is incomplete: '" + Kit.includeDirectory() +
                             "' is missing");
  return Kit;
}

StringRef nameOf(Processor Target) { return Target == Processor::AArch64 ? "aarch64" : "x86_64"; }

std::string Toolkit::libraryDirectory() const {
  return Target == OwnProcessor ? Root + "/lib64"
                                : (Root + "/targets/" + nameOf(Target) + "/lib64").str();
}

bool Toolkit::hasLibrary(StringRef Name) const {
  std::string Stem = libraryDirectory() + "/lib" + Name.str();
  return sys::fs::exists(Stem + ".so") || sys::fs::exists(Stem + ".a");
}

std::string versionText() {
  return formatv("unwarp {0}, a CUDA to OpenMP C++ translator\n"
                 "The next two lines are for compatibility with build systems. This is not nvcc.\n"
                 "nvcc: NVIDIA (R) Cuda compiler driver\n"
                 "Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
                 UNWARP_VERSION, CudaMajor, CudaMinor);
}

unsigned cudaArchitecture(const LanguageOptions &Language) {
  if (Language.Architectures.empty())
    return DeviceArchitecture;
  auto Runnable = make_filter_range(Language.Architectures,
                                    [](unsigned Arch) { return Arch <= DeviceArchitecture; });
  return Runnable.empty() ? *min_element(Language.Architectures) : *max_element(Runnable);
}

std::vector<std::pair<std::string, unsigned>> nvccMacros(InputKind Kind, const Options &Opts) {
  std::vector<std::pair<std::string, unsigned>> Macros = {
      {"__NVCC__", 1},
      {"__CUDACC_VER_MAJOR__", CudaMajor},
      {"__CUDACC_VER_MINOR__", CudaMinor},
      {"__CUDACC_VER_BUILD__", 0},
      {"__CUDA_API_VER_MAJOR__", CudaMajor},
      {"__CUDA_API_VER_MINOR__", CudaMinor},
      {"__CUDA_ARCH_LIST__", cudaArchitecture(Opts.Language)}};
  if (Kind != InputKind::Cuda)
    return Macros;
  Macros.emplace_back("__CUDACC__", 1);
  if (Opts.Language.Relocatable)
    Macros.emplace_back("__CUDACC_RDC__", 1);
  if (Opts.Language.RunTime)
    Macros.emplace_back("__CUDACC_RTC__", 1);
  if (Opts.DeviceDebug)
    Macros.emplace_back("__CUDACC_DEBUG__", 1);
  if (Opts.Language.DeviceEmulation)
    Macros.emplace_back("__DEVICE_EMULATION__", 1);
  return Macros;
}

void dropForeignHeaders(LanguageOptions &Language) {
  erase_if(Language.Preprocessor, [](const PreprocessorFlag &Flag) {
    return Flag.isSearchPath() && isForeignHeaderFolder(Flag.Value);
  });
}

void dropForeignHeadersFromEnvironment() {
  for (const char *Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    std::string Value = sys::Process::GetEnv(Variable).value_or("");
    auto Folders = to_vector(split(Value, ':'));
    if (none_of(Folders, isForeignHeaderFolder))
      continue;
    erase_if(Folders, isForeignHeaderFolder);
    setenv(Variable, join(Folders, ":").c_str(), /*replace=*/1);
  }
}

void replaceForeignLibraries(Options &Opts, const Toolkit &Kit) {
  erase_if(Opts.Inputs, [&](const Input &File) {
    std::string Name = ":" + sys::path::filename(File.Text).str();
    bool IsLibrary = File.Kind == InputKind::Linkable && !File.Text.ends_with(".o");
    if (!IsLibrary || !isNvidiaLibrary(plainLibraryName(Name)))
      return false;
    Opts.Libraries.push_back(Name);
    return true;
  });

  Arguments Kept;
  for (StringRef Library : Opts.Libraries) {
    StringRef Name = plainLibraryName(Library);
    if (!isNvidiaLibrary(Name))
      Kept.emplace_back(Library);
    else if (Name == "cudart" && Opts.Runtime != RuntimeLibrary::None)
      continue; // It is linked anyway, and must not be linked in both forms.
    else if (Kit.hasLibrary(Name))
      Kept.emplace_back(Name);
    else if (Opts.Warnings && Name != "culibos") // That one only serves NVIDIA's static libraries.
      WithColor::warning(errs(), "unwarp")
          << "not linking NVIDIA's '" << Name << "', for which unwarp has no replacement\n";
  }
  Opts.Libraries = std::move(Kept);
}

} // namespace unwarp
