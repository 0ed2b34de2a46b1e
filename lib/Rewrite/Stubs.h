// A kernel keeps its name and its address. Its body becomes a stub that launches the grid, around
// the user's text, and the end of the file binds each instantiation to the way it is to run.
#pragma once

#include "Frontend/DeviceCode.h"
#include "Rewrite/Edits.h"
#include "Support/Verdict.h"

namespace unwarp {

/// Gives the verdict on a kernel. Lane loops must define `Namespace::select`.
using DecideKernel =
    llvm::function_ref<Verdict(const clang::FunctionDecl &Kernel, llvm::StringRef Namespace)>;

struct StubOptions {
  bool Checked = false;
  bool Emulation = false;
};

/// Returns a verdict for each of `Device.Kernels`. Those that cannot be bound run on fibers.
std::vector<Verdict> writeStubs(const ParsedFile &File, const Inventory &Declared,
                                const DeviceCode &Device, DecideKernel Decide, StubOptions Options,
                                Edits &Out);

/// The verdict for a kernel that runs on fibers for one reason.
Verdict runOnFibers(const clang::FunctionDecl &Kernel, RemarkKind Kind, llvm::StringRef Reason);

} // namespace unwarp
