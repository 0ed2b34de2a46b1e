// Splitting and quoting command-line text. No shell is ever involved.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace unwarp {

/// Splits at white space, honouring and removing quotes and backslashes.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// Splits at commas that are outside double quotes and brackets. `\,` is a literal comma.
std::vector<std::string> splitList(llvm::StringRef Text);

/// Splits the value of `-Xcompiler`, a list of groups of words. The commas that belong to
/// `-Wl,a,b` and `-fsanitize=a,b` stay.
std::vector<std::string> splitHostOptions(llvm::StringRef Text);

/// Joins words into a line that a shell, or `splitWords`, would split back into them.
std::string joinWords(llvm::ArrayRef<std::string> Words);

} // namespace unwarp
