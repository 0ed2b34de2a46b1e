// A function's definition. Each statement stays on the line of the user's that it comes from.
#pragma once

#include "Fallback/Text/Names.h"

namespace unwarp::text {

/// What goes before the function's signature, in its declaration and its definition.
std::string specifiersOf(const llvm::Function &Declared, const DeviceModule &Device);

std::string printFunction(const llvm::Function &Defined, const DeviceModule &Device,
                          NameTable &Names, Diagnostics &Report);

} // namespace unwarp::text
