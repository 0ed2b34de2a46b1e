// Validates copies and fills, and decides when the host has to wait for them.
#pragma once

#include "host/Scheduler.h"

namespace unwarp {

/// Each of these checks its arguments and describes the copy.
cudaError_t planCopy(CopyWork &Plan, void *To, const void *From, size_t Bytes, cudaMemcpyKind Kind);
cudaError_t planCopy(CopyWork &Plan, const cudaMemcpy3DParms &Params);

/// Describes a fill of typed elements, which `checkFill` or `submitFill` has yet to check.
cudaError_t planFill(FillWork &Plan, const cudaMemsetParams &Params);
cudaError_t checkFill(const FillWork &Fill);

/// Reads the source now, so that the caller may reuse it. False if that would hold too much memory.
bool stageSource(CopyWork &Copy);

/// Finds the stream of a batch, which cannot be the legacy one or be under capture.
cudaError_t enterBatch(cudaStream_t Handle, std::shared_ptr<Stream> &Found);
/// Checks the places where the settings change in a batch of `Count` operations.
cudaError_t checkBatchStarts(const size_t *Starts, size_t Parts, size_t Count);

enum class CallStyle : bool { Synchronous, Asynchronous };

/// Validates and submits. Whether a call returns before its work is done depends on the memory too.
cudaError_t submitCopy(CopyWork Copy, cudaStream_t Handle, CallStyle Style);
cudaError_t submitFill(const FillWork &Fill, cudaStream_t Handle, CallStyle Style);

} // namespace unwarp
