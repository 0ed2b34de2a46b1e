// A kernel keeps its name and its address. Its body becomes a stub that launches the grid, around
// the user's text.
#pragma once

#include "Frontend/Sema/DeviceCode.h"
#include "Rewrite/Edits.h"

namespace unwarp {

/// A kernel as it is written, and what is made from it: itself, unless it is a template.
struct KernelText {
  const clang::FunctionDecl *Written = nullptr;
  std::vector<const KernelFacts *> Instances;
  /// Leads from its stub to its bindings.
  unsigned Number = 0;
};

std::vector<KernelText> kernelTexts(const ParsedFile &File, const Inventory &Declared,
                                    const DeviceCode &Device);

void writeStubs(const ParsedFile &File, llvm::ArrayRef<KernelText> Kernels, Edits &Out);

} // namespace unwarp
