// The driver API's links.

#include "driver/JitOptions.h"
#include "driver/Modules.h"
#include "support/HandleTable.h"

using namespace unwarp;

namespace unwarp {

/// Modules are complete programs already, so a link takes just one.
struct Link {
  JitOptions Options;
  std::string Image = {};
};

} // namespace unwarp

namespace {

using LinkTable = HandleTable<CUlinkState, Link>;

template <class User> CUresult withLink(CUlinkState Handle, User Use) {
  return inContext([&] {
    std::shared_ptr<Link> Found = LinkTable::find(Handle);
    UNWARP_TRY(require(Found != nullptr, cudaErrorInvalidResourceHandle));
    return Use(*Found);
  });
}

cudaError_t addToLink(Link &Linked, CUjitInputType Type, const std::string &Image) {
  // The device runtime's library is part of ours, and its archive is empty.
  if (Type == CU_JIT_INPUT_LIBRARY && Image == "!<arch>\n")
    return cudaSuccess;
  std::string_view Text;
  std::string Object;
  UNWARP_TRY(Linked.Options.report(openImage(Image.c_str(), Text, Object)));
  if (!Linked.Image.empty())
    return Linked.Options.report(
        {cudaErrorNotSupported, "a link takes one module; build its sources into one instead"});
  Linked.Image = Text;
  return cudaSuccess;
}

} // namespace

CUresult cuLinkCreate(unsigned Count, CUjit_option *Options, void **Values, CUlinkState *Link) {
  return inContext([&] {
    UNWARP_TRY(require(Link));
    return answer(Link, LinkTable::add(std::make_shared<unwarp::Link>(
                            unwarp::Link{{Count, Options, Values}})));
  });
}

CUresult cuLinkAddData(CUlinkState Link, CUjitInputType Type, void *Image, size_t Bytes,
                       const char * /*Name*/, unsigned /*Count*/, CUjit_option * /*Options*/,
                       void ** /*Values*/) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    UNWARP_TRY(require(Image));
    return addToLink(Linked, Type, {static_cast<const char *>(Image), Bytes});
  });
}

CUresult cuLinkAddFile(CUlinkState Link, CUjitInputType Type, const char *Path, unsigned /*Count*/,
                       CUjit_option * /*Options*/, void ** /*Values*/) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    std::string Image;
    UNWARP_TRY(readImage(Path, Image));
    return addToLink(Linked, Type, Image);
  });
}

CUresult cuLinkComplete(CUlinkState Link, void **Image, size_t *Bytes) {
  return withLink(Link, [&](unwarp::Link &Linked) {
    UNWARP_TRY(require(!Linked.Image.empty()));
    Linked.Options.finish({});
    if (Bytes)
      *Bytes = Linked.Image.size() + 1;
    return answer(Image, Linked.Image.data());
  });
}

CUresult cuLinkDestroy(CUlinkState Link) {
  return afterInit(
      [&] { return require(LinkTable::remove(Link) != nullptr, cudaErrorInvalidResourceHandle); });
}
