// `-E` for a CUDA file.
#pragma once

#include "Driver/Job.h"

namespace unwarp {

/// Writes the device's view, as nvcc does. A compiler cache knows the file by this text, so where
/// the host's view differs, a digest of that and the names of its own headers follow.
/// `Dependencies` are the host compiler's flags for a rule, if one is wanted.
llvm::Error preprocessCuda(const Job &J, const std::string &Source, const Arguments &Dependencies,
                           llvm::StringRef Output);

} // namespace unwarp
