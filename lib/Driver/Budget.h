// Keeps a file's lane loops to a size that the host compiler gets through in reasonable time.
#pragma once

#include "Driver/LowerKernel.h"

namespace unwarp {

/// Lowers the largest kernels again, by `Lower(Index, Effort)`, until all fit the file's budget or
/// less effort saves little. Returns whether they fit.
bool fitBudget(llvm::MutableArrayRef<LoweredKernel> Kernels,
               llvm::function_ref<LoweredKernel(size_t, Effort)> Lower);

/// The kernels that must do without lane loops for the rest to compile within about a minute. They
/// are the largest.
llvm::SmallVector<size_t> kernelsOverLimit(llvm::ArrayRef<LoweredKernel> Kernels);

} // namespace unwarp
