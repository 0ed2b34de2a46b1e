// From objects to programs, libraries and modules.
#pragma once

#include "Driver/Job.h"

namespace unwarp {

/// `Inputs` holds only objects, libraries and linker flags.
llvm::Error link(const Job &J, llvm::ArrayRef<Input> Inputs, llvm::StringRef Output);

llvm::Error archive(const Job &J, llvm::ArrayRef<Input> Inputs, llvm::StringRef Output);

/// `-dlink`: device code is ordinary code here, so the host's link does all the work.
llvm::Error writeEmptyObject(const Job &J, llvm::StringRef Output);

/// Links an object into the text that cuModuleLoad reads.
llvm::Error writeModule(const Job &J, const std::string &Object, llvm::StringRef Output);

/// Makes one object of a file's units, in which the symbols that they share are local.
llvm::Error joinUnits(const Job &J, const Arguments &Objects, llvm::StringRef Output);

} // namespace unwarp
