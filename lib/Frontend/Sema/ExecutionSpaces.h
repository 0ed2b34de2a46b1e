// Where each function may run, and the rules that nvcc enforces about it.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/Inventory.h"

namespace clang {
class CallExpr;
class Expr;
} // namespace clang

namespace unwarp {

enum class ExecutionSpace : uint8_t {
  Host,
  Kernel,
  Device,
  HostDevice,
  /// Carries no keyword, and runs wherever it is called: constexpr and implicit functions, lambdas
  /// in host code, the runtime's headers, and the device's part of the C library.
  Caller,
};

ExecutionSpace executionSpaceOf(const clang::FunctionDecl &Function, const ParsedFile &File);

/// The function that the statement calls, constructs with or destroys with, if it names one.
const clang::FunctionDecl *calleeOf(const clang::Stmt &Statement);

struct Launch {
  const clang::Expr *Block = nullptr;
  const clang::CallExpr *Call = nullptr;
};

/// The parts of a desugared `<<<>>>`.
std::optional<Launch> asLaunch(const clang::Stmt &Statement);

/// Checks the device's code if `File` is the device's view, and the host's if it `ServesHost`.
void checkExecutionSpaces(const ParsedFile &File, const Inventory &Declared, bool ServesHost,
                          Diagnostics &Report);

} // namespace unwarp
