// The declarations in the user's text that later stages care about, found in one traversal.
#pragma once

#include "Frontend/Sema/Parse.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class DeclRefExpr;
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace unwarp {

/// Templates appear both as written and as each of their instantiations.
struct Inventory {
  /// Every definition, lambdas included.
  std::vector<const clang::FunctionDecl *> Functions;
  /// Every declaration of a variable that has a memory space.
  std::vector<const clang::VarDecl *> Variables;
  std::vector<const clang::DeclRefExpr *> SharedUses;
};

Inventory takeInventory(const ParsedFile &File);

enum class MemorySpace : uint8_t { None, Shared, Device, Constant, Managed, Texture, Surface };
MemorySpace memorySpaceOf(const clang::VarDecl &Variable);

using StatementVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits, parents first, the statements and expressions that running `Root` may evaluate and that
/// are written in it. The body of a lambda belongs to another function.
void forEachStatement(const clang::Stmt *Root, StatementVisitor Visit);
void forEachStatement(const clang::FunctionDecl &Function, StatementVisitor Visit);

} // namespace unwarp
