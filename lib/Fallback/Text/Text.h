// The fallback as C++, for `--translate` and for the host compiler's sanitizers and coverage.
#pragma once

#include "Fallback/DeviceModule.h"

namespace unwarp {

/// Reports what C++ cannot say, at its line.
std::string printAsCxx(const DeviceModule &Device, Diagnostics &Report);

/// The C library's name for one of LLVM's intrinsics, such as `sinf`. Empty for the others.
std::string mathFunctionOf(const llvm::Function &Intrinsic);

} // namespace unwarp
