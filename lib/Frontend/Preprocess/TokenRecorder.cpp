#include "Frontend/Preprocess/TokenRecorder.h"

#include "Frontend/Syntax/Desugar.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;
using clang::SourceLocation;

namespace unwarp {
namespace {

TokenKind kindOf(const clang::Token &Lexed) {
  if (Lexed.isLiteral())
    return TokenKind::Literal;
  return Lexed.getIdentifierInfo() ? TokenKind::Word : TokenKind::Punctuation;
}

} // namespace

TokenRecorder::TokenRecorder(clang::Preprocessor &PP, UniqueStringSaver &Strings)
    : PP(PP), Sources(PP.getSourceManager()), Strings(Strings) {}

uint64_t TokenRecorder::originOf(SourceLocation Location) {
  if (Location.isInvalid())
    return 0;
  if (Location.isMacroID()) {
    const SourceLocation Spelling = Sources.getSpellingLoc(Location);
    const unsigned Offset =
        Sources.isWrittenInScratchSpace(Spelling) ? 0 : Sources.getFileOffset(Spelling);
    return hash_combine(originOf(Sources.getImmediateExpansionRange(Location).getBegin()), Offset);
  }
  const auto [File, Offset] = Sources.getDecomposedLoc(Location);
  if (!FileOrigins.contains(File)) {
    const uint64_t Includer = originOf(Sources.getIncludeLoc(File));
    FileOrigins[File] = hash_combine(Includer, Sources.getBufferName(Location));
  }
  return FileOrigins[File] + Offset;
}

/// A token with everything but its text, and with the blanks that precede `Location` in its file.
Token TokenRecorder::tokenAt(SourceLocation Location) {
  Token Made;
  Made.Origin = originOf(Location);
  const SourceLocation Written = Sources.getFileLoc(Location);
  const auto [File, Offset] = Sources.getDecomposedLoc(Written);
  if (Written.isInvalid() || File == PP.getPredefinesFileID())
    return Made;
  const clang::PresumedLoc Presumed = Sources.getPresumedLoc(Written);
  const StringRef Name = Presumed.getFilename();
  Made.File = !Code.empty() && Code.back().File == Name ? Code.back().File : Strings.save(Name);
  Made.Line = Presumed.getLine();
  Made.Column = Presumed.getColumn();
  Made.Quiet = Sources.isInSystemHeader(Written);

  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  const StringRef Text = Before.rtrim(" \t");
  Made.Space = Strings.save(Before.drop_front(Text.size()));
  Made.StartsLine = Text.empty() || Text.ends_with("\n") || Text.ends_with("\r");
  return Made;
}

void TokenRecorder::add(const clang::Token &Lexed) {
  const SourceLocation Location = Lexed.getLocation();
  const clang::CharSourceRange Use = Sources.getExpansionRange(Location);
  const bool Continues = Location.isMacroID() && Use.getBegin() == Expansion;
  if (!Continues) {
    endExpansion();
    Expansion = Location.isMacroID() ? Use.getBegin() : SourceLocation();
    ExpansionStart = Code.size();
  }

  Token Made = tokenAt(Location);
  SmallString<64> Buffer;
  Made.Text = Strings.save(PP.getSpelling(Lexed, Buffer));
  Made.Kind = kindOf(Lexed);
  if (Continues) {
    if (!Made.StartsLine || Made.Line <= Code.back().Line)
      Made.Space = Lexed.hasLeadingSpace() ? " " : "";
    Made.StartsLine = false;
  } else if (Location.isMacroID()) {
    const Token Name = tokenAt(Use.getBegin());
    Made.Space = Name.Space;
    Made.StartsLine = Name.StartsLine;
  }
  Made.StartsLine |= !Continues && Lexed.isAtStartOfLine();

  // "%"PRIu64 is two tokens to old code, and must not become a literal with a suffix.
  const SourceLocation Spelling = Sources.getSpellingLoc(Location);
  const bool Adjacent = Spelling == PreviousEnd && Made.Kind != TokenKind::Word;
  if (Made.Space.empty() && !Made.StartsLine && !Adjacent && !Code.empty() &&
      wouldMerge(Code.back().Text, Made.Text))
    Made.Space = " ";
  PreviousEnd = Spelling.getLocWithOffset(int(Lexed.getLength()));

  // Later stages must see the keywords, and where declarations begin and end.
  if (Location.isMacroID() &&
      (Use.getBegin() != Use.getEnd() || isCudaKeyword(Made.Text) || Made.isOneOf("{", "}", ";")))
    requireExpansion(Expansion);
  Code.push_back(Made);
}

void TokenRecorder::endExpansion() {
  const SourceLocation Name = std::exchange(Expansion, {});
  if (Name.isInvalid() || !KeepsName.lookup(Name))
    return;
  Code.resize(ExpansionStart + 1);
  SmallString<64> Buffer;
  Token &Use = Code.back();
  Use.Text = Strings.save(PP.getSpelling(Name, Buffer));
  Use.Kind = TokenKind::Word;
  if (Use.Space.empty() && !Use.StartsLine && ExpansionStart > 0 &&
      wouldMerge(Code[ExpansionStart - 1].Text, Use.Text))
    Use.Space = " ";
}

size_t TokenRecorder::addLines(const Twine &Text, SourceLocation At, Audience For) {
  if (At.isMacroID())
    requireExpansion(Sources.getExpansionLoc(At));
  endExpansion();
  Token Made = tokenAt(At);
  Made.Text = Strings.save(Text);
  Made.Kind = TokenKind::Lines;
  Made.For = For;
  Code.push_back(Made);
  return Code.size() - 1;
}

void TokenRecorder::prependLines(size_t Index, const Twine &Text) {
  Code[Index].Text = Strings.save(Text + Code[Index].Text);
}

void TokenRecorder::preferName(SourceLocation Name) { KeepsName.try_emplace(Name, true); }

void TokenRecorder::requireExpansion(SourceLocation Name) {
  if (const auto Found = KeepsName.find(Name); Found != KeepsName.end())
    Found->second = false;
}

Tokens TokenRecorder::take() {
  endExpansion();
  return std::move(Code);
}

} // namespace unwarp
