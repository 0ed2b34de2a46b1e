// What the call graph says about the code that runs on the device.
#pragma once

#include "Frontend/Sema/Inventory.h"

#include "llvm/ADT/DenseSet.h"

namespace unwarp {

/// What the runtime needs to know about one instantiated kernel.
struct KernelFacts {
  const clang::FunctionDecl *Kernel = nullptr;
  uint64_t StaticSharedSize = 0;
  std::optional<unsigned> MaxThreadsPerBlock;
  /// It may wait for another block, another stream or the host.
  bool MayWait = false;
  bool CallsHost = false;
  /// `__cluster_dims__` asks for clusters of several blocks.
  bool NeedsClusters = false;
};

struct DeviceCode {
  /// In source order, and for one template in order of instantiation.
  std::vector<KernelFacts> Kernels;
  /// The functions with a loop that may go on until another thread has done something.
  llvm::DenseSet<const clang::FunctionDecl *> Waiting;
};

DeviceCode findDeviceCode(const ParsedFile &File, const Inventory &Declared);

} // namespace unwarp
