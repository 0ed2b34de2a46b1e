// nvJitLink's calls. What NVRTC gives as LTO IR is an object file for the host.

#include "driver/ModuleImage.h"
#include "host/Process.h"
#include "nvrtc/Compiler.h"

#include <nvJitLink.h>

#include <algorithm>
#include <cstring>
#include <elf.h>

using namespace unwarp;

namespace unwarp {

struct JitLink {
  std::vector<std::string> Objects;
  std::string Log, Image;
};

} // namespace unwarp

namespace {

using JitLinkTable = HandleTable<nvJitLinkHandle, JitLink>;

template <class User> nvJitLinkResult withJitLink(nvJitLinkHandle Handle, bool Valid, User Use) {
  std::shared_ptr<JitLink> Found = JitLinkTable::find(Handle);
  return Found && Valid ? Use(*Found) : NVJITLINK_ERROR_INVALID_INPUT;
}

bool isHostObject(std::string_view Bytes) {
  Elf64_Ehdr Header;
  if (Bytes.size() < sizeof Header || !Bytes.starts_with(ELFMAG))
    return false;
  std::memcpy(&Header, Bytes.data(), sizeof Header);
  return Header.e_type == ET_REL && Header.e_machine != EM_CUDA;
}

nvJitLinkResult measureLinked(nvJitLinkHandle Handle, std::string JitLink::*Text, size_t *Bytes) {
  return withJitLink(Handle, Bytes, [&](const JitLink &Found) {
    *Bytes = (Found.*Text).empty() ? 0 : (Found.*Text).size() + 1;
    return NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult copyLinked(nvJitLinkHandle Handle, std::string JitLink::*Text, void *To) {
  return withJitLink(Handle, To, [&](const JitLink &Found) {
    if (!(Found.*Text).empty())
      std::memcpy(To, (Found.*Text).c_str(), (Found.*Text).size() + 1);
    return NVJITLINK_SUCCESS;
  });
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned *Major, unsigned *Minor) {
  return nvrtcVersion(reinterpret_cast<int *>(Major), reinterpret_cast<int *>(Minor))
             ? NVJITLINK_ERROR_INVALID_INPUT
             : NVJITLINK_SUCCESS;
}

// All the options steer a GPU's compiler.
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *Link, uint32_t Count, const char **Options) {
  if (!Link || (Count && !Options))
    return NVJITLINK_ERROR_INVALID_INPUT;
  *Link = JitLinkTable::add(std::make_shared<JitLink>());
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *Link) {
  if (!Link || !JitLinkTable::remove(*Link))
    return NVJITLINK_ERROR_INVALID_INPUT;
  *Link = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle Link, nvJitLinkInputType /*Type*/,
                                 const void *Data, size_t Bytes, const char *Name) {
  return withJitLink(Link, Data, [&](JitLink &Found) {
    std::string_view Object(static_cast<const char *>(Data), Bytes);
    if (!isHostObject(Object)) {
      Found.Log += "error: '" + std::string(Name ? Name : "") +
                   "' cannot be linked; build it with NVRTC's -dlto or with "
                   "'unwarp -dc -Xcompiler -fPIC'\n";
      return NVJITLINK_ERROR_UNRECOGNIZED_INPUT;
    }
    Found.Objects.emplace_back(Object);
    return NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle Link, nvJitLinkInputType Type, const char *Path) {
  std::optional<std::string> Bytes = Path ? readWholeFile(Path) : std::nullopt;
  return Bytes ? nvJitLinkAddData(Link, Type, Bytes->data(), Bytes->size(), Path)
               : NVJITLINK_ERROR_INVALID_INPUT;
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle Link) {
  return withJitLink(Link, true, [](JitLink &Found) {
    RuntimeBuild Build = linkAtRuntime(Found.Objects);
    Found.Log += Build.Log;
    Found.Image = std::move(Build.Image);
    return Build.Status ? NVJITLINK_ERROR_INTERNAL : NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle Link, size_t *Bytes) {
  return measureLinked(Link, &JitLink::Image, Bytes);
}

nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle Link, void *Image) {
  return copyLinked(Link, &JitLink::Image, Image);
}

nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle Link, size_t *Bytes) {
  return measureLinked(Link, &JitLink::Log, Bytes);
}

nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle Link, char *Log) {
  return copyLinked(Link, &JitLink::Log, Log);
}
