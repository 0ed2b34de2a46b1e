// From the words of a command line to `Options`.
#pragma once

#include "Driver/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace unwarp {

/// `Words` excludes the program's name. Response files are looked for in `Directory`.
llvm::Expected<Options> parseCommandLine(llvm::ArrayRef<std::string> Words,
                                         llvm::StringRef Directory = "");

/// Adds what nvcc takes from NVCC_CCBIN, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
Arguments withEnvironmentFlags(llvm::ArrayRef<std::string> Words);

} // namespace unwarp
