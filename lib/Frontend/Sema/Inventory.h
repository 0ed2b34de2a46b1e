// The declarations in the user's text that later stages care about, found in one traversal.
#pragma once

#include "Frontend/Sema/Parse.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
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
  /// The definitions of kernels, also those whose bodies the parser skipped.
  std::vector<const clang::FunctionDecl *> Kernels;
  /// The other definitions whose bodies it skipped.
  std::vector<const clang::FunctionDecl *> Skipped;
  /// The instantiations of `unwarp::runTask`, through which libraries run code on the device.
  std::vector<const clang::FunctionDecl *> Tasks;
};

Inventory takeInventory(const ParsedFile &File);

/// What the host or the device makes of a file.
struct View {
  const ParsedFile &File;
  const Inventory &Declared;
};

/// The instantiations of kernels and tasks: what the host may start on the device.
std::vector<const clang::FunctionDecl *> entriesOf(const Inventory &Declared);

enum class MemorySpace : uint8_t { None, Shared, Device, Constant, Managed, Texture, Surface };
MemorySpace memorySpaceOf(const clang::VarDecl &Variable);

using StatementVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits, parents first, the statements and expressions that running `Root` may evaluate and that
/// are written in it. The body of a lambda belongs to another function.
void forEachStatement(const clang::Stmt *Root, StatementVisitor Visit);
void forEachStatement(const clang::FunctionDecl &Function, StatementVisitor Visit);

} // namespace unwarp
