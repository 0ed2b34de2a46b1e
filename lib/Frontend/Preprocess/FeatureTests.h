// Under nvcc, `__has_builtin` and its kin answer for the host compiler, which has to compile what
// the user's code then chooses. In the system's headers they stay Clang's own.
#pragma once

#include "Frontend/Preprocess/Environment.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class IdentifierInfo;
class MacroArgs;
class MacroInfo;
class Preprocessor;
class Token;
} // namespace clang

namespace unwarp {

class FeatureTests {
public:
  FeatureTests(clang::Preprocessor &PP, const Environment &Around);

  void answerForHost(bool ForHost);
  /// Call it before any macro expands. If that is one of the tests, it expands to the answer.
  void prepare(const clang::Token &Name, const clang::MacroInfo &Macro,
               const clang::MacroArgs *Arguments);

private:
  struct Test {
    clang::IdentifierInfo *Name;
    clang::MacroInfo *OfClang, *OfHost;
  };

  void ask(llvm::ArrayRef<std::string> Questions);
  llvm::StringRef answer(llvm::StringRef Test, llvm::StringRef Subject, clang::SourceLocation At);

  clang::Preprocessor &PP;
  const Environment &Around;
  std::vector<Test> Tests;
  llvm::StringMap<std::string> Answers;
};

} // namespace unwarp
