// Stream capture: records a stream's work in a graph in place of running it.
#pragma once

#include "host/Events.h"

namespace unwarp {

/// Whether any stream in the process is under capture. It takes no lock.
bool anyCapture();

/// Each of these takes a stream that is under capture.
cudaError_t captureWork(Stream &Target, Work Described);
cudaError_t captureEventNode(Stream &Target, cudaGraphNodeType Type, std::shared_ptr<Event> Signal);
cudaError_t captureAllocation(Stream &Target, int Device, size_t Bytes, void **Pointer);
cudaError_t captureFree(Stream &Target, void *Pointer);
cudaError_t captureRecord(Stream &Target, Event &Recorded);
/// Fails a call that a capture cannot hold, and spoils the capture.
cudaError_t refuseUnderCapture(Stream &Target);
/// Takes a stream that is being destroyed out of its capture.
void abandonCapture(Stream &Target);

/// The stream, the recording or both belong to a capture. This is how a stream joins one.
cudaError_t captureWait(Stream &Target, const Event::Record &Awaited);
/// Fails a question about the progress of an event that was recorded under capture.
cudaError_t refuseCapturedEvent(Capture &Recorded);

/// These spoil the captures that hold a stream of the context, or a blocking one, and say whether
/// there were any.
bool invalidateCaptures(const Context &Owner);
bool invalidateBlockingCaptures(const Context &Owner);

/// For calls such as cudaMalloc, which a replay would not repeat. The capture modes say when they
/// are errors.
cudaError_t checkSafeUnderCapture();

} // namespace unwarp
