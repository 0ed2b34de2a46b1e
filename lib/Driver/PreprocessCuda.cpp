#include "Driver/PreprocessCuda.h"

#include "Driver/HostFlags.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace unwarp {
namespace {

Expected<std::string> preprocessView(const Job &J, const std::string &Source,
                                     const Arguments &More) {
  Arguments Flags = sourceFlags(InputKind::Cuda, J.Opts, J.Kit);
  append_range(Flags, More);
  append_values(Flags, Source, "-E");
  Expected<std::string> Path = J.Work.temporary("view.ii");
  if (!Path)
    return Path;
  if (Error E = J.runHost(Flags, *Path))
    return E;
  return J.Opts.DryRun ? std::string() : readFile(*Path);
}

/// The quoted names in the text's line markers.
SetVector<StringRef> markedFiles(StringRef Text) {
  SetVector<StringRef> Names;
  for (StringRef Line : split(Text, '\n'))
    if (Line.consume_front("# ") && !Line.empty() && isDigit(Line.front()) && Line.contains('"'))
      Names.insert(Line.slice(Line.find('"'), Line.rfind('"') + 1));
  return Names;
}

} // namespace

Error preprocessCuda(const Job &J, const std::string &Source, const Arguments &Dependencies,
                     StringRef Output) {
  Arguments Flags = Dependencies;
  Flags.push_back("-D__CUDA_ARCH__=" + utostr(cudaArchitecture(J.Opts.Language)));
  Expected<std::string> Device = preprocessView(J, Source, Flags);
  if (!Device)
    return Device.takeError();
  if (J.Opts.Language.RunTime)
    return J.Work.write(Output, *Device);
  Expected<std::string> Host = preprocessView(J, Source, {"-w"});
  if (!Host)
    return Host.takeError();
  std::string Trailer;
  if (*Host != *Device) {
    const SetVector<StringRef> Shown = markedFiles(*Device);
    for (const StringRef Name : markedFiles(*Host))
      if (!Shown.contains(Name))
        Trailer += formatv("# 1 {0}\n", Name);
    Trailer += formatv("#pragma unwarp host_view {0:x}\n", xxh3_64bits(*Host));
  }
  return J.Work.write(Output, *Device + Trailer);
}

} // namespace unwarp
