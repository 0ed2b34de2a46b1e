#include "Frontend/Diagnostics.h"

#include "Support/Sources.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr unsigned MaxErrors = 20;
constexpr size_t MaxQuotedLine = 1000;

std::string lineAt(const SourcePosition &At) {
  Sources Files;
  const std::vector<std::string> &Lines = Files.lines(At.File);
  if (At.Line == 0 || At.Line > Lines.size() || Lines[At.Line - 1].size() > MaxQuotedLine)
    return {};
  return Lines[At.Line - 1];
}

void print(SourceMgr::DiagKind Kind, const SourcePosition &At, const Twine &Message) {
  if (At.File.empty()) {
    SMDiagnostic("unwarp", Kind, Message.str()).print(nullptr, errs());
    return;
  }
  const SourceMgr NoSources;
  const std::string Text = lineAt(At);
  const std::string Place = formatv("{0}:{1}:{2}", At.File, At.Line, At.Column);
  const SMDiagnostic Diagnostic =
      Text.empty() ? SMDiagnostic(Place, Kind, Message.str())
                   : SMDiagnostic(NoSources, {}, At.File, int(At.Line), int(At.Column) - 1, Kind,
                                  Message.str(), Text, {});
  Diagnostic.print(nullptr, errs());
}

} // namespace

bool Diagnostics::isNew(const SourcePosition &At, const Twine &Message) {
  return Said.insert(formatv("{0}:{1}:{2}: {3}", At.File, At.Line, At.Column, Message).str())
      .second;
}

void Diagnostics::error(const SourcePosition &At, const Twine &Message) {
  LastWasShown = isNew(At, Message) && ++Errors <= MaxErrors;
  if (LastWasShown)
    print(SourceMgr::DK_Error, At, Message);
}

void Diagnostics::warning(const SourcePosition &At, const Twine &Message) {
  LastWasShown = ShowWarnings && isNew(At, Message);
  if (LastWasShown)
    print(SourceMgr::DK_Warning, At, Message);
}

void Diagnostics::note(const SourcePosition &At, const Twine &Message) const {
  if (LastWasShown)
    print(SourceMgr::DK_Note, At, Message);
}

} // namespace unwarp
