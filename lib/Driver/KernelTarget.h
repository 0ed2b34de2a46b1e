// Which vector instructions kernels may use.
#pragma once

#include "Driver/Options.h"

namespace unwarp {

/// The flags that give kernels the build machine's vector instructions, or those that the `-march=`
/// and `-m` options among `HostFlags` choose. See unwarp/target.h in the runtime.
Arguments kernelTargetFlags(const Arguments &HostFlags);

} // namespace unwarp
