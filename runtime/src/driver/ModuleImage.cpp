#include "driver/ModuleImage.h"

#include "support/Base64.h"
#include "support/Files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace unwarp;

namespace {

constexpr std::string_view ImageHeader = "// unwarp module ", ImageVersion = "1";
constexpr std::string_view ImageTrailer = "// end";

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

/// The section headers come last, so this catches lines that went missing, on which the dynamic
/// loader would crash.
bool isWholeObject(std::string_view Object) {
  Elf64_Ehdr Header;
  if (Object.size() < sizeof Header || !Object.starts_with(ELFMAG))
    return false;
  std::memcpy(&Header, Object.data(), sizeof Header);
  return Header.e_shoff + size_t(Header.e_shnum) * Header.e_shentsize <= Object.size();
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
  return std::string(ImageHeader).append(ImageVersion) + '\n' + encodeBase64(SharedObject) + '\n' +
         std::string(ImageTrailer) + '\n';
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
