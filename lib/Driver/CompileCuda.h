// From a CUDA file to its translation, and from that to an object.
#pragma once

#include "Driver/Job.h"
#include "Driver/Translate.h"

namespace unwarp {

llvm::Expected<Translation> translateFile(const Job &J, llvm::StringRef Source);

/// All the units as one C++ file.
std::string oneFileText(const Translation &Result, const LanguageOptions &Language);

/// Fails under `-Werror=unoptimized` if a kernel is not optimized. The remarks say which.
llvm::Error checkVerdicts(const Options &Opts, llvm::ArrayRef<Verdict> Verdicts);

/// If the host compiler rejects a kernel's loops, that kernel's verdict becomes fibers.
llvm::Error compileTranslation(const Job &J, llvm::StringRef Source, Translation &Result,
                               llvm::StringRef Object);

} // namespace unwarp
