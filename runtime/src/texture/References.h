// Binds the texture and surface variables of old CUDA. Each change first waits for queued kernels,
// which may still read the earlier binding.
#pragma once

#include <driver_types.h>

namespace unwarp::texel {

/// Programs change a bound reference's fields between launches, so each launch calls this.
cudaError_t refreshReferences();

} // namespace unwarp::texel
