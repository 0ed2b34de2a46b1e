// Binds the texture and surface variables of old CUDA. Each change first waits for queued kernels,
// which may still read the earlier binding.
#pragma once

#include <driver_types.h>

namespace unwarp::texel {

/// Programs change a bound reference's fields between launches, so each launch calls this.
cudaError_t refreshReferences();

/// Drops the binding, if there is one, of a variable whose library is being unloaded.
void forgetReference(const void *Variable);

} // namespace unwarp::texel
