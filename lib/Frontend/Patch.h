// Changes to tokens that are to be parsed again. Unlike the edits of lib/Host, they keep each
// bracket a token of its own.
#pragma once

#include "Frontend/Token.h"

#include "llvm/ADT/DenseMap.h"

namespace unwarp {

class Patch {
public:
  /// The later of two goes further from the token.
  void insertBefore(unsigned Index, llvm::ArrayRef<llvm::StringRef> Texts);
  void insertForParser(unsigned Index, llvm::StringRef Text);
  void wrap(TokenRange Range, llvm::ArrayRef<llvm::StringRef> Before, llvm::StringRef After);
  void addLineAfter(unsigned Index, llvm::StringRef Directive);
  void replace(unsigned Index, llvm::StringRef Text);
  void remove(TokenRange Range);
  /// Leaves the tokens to the host compiler, and shows the parser `Instead`, if it has any text.
  void hideFromParser(TokenRange Range, const Token &Instead = {});

  bool empty() const { return Changes.empty() && ForParser.empty(); }

  Tokens applied(llvm::ArrayRef<Token> Code) const;

private:
  struct Change {
    TokenRange Range;
    /// Around the range.
    llvm::SmallVector<llvm::StringRef, 2> Before, After;
    /// For each token in the range.
    std::optional<llvm::StringRef> Replacement;
    /// For the parser, in place of the range.
    std::optional<Token> StandIn;
  };

  std::vector<Change> Changes;
  llvm::DenseMap<unsigned, llvm::StringRef> ForParser;
};

} // namespace unwarp
