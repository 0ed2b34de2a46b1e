// Stream capture: records a stream's work in a graph in place of running it.
#pragma once

#include "host/Action.h"

#include <span>
#include <thread>

namespace unwarp {

/// One lock guards all graphs and captures.
using GraphLock = std::unique_lock<std::recursive_mutex>;
[[nodiscard]] GraphLock lockGraphs();

/// The streams that record together. The graph is the business of whoever derives from this.
struct Capture {
  virtual ~Capture() = default;
  /// Adds a node after `Tail`, and makes it the tail.
  virtual cudaError_t addNode(Action Does, std::vector<cudaGraphNode_t> &Tail) = 0;
  /// Called once it has ended, with whether the program gets the graph.
  virtual void releaseGraph(bool IsKept) = 0;

  cudaStreamCaptureMode Mode = cudaStreamCaptureModeGlobal;
  unsigned long long Id = 0;
  std::thread::id Thread = std::this_thread::get_id();
  /// The stream where it began comes first. None are left once it has ended.
  std::vector<std::shared_ptr<Stream>> Members;
  bool Invalid = false;
};

/// These need the lock.
void beginCapture(Stream &Origin, const std::shared_ptr<Capture> &Begun);
void endCapture(Capture &Ended, bool KeepsGraph);
void extendCaptureTail(Stream &Target, std::span<const cudaGraphNode_t> Nodes);
/// Fails unless the stream is under a capture that is not spoiled.
cudaError_t checkCapturing(const Stream &Target);
cudaError_t invalidate(Capture &Spoiled, cudaError_t Error);
bool captureBlocksLegacyStream(const Context &Owner);

/// Whether any stream in the process is under capture. It takes no lock.
bool anyCapture();

/// Each of these takes a stream that is under capture.
cudaError_t captureWork(Stream &Target, Work Described);
cudaError_t captureNode(Stream &Target, Planned New);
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
