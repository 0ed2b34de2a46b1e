// A plan as C++ text.
#pragma once

#include "Pipeline/Plan.h"

namespace unwarp {

/// A namespace with a function for each version, and `select`, which picks one for a launch.
std::string emitKernel(const Plan &Planned, llvm::StringRef Namespace, bool MarksLines,
                       Kernel &Owner);

} // namespace unwarp
