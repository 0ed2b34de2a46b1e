#include "host/Streams.h"

#include "check/Operation.h"
#include "exec/Profile.h"
#include "host/Capture.h"
#include "host/Launch.h"
#include "support/HandleTable.h"
#include "support/PerThread.h"

#include <unwarp/enqueue.h>

#include <cuda_runtime_api.h>

#include <algorithm>

using namespace unwarp;

namespace unwarp {

/// A thread's default streams, one for each context it has used.
class PerThreadStreams {
public:
  std::shared_ptr<Stream> get(Context &Owner) {
    for (const std::shared_ptr<Stream> &Known : Streams)
      if (&Known->Owner == &Owner)
        return Known;
    return Streams.emplace_back(std::make_shared<Stream>(Owner, Stream::Origin::PerThread));
  }

private:
  std::vector<std::shared_ptr<Stream>> Streams;
};

} // namespace unwarp

namespace {

using StreamTable = HandleTable<cudaStream_t, Stream>;

constexpr int LeastPriority = 0, GreatestPriority = -5;

int clampPriority(int Priority) { return std::clamp(Priority, GreatestPriority, LeastPriority); }

/// Answers a question that a stream under capture refuses.
template <class T, class Reader> cudaError_t describe(cudaStream_t Handle, T *Result, Reader Read) {
  std::shared_ptr<Stream> Target;
  UNWARP_TRY(enterStream(Handle, Target));
  if (Target->IsCapturing)
    return refuseUnderCapture(*Target);
  return answer(Result, Read(*Target));
}

} // namespace

cudaError_t unwarp::enterStream(cudaStream_t Handle, std::shared_ptr<Stream> &Found) {
  UNWARP_TRY(enter());
  Context &Current = currentContext();
  if (Handle == cudaStreamPerThread || (!Handle && ThisThread.NullStreamIsPerThread))
    Found = perThread<PerThreadStreams>().get(Current);
  else if (!Handle || Handle == cudaStreamLegacy)
    Found = Current.LegacyStream;
  else
    Found = StreamTable::find(Handle);
  return require(Found != nullptr, cudaErrorInvalidResourceHandle);
}

cudaError_t unwarp::enterRunningStream(cudaStream_t Handle, std::shared_ptr<Stream> &Found) {
  UNWARP_TRY(enterStream(Handle, Found));
  return Found->IsCapturing ? refuseUnderCapture(*Found) : checkImplicitCapture(*Found);
}

cudaError_t unwarp::checkImplicitCapture(const Stream &Target) {
  if (Target.Kind != Stream::Origin::Legacy || !anyCapture())
    return cudaSuccess;
  return require(!invalidateBlockingCaptures(Target.Owner), cudaErrorStreamCaptureImplicit);
}

cudaError_t unwarp::checkMayWait() {
  UNWARP_TRY(checkNotForked());
  return require(!ThisThread.InStreamWork && !calledByKernel(), cudaErrorNotPermitted);
}

cudaError_t unwarp::submit(Stream &Target, Work Described, Completion When) {
  bool Waits = When == Completion::BeforeReturn;
  if (Target.IsCapturing)
    return Waits ? refuseUnderCapture(Target) : captureWork(Target, std::move(Described));
  UNWARP_TRY(checkImplicitCapture(Target));
  if (!Waits) {
    schedule(Target, std::move(Described));
    return cudaSuccess;
  }
  UNWARP_TRY(checkMayWait());
  waitFor(schedule(Target, std::move(Described), /*CallerWaits=*/true));
  return checkFault(Target.Owner);
}

cudaError_t unwarp::submit(cudaStream_t Handle, Work Described, Completion When) {
  if (calledByKernel()) {
    UNWARP_TRY(require(!isCallback(Described), cudaErrorNotSupported));
    submitFromDevice(std::move(Described), Handle == cudaStreamTailLaunch);
    if (When == Completion::BeforeReturn)
      synchronizeOnDevice();
    return cudaSuccess;
  }
  std::shared_ptr<Stream> Target;
  UNWARP_TRY(enterStream(Handle, Target));
  return submit(*Target, std::move(Described), When);
}

cudaError_t unwarp::enqueue(cudaStream_t Handle, std::function<void()> Task, const char *Library) {
  auto Run = [Body = std::move(Task), Library,
              Operands = check::isOn() ? check::takeOperands()
                                       : std::vector<Operand>()](const WorkSite &Site) {
    std::optional<ProfiledWork> Timer;
    if (Library)
      Timer.emplace(Library, 0, Site.StreamId);
    Site.Turn ? check::runLibraryWork(Site.Turn, Library, Operands, Body) : Body();
  };
  return submit(Handle, unwarp::Task{std::move(Run)});
}

struct ProfiledCall::State {
  std::optional<ProfiledWork> Timer;
  std::shared_ptr<void> Checked;
};

ProfiledCall::ProfiledCall(cudaStream_t Handle, const char *Library) {
  std::shared_ptr<Stream> Target;
  if (!(profiling() || check::isOn()) || insideDeviceCode() || enterStream(Handle, Target))
    return;
  Own = new State;
  if (profiling() && Library)
    Own->Timer.emplace(Library, 0, Target->site().StreamId);
  if (check::isOn())
    Own->Checked = check::beginWorkOnCaller(*Target, Library, this);
}

ProfiledCall::~ProfiledCall() { delete Own; }

void unwarp::destroyStreamsOf(const Context &Owner) {
  auto IsOwned = [&](const Stream &Known) { return &Known.Owner == &Owner; };
  for (const std::shared_ptr<Stream> &Destroyed : StreamTable::removeIf(IsOwned))
    abandonCapture(*Destroyed);
}

cudaError_t cudaStreamCreate(cudaStream_t *Stream) { return cudaStreamCreateWithFlags(Stream, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Stream, unsigned Flags) {
  return cudaStreamCreateWithPriority(Stream, Flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Stream, unsigned Flags, int Priority) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Stream && Flags <= cudaStreamNonBlocking));
  // A grid's children run in the order of their launches, whichever streams they name.
  if (calledByKernel())
    return answer(Stream, cudaStreamFireAndForget);
  return answer(Stream,
                StreamTable::add(std::make_shared<unwarp::Stream>(
                    currentContext(), Stream::Origin::Created, Flags, clampPriority(Priority))));
}

cudaError_t cudaStreamDestroy(cudaStream_t Stream) {
  if (calledByKernel())
    return cudaSuccess;
  UNWARP_TRY(enter());
  std::shared_ptr<unwarp::Stream> Destroyed = StreamTable::remove(Stream);
  UNWARP_TRY(require(Destroyed != nullptr, cudaErrorInvalidResourceHandle));
  if (Destroyed->IsCapturing)
    abandonCapture(*Destroyed);
  return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(checkSafeUnderCapture());
  if (!isIdle(*Target))
    return cudaErrorNotReady;
  if (check::isOn())
    check::hostSees(*Target);
  return checkFault(Target->Owner);
}

cudaError_t cudaStreamSynchronize(cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(checkMayWait());
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(checkSafeUnderCapture());
  waitFor(*Target);
  flushDeviceOutput();
  return checkFault(Target->Owner);
}

cudaError_t cudaStreamAddCallback(cudaStream_t Stream, cudaStreamCallback_t Callback,
                                  void *UserData, unsigned Flags) {
  UNWARP_TRY(require(Callback && !Flags));
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  auto Call = [=](const WorkSite &Site) { Callback(Stream, Site.Owner.Fault, UserData); };
  return submit(*Target, Task{Call, Task::Callback});
}

cudaError_t cudaLaunchHostFunc(cudaStream_t Stream, cudaHostFn_t Function, void *UserData) {
  UNWARP_TRY(require(Function));
  return submit(Stream, HostWork{Function, UserData});
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  if (Least)
    *Least = LeastPriority;
  if (Greatest)
    *Greatest = GreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t Stream, int *Priority) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  return answer(Priority, Target->Priority.load());
}

cudaError_t cudaStreamGetFlags(cudaStream_t Stream, unsigned *Flags) {
  return describe(Stream, Flags, [](const auto &Found) { return Found.Flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t Stream, unsigned long long *Id) {
  return describe(Stream, Id, [](const auto &Found) { return Found.Id; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t Stream, int *Ordinal) {
  return describe(Stream, Ordinal, [](const auto &Found) { return Found.Owner.Device; });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t Stream, cudaStreamAttrID Attribute,
                                   cudaStreamAttrValue *Value) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  UNWARP_TRY(require(Value));
  switch (Attribute) {
  case cudaStreamAttributeAccessPolicyWindow:
    return answer(&Value->accessPolicyWindow, Target->Hints.AccessPolicy);
  case cudaStreamAttributeSynchronizationPolicy:
    return answer(&Value->syncPolicy, Target->Hints.SyncPolicy);
  case cudaStreamAttributeMemSyncDomainMap:
    return answer(&Value->memSyncDomainMap, Target->Hints.DomainMap);
  case cudaStreamAttributeMemSyncDomain:
    return answer(&Value->memSyncDomain, Target->Hints.Domain);
  case cudaStreamAttributePriority:
    return answer(&Value->priority, Target->Priority.load());
  default:
    return fail(cudaErrorInvalidValue);
  }
}

cudaError_t cudaStreamSetAttribute(cudaStream_t Stream, cudaStreamAttrID Attribute,
                                   const cudaStreamAttrValue *Value) {
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  UNWARP_TRY(require(Value));
  UNWARP_TRY(checkLaunchAttribute(Attribute, *Value));
  if (Attribute == cudaStreamAttributeAccessPolicyWindow)
    Target->Hints.AccessPolicy = Value->accessPolicyWindow;
  else if (Attribute == cudaStreamAttributeSynchronizationPolicy)
    Target->Hints.SyncPolicy = Value->syncPolicy;
  else if (Attribute == cudaStreamAttributeMemSyncDomainMap)
    Target->Hints.DomainMap = Value->memSyncDomainMap;
  else if (Attribute == cudaStreamAttributeMemSyncDomain)
    Target->Hints.Domain = Value->memSyncDomain;
  else if (Attribute == cudaStreamAttributePriority)
    Target->Priority = clampPriority(Value->priority);
  else
    return fail(cudaErrorInvalidValue);
  return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t To, cudaStream_t From) {
  std::shared_ptr<Stream> Target, Source;
  UNWARP_TRY(enterStream(To, Target));
  UNWARP_TRY(enterStream(From, Source));
  UNWARP_TRY(require(&Target->Owner == &Source->Owner));
  Target->Priority = Source->Priority.load();
  return answer(&Target->Hints, Source->Hints);
}
