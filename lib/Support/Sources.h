// The user's files: their paths, and their lines for quoting.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace unwarp {

/// Reads each file once.
class Sources {
public:
  /// Without line ends or a byte-order mark. Empty if the file cannot be read.
  const std::vector<std::string> &lines(llvm::StringRef Path);

private:
  llvm::StringMap<std::vector<std::string>> Files;
};

/// Valid UTF-8 stays as it is. Other text is taken to be Latin-1.
std::string toUtf8(llvm::StringRef Text);

/// Without `.` and `..` components.
std::string withoutDots(llvm::StringRef Path);

/// `File` as seen from `Directory`, without dots.
std::string absolutePath(llvm::StringRef Directory, llvm::StringRef File);

/// `Text` as a C++ string literal.
std::string stringLiteral(llvm::StringRef Text);

} // namespace unwarp
