#include "host/Capture.h"

#include "support/ProcessWide.h"

#include <algorithm>
#include <utility>

using namespace unwarp;

namespace unwarp {

struct Captures {
  std::recursive_mutex Mutex;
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

cudaGraphNodeType nodeTypeOf(const Work &Described) {
  if (std::holds_alternative<CopyWork>(Described))
    return cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<FillWork>(Described))
    return cudaGraphNodeTypeMemset;
  return isCallback(Described) ? cudaGraphNodeTypeHost : cudaGraphNodeTypeKernel;
}

} // namespace

GraphLock unwarp::lockGraphs() { return GraphLock(captures().Mutex); }

void unwarp::beginCapture(Stream &Origin, const std::shared_ptr<Capture> &Begun) {
  Begun->Id = ++captures().LastId;
  join(Origin, captures().Active.emplace_back(Begun));
  captures().AnyActive = true;
}

void unwarp::endCapture(Capture &Ended, bool KeepsGraph) {
  for (const std::shared_ptr<Stream> &Member : std::exchange(Ended.Members, {})) {
    Member->IsCapturing = false;
    Member->Capturing.reset();
    Member->CaptureTail.clear();
  }
  Ended.releaseGraph(KeepsGraph);
  std::erase_if(captures().Active, [&](const auto &Each) { return Each.get() == &Ended; });
  captures().AnyActive = !captures().Active.empty();
}

void unwarp::extendCaptureTail(Stream &Target, std::span<const cudaGraphNode_t> Nodes) {
  for (cudaGraphNode_t Added : Nodes)
    if (std::ranges::count(Target.CaptureTail, Added) == 0)
      Target.CaptureTail.push_back(Added);
}

cudaError_t unwarp::checkCapturing(const Stream &Target) {
  UNWARP_TRY(require(Target.Capturing != nullptr, cudaErrorIllegalState));
  return require(!Target.Capturing->Invalid, cudaErrorStreamCaptureInvalidated);
}

cudaError_t unwarp::invalidate(Capture &Spoiled, cudaError_t Error) {
  Spoiled.Invalid = true;
  return fail(Error);
}

bool unwarp::captureBlocksLegacyStream(const Context &Owner) {
  return std::ranges::any_of(captures().Active,
                             [&](const auto &Each) { return blocksLegacyStream(*Each, Owner); });
}

bool unwarp::anyCapture() { return captures().AnyActive; }

cudaError_t unwarp::captureNode(Stream &Target, Planned New) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkCapturing(Target));
  UNWARP_TRY(New.Status);
  return Target.Capturing->addNode(std::move(New.Does), Target.CaptureTail);
}

cudaError_t unwarp::captureWork(Stream &Target, Work Described) {
  cudaGraphNodeType Type = nodeTypeOf(Described);
  return captureNode(Target, {cudaSuccess, {Type, std::move(Described)}});
}

cudaError_t unwarp::captureRecord(Stream &Target, Event &Recorded) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkCapturing(Target));
  Recorded.replace({{}, nullptr, Target.Capturing, Target.CaptureTail});
  return cudaSuccess;
}

cudaError_t unwarp::refuseUnderCapture(Stream &Target) {
  GraphLock Lock = lockGraphs();
  UNWARP_TRY(checkCapturing(Target));
  return invalidate(*Target.Capturing, cudaErrorStreamCaptureUnsupported);
}

void unwarp::abandonCapture(Stream &Target) {
  GraphLock Lock = lockGraphs();
  std::shared_ptr<Capture> Left = Target.Capturing;
  if (Left && Left->Members.front().get() == &Target)
    endCapture(*Left, /*KeepsGraph=*/false);
}

cudaError_t unwarp::captureWait(Stream &Target, const Event::Record &Awaited) {
  GraphLock Lock = lockGraphs();
  if (Target.Capturing)
    UNWARP_TRY(checkCapturing(Target));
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
  extendCaptureTail(Target, Awaited.Nodes);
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
