// Tokens as text, once for the parser and once for people and the host compiler.
#pragma once

#include "Frontend/Token.h"

namespace unwarp {

struct ParserText {
  std::string Text;
  /// Where each token starts, or would start if the parser saw it.
  std::vector<unsigned> Offsets;
};

/// Keeps each token's file, line and column, whatever that does to the layout.
ParserText printForParser(llvm::ArrayRef<Token> Code);

/// Keeps the user's lines and indentation. Quiet tokens are set off by GNU line markers, unless
/// the host compiler is `Pedantic` and would warn about those.
std::string printForOutput(llvm::ArrayRef<Token> Code, bool Pedantic);

} // namespace unwarp
