#include "Frontend/Views.h"

#include "Frontend/Dialect/Repairs.h"
#include "Frontend/Preprocess/Preprocess.h"
#include "Frontend/Ptx/PtxAsm.h"
#include "Frontend/Ptx/PtxCheck.h"
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Strict/Strict.h"
#include "Frontend/Syntax/Desugar.h"
#include "Frontend/Syntax/ExtendedLambdas.h"
#include "Frontend/Syntax/TextureReferences.h"

using namespace llvm;

namespace unwarp {
namespace {

class ViewReader {
public:
  ViewReader(const ViewRequest &Request, PreprocessRequest &Source, UniqueStringSaver &Strings,
             Diagnostics &Report)
      : Request(Request), Source(Source), Strings(Strings), Report(Report) {}

  std::optional<Views> read() {
    std::optional<Tokens> OfDevice = tokensOf(Request.Around), OfHost;
    // This saves a parse that would only find names missing.
    if (!OfDevice ||
        (!Source.ImpliedAfter.empty() &&
         count_if(foreseenHeaders(*OfDevice), [&](StringRef Header) { return imply(Header); }) > 0))
      return std::nullopt;
    Environment OnHost = Request.Around;
    OnHost.Arch.reset();
    if (Request.HasHost && Result.TestsArch && !(OfHost = tokensOf(OnHost)))
      return std::nullopt;
    if (OfHost && std::ranges::equal(*OfHost, *OfDevice, {}, &Token::Text, &Token::Text))
      OfHost.reset();
    if (!parse(std::move(*OfDevice), Request.Around, Request.HasHost && !OfHost, Result.Device) ||
        (OfHost && !parse(std::move(*OfHost), OnHost, /*ServesHost=*/true, Result.Host)))
      return std::nullopt;
    return std::move(Result);
  }

private:
  /// Whether the file is to be read again, with this header.
  bool imply(StringRef Header) {
    const auto IsHeader = [&](StringRef Path) { return Path.ends_with(Header); };
    if (HasOwnLibrary || is_contained(Source.Implied, Header) ||
        any_of(Result.SystemFiles, IsHeader))
      return false;
    Source.Implied.emplace_back(Header);
    return true;
  }

  std::optional<Tokens> tokensOf(const Environment &Side) {
    std::optional<Preprocessed> Read = preprocess(Source, Side, Strings, Report);
    if (!Read)
      return std::nullopt;
    Result.TestsArch |= Read->TestsArch;
    if (Source.Implied.empty())
      Source.ImpliedAfter = Read->FirstBundled;
    HasOwnLibrary |= Read->HasOwnLibrary;
    Result.UserFiles.insert_range(Read->UserFiles);
    Result.SystemFiles.insert_range(Read->SystemFiles);
    return std::move(Read->Code);
  }

  bool parse(Tokens Code, const Environment &Side, bool ServesHost, Views::Parsed &Into) {
    if (Request.Strict)
      Into.Written = Code;
    std::optional<Tokens> Plain = desugar(std::move(Code), Report);
    if (!Plain)
      return false;
    qualifyTextureReferences(*Plain);
    const auto Inspect = [&](const ParsedFile &File) {
      if (Request.Strict)
        refuseRepairs(File, ServesHost, *Request.Strict, Report);
    };
    Into.File = parseWithRepairs(
        translateInlinePtx(markExtendedLambdas(std::move(*Plain)), Strings), Side, Strings, Report,
        [this](StringRef Header) { return imply(Header); }, Inspect);
    if (Into.File)
      Into.Declared = takeInventory(*Into.File);
    return Into.File != nullptr;
  }

  const ViewRequest &Request;
  PreprocessRequest &Source;
  UniqueStringSaver &Strings;
  Diagnostics &Report;
  Views Result;
  bool HasOwnLibrary = false;
};

std::optional<Views> parseViews(const ViewRequest &Request, UniqueStringSaver &Strings,
                                Diagnostics &Report) {
  PreprocessRequest Source{Request.Input, Request.Identity};
  for (;;) {
    const size_t Known = Source.Implied.size();
    std::optional<Views> Read = ViewReader(Request, Source, Strings, Report).read();
    if (Source.Implied.size() == Known)
      return Read;
  }
}

} // namespace

std::optional<Views> readViews(const ViewRequest &Request, UniqueStringSaver &Strings,
                               Diagnostics &Report) {
  std::optional<Views> Read = parseViews(Request, Strings, Report);
  if (!Read)
    return std::nullopt;
  const auto &[Device, Host] = std::tie(Read->Device, Read->Host);
  reportComplaints(*Device.File, Report);
  if (Host.File)
    reportComplaints(*Host.File, Report);
  if (Report.failed())
    return std::nullopt;
  checkExecutionSpaces(*Device.File, Device.Declared, Request.HasHost && !Host.File, Report);
  if (Host.File)
    checkExecutionSpaces(*Host.File, Host.Declared, /*ServesHost=*/true, Report);
  checkUntranslatedPtx(*Device.File, Device.Declared, Request.Relocatable, Report);
  if (Request.Strict && !Report.failed())
    checkStrictly(Request, *Read, Strings, Report);
  if (Report.failed())
    return std::nullopt;
  return Read;
}

} // namespace unwarp
