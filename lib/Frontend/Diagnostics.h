// Errors and warnings on stderr, with the line as it stands in the user's file.
#pragma once

#include "Support/Remark.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"

namespace unwarp {

/// Says each thing once, however many views and instantiations have the fault.
class Diagnostics {
public:
  explicit Diagnostics(bool ShowWarnings) : ShowWarnings(ShowWarnings) {}

  /// `At` may be empty.
  void error(const SourcePosition &At, const llvm::Twine &Message);
  void warning(const SourcePosition &At, const llvm::Twine &Message);
  /// Belongs to the last error or warning, and is shown only if that was.
  void note(const SourcePosition &At, const llvm::Twine &Message) const;

  bool failed() const { return Errors > 0; }
  bool showsWarnings() const { return ShowWarnings; }

private:
  bool isNew(const SourcePosition &At, const llvm::Twine &Message);

  llvm::StringSet<> Said;
  bool ShowWarnings;
  bool LastWasShown = false;
  unsigned Errors = 0;
};

} // namespace unwarp
