// What every later stage asks about a declaration in the device view.
#pragma once

#include "Support/Remark.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Decl;
class FunctionDecl;
class SourceManager;
} // namespace clang

namespace unwarp {

/// The name in verdicts: qualified, with template arguments.
std::string kernelName(const clang::FunctionDecl &Kernel);

/// Empty for an invalid location.
SourcePosition positionOf(clang::SourceLocation Location, const clang::SourceManager &Sources);

/// Whether any declaration of `Declared` has the annotation, such as "unwarp.global".
bool hasAnnotation(const clang::Decl &Declared, llvm::StringRef Annotation);

} // namespace unwarp
