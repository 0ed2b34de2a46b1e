// Finds the device variable that a call names.
#pragma once

#include <driver_types.h>

namespace unwarp {

/// The part of a variable that a copy touches. `Direction` is the one that reaches the symbol from
/// the host, or the host from it.
cudaError_t findSymbolBytes(const void *Symbol, size_t Bytes, size_t Offset, cudaMemcpyKind Kind,
                            cudaMemcpyKind Direction, void *&Address);

} // namespace unwarp
