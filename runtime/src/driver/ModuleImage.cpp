#include "driver/ModuleImage.h"

#include "support/Base64.h"
#include "support/Files.h"
#include "support/Format.h"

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

/// What follows the shared object. The digits are its CRC-32.
std::string sealOf(std::string_view Object) {
  uint32_t Remainder = ~0U;
  for (unsigned char Byte : Object) {
    Remainder ^= Byte;
    for (int Bit = 0; Bit < 8; ++Bit)
      Remainder = Remainder >> 1 ^ (Remainder & 1 ? 0xedb88320 : 0);
  }
  return format("crc32 %08x", ~Remainder);
}

template <class T> bool readAt(std::string_view Object, size_t Offset, T &Value) {
  if (Offset > Object.size() || sizeof Value > Object.size() - Offset)
    return false;
  std::memcpy(&Value, Object.data() + Offset, sizeof Value);
  return true;
}

/// Whether the file ends exactly where its headers say that the last of its parts does.
bool isWholeObject(std::string_view Object) {
  Elf64_Ehdr Header;
  if (!Object.starts_with(ELFMAG) || !readAt(Object, 0, Header))
    return false;
  size_t End = Header.e_shoff + Header.e_shnum * sizeof(Elf64_Shdr);
  for (size_t I = 0; I < Header.e_shnum; ++I) {
    Elf64_Shdr Section;
    if (!readAt(Object, Header.e_shoff + I * sizeof Section, Section))
      return false;
    if (Section.sh_type != SHT_NOBITS)
      End = std::max(End, Section.sh_offset + Section.sh_size);
  }
  for (size_t I = 0; I < Header.e_phnum; ++I) {
    Elf64_Phdr Segment;
    if (!readAt(Object, Header.e_phoff + I * sizeof Segment, Segment))
      return false;
    End = std::max(End, Segment.p_offset + Segment.p_filesz);
  }
  return End == Object.size();
}

/// The dynamic loader would crash on a damaged object, or run it. The seal is optional.
bool isIntact(std::string_view Payload) {
  std::string_view Object = Payload.substr(0, Payload.size() - sealOf("").size());
  return isWholeObject(Payload) ||
         (isWholeObject(Object) && Payload.substr(Object.size()) == sealOf(Object));
}

} // namespace

ImageError unwarp::openImage(const char *Image, std::string_view &Text, std::string &Object) {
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
  Object = decodeBase64({Image + ImageHeader.size() + ImageVersion.size(), Next});
  if (!isIntact(Object))
    return {cudaErrorInvalidKernelImage, "this module is damaged"};
  return {};
}

std::string unwarp::imageOf(std::string_view SharedObject) {
  return std::string(ImageHeader).append(ImageVersion) + '\n' +
         encodeBase64(std::string(SharedObject) + sealOf(SharedObject)) + '\n' +
         std::string(ImageTrailer) + '\n';
}

ImageError LoadedImage::load(const char *Image, std::unique_ptr<LoadedImage> &Loaded) {
  std::string_view Text;
  std::string Object;
  if (ImageError Error = openImage(Image, Text, Object))
    return Error;

  // A file of its own gives each load its own variables.
  auto Made = std::make_unique<LoadedImage>(memfd_create("unwarp module", MFD_CLOEXEC));
  if (Made->File < 0 || !writeAll(Made->File, Object))
    return {cudaErrorOperatingSystem,
            std::string("cannot hold the module in memory: ") + std::strerror(errno)};
  Made->Library = dlopen(Made->path().c_str(), RTLD_NOW | RTLD_LOCAL);
  // A module that calls the runtime by its plain names needs the library that exports those.
  if (!Made->Library && dlopen("libunwarp_plain.so", RTLD_NOW | RTLD_GLOBAL))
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
