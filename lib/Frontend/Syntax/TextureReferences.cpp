#include "Frontend/Syntax/TextureReferences.h"

using namespace llvm;

namespace unwarp {
namespace {

void qualifyTemplate(Tokens &Code, StringRef Name, StringRef Qualified) {
  std::vector<Token *> Uses;
  bool StartsDeclaration = false;
  int Parentheses = 0;
  for (size_t At = 1; At + 1 < Code.size(); ++At) {
    Parentheses += int(Code[At].is("(")) - int(Code[At].is(")"));
    if (!Code[At].is(Name))
      continue;
    const Token &Previous = Code[At - 1];
    if (Previous.isOneOf("struct", "class", "using"))
      return;
    if (!Code[At + 1].is("<") || Previous.isOneOf(".", "->", "::"))
      continue;
    Uses.push_back(&Code[At]);
    StartsDeclaration |= Parentheses == 0 && (Previous.Kind == TokenKind::Lines ||
                                              Previous.isOneOf(";", "{", "}", "static", "extern",
                                                               "typedef", "__device__"));
  }
  if (StartsDeclaration)
    for (Token *Use : Uses)
      Use->Text = Qualified;
}

} // namespace

void qualifyTextureReferences(Tokens &Code) {
  qualifyTemplate(Code, "texture", "::unwarp::references::texture");
  qualifyTemplate(Code, "surface", "::unwarp::references::surface");
}

} // namespace unwarp
