// SARIF 2.1.0: a result for each miss and each costly pattern, and a passing one for each success.
#include "Report/Catalog.h"
#include "Report/Formats.h"
#include "Report/Json.h"
#include "Report/Text.h"
#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringRef VerdictRule = "verdict";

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

json::Object location(const ReportedKernel &Kernel, const SourcePosition &Position) {
  json::Object Physical{{"artifactLocation",
                         json::Object{{"uri", "file://" + percentEncode(absolutePath(
                                                              Kernel.Directory, Position.File))}}}};
  if (Position.Line != 0)
    Physical["region"] =
        json::Object{{"startLine", Position.Line}, {"startColumn", std::max(Position.Column, 1U)}};
  return json::Object{{"physicalLocation", std::move(Physical)}};
}

json::Object result(const ReportedKernel &Kernel, StringRef Rule, StringRef Level,
                    const SourcePosition &Position, const Twine &Text) {
  return json::Object{{"ruleId", Rule},
                      {"level", Level},
                      {"message", message("kernel '" + Kernel.Outcome.Name + "' " + Text)},
                      {"locations", json::Array{location(Kernel, Position)}}};
}

json::Object verdictResult(const ReportedKernel &Kernel) {
  const Verdict &V = Kernel.Outcome;
  json::Object Result =
      result(Kernel, VerdictRule, V.Optimized ? "none" : "warning", V.Position, summarize(V));
  Result["kind"] = V.Optimized ? "pass" : "fail";
  return Result;
}

json::Object remarkResult(const ReportedKernel &Kernel, const Remark &Note) {
  json::Object Result = result(Kernel, describe(Note.Kind).Code, "note", Note.Position,
                               "is slowed here: " + Note.Message);
  json::Array Frames;
  for (const CallSite &Call : reverse(Note.Calls)) {
    json::Object Site = location(Kernel, Call.Position);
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
  json::Array Results;
  for (const ReportedKernel &Kernel : Kernels) {
    Results.push_back(verdictResult(Kernel));
    for (const Remark &Note : concat<const Remark>(Kernel.Outcome.Reasons, Kernel.Outcome.Details))
      if (describe(Note.Kind).Class != RemarkClass::Decision)
        Results.push_back(remarkResult(Kernel, Note));
  }
  json::Object Driver{{"name", "unwarp"}, {"version", UNWARP_VERSION}, {"rules", rules()}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"results", std::move(Results)}};
  return prettyJson(json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                 {"version", "2.1.0"},
                                 {"runs", json::Array{std::move(Run)}}});
}

} // namespace unwarp
