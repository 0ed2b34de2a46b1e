#include "Report/Text.h"

#include "Report/Catalog.h"
#include "Support/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace unwarp {
namespace {

std::string counted(unsigned Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string where(const SourcePosition &Position) {
  return formatv("{0}:{1}:{2}", Position.File, Position.Line, Position.Column);
}

/// Such as "; slowed by gather (lines 4, 9), contended-atomic (line 12)".
std::string listCosts(const Verdict &Kernel) {
  constexpr size_t MaxLines = 4;
  std::vector<std::string> Costs;
  for (const RemarkInfo &Info : remarkCatalog()) {
    std::set<std::pair<std::string, unsigned>> Places;
    for (const Remark &Detail : Kernel.Details)
      if (const SourcePosition &At = Detail.Position;
          Detail.Kind == Info.Kind && Info.Class == RemarkClass::Cost)
        Places.emplace(At.File == Kernel.Position.File ? "" : At.File, At.Line);
    std::vector<std::string> Lines;
    for (const auto &[File, Line] : Places)
      Lines.push_back((File.empty() ? "" : sys::path::filename(File).str() + ":") + utostr(Line));
    if (Lines.size() > MaxLines) {
      Lines.resize(MaxLines);
      Lines.emplace_back("...");
    }
    if (!Lines.empty())
      Costs.push_back(
          formatv("{0} (line{1} {2})", Info.Code, Lines.size() == 1 ? "" : "s", join(Lines, ", ")));
  }
  return Costs.empty() ? "" : "; slowed by " + join(Costs, ", ");
}

/// Source text must not steer the terminal.
std::string printable(StringRef Text) {
  std::string Result = toUtf8(Text);
  std::ranges::replace_if(
      Result, [](char C) { return isASCII(C) && !isPrint(C) && C != '\t'; }, '?');
  return Result;
}

class RemarkPrinter {
public:
  explicit RemarkPrinter(raw_ostream &OS) : OS(OS) {}

  void print(const Remark &Note) {
    const RemarkInfo &Info = describe(Note.Kind);
    OS << where(Note.Position) << ": note: " << Note.Message << " [" << Info.Code << "]\n";
    if (Info.Class == RemarkClass::Decision)
      return;
    // What an option asked for has no cause in the source.
    if (Note.Kind != RemarkKind::Requested)
      quote(Note.Position);
    printCalls(Note.Calls);
    OS << "      = try: " << Info.Advice << '\n';
  }

private:
  /// Innermost first. Like Clang's notes on templates, a long chain keeps only its two ends.
  void printCalls(ArrayRef<CallSite> Calls) {
    constexpr size_t Ends = 4;
    for (auto [Depth, Call] : enumerate(reverse(Calls))) {
      if (Depth < Ends || Depth + Ends >= Calls.size())
        OS << where(Call.Position) << ": note: in '" << Call.Callee << "', called here\n";
      else if (Depth == Ends)
        OS << "      = and " << counted(Calls.size() - 2 * Ends, "more call") << '\n';
    }
  }

  void quote(const SourcePosition &Position) {
    const std::vector<std::string> &Lines = Files.lines(Position.File);
    if (Position.Line == 0 || Position.Line > Lines.size())
      return;
    StringRef Line = Lines[Position.Line - 1];
    size_t Caret = std::min<size_t>(std::max(Position.Column, 1U) - 1, Line.size());

    // Generated code can have very long lines.
    constexpr size_t Reach = 100;
    size_t Start = Caret > Reach ? Caret - Reach : 0;
    OS << formatv("{0,5} | {1}\n      | ", Position.Line,
                  printable(Line.slice(Start, Caret + Reach)));
    for (char C : printable(Line.slice(Start, Caret)))
      if ((C & 0xC0) != 0x80) // One column for each UTF-8 sequence.
        OS << (C == '\t' ? '\t' : ' ');
    OS << "^\n";
  }

  raw_ostream &OS;
  Sources Files;
};

} // namespace

std::string summarize(const Verdict &Kernel) {
  std::string Text = Kernel.Optimized ? "optimized: " : "not optimized: ";
  if (Kernel.How == Way::Fibers)
    return Text + "runs on fibers";
  if (Kernel.How == Way::ThreadLoop)
    return Text + "runs as a plain loop over threads";
  if (Kernel.Barriers != 0)
    Text += counted(Kernel.Barriers, "barrier") + " split into loops, ";
  if (Kernel.VectorLoops == 0 && Kernel.Loops != 0)
    Text += "runs in scalar loops, ";
  return Text + utostr(Kernel.VectorLoops) + " of " + utostr(Kernel.Loops) + " loops vectorizable" +
         listCosts(Kernel);
}

void printRemarks(raw_ostream &OS, const std::vector<Verdict> &Kernels, RemarkLevel Level,
                  bool MissesAreErrors) {
  // One write, so that the lines of parallel compilers do not mix.
  std::string Text;
  raw_string_ostream Buffer(Text);
  RemarkPrinter Printer(Buffer);
  for (const Verdict &Kernel : Kernels) {
    bool IsError = MissesAreErrors && !Kernel.Optimized;
    if (!IsError && Level < (Kernel.Optimized ? RemarkLevel::Verdicts : RemarkLevel::Missed))
      continue;
    Buffer << where(Kernel.Position) << (IsError ? ": error" : ": remark") << ": kernel '"
           << Kernel.Name << "' " << summarize(Kernel)
           << (IsError ? " [-Werror=unoptimized]\n" : "\n");
    for (const Remark &Reason : Kernel.Reasons)
      Printer.print(Reason);
    if (Level == RemarkLevel::All)
      for (const Remark &Detail : Kernel.Details)
        Printer.print(Detail);
  }
  OS << Text;
}

} // namespace unwarp
