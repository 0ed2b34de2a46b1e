#include "host/Events.h"

#include "host/Capture.h"
#include "host/Streams.h"
#include "ipc/Ipc.h"
#include "support/HandleTable.h"

#include <cuda_runtime_api.h>
#include <unwarp/float_mode.h>

using namespace unwarp;

namespace {

using EventTable = HandleTable<cudaEvent_t, Event>;

/// Finds the recording whose progress a call asks about.
cudaError_t findRecord(cudaEvent_t Handle, std::shared_ptr<Event> &Found, Event::Record &Last) {
  UNWARP_TRY(enter());
  UNWARP_TRY(findEvent(Handle, Found));
  Last = Found->last();
  return Last.Captured ? refuseCapturedEvent(*Last.Captured) : cudaSuccess;
}

} // namespace

cudaError_t unwarp::findEvent(cudaEvent_t Handle, std::shared_ptr<Event> &Found) {
  Found = EventTable::find(Handle);
  return require(Found != nullptr, cudaErrorInvalidResourceHandle);
}

cudaEvent_t unwarp::eventHandle(const Event &Known) { return EventTable::handleOf(Known); }

void unwarp::recordEvent(Event &Recorded, Stream &Target) {
  Event::Record Record;
  Record.Happened = true;
  Work Stamp;
  if (Recorded.Shared)
    Stamp = ipc::beginRecording(Recorded.Shared);
  if (!(Recorded.Flags & cudaEventDisableTiming)) {
    Record.Time = std::make_shared<Event::Clock::time_point>();
    Stamp = Task{[Time = Record.Time](const WorkSite &) { *Time = Event::Clock::now(); },
                 Task::Records};
  }
  Record.Point = schedule(Target, std::move(Stamp));
  Recorded.replace(std::move(Record));
}

void unwarp::waitForEvent(Stream &Target, const Event &Awaited) {
  Work Wait = Awaited.Shared ? ipc::awaitRecording(Awaited.Shared) : Work();
  schedule(Target, std::move(Wait), /*CallerWaits=*/false, Awaited.last().Point);
}

void unwarp::destroyEventsOf(const Context &Owner) {
  EventTable::removeIf([&](const Event &Known) { return &Known.Owner == &Owner; });
}

cudaError_t cudaEventCreate(cudaEvent_t *Event) { return cudaEventCreateWithFlags(Event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Event, unsigned Flags) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Event && !(Flags & ~(cudaEventBlockingSync | cudaEventDisableTiming |
                                          cudaEventInterprocess))));
  UNWARP_TRY(require(!(Flags & cudaEventInterprocess) || (Flags & cudaEventDisableTiming)));
  auto Made = std::make_shared<unwarp::Event>(currentContext(), Flags);
  if (Flags & cudaEventInterprocess) {
    Made->Shared = ipc::createSharedEvent();
    UNWARP_TRY(require(Made->Shared != nullptr, cudaErrorOperatingSystem));
  }
  return answer(Event, EventTable::add(std::move(Made)));
}

cudaError_t cudaEventDestroy(cudaEvent_t Event) {
  UNWARP_TRY(enter());
  return require(EventTable::remove(Event) != nullptr, cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t Stream) {
  return cudaEventRecordWithFlags(Event, Stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t Event, cudaStream_t Stream, unsigned Flags) {
  std::shared_ptr<unwarp::Event> Recorded;
  // A grid's children run in the order of their launches, which satisfies every event.
  if (calledByKernel())
    return findEvent(Event, Recorded);
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  UNWARP_TRY(findEvent(Event, Recorded));
  UNWARP_TRY(require(Flags <= cudaEventRecordExternal));
  UNWARP_TRY(require(&Recorded->Owner == &Target->Owner, cudaErrorInvalidResourceHandle));
  if (Target->IsCapturing)
    return Flags ? captureNode(*Target, {cudaSuccess, {cudaGraphNodeTypeEventRecord, {}, Recorded}})
                 : captureRecord(*Target, *Recorded);
  UNWARP_TRY(require(!Flags, cudaErrorIllegalState));
  UNWARP_TRY(checkImplicitCapture(*Target));
  recordEvent(*Recorded, *Target);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t Event, unsigned Flags) {
  std::shared_ptr<unwarp::Event> Awaited;
  if (calledByKernel())
    return findEvent(Event, Awaited);
  std::shared_ptr<unwarp::Stream> Target;
  UNWARP_TRY(enterStream(Stream, Target));
  UNWARP_TRY(findEvent(Event, Awaited));
  UNWARP_TRY(require(Flags <= cudaEventWaitExternal));
  if (Target->IsCapturing && Flags)
    return captureNode(*Target, {cudaSuccess, {cudaGraphNodeTypeWaitEvent, {}, Awaited}});
  if (Event::Record Last = Awaited->last(); Target->IsCapturing || Last.Captured)
    return captureWait(*Target, Last);
  UNWARP_TRY(checkImplicitCapture(*Target));
  waitForEvent(*Target, *Awaited);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t Event) {
  std::shared_ptr<unwarp::Event> Found;
  Event::Record Last;
  UNWARP_TRY(findRecord(Event, Found, Last));
  UNWARP_TRY(checkSafeUnderCapture());
  if (Found->Shared && !ipc::isComplete(*Found->Shared))
    return cudaErrorNotReady;
  if (!isReached(Last.Point))
    return cudaErrorNotReady;
  check::hostSees(Last.Point.Turn.get());
  return checkFault(Found->Owner);
}

cudaError_t cudaEventSynchronize(cudaEvent_t Event) {
  std::shared_ptr<unwarp::Event> Found;
  Event::Record Last;
  UNWARP_TRY(checkMayWait());
  UNWARP_TRY(findRecord(Event, Found, Last));
  UNWARP_TRY(checkSafeUnderCapture());
  waitFor(Last.Point);
  if (Found->Shared)
    ipc::synchronize(*Found->Shared);
  flushDeviceOutput();
  return checkFault(Found->Owner);
}

cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start, cudaEvent_t End) {
  std::shared_ptr<Event> First, Second;
  Event::Record From, To;
  UNWARP_TRY(require(Milliseconds));
  UNWARP_TRY(findRecord(Start, First, From));
  UNWARP_TRY(findRecord(End, Second, To));
  UNWARP_TRY(require(From.Time && To.Time && &First->Owner == &Second->Owner,
                     cudaErrorInvalidResourceHandle));
  if (!isReached(From.Point) || !isReached(To.Point))
    return cudaErrorNotReady;
  check::hostSees(From.Point.Turn.get());
  check::hostSees(To.Point.Turn.get());
  DeviceFloatMode Arithmetic;
  return answer(Milliseconds,
                std::chrono::duration<double, std::milli>(*To.Time - *From.Time).count());
}
