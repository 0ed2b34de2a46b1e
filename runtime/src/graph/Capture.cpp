#include "graph/Capture.h"

#include "graph/Nodes.h"
#include "host/Streams.h"
#include "support/ProcessWide.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <thread>
#include <unordered_set>
#include <utility>

using namespace unwarp;

namespace unwarp {

struct Capture {
  cudaGraph_t Recorded;
  /// False if the program gave the graph.
  bool OwnsGraph;
  cudaStreamCaptureMode Mode;
  unsigned long long Id;
  std::thread::id Thread = std::this_thread::get_id();
  /// The stream where it began comes first. None are left once it has ended.
  std::vector<std::shared_ptr<Stream>> Members = {};
  bool Invalid = false;
};

struct Captures {
  std::vector<std::shared_ptr<Capture>> Active;
  std::atomic<bool> AnyActive = false;
  unsigned long long LastId = 0;
};

} // namespace unwarp

namespace {

Captures &captures() { return processWide<Captures>(); }

void join(Stream &Member, const std::shared_ptr<Capture> &Joined) {
  Joined->Members.push_back(Member.shared_from_this());
  Member.Capturing = Joined;
  Member.IsCapturing = true;
}

void finish(Capture &Ended) {
  for (const std::shared_ptr<Stream> &Member : std::exchange(Ended.Members, {})) {
    Member->IsCapturing = false;
    Member->Capturing.reset();
    Member->CaptureTail.clear();
  }
  std::erase_if(captures().Active, [&](const auto &Each) { return Each.get() == &Ended; });
  captures().AnyActive = !captures().Active.empty();
}

void discardGraph(const Capture &Ended) {
  KeepLastError Quietly;
  if (Ended.OwnsGraph)
    cudaGraphDestroy(Ended.Recorded);
}

cudaError_t invalidate(Capture &Spoiled, cudaError_t Error) {
  Spoiled.Invalid = true;
  return fail(Error);
}

template <class Predicate> bool invalidateWhere(Predicate Holds) {
  GraphLock Lock = lockGraphs();
  bool Any = false;
  for (const std::shared_ptr<Capture> &Each : captures().Active)
    if (Holds(*Each))
      Each->Invalid = Any = true;
  return Any;
}

bool blocksLegacyStream(const Capture &Asked, const Context &Owner) {
  return std::ranges::any_of(Asked.Members, [&](const auto &Member) {
    return &Member->Owner == &Owner && Member->isBlocking();
  });
}

cudaError_t checkActive(const Stream &Target) {
  UNWARP_TRY(require(Target.Capturing != nullptr, cudaErrorIllegalState));
  return require(!Target.Capturing->Invalid, cudaErrorStreamCaptureInvalidated);
}

/// The graph that a stream records, and the nodes that its next one follows.
cudaError_t findTail(const Stream &Target, Graph *&Recorded, std::vector<Node *> &Tail) {
  UNWARP_TRY(findGraph(Target.Capturing->Recorded, Recorded));
  return findNodes(*Recorded, Target.CaptureTail.data(), Target.CaptureTail.size(), Tail);
}

cudaError_t append(Stream &Target, Planned New) {
  GraphLock Lock = lockGraphs();
  Graph *Recorded = nullptr;
  std::vector<Node *> Tail;
  UNWARP_TRY(checkActive(Target));
  UNWARP_TRY(New.Status);
  UNWARP_TRY(findTail(Target, Recorded, Tail));
  Target.CaptureTail = {addNode(*Recorded, std::move(New.Does), std::move(Tail)).Handle};
  return cudaSuccess;
}

void extendTail(Stream &Target, std::span<const cudaGraphNode_t> Nodes) {
  for (cudaGraphNode_t Added : Nodes)
    if (std::ranges::count(Target.CaptureTail, Added) == 0)
      Target.CaptureTail.push_back(Added);
}

cudaGraphNodeType nodeTypeOf(const Work &Described) {
  if (std::holds_alternative<CopyWork>(Described))
    return cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<FillWork>(Described))
    return cudaGraphNodeTypeMemset;
  return isCallback(Described) ? cudaGraphNodeTypeHost : cudaGraphNodeTypeKernel;
}

/// Fails unless the stream where the capture began has waited for the work of all the others.
cudaError_t checkJoined(const Capture &Ended) {
  Graph *Recorded = nullptr;
  std::vector<Node *> Unvisited;
  UNWARP_TRY(findTail(*Ended.Members.front(), Recorded, Unvisited));
  std::unordered_set<cudaGraphNode_t> Awaited;
  while (!Unvisited.empty()) {
    const Node *Next = Unvisited.back();
    Unvisited.pop_back();
    if (Awaited.insert(Next->Handle).second)
      Unvisited.insert(Unvisited.end(), Next->After.begin(), Next->After.end());
  }
  for (const std::shared_ptr<Stream> &Member : Ended.Members)
    for (cudaGraphNode_t Last : Member->CaptureTail)
      UNWARP_TRY(require(Awaited.contains(Last), cudaErrorStreamCaptureUnjoined));
  return cudaSuccess;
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
  Capture Begun = {(Given ? *Given : createGraph()).Handle, !Given, Mode, ++captures().LastId};
  join(*Origin, captures().Active.emplace_back(std::make_shared<Capture>(std::move(Begun))));
  extendTail(*Origin, After);
  captures().AnyActive = true;
  return cudaSuccess;
}

} // namespace

bool unwarp::anyCapture() { return captures().AnyActive; }

cudaError_t unwarp::captureWork(Stream &Target, Work Described) {
  cudaGraphNodeType Type = nodeTypeOf(Described);
  return append(Target, {cudaSuccess, {Type, std::move(Described)}});
}

cudaError_t unwarp::captureEventNode(Stream &Target, cudaGraphNodeType Type,
                                     std::shared_ptr<Event> Signal) {
  return append(Target, {cudaSuccess, {Type, {}, std::move(Signal)}});
}

cudaError_t unwarp::captureAllocation(Stream &Target, int Device, size_t Bytes, void **Pointer) {
  Planned New = planAllocation(Device, Bytes);
  std::shared_ptr<GraphMemory> Memory = New.Does.Memory;
  UNWARP_TRY(append(Target, std::move(New)));
  return answer(Pointer, Memory->Base);
}

cudaError_t unwarp::captureFree(Stream &Target, void *Pointer) {
  return append(Target, planFree(Pointer));
}

cudaError_t unwarp::captureRecord(Stream &Target, Event &Recorded) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkActive(Target));
  Recorded.replace({{}, nullptr, Target.Capturing, Target.CaptureTail});
  return cudaSuccess;
}

cudaError_t unwarp::refuseUnderCapture(Stream &Target) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkActive(Target));
  return invalidate(*Target.Capturing, cudaErrorStreamCaptureUnsupported);
}

void unwarp::abandonCapture(Stream &Target) {
  GraphLock Lock = lockGraphs();
  std::shared_ptr<Capture> Left = Target.Capturing;
  if (Left && Left->Members.front().get() == &Target) {
    finish(*Left);
    discardGraph(*Left);
  }
}

cudaError_t unwarp::captureWait(Stream &Target, const Event::Record &Awaited) {
  GraphLock Lock = lockGraphs();
  if (Target.Capturing)
    UNWARP_TRY(checkActive(Target));
  if (!Awaited.Captured) {
    if (Target.Capturing && Awaited.Happened)
      return invalidate(*Target.Capturing, cudaErrorStreamCaptureIsolation);
    return cudaSuccess;
  }
  UNWARP_TRY(require(!Awaited.Captured->Members.empty()));
  if (Target.Kind == Stream::Origin::Legacy)
    return invalidate(*Awaited.Captured, cudaErrorStreamCaptureImplicit);
  if (!Target.Capturing) {
    join(Target, Awaited.Captured);
  } else if (Target.Capturing != Awaited.Captured) {
    Awaited.Captured->Invalid = true;
    return invalidate(*Target.Capturing, cudaErrorStreamCaptureMerge);
  }
  extendTail(Target, Awaited.Nodes);
  return cudaSuccess;
}

cudaError_t unwarp::refuseCapturedEvent(Capture &Recorded) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(require(!Recorded.Members.empty()));
  return invalidate(Recorded, cudaErrorCapturedEvent);
}

bool unwarp::invalidateCaptures(const Context &Owner) {
  return invalidateWhere([&](const Capture &Each) {
    return std::ranges::any_of(Each.Members,
                               [&](const auto &Member) { return &Member->Owner == &Owner; });
  });
}

bool unwarp::invalidateBlockingCaptures(const Context &Owner) {
  return invalidateWhere([&](const Capture &Each) { return blocksLegacyStream(Each, Owner); });
}

cudaError_t unwarp::checkSafeUnderCapture() {
  cudaStreamCaptureMode Mine = ThisThread.CaptureMode;
  if (!anyCapture() || Mine == cudaStreamCaptureModeRelaxed || ThisThread.InStreamWork ||
      calledByKernel())
    return cudaSuccess;
  auto Forbids = [&](const Capture &Each) {
    if (Each.Thread == std::this_thread::get_id())
      return Each.Mode != cudaStreamCaptureModeRelaxed;
    return Each.Mode == cudaStreamCaptureModeGlobal && Mine == cudaStreamCaptureModeGlobal;
  };
  return require(!invalidateWhere(Forbids), cudaErrorStreamCaptureUnsupported);
}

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
  std::shared_ptr<Capture> Ended = Origin->Capturing;
  if (Graph)
    *Graph = nullptr;
  UNWARP_TRY(require(Ended != nullptr, cudaErrorIllegalState));
  if (Ended->Members.front() != Origin)
    return invalidate(*Ended, cudaErrorStreamCaptureUnmatched);
  if (Ended->Mode != cudaStreamCaptureModeRelaxed && Ended->Thread != std::this_thread::get_id())
    return invalidate(*Ended, cudaErrorStreamCaptureWrongThread);

  cudaError_t Status = checkActive(*Origin);
  if (!Status)
    Status = checkJoined(*Ended);
  finish(*Ended);
  if (!Status && Graph)
    *Graph = Ended->Recorded;
  else
    discardGraph(*Ended);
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
    for (const std::shared_ptr<Capture> &Each : captures().Active)
      UNWARP_TRY(
          require(!blocksLegacyStream(*Each, Target->Owner), cudaErrorStreamCaptureImplicit));
  const Capture *Current = Target->Capturing.get();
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
  UNWARP_TRY(checkActive(*Target));
  UNWARP_TRY(require(Flags <= cudaStreamSetCaptureDependencies && (After || !Count)));
  // `After` may point into the tail.
  std::vector<cudaGraphNode_t> Given(After, After + Count);
  if (Flags == cudaStreamSetCaptureDependencies)
    Target->CaptureTail.clear();
  extendTail(*Target, Given);
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *Mode) {
  UNWARP_TRY(require(Mode && static_cast<unsigned>(*Mode) <= cudaStreamCaptureModeRelaxed));
  std::swap(*Mode, ThisThread.CaptureMode);
  return cudaSuccess;
}
