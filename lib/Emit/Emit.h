// A plan as C++ text.
#pragma once

#include "Pipeline/Plan.h"

namespace unwarp {

struct EmittedKernel {
  std::string Text;
  /// To vector math. They cost the host compiler more than their length shows.
  size_t OutOfLineCalls = 0;
};

/// A namespace with a function for each version, and `select`, which picks one for a launch.
EmittedKernel emitKernel(const Plan &Planned, llvm::StringRef Namespace, bool MarksLines,
                         Kernel &Owner);

} // namespace unwarp
