// The page is Page.html with the report in it as JSON, from which its script builds the view.
#include "Report/Formats.h"
#include "Report/Json.h"
#include "Support/Sources.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringLiteral Page =
#include "Page.inc"
    ;

/// Each file is stored once. A kernel's `sources` maps its own names for files to their keys.
json::Value pageData(const Report &Kernels) {
  Sources Reader;
  json::Object Files;
  json::Array List;
  for (const ReportedKernel &Kernel : Kernels) {
    json::Object Keys;
    auto AddFile = [&](const SourcePosition &Position) {
      std::string Path = absolutePath(Kernel.Directory, Position.File);
      Keys[toUtf8(Position.File)] = toUtf8(Path);
      if (!Files.get(toUtf8(Path)))
        Files[toUtf8(Path)] = json::Array(map_range(Reader.lines(Path), toUtf8));
    };
    const Verdict &V = Kernel.Outcome;
    AddFile(V.Position);
    for (const Remark &Note : concat<const Remark>(V.Reasons, V.Details))
      AddFile(Note.Position);
    json::Object Fields = toJson(Kernel);
    Fields["sources"] = std::move(Keys);
    List.push_back(std::move(Fields));
  }
  return json::Object{{"kernels", std::move(List)}, {"files", std::move(Files)}};
}

} // namespace

std::string renderHtml(const Report &Kernels) {
  auto [Before, After] = Page.split("@REPORT@");
  std::string Text = Before.str();
  // Only `<` can end a script element early, and JSON has it only inside strings.
  for (char C : formatv("{0}", pageData(Kernels)).str())
    if (C == '<')
      Text += "\\u003c";
    else
      Text += C;
  return Text + After.str();
}

} // namespace unwarp
