#include "Frontend/Token.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {

Token Token::followedBy(StringRef NewText, TokenKind NewKind) const {
  Token Next = *this;
  Next.Text = NewText;
  Next.Space = wouldMerge(Text, NewText) ? " " : "";
  Next.Kind = NewKind;
  Next.For = Audience::Both;
  Next.StartsLine = false;
  return Next;
}

bool startsWith(ArrayRef<Token> Code, size_t Index, ArrayRef<StringRef> Texts) {
  return Index + Texts.size() <= Code.size() &&
         std::ranges::equal(Code.slice(Index, Texts.size()), Texts, {}, &Token::Text);
}

std::optional<unsigned> matchingBracket(ArrayRef<Token> Code, unsigned Index) {
  const int Step = Code[Index].opens() ? 1 : -1;
  int Depth = 0;
  // Stepping back from the first token wraps around, which ends the loop too.
  for (unsigned At = Index; At < Code.size(); At += Step) {
    Depth += int(Code[At].opens()) - int(Code[At].closes());
    if (Depth == 0)
      return At;
  }
  return std::nullopt;
}

unsigned declarationStart(ArrayRef<Token> Code, unsigned Index) {
  while (Index > 0) {
    const Token &Previous = Code[Index - 1];
    if (Previous.Kind == TokenKind::Lines || Previous.opens() || Previous.isOneOf(";", "}", ":"))
      break;
    Index = Previous.closes() ? matchingBracket(Code, Index - 1).value_or(0) : Index - 1;
  }
  return Index;
}

std::string spell(ArrayRef<Token> Code) {
  std::string Text;
  for (const Token &Next : Code) {
    if (Next.For == Audience::Parser || Next.Kind == TokenKind::Lines)
      continue;
    if (!Text.empty() && (!Next.Space.empty() || Next.StartsLine))
      Text += ' ';
    Text += Next.Text;
  }
  return Text;
}

bool wouldMerge(StringRef Left, StringRef Right) {
  if (Left.empty() || Right.empty())
    return false;
  const auto IsWordy = [](char C) {
    return isAlnum(C) || !llvm::isASCII(C) || StringRef("_$\"'\\").contains(C);
  };
  const auto IsOperator = [](char C) { return StringRef("+-*/%&|^<>=!:.#").contains(C); };
  const char Last = Left.back(), First = Right.front();
  const bool IsNumber = isDigit(Left.front()) || (Left.front() == '.' && Left.size() > 1);
  if (IsNumber && (IsWordy(First) || StringRef("+-.").contains(First)))
    return true;
  return (IsWordy(Last) && IsWordy(First)) || (IsOperator(Last) && IsOperator(First)) ||
         (Last == '.' && isDigit(First));
}

} // namespace unwarp
