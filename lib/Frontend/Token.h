// The user's code after preprocessing: macros expanded, their own headers inlined, and system
// headers left as `#include` lines. The parser's input and the output are both printed from it.
#pragma once

#include "Support/Remark.h"
#include "Support/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace unwarp {

enum class TokenKind : uint8_t {
  Word, ///< An identifier or a keyword.
  Literal,
  Punctuation,
  Lines, ///< Text that needs lines of its own, such as a directive.
};

enum class Audience : uint8_t { Both, Parser, Output };

/// The strings are owned by the translation's `llvm::StringSaver`.
struct Token {
  llvm::StringRef Text;
  /// The blanks before it: its indentation, if it starts a line.
  llvm::StringRef Space;
  llvm::StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;
  /// Tells the token from others at the same position, and survives repairs.
  uint64_t Origin = 0;
  TokenKind Kind = TokenKind::Punctuation;
  Audience For = Audience::Both;
  bool StartsLine = false;
  /// The host compiler keeps its warnings about it to itself.
  bool Quiet = false;

  bool is(llvm::StringRef Spelling) const { return Text == Spelling; }
  template <class... Strings> bool isOneOf(Strings... Spellings) const {
    return (is(Spellings) || ...);
  }
  bool opens() const { return isOneOf("(", "[", "{"); }
  bool closes() const { return isOneOf(")", "]", "}"); }
  SourcePosition position() const { return {File.str(), Line, Column}; }

  /// A new token that stands directly after this one, at the same position.
  Token followedBy(llvm::StringRef NewText, TokenKind NewKind = TokenKind::Punctuation) const;
};

using Tokens = std::vector<Token>;

/// Indices of tokens, both ends included.
struct TokenRange {
  unsigned First = 0;
  unsigned Last = 0;

  auto operator<=>(const TokenRange &) const = default;
};

/// Whether the tokens from `Index` on have these texts.
bool startsWith(llvm::ArrayRef<Token> Code, size_t Index, llvm::ArrayRef<llvm::StringRef> Texts);

/// The bracket that pairs with the one at `Index`, looking forward or back as it requires.
std::optional<unsigned> matchingBracket(llvm::ArrayRef<Token> Code, unsigned Index);

/// The first token of the declaration whose specifiers include the token at `Index`.
unsigned declarationStart(llvm::ArrayRef<Token> Code, unsigned Index);

/// The tokens' text on one line.
std::string spell(llvm::ArrayRef<Token> Code);

/// Whether the two would be read as other tokens if nothing stood between them.
bool wouldMerge(llvm::StringRef Left, llvm::StringRef Right);

} // namespace unwarp
