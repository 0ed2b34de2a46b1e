#pragma once

#include "Emit/Types.h"
#include "Pipeline/Plan.h"

namespace unwarp {

/// The function that runs one block of a version. A failed Require calls `general`.
std::string printBlockFunction(const Version &Made, llvm::StringRef Name, const Kernel &Owner,
                               TypePrinter &Types);

/// The function that tests a condition on a launch's arguments and sizes.
std::string printLaunchTest(const Expr *Condition, llvm::StringRef Name, const Kernel &Owner,
                            TypePrinter &Types);

} // namespace unwarp
