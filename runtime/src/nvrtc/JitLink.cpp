// nvJitLink's calls. What NVRTC gives as LTO IR is an object file for the host.

#include "nvrtc/Outputs.h"
#include "support/Files.h"
#include "support/HandleTable.h"

#include <nvJitLink.h>

#include <cstring>
#include <elf.h>

using namespace unwarp;

namespace unwarp {

struct JitLink {
  std::vector<std::string> Objects;
  RuntimeBuild Build;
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

template <class Target>
nvJitLinkResult getLinked(nvJitLinkHandle Handle, BuildOutput Output, Target *To) {
  return withJitLink(Handle, To, [&](const JitLink &Found) {
    // Unlike NVRTC's, an empty text has no null either.
    if (!(Found.Build.*Output).empty())
      deliver(Found.Build.*Output, To);
    else if constexpr (std::is_same_v<Target, size_t>)
      *To = 0;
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
      Found.Build.Log += "error: '" + std::string(Name ? Name : "") +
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
    Found.Build.Log += Build.Log;
    Found.Build.Image = std::move(Build.Image);
    return Build.Status ? NVJITLINK_ERROR_INTERNAL : NVJITLINK_SUCCESS;
  });
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle Link, size_t *Bytes) {
  return getLinked(Link, &RuntimeBuild::Image, Bytes);
}

nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle Link, void *Image) {
  return getLinked(Link, &RuntimeBuild::Image, static_cast<char *>(Image));
}

nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle Link, size_t *Bytes) {
  return getLinked(Link, &RuntimeBuild::Log, Bytes);
}

nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle Link, char *Log) {
  return getLinked(Link, &RuntimeBuild::Log, Log);
}
