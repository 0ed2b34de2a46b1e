// From one instantiated kernel to its verdict and its generated loops.
#pragma once

#include "Frontend/Sema/BlockSizes.h"
#include "Support/Verdict.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace unwarp {

/// `Function` is from the device view of the file, parsed as plain C++ before any rewriting.
///
/// For lane loops, `Verdict::Code` defines `Namespace::select`, an `unwarp::SelectBlocks`. It names
/// no type of the user's, and belongs at the end of the file, outside any namespace and after
/// `#include <unwarp/lanes.h>`.
Verdict lowerKernel(const clang::FunctionDecl &Function, llvm::StringRef Namespace,
                    llvm::ArrayRef<BlockSize> LikelySizes, bool FastMath);

} // namespace unwarp
