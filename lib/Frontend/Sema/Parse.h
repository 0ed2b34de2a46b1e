// One side's view as a Clang AST, and the way back from the AST to the tokens.
#pragma once

#include "Frontend/Preprocess/Environment.h"
#include "Frontend/Token.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class Decl;
class NamedDecl;
} // namespace clang

namespace unwarp {

/// An error, a warning or a note of Clang's.
struct Complaint {
  unsigned Id = 0;
  bool IsError = false;
  clang::SourceLocation At;
  std::string Message;
  /// What Clang would underline or remove.
  std::vector<clang::SourceRange> Ranges;
  /// The declarations and the types that the message names. The types are opaque `QualType`s.
  std::vector<const clang::NamedDecl *> Names;
  std::vector<void *> Types;
  std::vector<Complaint> Notes;
};

/// The function templates between two of these are read only once they are instantiated.
inline constexpr llvm::StringLiteral DelayToggle = "_Pragma(\"unwarp_delay\")";

class ParsedFile {
public:
  /// Parses desugared tokens as plain C++, with Clang's `Warnings` on. The host's view skips the
  /// bodies that only the device runs, and most in headers that stay an `#include`. Null if Clang
  /// cannot start.
  static std::unique_ptr<ParsedFile> parse(Tokens Code, const Environment &Around,
                                           llvm::ArrayRef<llvm::StringRef> Warnings);
  ~ParsedFile();

  llvm::ArrayRef<Complaint> complaints() const;
  clang::ASTContext &context() const;
  clang::CompilerInstance &compiler() const;
  const Environment &environment() const;
  /// What a code generator would have been shown, in order: the declarations at file scope, the
  /// instantiations, and the classes whose virtual tables are used.
  llvm::ArrayRef<clang::Decl *> definitions() const;
  llvm::ArrayRef<Token> tokens() const;
  SourcePosition position(clang::SourceLocation Location) const;

  /// Whether the location is among the tokens, and not in a header that stays an `#include`.
  bool isUserText(clang::SourceLocation Location) const;
  bool isInRuntime(clang::SourceLocation Location) const;

  /// The token at the location, or the macro that it comes from.
  std::optional<unsigned> tokenAt(clang::SourceLocation Location) const;
  /// The tokens that spell exactly this range, if any do.
  std::optional<TokenRange> tokensOf(clang::SourceRange Range) const;
  std::string spell(TokenRange Range) const;

  /// Whether control can reach this closing brace of a function that should return a value.
  bool lacksReturnAt(clang::SourceLocation Brace) const;

private:
  struct State;
  explicit ParsedFile(std::unique_ptr<State> Parsed);
  std::unique_ptr<State> Parsed;
};

} // namespace unwarp
