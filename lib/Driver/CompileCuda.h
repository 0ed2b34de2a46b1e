// From a CUDA file to its translation, and on to an object.
#pragma once

#include "Driver/Job.h"
#include "Driver/Translate.h"

namespace unwarp {

llvm::Expected<Translation> translateFile(const Job &J, llvm::StringRef Source);

/// Applies `-Werror=unoptimized`. The caller prints the errors, along with the remarks.
llvm::Error checkVerdicts(const Options &Opts, llvm::ArrayRef<Verdict> Verdicts);

/// If the host compiler rejects some kernels' loops, compiles the file without those, warns, and
/// corrects `Result`. With UNWARP_STRICT=1 in the environment that is an error.
llvm::Error compileTranslation(const Job &J, llvm::StringRef Source, Translation &Result,
                               llvm::StringRef Object);

} // namespace unwarp
