// An interprocess event is two counters in the shared file, and a futex on one of them.

#include "host/Events.h"
#include "ipc/Ipc.h"
#include "ipc/SharedFile.h"

#include <cuda_runtime_api.h>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace unwarp::ipc {

class SharedEvent {
public:
  struct Counters {
    std::atomic<uint32_t> Begun, Completed;
  };

  SharedEvent(const Export &Place, std::shared_ptr<char> Memory)
      : Place(Place), Memory(std::move(Memory)) {}

  Counters &counters() const { return *reinterpret_cast<Counters *>(Memory.get()); }

  /// The counters wrap around.
  static bool covers(uint32_t Completed, uint32_t Recording) {
    return int32_t(Completed - Recording) >= 0;
  }

  void complete(uint32_t Recording) const {
    std::atomic<uint32_t> &Completed = counters().Completed;
    for (uint32_t Seen = Completed;
         !covers(Seen, Recording) && !Completed.compare_exchange_weak(Seen, Recording);) {
    }
    syscall(SYS_futex, &Completed, FUTEX_WAKE, INT_MAX);
  }

  void await(uint32_t Recording) const {
    std::atomic<uint32_t> &Completed = counters().Completed;
    for (uint32_t Seen; !covers(Seen = Completed, Recording);)
      syscall(SYS_futex, &Completed, FUTEX_WAIT, Seen, nullptr);
  }

  const Export Place;

private:
  const std::shared_ptr<char> Memory;
};

namespace {

std::shared_ptr<SharedEvent> openEvent(const Export &Place) {
  std::shared_ptr<char> Memory = mapExport(Place);
  return Memory ? std::make_shared<SharedEvent>(Place, std::move(Memory)) : nullptr;
}

} // namespace

std::shared_ptr<SharedEvent> createSharedEvent() {
  // Counters are never reused, since another process may still be waiting on them.
  Export Place = describeExport(Export::Event, FirstEventOffset, sizeof(SharedEvent::Counters));
  Place.Offset += Place.Serial * Place.Bytes;
  return openEvent(Place);
}

Task beginRecording(const std::shared_ptr<SharedEvent> &Recorded) {
  return {[Recorded, Recording = ++Recorded->counters().Begun](const WorkSite &) {
            Recorded->complete(Recording);
          },
          Task::Records};
}

Task awaitRecording(const std::shared_ptr<SharedEvent> &Awaited) {
  return {[Awaited, Recording = Awaited->counters().Begun.load()](const WorkSite &) {
            Awaited->await(Recording);
          },
          Task::Waits};
}

bool isComplete(const SharedEvent &Asked) {
  const uint32_t Latest = Asked.counters().Begun;
  return SharedEvent::covers(Asked.counters().Completed, Latest);
}

void synchronize(const SharedEvent &Awaited) { Awaited.await(Awaited.counters().Begun); }

} // namespace unwarp::ipc

using namespace unwarp;
using namespace unwarp::ipc;

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *Handle, cudaEvent_t Event) {
  std::shared_ptr<unwarp::Event> Found;
  UNWARP_TRY(enter());
  UNWARP_TRY(findEvent(Event, Found));
  UNWARP_TRY(require(Found->Shared != nullptr, cudaErrorInvalidResourceHandle));
  return answer(Handle, toHandle<cudaIpcEventHandle_t>(Found->Shared->Place));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *Event, cudaIpcEventHandle_t Handle) {
  UNWARP_TRY(enter());
  const Export Wanted = fromHandle(Handle);
  UNWARP_TRY(require(!Wanted.isOwn(), cudaErrorDeviceUninitialized));
  const std::shared_ptr<SharedEvent> Opened =
      Wanted.Kind == Export::Event ? openEvent(Wanted) : nullptr;
  UNWARP_TRY(require(Opened != nullptr, cudaErrorMapBufferObjectFailed));
  std::shared_ptr<unwarp::Event> Made;
  UNWARP_TRY(cudaEventCreateWithFlags(Event, cudaEventDisableTiming));
  UNWARP_TRY(findEvent(*Event, Made));
  Made->Shared = Opened;
  return cudaSuccess;
}
