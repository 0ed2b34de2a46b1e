// What the call graph says about the code that runs on the device.
#pragma once

#include "Frontend/Sema/Inventory.h"

#include "llvm/ADT/DenseSet.h"

namespace clang {
class Expr;
} // namespace clang

namespace unwarp {

/// What the runtime needs to know about one instantiated kernel.
struct KernelFacts {
  const clang::FunctionDecl *Kernel = nullptr;
  uint64_t StaticSharedSize = 0;
  std::optional<unsigned> MaxThreadsPerBlock;
  /// It may wait for another block, another stream or the host.
  bool MayWait = false;
  bool CallsHost = false;
};

struct DeviceCode {
  /// In source order, and for one template in order of instantiation.
  std::vector<KernelFacts> Kernels;
  /// The user's functions whose text can run on the device, with all their instantiations.
  std::vector<const clang::FunctionDecl *> Functions;
  /// The bodies of those that lead to a device or a shared variable.
  llvm::DenseSet<clang::SourceLocation> StatefulBodies;
  /// Loops that may go on until another thread has done something.
  llvm::DenseSet<const clang::Stmt *> WaitingLoops;
  /// Calls that lead to the question of which lanes are active.
  llvm::DenseSet<const clang::Stmt *> ActiveMaskCalls;
};

DeviceCode findDeviceCode(const ParsedFile &File, const Inventory &Declared);

/// The volatile object that the statement reads, unless it is one of the thread's own variables.
const clang::Expr *volatileLoad(const clang::Stmt &Statement);
/// The same for assignments and increments.
const clang::Expr *volatileStore(const clang::Stmt &Statement);

} // namespace unwarp
