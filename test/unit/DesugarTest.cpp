#include "Frontend/Syntax/Desugar.h"
#include "Frontend/Print.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <random>

namespace unwarp {
namespace {

/// Splits at spaces.
Tokens tokenize(llvm::StringRef Text) {
  Tokens Code;
  for (const llvm::StringRef Word : llvm::split(Text, ' ')) {
    Token &Next = Code.emplace_back();
    Next.Text = Word;
    Next.File = "<test>";
    Next.Line = 1;
    Next.Column = Code.size();
    if (llvm::isDigit(Word.front()))
      Next.Kind = TokenKind::Literal;
    else if (llvm::isAlpha(Word.front()) || Word.front() == '_')
      Next.Kind = TokenKind::Word;
  }
  return Code;
}

std::optional<Tokens> desugarQuietly(llvm::StringRef Text) {
  Diagnostics Report(/*ShowWarnings=*/false);
  testing::internal::CaptureStderr();
  std::optional<Tokens> Code = desugar(tokenize(Text), Report);
  EXPECT_EQ(testing::internal::GetCapturedStderr().empty(), Code.has_value()) << Text.str();
  return Code;
}

TEST(Desugar, FindsWhereTheKernelStarts) {
  const auto Desugared = [](llvm::StringRef Text) { return spell(*desugarQuietly(Text)); };
  EXPECT_EQ(Desugared("a -> b [ 0 ] << < 1 >> > ( )"), "(::unwarp::Launch(1), a->b[0]())");
  EXPECT_EQ(Desugared("if ( a ) ( k ) << < 1 >> > ( )"), "if(a)(::unwarp::Launch(1), (k)())");
  EXPECT_EQ(Desugared("f ( a ) ( k ) << < 1 >> > ( )"), "(::unwarp::Launch(1), f(a)(k)())");
  EXPECT_EQ(Desugared("a ? b : :: k << < 1 >> > ( )"), "a?b:(::unwarp::Launch(1), ::k())");
  EXPECT_EQ(Desugared("k << < v < T >> >> ( )"), "(::unwarp::Launch(v<T>), k())");
}

/// Balanced brackets around random tokens, many of them pieces of launches.
std::string randomCode(std::mt19937 &Random, unsigned Depth) {
  static constexpr const char *Pieces[] = {"k << < 1 >> > ( )",
                                           "<< <",
                                           ">> > ( )",
                                           "<",
                                           "<<",
                                           ">",
                                           ">>",
                                           "k",
                                           "1",
                                           ",",
                                           ";",
                                           "::",
                                           ".",
                                           "->",
                                           "template",
                                           "operator",
                                           "if",
                                           "else",
                                           "__shared__",
                                           "__device__",
                                           "__host__",
                                           "register",
                                           "__noinline__",
                                           "static"};
  std::vector<std::string> Parts;
  for (unsigned Count = 1 + Random() % 6; Count > 0; --Count) {
    const unsigned Bracket = Random() % 12;
    if (Bracket < 3 && Depth > 0)
      Parts.push_back("([{"[Bracket] + (" " + randomCode(Random, Depth - 1) + " ") +
                      ")]}"[Bracket]);
    else
      Parts.emplace_back(Pieces[Random() % 3 ? Random() % std::size(Pieces) : Random() % 3]);
  }
  return llvm::join(Parts, " ");
}

TEST(Desugar, RandomTokensAreRefusedOrStayWhole) {
  const auto Names = [](llvm::ArrayRef<Token> Code) {
    return llvm::count_if(Code, [](const Token &Next) { return Next.isOneOf("k", "1"); });
  };
  std::mt19937 Random(1);
  unsigned Launching = 0;
  for (unsigned Round = 0; Round < 5000; ++Round) {
    const std::string Text = randomCode(Random, 3);
    const std::optional<Tokens> Code = desugarQuietly(Text);
    if (!Code)
      continue;
    EXPECT_EQ(Names(*Code), Names(tokenize(Text))) << Text;
    for (unsigned Index = 0; Index < Code->size(); ++Index)
      if ((*Code)[Index].opens() || (*Code)[Index].closes()) {
        ASSERT_TRUE(matchingBracket(*Code, Index)) << Text;
      }
    EXPECT_TRUE(llvm::is_sorted(printForParser(*Code).Offsets)) << Text;
    Launching += llvm::StringRef(printForOutput(*Code, /*Pedantic=*/false)).contains("Launch");
  }
  EXPECT_GT(Launching, 200U);
}

} // namespace
} // namespace unwarp
