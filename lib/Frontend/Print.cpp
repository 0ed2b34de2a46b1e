#include "Frontend/Print.h"

#include <utility>

using namespace llvm;

namespace unwarp {
namespace {

/// Longer gaps are bridged by `#line`.
constexpr unsigned MaxNewlines = 4;
/// Padding out to every column of a generated line would take quadratic space.
constexpr unsigned MaxExactColumn = 256;

/// Text that knows which line of which file a compiler will take its end to be on.
class Writer {
public:
  std::string Text;

  void write(StringRef More) {
    Text += More;
    Line += More.count('\n');
    if (const size_t Break = More.rfind('\n'); Break != StringRef::npos)
      LineStart = Text.size() - (More.size() - Break - 1);
  }

  void endLine() {
    if (column() > 1)
      write("\n");
  }

  unsigned column() const { return Text.size() - LineStart + 1; }
  bool isQuiet() const { return Quiet; }
  bool isOnLineOf(const Token &Next) const { return Next.Line == Line && Next.File == File; }
  bool isAbove(const Token &Next) const { return Next.Line > Line || Next.File != File; }

  /// Moves to the start of the token's line.
  void startLineOf(const Token &Next, bool BeQuiet) {
    endLine();
    if (Next.File.empty())
      return;
    const bool SameFile = Next.File == File;
    if (SameFile && BeQuiet == Quiet && Next.Line >= Line && Next.Line - Line < MaxNewlines) {
      write(std::string(Next.Line - Line, '\n'));
      return;
    }
    const std::string Number = std::to_string(Next.Line);
    if (BeQuiet != Quiet)
      write("# " + Number + " " + stringLiteral(Next.File) + (BeQuiet ? " 3\n" : "\n"));
    else
      write("#line " + Number + (SameFile ? "" : " " + stringLiteral(Next.File)) + "\n");
    File = Next.File;
    Line = Next.Line;
    Quiet = BeQuiet;
  }

  void writeLines(const Token &Next, bool BeQuiet) {
    startLineOf(Next, BeQuiet);
    write(Next.Text);
    endLine();
    // Generated code may have line directives of its own.
    if (Next.Text.contains("#line"))
      File = {};
  }

private:
  StringRef File;
  unsigned Line = 1;
  size_t LineStart = 0;
  bool Quiet = false;
};

/// A directive between a macro's name and its arguments would keep it from expanding.
bool mustFollow(const Token *Previous, const Token &Next) {
  return Previous && Previous->Kind == TokenKind::Word && Next.is("(");
}

} // namespace

ParserText printForParser(ArrayRef<Token> Code) {
  Writer Out;
  std::vector<unsigned> Offsets;
  Offsets.reserve(Code.size());
  const Token *Previous = nullptr;
  for (const Token &Next : Code) {
    if (Next.For == Audience::Output || Next.Kind == TokenKind::Lines) {
      Offsets.push_back(Out.Text.size());
      if (Next.For != Audience::Output)
        Out.writeLines(Next, /*BeQuiet=*/false);
      continue;
    }
    const bool Separate = Out.column() > 1 && (!Next.Space.empty() || Next.StartsLine ||
                                               (Previous && Previous->For == Audience::Parser));
    const unsigned Earliest = Out.column() + Separate;
    const bool Exact = Next.Column <= MaxExactColumn;
    if (!mustFollow(Previous, Next) && (!Out.isOnLineOf(Next) || (Exact && Next.Column < Earliest)))
      Out.startLineOf(Next, /*BeQuiet=*/false);
    else if (Separate)
      Out.write(" ");
    if (Exact && Next.Column > Out.column())
      Out.write(std::string(Next.Column - Out.column(), ' '));
    Offsets.push_back(Out.Text.size());
    Out.write(Next.Text);
    Previous = &Next;
  }
  Out.endLine();
  return {std::move(Out.Text), std::move(Offsets)};
}

std::string printForOutput(ArrayRef<Token> Code, bool Pedantic) {
  Writer Out;
  const Token *Previous = nullptr;
  for (const Token &Next : Code) {
    if (Next.For == Audience::Parser)
      continue;
    const bool Quiet = Next.Quiet && !Pedantic;
    if (Next.Kind == TokenKind::Lines) {
      Out.writeLines(Next, Quiet);
      continue;
    }
    const bool Moves =
        Next.StartsLine || Out.column() == 1 || Out.isAbove(Next) || Quiet != Out.isQuiet();
    if (Moves && !mustFollow(Previous, Next))
      Out.startLineOf(Next, Quiet);
    if (!Next.Text.empty() || Next.StartsLine)
      Out.write(Next.Space);
    else if (!Out.Text.ends_with(' '))
      Out.write(Next.Space.take_front());
    Out.write(Next.Text);
    Previous = &Next;
  }
  Out.endLine();
  return std::move(Out.Text);
}

} // namespace unwarp
