// Asks the host compiler what the user's code would see under it.
#pragma once

#include "Driver/Job.h"
#include "Frontend/Preprocess/Environment.h"

namespace unwarp {

llvm::Expected<Environment> askHostCompiler(const Job &J);

} // namespace unwarp
