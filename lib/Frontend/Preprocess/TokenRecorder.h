// Turns the tokens of Clang's preprocessor into ours.
#pragma once

#include "Frontend/Token.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"

namespace clang {
class Preprocessor;
class SourceManager;
class Token;
} // namespace clang

namespace unwarp {

class TokenRecorder {
public:
  TokenRecorder(clang::Preprocessor &PP, llvm::UniqueStringSaver &Strings);

  void add(const clang::Token &Lexed);
  /// Returns the index of the new token.
  size_t addLines(const llvm::Twine &Text, clang::SourceLocation At, Audience For = Audience::Both);
  void prependLines(size_t Index, const llvm::Twine &Text);
  void silence(size_t Index) { Code[Index].Quiet = true; }

  /// The macro used at `Name` will still be defined in the output, and reads better than its
  /// expansion: `INT_MAX`, `errno`.
  void preferName(clang::SourceLocation Name);
  /// Something in the expansion at `Name` will not be defined in the output.
  void requireExpansion(clang::SourceLocation Name);

  size_t size() const { return Code.size(); }
  Tokens take();

private:
  Token tokenAt(clang::SourceLocation Location);
  uint64_t originOf(clang::SourceLocation Location);
  void endExpansion();

  clang::Preprocessor &PP;
  const clang::SourceManager &Sources;
  llvm::UniqueStringSaver &Strings;
  Tokens Code;
  llvm::DenseMap<clang::FileID, uint64_t> FileOrigins;
  llvm::DenseMap<clang::SourceLocation, bool> KeepsName;
  /// Where the last token's text ended.
  clang::SourceLocation PreviousEnd;
  /// The outermost macro use that tokens are coming from, and the index of its first token.
  clang::SourceLocation Expansion;
  size_t ExpansionStart = 0;
};

} // namespace unwarp
