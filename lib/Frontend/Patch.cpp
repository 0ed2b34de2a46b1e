#include "Frontend/Patch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

TokenKind kindOfText(StringRef Text) {
  if (Text.starts_with("#"))
    return TokenKind::Lines;
  return all_of(Text, isPunct) ? TokenKind::Punctuation : TokenKind::Word;
}

/// Adds texts that stand where `Anchor` does.
void appendTexts(Tokens &Out, const Token &Anchor, ArrayRef<StringRef> Texts) {
  for (const StringRef Text : Texts) {
    Out.push_back(Anchor.followedBy(Text, kindOfText(Text)));
    Out.back().Space = Out.size() > 1 && wouldMerge(Out[Out.size() - 2].Text, Text) ? " " : "";
  }
}

void appendWithPrefix(Tokens &Out, Token Next, ArrayRef<StringRef> Prefix) {
  if (!Prefix.empty()) {
    const size_t First = Out.size();
    appendTexts(Out, Next, Prefix);
    Out[First].StartsLine = std::exchange(Next.StartsLine, false);
    if (!Next.Space.empty() || Out[First].StartsLine)
      Out[First].Space = Next.Space;
    Next.Space = wouldMerge(Prefix.back(), Next.Text) ? " " : "";
  }
  Out.push_back(Next);
}

} // namespace

void Patch::insertBefore(unsigned Index, ArrayRef<StringRef> Texts) {
  Changes.push_back({{Index, Index}, to_vector<2>(Texts), {}, {}, {}});
}

void Patch::insertForParser(unsigned Index, StringRef Text) { ForParser[Index] = Text; }

void Patch::wrap(TokenRange Range, ArrayRef<StringRef> Before, StringRef After) {
  Changes.push_back({Range, to_vector<2>(Before), {After}, {}, {}});
}

void Patch::addLineAfter(unsigned Index, StringRef Directive) {
  wrap({Index, Index}, {}, Directive);
}

void Patch::replace(unsigned Index, StringRef Text) {
  Changes.push_back({{Index, Index}, {}, {}, Text, {}});
}

void Patch::remove(TokenRange Range) { Changes.push_back({Range, {}, {}, "", {}}); }

void Patch::hideFromParser(TokenRange Range, const Token &Instead) {
  Changes.push_back({Range, {}, {}, {}, Instead});
}

Tokens Patch::applied(ArrayRef<Token> Code) const {
  // Inner ranges come first, so that the texts around them nest.
  auto Ordered = to_vector(make_pointer_range(Changes));
  std::ranges::stable_sort(Ordered, {},
                           [](const Change *Made) { return Made->Range.Last - Made->Range.First; });
  DenseMap<unsigned, SmallVector<StringRef, 2>> Before, After;
  DenseMap<unsigned, Token> StandIns;
  Tokens Changed(Code);
  for (const Change *Made : Ordered) {
    const auto [First, Last] = Made->Range;
    if (Made->Replacement == "")
      for (unsigned Removed = First; Removed <= Last; ++Removed) {
        Before.erase(Removed);
        After.erase(Removed);
      }
    Before[First].insert(Before[First].begin(), Made->Before.begin(), Made->Before.end());
    append_range(After[Last], Made->After);
    if (Made->StandIn && !Made->StandIn->Text.empty())
      StandIns[First] = *Made->StandIn;
    for (Token &Next : MutableArrayRef(Changed).slice(First, Last + 1 - First)) {
      if (Next.Kind == TokenKind::Lines)
        continue;
      Next.Text = Made->Replacement.value_or(Next.Text);
      if (Made->StandIn && Next.For == Audience::Parser)
        Next.Text = "";
      else if (Made->StandIn)
        Next.For = Audience::Output;
    }
  }

  Tokens Out;
  for (const auto [Index, Next] : enumerate(Changed)) {
    if (const auto StandIn = StandIns.find(Index); StandIn != StandIns.end())
      Out.push_back(StandIn->second);
    if (const StringRef Text = ForParser.lookup(Index); !Text.empty()) {
      Out.push_back(Next.followedBy(Text, TokenKind::Word));
      Out.back().For = Audience::Parser;
      Out.back().Space = " ";
    }
    const size_t First = Out.size();
    appendWithPrefix(Out, Next, Before.lookup(Index));
    appendTexts(Out, Next, After.lookup(Index));
    for (Token &Added : drop_begin(Out, First))
      Added.For = Next.For;
  }
  return Out;
}

} // namespace unwarp
