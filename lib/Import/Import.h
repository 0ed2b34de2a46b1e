// From an instantiated kernel in Clang's AST to its tree. No later stage sees the AST.
#pragma once

#include "Frontend/Sema/Subnormals.h"
#include "IR/Kernel.h"

#include "llvm/ADT/SetVector.h"

#include <variant>

namespace clang {
class FunctionDecl;
class ValueDecl;
} // namespace clang

namespace unwarp {

/// The variables and the library functions that generated code names.
using NamedDeclarations = llvm::SetVector<const clang::ValueDecl *>;

/// The program of one thread with every call inlined, or why the tree cannot express it. All of
/// the user's variables are in memory, and the only control flow is If and While.
std::variant<Block, Remark> buildTree(const clang::FunctionDecl &Function, FloatRules Rules,
                                      bool HasVectors, Kernel &Owner, NamedDeclarations &Named);

/// For a kernel that has no tree: a place where it may wait for another thread, if there is one.
/// Unless that is a cause of its own, the remark continues the one of kind `Cause`.
std::optional<Remark> findSynchronization(const clang::FunctionDecl &Function, RemarkKind Cause);

} // namespace unwarp
