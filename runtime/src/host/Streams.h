// From a stream's handle to its work: routes what a call submits to a queue, a graph that is being
// captured, or the kernel that made the call.
#pragma once

#include "host/Scheduler.h"

namespace unwarp {

/// Finds the stream that a host call names, as the first step of that call.
cudaError_t enterStream(cudaStream_t Handle, std::shared_ptr<Stream> &Found);
/// The same, for a call that cannot be captured.
cudaError_t enterRunningStream(cudaStream_t Handle, std::shared_ptr<Stream> &Found);

/// Fails if `Target` is the legacy stream and would have to wait for a stream under capture.
cudaError_t checkImplicitCapture(const Stream &Target);

enum class Completion : bool { Later, BeforeReturn };

cudaError_t submit(Stream &Target, Work Described, Completion When = Completion::Later);
/// Also serves device code.
cudaError_t submit(cudaStream_t Handle, Work Described, Completion When = Completion::Later);

/// Fails where the calling thread must not wait for the device.
cudaError_t checkMayWait();

void destroyStreamsOf(const Context &Owner);

} // namespace unwarp
