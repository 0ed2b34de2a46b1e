#include "driver/ModuleImage.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <fstream>
#include <sstream>
#include <sys/mman.h>
#include <unistd.h>

using namespace unwarp;

namespace {

constexpr std::string_view ImageHeader = "// unwarp module ", ImageVersion = "1";
constexpr std::string_view ImageTrailer = "// end";
constexpr std::string_view Base64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Reads no further than the first difference.
bool startsWith(const char *Text, std::string_view Prefix) {
  return std::mismatch(Prefix.begin(), Prefix.end(), Text).first == Prefix.end();
}

ImageError describeForeignImage(const char *Image) {
  auto Rebuild = [](const char *What) {
    return std::string("this module is ") + What +
           ", which only a GPU can run; rebuild it from its source with 'unwarp -ptx'";
  };
  if (startsWith(Image, ELFMAG))
    return {cudaErrorNoKernelImageForDevice, Rebuild("a cubin")};
  if (startsWith(Image, "\x50\xed\x55\xba") || startsWith(Image, "\xb1\x43\x62\x46"))
    return {cudaErrorNoKernelImageForDevice, Rebuild("a fat binary")};
  if (std::strstr(Image, ".version") && std::strstr(Image, ".target"))
    return {cudaErrorInvalidPtx, Rebuild("NVIDIA PTX")};
  if (startsWith(Image, "architecture {"))
    return {cudaErrorNoKernelImageForDevice, Rebuild("a cubin")};
  return {cudaErrorInvalidKernelImage, "this is not a module; 'unwarp -ptx' writes one"};
}

std::string decodeBase64(std::string_view Text) {
  std::array<signed char, 256> Values;
  Values.fill(-1);
  for (size_t I = 0; I < Base64Digits.size(); ++I)
    Values[Base64Digits[I]] = static_cast<signed char>(I);
  std::string Bytes;
  unsigned Pending = 0, Bits = 0;
  for (unsigned char Digit : Text) {
    if (Values[Digit] < 0)
      continue;
    Pending = Pending << 6 | Values[Digit];
    Bits += 6;
    if (Bits >= 8)
      Bytes.push_back(static_cast<char>(Pending >> (Bits -= 8)));
  }
  return Bytes;
}

/// The section headers come last, so this catches lines that went missing, on which the dynamic
/// loader would crash.
bool isWholeObject(std::string_view Object) {
  Elf64_Ehdr Header;
  if (Object.size() < sizeof Header || !Object.starts_with(ELFMAG))
    return false;
  std::memcpy(&Header, Object.data(), sizeof Header);
  return Header.e_shoff + size_t(Header.e_shnum) * Header.e_shentsize <= Object.size();
}

bool writeAll(int File, std::string_view Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = write(File, Bytes.data(), Bytes.size());
    if (Written < 0 && errno != EINTR)
      return false;
    Bytes.remove_prefix(std::max<ssize_t>(Written, 0));
  }
  return true;
}

} // namespace

ImageError unwarp::measureImage(const char *Image, std::string_view &Text) {
  if (!startsWith(Image, ImageHeader))
    return describeForeignImage(Image);
  const char *Next = Image + ImageHeader.size();
  if (!startsWith(Next, ImageVersion) || !std::isspace(Next[ImageVersion.size()] & 0xff))
    return {cudaErrorUnsupportedPtxVersion,
            "a later version of unwarp wrote this module; rebuild it, or upgrade unwarp"};
  while (*Next && !startsWith(Next, ImageTrailer))
    ++Next;
  if (!*Next)
    return {cudaErrorInvalidKernelImage, "this module is cut short"};
  Text = {Image, Next + ImageTrailer.size()};
  return {};
}

std::string unwarp::imageOf(std::string_view SharedObject) {
  std::string Text = std::string(ImageHeader).append(ImageVersion) + '\n';
  unsigned Pending = 0, Bits = 0;
  for (unsigned char Byte : SharedObject) {
    Pending = Pending << 8 | Byte;
    for (Bits += 8; Bits >= 6;)
      Text += Base64Digits[Pending >> (Bits -= 6) & 63];
  }
  if (Bits)
    (Text += Base64Digits[Pending << (6 - Bits) & 63]).append((6 - Bits) / 2, '=');
  return Text.append("\n").append(ImageTrailer) + '\n';
}

std::optional<std::string> unwarp::readWholeFile(const char *Path) {
  std::ifstream File(Path, std::ios::binary);
  if (!File)
    return std::nullopt;
  std::ostringstream Contents;
  Contents << File.rdbuf();
  return std::move(Contents).str();
}

ImageError LoadedImage::load(const char *Image, std::unique_ptr<LoadedImage> &Loaded) {
  std::string_view Text;
  if (ImageError Error = measureImage(Image, Text))
    return Error;
  Text.remove_prefix(ImageHeader.size() + ImageVersion.size());
  Text.remove_suffix(ImageTrailer.size());
  std::string Object = decodeBase64(Text);
  if (!isWholeObject(Object))
    return {cudaErrorInvalidKernelImage, "this module is damaged"};

  // A file of its own gives each load its own variables.
  auto Made = std::make_unique<LoadedImage>(memfd_create("unwarp module", MFD_CLOEXEC));
  if (Made->File < 0 || !writeAll(Made->File, Object))
    return {cudaErrorOperatingSystem,
            std::string("cannot hold the module in memory: ") + std::strerror(errno)};
  Made->Library = dlopen(Made->path().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Made->Library)
    return {cudaErrorSharedObjectInitFailed, std::string("cannot load the module: ") + dlerror()};
  Loaded = std::move(Made);
  return {};
}

LoadedImage::~LoadedImage() {
  if (Library)
    dlclose(Library);
  // The loader knows a library by its path, so one that stays loaded must keep its descriptor.
  if (void *Lingering = Library ? dlopen(path().c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr)
    dlclose(Lingering);
  else if (File >= 0)
    close(File);
}

std::string LoadedImage::path() const {
  // Not /proc/self, which a debugger would take for its own.
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(File);
}

std::string unwarp::runtimePath() {
  Dl_info Found = {};
  return dladdr(ImageHeader.data(), &Found) && Found.dli_fname ? Found.dli_fname : "";
}
