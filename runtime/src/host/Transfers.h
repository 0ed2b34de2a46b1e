// Validates copies and fills, and decides when the host has to wait for them.
#pragma once

#include "host/Work.h"

namespace unwarp {

/// Each of these checks its arguments and describes the copy.
cudaError_t planCopy(CopyWork &Plan, void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind);
cudaError_t planCopy(CopyWork &Plan, const cudaMemcpy3DParms &Params);

/// Describes a fill of typed elements, which `checkFill` or `submitFill` has yet to check.
cudaError_t planFill(FillWork &Plan, const cudaMemsetParams &Params);
cudaError_t checkFill(const FillWork &Fill);

enum class CallStyle : bool { Synchronous, Asynchronous };

/// Validates and submits. Whether a call returns before its work is done depends on the memory too.
cudaError_t submitCopy(CopyWork Copy, cudaStream_t Handle, CallStyle Style);
cudaError_t submitFill(const FillWork &Fill, cudaStream_t Handle, CallStyle Style);

} // namespace unwarp
