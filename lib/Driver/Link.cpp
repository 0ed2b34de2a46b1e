#include "Driver/Link.h"

#include "Driver/HostFlags.h"
#include "Support/Symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/Binary.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp {
namespace {

Arguments linkFlags(const Job &J, ArrayRef<Input> Inputs) {
  Arguments Flags = J.Opts.HostFlags;
  append_range(Flags, libraryPathFlags(J.Kit));
  for (const std::string &Directory : J.Opts.LibraryDirectories)
    Flags.push_back("-L" + Directory);
  for (const Input &File : Inputs)
    Flags.push_back(File.Text);
  if (is_contained(Flags, "-r"))
    return Flags;

  // As with nvcc, libraries may be named in any order, even before the objects.
  Flags.emplace_back("-Wl,--start-group");
  for (const std::string &Library : J.Opts.Libraries)
    Flags.push_back("-l" + Library);
  Flags.emplace_back("-Wl,--end-group");
  append_range(Flags, runtimeLinkFlags(J.Opts, J.Kit));
  // CMake copies the libraries of this line into links of its own, but not the flags.
  if (!J.Opts.Host.IsClang &&
      StringRef(instrumentationFlag(J.Opts.HostFlags)).ends_with("-coverage"))
    Flags.emplace_back("-lgcov");
  // `-ccbin` often names the C compiler.
  if (!StringRef(J.Opts.HostCompiler).contains("++"))
    append_values(Flags, "-lstdc++", "-lm");
  return Flags;
}

/// Programs often read a module as a C string, so its shared object travels as text.
std::string moduleText(StringRef SharedObject) {
  constexpr size_t BytesPerLine = 57;
  std::string Text = "// unwarp module 1\n";
  for (; !SharedObject.empty(); SharedObject = SharedObject.substr(BytesPerLine))
    Text += encodeBase64(SharedObject.take_front(BytesPerLine)) + '\n';
  return Text + "// end\n";
}

/// Asked for the link itself, a wrapper such as mpicxx would add its libraries.
Expected<std::string> findLinker(const Job &J) {
  std::string Name;
  if (Error E = J.Work.ask({J.Opts.HostCompiler, "-print-prog-name=ld"}).moveInto(Name))
    return E;
  return Name.empty() ? "ld" : StringRef(Name).trim().str();
}

Expected<std::string> withLocalUnitSymbols(const std::string &Path) {
  Expected<object::OwningBinary<object::Binary>> Joined = object::createBinary(Path);
  if (!Joined)
    return Joined.takeError();
  objcopy::ConfigManager Config;
  const std::string Pattern = (SymbolPrefix + "*").str();
  cantFail(Config.Common.SymbolsToLocalize.addMatcher(objcopy::NameOrPattern::create(
      Pattern, objcopy::MatchStyle::Wildcard, [](Error E) { return E; })));
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  if (Error E = objcopy::executeObjcopyOnBinary(Config, *Joined->getBinary(), Stream))
    return E;
  return Bytes;
}

} // namespace

Error joinUnits(const Job &J, const Arguments &Objects, StringRef Output) {
  Arguments Command(1);
  if (Error E = findLinker(J).moveInto(Command.front()))
    return E;
  Expected<std::string> Joined = J.Work.temporary("joined.o");
  if (!Joined)
    return Joined.takeError();
  append_values(Command, "-r", "-o", *Joined);
  append_range(Command, Objects);
  if (Error E = J.Work.run(Command); E || J.Opts.DryRun)
    return E;
  Expected<std::string> Bytes = withLocalUnitSymbols(*Joined);
  return Bytes ? J.Work.write(Output, *Bytes) : Bytes.takeError();
}

Error link(const Job &J, ArrayRef<Input> Inputs, StringRef Output) {
  return J.makeWithHost(linkFlags(J, Inputs), Output);
}

Error archive(const Job &J, ArrayRef<Input> Inputs, StringRef Output) {
  return J.Work.produce(Output, [&](const std::string &Path) {
    Arguments Command = {J.Opts.Archiver, "qcs"};
    append_range(Command, J.Opts.ArchiverFlags);
    Command.push_back(Path);
    for (const Input &File : Inputs)
      if (File.Kind == InputKind::Linkable)
        Command.push_back(File.Text);
    return J.Work.run(Command);
  });
}

Error writeEmptyObject(const Job &J, StringRef Output) {
  return J.makeWithHost({"-c", "-x", "c++", "/dev/null"}, Output);
}

Error writeModule(const Job &J, const std::string &Object, StringRef Output) {
  Expected<std::string> Library = J.Work.temporary("module.so");
  if (!Library)
    return Library.takeError();
  // A module's own definitions win over any of the same name in the program that loads it.
  Arguments Flags = linkFlags(J, {Input{Object, InputKind::Linkable}});
  append_values(Flags, "-shared", "-Wl,-Bsymbolic");
  if (Error E = J.runHost(Flags, *Library); E || J.Opts.DryRun)
    return E;
  Expected<std::string> Bytes = readFile(*Library);
  if (!Bytes)
    return Bytes.takeError();
  // The loader refuses a module that does not match its checksum.
  *Bytes += formatv("crc32 {0:x-8}", crc32(arrayRefFromStringRef(*Bytes))).str();
  return J.Work.write(Output, moduleText(*Bytes));
}

} // namespace unwarp
