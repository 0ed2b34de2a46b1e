// From a file to its tokens, as the host compiler's preprocessor would see them.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Preprocess/Environment.h"
#include "Frontend/Token.h"

#include "llvm/Support/StringSaver.h"

namespace unwarp {

struct Preprocessed {
  Tokens Code;
  /// Whether any file looked at `__CUDA_ARCH__`, so that the other view may differ.
  bool TestsArch = false;
  /// The path of the first bundled header, or empty.
  std::string FirstBundled;
  /// The program has its own copy of a library that is bundled.
  bool HasOwnLibrary = false;
  /// Every file that was read, in order.
  std::vector<std::string> UserFiles, SystemFiles;
};

struct PreprocessRequest {
  std::string Input;
  /// `#define` lines that say "this is CUDA". They stay in force in the output.
  std::vector<std::string> Identity;
  /// Headers that the file forgot. They follow the header `ImpliedAfter`, or else come first.
  std::vector<std::string> Implied{};
  std::string ImpliedAfter{};
};

std::optional<Preprocessed> preprocess(const PreprocessRequest &Request, const Environment &Around,
                                       llvm::UniqueStringSaver &Strings, Diagnostics &Report);

} // namespace unwarp
