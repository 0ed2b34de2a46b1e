// Begins and ends captures, and keeps their graphs.

#include "graph/Graph.h"
#include "host/Streams.h"

#include <cuda_runtime_api.h>

#include <unordered_set>
#include <utility>

using namespace unwarp;

namespace {

struct GraphCapture final : Capture {
  GraphCapture(Graph &Recorded, bool OwnsGraph) : Recorded(Recorded.Handle), OwnsGraph(OwnsGraph) {
    ++Recorded.Captures;
  }

  cudaError_t findTail(const std::vector<cudaGraphNode_t> &Handles, Graph *&Found,
                       std::vector<Node *> &Tail) const {
    UNWARP_TRY(findGraph(Recorded, Found));
    return findNodes(*Found, Handles.data(), Handles.size(), Tail);
  }

  cudaError_t addNode(Action Does, std::vector<cudaGraphNode_t> &Tail) override {
    Graph *Found = nullptr;
    std::vector<Node *> Earlier;
    UNWARP_TRY(findTail(Tail, Found, Earlier));
    UNWARP_TRY(admit(*Found, Does));
    Tail = {unwarp::addNode(*Found, std::move(Does), std::move(Earlier)).Handle};
    return cudaSuccess;
  }

  void releaseGraph(bool IsKept) override {
    KeepLastError Quietly;
    // A body may have gone with its parent.
    if (Graph *Found = nullptr; !findGraph(Recorded, Found)) {
      --Found->Captures;
      if (OwnsGraph && !IsKept)
        destroyGraph(*Found);
    }
  }

  /// Fails unless the stream where the capture began has waited for the work of all the others.
  cudaError_t checkJoined() const {
    Graph *Found = nullptr;
    std::vector<Node *> Unvisited;
    UNWARP_TRY(findTail(Members.front()->CaptureTail, Found, Unvisited));
    std::unordered_set<cudaGraphNode_t> Awaited;
    while (!Unvisited.empty()) {
      const Node *Next = Unvisited.back();
      Unvisited.pop_back();
      if (Awaited.insert(Next->Handle).second)
        Unvisited.insert(Unvisited.end(), Next->After.begin(), Next->After.end());
    }
    for (const std::shared_ptr<Stream> &Member : Members)
      for (cudaGraphNode_t Last : Member->CaptureTail)
        UNWARP_TRY(require(Awaited.contains(Last), cudaErrorStreamCaptureUnjoined));
    return cudaSuccess;
  }

  cudaGraph_t Recorded;
  /// False if the program gave the graph.
  const bool OwnsGraph;
};

std::shared_ptr<GraphCapture> captureOf(const Stream &Member) {
  return std::static_pointer_cast<GraphCapture>(Member.Capturing);
}

/// Begins a capture into `Given`, or into a new graph if that is null.
cudaError_t begin(cudaStream_t Handle, Graph *Given, std::span<const cudaGraphNode_t> After,
                  cudaStreamCaptureMode Mode) {
  std::shared_ptr<Stream> Origin;
  UNWARP_TRY(enterStream(Handle, Origin));
  UNWARP_TRY(require(static_cast<unsigned>(Mode) <= cudaStreamCaptureModeRelaxed));
  UNWARP_TRY(require(Origin->Kind != Stream::Origin::Legacy, cudaErrorStreamCaptureUnsupported));
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(require(!Origin->Capturing, cudaErrorIllegalState));
  auto Begun = std::make_shared<GraphCapture>(Given ? *Given : createGraph(), !Given);
  Begun->Mode = Mode;
  beginCapture(*Origin, Begun);
  extendCaptureTail(*Origin, After);
  return cudaSuccess;
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode Mode) {
  return begin(Stream, nullptr, {}, Mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t Stream, cudaGraph_t Graph,
                                          const cudaGraphNode_t *After,
                                          const cudaGraphEdgeData * /*EdgeData*/, size_t Count,
                                          cudaStreamCaptureMode Mode) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Given = nullptr;
  std::vector<Node *> Earlier;
  UNWARP_TRY(findGraph(Graph, Given));
  UNWARP_TRY(findNodes(*Given, After, Count, Earlier));
  return begin(Stream, Given, {After, Count}, Mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t Stream, cudaGraph_t *Graph) {
  std::shared_ptr<unwarp::Stream> Origin;
  UNWARP_TRY(enterStream(Stream, Origin));
  GraphLock Lock = lockGraphs();
  std::shared_ptr<GraphCapture> Ended = captureOf(*Origin);
  if (Graph)
    *Graph = nullptr;
  UNWARP_TRY(require(Ended != nullptr, cudaErrorIllegalState));
  if (Ended->Members.front() != Origin)
    return invalidate(*Ended, cudaErrorStreamCaptureUnmatched);
  if (Ended->Mode != cudaStreamCaptureModeRelaxed && Ended->Thread != std::this_thread::get_id())
    return invalidate(*Ended, cudaErrorStreamCaptureWrongThread);

  cudaError_t Status = checkCapturing(*Origin);
  if (!Status)
    Status = Ended->checkJoined();
  endCapture(*Ended, !Status && Graph);
  if (!Status && Graph)
    *Graph = Ended->Recorded;
  return Status;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t Stream, cudaStreamCaptureStatus *Status) {
  return cudaStreamGetCaptureInfo(Stream, Status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream, cudaStreamCaptureStatus *Status,
                                     unsigned long long *Id, cudaGraph_t *Graph,
                                     const cudaGraphNode_t **After,
                                     const cudaGraphEdgeData **EdgeData, size_t *Count) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  GraphLock Lock = lockGraphs();
  if (Target->Kind == Stream::Origin::Legacy)
    UNWARP_TRY(require(!captureBlocksLegacyStream(Target->Owner), cudaErrorStreamCaptureImplicit));
  std::shared_ptr<GraphCapture> Current = captureOf(*Target);
  if (!Current)
    return answer(Status, cudaStreamCaptureStatusNone);
  if (Id)
    *Id = Current->Id;
  if (Graph)
    *Graph = Current->Recorded;
  if (After)
    *After = Target->CaptureTail.data();
  if (EdgeData) {
    Target->CaptureTailEdges.resize(Target->CaptureTail.size());
    *EdgeData = Target->CaptureTailEdges.data();
  }
  if (Count)
    *Count = Target->CaptureTail.size();
  return answer(Status, Current->Invalid ? cudaStreamCaptureStatusInvalidated
                                         : cudaStreamCaptureStatusActive);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t Stream, cudaGraphNode_t *After,
                                                const cudaGraphEdgeData * /*EdgeData*/,
                                                size_t Count, unsigned Flags) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkCapturing(*Target));
  UNWARP_TRY(require(Flags <= cudaStreamSetCaptureDependencies && (After || !Count)));
  // `After` may point into the tail.
  std::vector<cudaGraphNode_t> Given(After, After + Count);
  if (Flags == cudaStreamSetCaptureDependencies)
    Target->CaptureTail.clear();
  extendCaptureTail(*Target, Given);
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *Mode) {
  UNWARP_TRY(require(Mode && static_cast<unsigned>(*Mode) <= cudaStreamCaptureModeRelaxed));
  std::swap(*Mode, ThisThread.CaptureMode);
  return cudaSuccess;
}
