// Changes to the user's tokens, gathered from many passes and applied at once.
#pragma once

#include "Frontend/Token.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/StringSaver.h"

#include <map>
#include <set>

namespace unwarp {

/// Making the same edit twice, as the instantiations of a template do, has no further effect.
class Edits {
public:
  Edits(llvm::ArrayRef<Token> Code, llvm::UniqueStringSaver &Strings)
      : Code(Code), Strings(Strings) {}

  /// Wraps nest as their ranges do. Of two around one range, the later is the outer.
  void wrap(TokenRange Range, const llvm::Twine &Prefix, const llvm::Twine &Suffix);
  /// These go outside any wrap, and the later of two goes further from the token.
  void insertBefore(unsigned Index, const llvm::Twine &Text);
  void insertAfter(unsigned Index, const llvm::Twine &Text);
  void replace(unsigned Index, const llvm::Twine &Text);
  /// Removes the tokens, and whatever other edits attach to them.
  void remove(TokenRange Range);
  /// Adds lines of their own to the end of the file.
  void append(const SourcePosition &At, const llvm::Twine &Lines);
  void silence(TokenRange Range);

  Tokens apply() const;

private:
  struct Affix {
    /// How far the wrapped range reaches from this token.
    unsigned Reach;
    llvm::StringRef Text;
  };
  struct Change {
    std::vector<Affix> Prefixes, Suffixes;
    std::optional<llvm::StringRef> Replacement;
    bool Removed = false;
  };

  void add(std::vector<Affix> &Affixes, unsigned Reach, const llvm::Twine &Text);

  llvm::ArrayRef<Token> Code;
  llvm::UniqueStringSaver &Strings;
  std::map<unsigned, Change> Changes;
  std::set<TokenRange> Silenced;
  Tokens Appended;
};

} // namespace unwarp
