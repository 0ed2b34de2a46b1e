#include "Frontend/Preprocess/CudaSpotter.h"

#include "Frontend/Syntax/Desugar.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {

bool CudaSpotter::declaresVariable(StringRef Text) {
  SaysDevice |= Text == "__device__";
  SaysConstant |= is_contained({"const", "constexpr", "operator"}, Text);
  if (!is_contained({"(", ";", "=", "{", "}"}, Text))
    return false;
  const bool Declares = Text != "(" && SaysDevice && !SaysConstant;
  SaysDevice = SaysConstant = false;
  return Declares;
}

/// Each instruction of PTX ends in a semicolon.
bool CudaSpotter::isPtx(const clang::Token &Lexed, StringRef Text) {
  InAsm = Lexed.is(clang::tok::kw_asm) || (InAsm && !is_contained({":", "::", ")"}, Text));
  return InAsm && HasDeviceCode && Lexed.is(clang::tok::string_literal) &&
         StringRef(Lexed.getLiteralData(), Lexed.getLength()).contains(';');
}

bool CudaSpotter::needsTranslating(const clang::Token &Lexed, bool IsInstalled) {
  const char *Punctuation = clang::tok::getPunctuatorSpelling(Lexed.getKind());
  const clang::IdentifierInfo *Word = Lexed.isLiteral() ? nullptr : Lexed.getIdentifierInfo();
  const StringRef Text = Word ? Word->getName() : Punctuation ? Punctuation : "";
  if (Text == "__host__")
    return false;
  const auto [Previous, Earlier] = std::exchange(Last, {Text, Last[0]});
  if (declaresVariable(Text) || isPtx(Lexed, Text))
    return true;
  if (Text != "__device__")
    return isCudaKeyword(Text) || (Text == "<" && Previous == "<<" && Earlier != "operator");
  HasDeviceCode = true;
  const bool MarksLambda = Previous == "]" && Earlier != "]";
  return MarksLambda || !IsInstalled;
}

} // namespace unwarp
