#include "nvrtc/Cache.h"

#include "support/Files.h"
#include "support/Format.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <sys/stat.h>

using namespace unwarp;
namespace fs = std::filesystem;

namespace {

constexpr uintmax_t DefaultCacheBytes = 256 << 20;

std::string variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

/// Empty if there is to be no cache.
fs::path cacheFolder() {
  if (variable("CUDA_CACHE_DISABLE") == "1")
    return {};
  for (const auto &[Name, Inner] : {std::pair("CUDA_CACHE_PATH", "unwarp"),
                                    {"XDG_CACHE_HOME", "unwarp"},
                                    {"HOME", ".cache/unwarp"}})
    if (const fs::path Outer = variable(Name); !Outer.empty())
      return Outer / Inner;
  return {};
}

/// FNV-1a in 128 bits, against accidents. Whoever can write to the folder is trusted anyway.
std::string digestOf(std::string_view Bytes) {
  __uint128_t Sum = __uint128_t(0x6c62272e07bb0142) << 64 | 0x62b821756295c58d;
  for (const unsigned char Byte : Bytes)
    Sum = (Sum ^ Byte) * (__uint128_t(1) << 88 | 0x13b);
  return format("%016lx%016lx", uint64_t(Sum >> 64), uint64_t(Sum));
}

/// Kernels use the instructions of the machine that compiles them.
std::string describeProcessor() {
  const std::string All = readWholeFile("/proc/cpuinfo").value_or("");
  const std::string_view First = std::string_view(All).substr(0, All.find("\n\n"));
  std::string Description;
  for (const auto Part : std::views::split(First, '\n'))
    if (const std::string_view Line(Part.begin(), Part.end());
        Line.starts_with("model") || Line.starts_with("flags") || Line.starts_with("Features"))
      Description += Line;
  return Description;
}

/// The preprocessed text stands for the source, every header, and the host compiler's version.
std::optional<std::string> cacheKey(const Workspace &Place, std::vector<std::string> Arguments) {
  struct stat Compiler = {};
  if (stat(compilerPath().c_str(), &Compiler) != 0)
    return std::nullopt;
  Arguments.insert(Arguments.end(), {"-E", "-Xcompiler=-dD"});
  std::optional<std::string> Text = Place.compile(Arguments).Output;
  if (!Text)
    return std::nullopt;
  Arguments.insert(Arguments.end(),
                   {describeProcessor(), variable("NVCC_CCBIN"), variable("NVCC_PREPEND_FLAGS"),
                    variable("NVCC_APPEND_FLAGS"), std::to_string(Compiler.st_size),
                    std::to_string(Compiler.st_mtime)});
  for (const std::string &Word : Arguments)
    *Text += '\0' + Word;
  const std::string Random = Place.folder().filename();
  for (size_t At = 0; (At = Text->find(Random, At)) != std::string::npos; At += Random.size())
    std::fill_n(Text->data() + At, Random.size(), '-');
  return digestOf(*Text);
}

/// An entry is a digest of the rest, the log, a null and the output.
std::optional<Workspace::Outcome> readEntry(const fs::path &File) {
  const std::string Entry = readWholeFile(File).value_or("");
  const size_t Start = digestOf("").size(), Null = Entry.find('\0', Start);
  if (Null == std::string::npos || !Entry.starts_with(digestOf(Entry.substr(Start))))
    return std::nullopt;
  std::error_code Ignored;
  fs::last_write_time(File, fs::file_time_type::clock::now(), Ignored);
  return Workspace::Outcome{Entry.substr(Null + 1), Entry.substr(Start, Null - Start)};
}

/// Keeps the entries that were used last.
void trimCache(const fs::path &Folder) {
  const std::string Limit = variable("CUDA_CACHE_MAXSIZE");
  uintmax_t Room = DefaultCacheBytes, Used = 0;
  std::from_chars(Limit.data(), Limit.data() + Limit.size(), Room);
  // Another process may be removing them too.
  std::error_code Gone;
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> Entries;
  for (const fs::directory_entry &Entry : fs::directory_iterator(Folder, Gone))
    if (const uintmax_t Bytes = Entry.file_size(Gone);
        !Gone && Entry.path().extension() == ".nvrtc")
      Entries.emplace_back(Entry.last_write_time(Gone), Bytes, Entry.path());
  std::ranges::sort(Entries, std::greater());
  for (const auto &[Time, Bytes, File] : Entries)
    if ((Used += Bytes) > Room)
      fs::remove(File, Gone);
}

void writeEntry(const fs::path &File, const Workspace::Outcome &Built) {
  std::error_code Ignored;
  fs::create_directories(File.parent_path().parent_path(), Ignored);
  mkdir(File.parent_path().c_str(), 0700);
  const std::string Rest = Built.Log + '\0' + *Built.Output;
  if (!std::ranges::count(Built.Log, '\0') && writeWholeFile(File, digestOf(Rest) + Rest))
    trimCache(File.parent_path());
}

} // namespace

Workspace::Outcome unwarp::buildModuleOnce(const Workspace &Place,
                                           std::vector<std::string> Arguments) {
  const fs::path Folder = cacheFolder();
  const std::optional<std::string> Key = Folder.empty() ? std::nullopt : cacheKey(Place, Arguments);
  const fs::path File = Folder / (Key.value_or("") + ".nvrtc");
  if (std::optional<Workspace::Outcome> Kept = Key ? readEntry(File) : std::nullopt)
    return std::move(*Kept);
  Arguments.emplace_back("-ptx");
  Workspace::Outcome Built = Place.compile(std::move(Arguments));
  if (Key && Built.Output)
    writeEntry(File, Built);
  return Built;
}
