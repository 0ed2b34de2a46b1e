// What every later stage asks about a declaration.
#pragma once

#include "Support/Remark.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class Decl;
class FunctionDecl;
class NamedDecl;
class SourceManager;
} // namespace clang

namespace unwarp {

/// The name in verdicts: qualified, with template arguments.
std::string kernelName(const clang::FunctionDecl &Kernel);

/// Empty for an invalid location.
SourcePosition positionOf(clang::SourceLocation Location, const clang::SourceManager &Sources);

/// Whether any declaration of `Declared` has the annotation, such as "unwarp.global".
bool hasAnnotation(const clang::Decl &Declared, llvm::StringRef Annotation);

/// Whether its own keywords make it a kernel, or a function for the device alone.
bool saysDeviceOnly(const clang::FunctionDecl &Function);

/// Whether any namespace around it has this name.
bool isInNamespace(const clang::Decl &Declared, llvm::StringRef Name);

/// The symbol that a GPU compiler would give a kernel or a variable.
std::string linkName(const clang::NamedDecl &Declared);

/// The symbol through which all units reach a variable, or a function of the host's.
std::string addressSymbol(const clang::NamedDecl &Declared);

} // namespace unwarp
