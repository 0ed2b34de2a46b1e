// The end of the file binds each instantiated kernel to the way it is to run.
#pragma once

#include "Rewrite/Stubs.h"
#include "Support/Verdict.h"

namespace unwarp {

/// Gives the verdict on a kernel. Lane loops must define `Namespace::select`.
using DecideKernel =
    llvm::function_ref<Verdict(const clang::FunctionDecl &Kernel, llvm::StringRef Namespace)>;

struct BindingOptions {
  bool Checked = false;
  bool Emulation = false;
};

/// Returns a verdict for each instance. Those that cannot be bound run on fibers.
std::vector<Verdict> writeBindings(const ParsedFile &File, const Inventory &Declared,
                                   llvm::ArrayRef<KernelText> Kernels, DecideKernel Decide,
                                   BindingOptions Options, Edits &Out);

/// The verdict for a kernel that runs on fibers for one reason.
Verdict runOnFibers(const clang::FunctionDecl &Kernel, RemarkKind Kind, llvm::StringRef Reason);

} // namespace unwarp
