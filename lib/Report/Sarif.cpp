// SARIF 2.1.0: a result for each miss and each costly pattern, and a passing one for each success.
#include "Report/Catalog.h"
#include "Report/Formats.h"
#include "Report/Json.h"
#include "Report/Text.h"
#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringRef VerdictRule = "verdict", BaseName = "SRCROOT";

/// SARIF reads braces as placeholders and square brackets as links.
json::Object message(const Twine &Text) {
  std::string Escaped;
  for (char C : toUtf8(Text.str())) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']')
      Escaped += '\\';
    Escaped += C;
  }
  return json::Object{{"text", std::move(Escaped)}};
}

std::string percentEncode(StringRef Path) {
  std::string Uri;
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C)
                                                        : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// The checkout that holds the first kernel, or else the folder that it was compiled in. It ends
/// with a slash.
std::string baseOf(const Report &Kernels) {
  if (Kernels.empty())
    return "/";
  const ReportedKernel &First = Kernels.front();
  const std::string File = absolutePath(First.Directory, First.Outcome.Position.File);
  StringRef Folder = sys::path::parent_path(File);
  while (!Folder.empty() && !sys::fs::exists(Folder + "/.git"))
    Folder = sys::path::parent_path(Folder);
  return StringRef(Folder.empty() ? withoutDots(First.Directory) : Folder.str()).rtrim('/').str() +
         '/';
}

class Locator {
public:
  explicit Locator(const Report &Kernels) : Base(baseOf(Kernels)) {}

  json::Object operator()(const ReportedKernel &Kernel, const SourcePosition &Position) {
    const std::string Path = absolutePath(Kernel.Directory, Position.File);
    StringRef Relative = Path;
    json::Object Artifact =
        Relative.consume_front(Base)
            ? json::Object{{"uri", percentEncode(Relative)}, {"uriBaseId", BaseName}}
            : json::Object{{"uri", "file://" + percentEncode(Path)}};
    json::Object Physical{{"artifactLocation", std::move(Artifact)}};
    if (Position.Line != 0)
      Physical["region"] =
          json::Object{{"startLine", Position.Line}, {"startColumn", columnOf(Path, Position)}};
    return json::Object{{"physicalLocation", std::move(Physical)}};
  }

  const std::string Base;

private:
  /// We count bytes, and SARIF counts UTF-16's code units.
  size_t columnOf(StringRef Path, const SourcePosition &Position) {
    const std::vector<std::string> &Lines = Files.lines(Path);
    size_t Bytes = std::max(Position.Column, 1U) - 1;
    constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
    if (Position.Line == 1 && !Lines.empty() && Bytes >= ByteOrderMark.size())
      if (const auto File = MemoryBuffer::getFile(Path);
          File && (*File)->getBuffer().starts_with(ByteOrderMark))
        Bytes -= ByteOrderMark.size();
    SmallVector<UTF16> Units;
    if (Position.Line > Lines.size() || Bytes > Lines[Position.Line - 1].size() ||
        !convertUTF8ToUTF16String(toUtf8(StringRef(Lines[Position.Line - 1]).take_front(Bytes)),
                                  Units))
      return Bytes + 1;
    return Units.size() + 1;
  }

  Sources Files;
};

json::Object result(Locator &Locate, const ReportedKernel &Kernel, StringRef Rule, StringRef Level,
                    const SourcePosition &Position, const Twine &Text) {
  return json::Object{{"ruleId", Rule},
                      {"level", Level},
                      {"message", message("kernel '" + Kernel.Outcome.Name + "' " + Text)},
                      {"locations", json::Array{Locate(Kernel, Position)}}};
}

json::Object verdictResult(Locator &Locate, const ReportedKernel &Kernel) {
  const Verdict &V = Kernel.Outcome;
  json::Object Result = result(Locate, Kernel, VerdictRule, V.Optimized ? "none" : "warning",
                               V.Position, summarize(V));
  Result["kind"] = V.Optimized ? "pass" : "fail";
  return Result;
}

json::Object remarkResult(Locator &Locate, const ReportedKernel &Kernel, const Remark &Note) {
  json::Object Result = result(Locate, Kernel, describe(Note.Kind).Code, "note", Note.Position,
                               "is slowed here: " + Note.Message);
  json::Array Frames;
  for (const CallSite &Call : reverse(Note.Calls)) {
    json::Object Site = Locate(Kernel, Call.Position);
    Site["message"] = message("call of '" + Call.Callee + "'");
    Frames.push_back(json::Object{{"location", std::move(Site)}});
  }
  if (!Frames.empty())
    Result["stacks"] = json::Array{json::Object{{"frames", std::move(Frames)}}};
  return Result;
}

json::Array rules() {
  json::Array Rules{json::Object{{"id", VerdictRule},
                                 {"shortDescription", message("Whether a kernel is optimized")}}};
  for (const RemarkInfo &Info : remarkCatalog())
    if (Info.Class != RemarkClass::Decision)
      Rules.push_back(json::Object{{"id", Info.Code},
                                   {"shortDescription", message(Info.Title)},
                                   {"help", message(Info.Advice)}});
  return Rules;
}

} // namespace

std::string renderSarif(const Report &Kernels) {
  Locator Locate(Kernels);
  json::Array Results;
  for (const ReportedKernel &Kernel : Kernels) {
    Results.push_back(verdictResult(Locate, Kernel));
    for (const Remark &Note : concat<const Remark>(Kernel.Outcome.Reasons, Kernel.Outcome.Details))
      if (describe(Note.Kind).Class != RemarkClass::Decision)
        Results.push_back(remarkResult(Locate, Kernel, Note));
  }
  json::Object Driver{{"name", "unwarp"}, {"version", UNWARP_VERSION}, {"rules", rules()}};
  json::Object Run{
      {"tool", json::Object{{"driver", std::move(Driver)}}},
      {"columnKind", "utf16CodeUnits"},
      {"originalUriBaseIds",
       json::Object{{BaseName, json::Object{{"uri", "file://" + percentEncode(Locate.Base)}}}}},
      {"results", std::move(Results)}};
  return prettyJson(json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                 {"version", "2.1.0"},
                                 {"runs", json::Array{std::move(Run)}}});
}

} // namespace unwarp
