#include "Frontend/Token.h"

#include "llvm/ADT/DenseMap.h"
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

std::vector<unsigned> pairTokens(ArrayRef<Token> Device, ArrayRef<Token> Host) {
  const auto KeyOf = [](const Token &Next) -> uint64_t {
    return hash_combine(Next.Origin, Next.Text) >> 1;
  };
  DenseMap<uint64_t, SmallVector<unsigned, 1>> Places;
  for (const auto [Index, Next] : enumerate(Host))
    Places[KeyOf(Next)].push_back(Index);
  std::vector<unsigned> Partners(Device.size(), Unpaired);
  unsigned Earliest = 0;
  for (const auto [Index, Next] : enumerate(Device)) {
    // Lines that were made up have no origin, and could pair with any others.
    if (Next.Kind == TokenKind::Lines && Next.File.empty() &&
        (Earliest == Host.size() || KeyOf(Host[Earliest]) != KeyOf(Next)))
      continue;
    const ArrayRef<unsigned> Candidates = Places[KeyOf(Next)];
    if (const unsigned *Found = lower_bound(Candidates, Earliest); Found != Candidates.end())
      Earliest = (Partners[Index] = *Found) + 1;
  }
  return Partners;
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

std::string stringLiteral(StringRef Text) {
  std::string Literal = "\"";
  for (const char C : Text) {
    if (llvm::isASCII(C) && !isPrint(C)) {
      Literal += {'\\', char('0' + (C >> 6)), char('0' + ((C >> 3) & 7)), char('0' + (C & 7))};
      continue;
    }
    // A question mark could start a trigraph.
    if (C == '"' || C == '\\' || C == '?')
      Literal += '\\';
    Literal += C;
  }
  return Literal + '"';
}

} // namespace unwarp
