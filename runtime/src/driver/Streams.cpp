// The driver API's streams, events and graphs, which are the runtime's under other names.

#include "host/Streams.h"
#include "driver/Call.h"

using namespace unwarp;

CUresult cuStreamCreate(CUstream *Stream, unsigned Flags) {
  return cuStreamCreateWithPriority(Stream, Flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream *Stream, unsigned Flags, int Priority) {
  return inContext([&] { return cudaStreamCreateWithPriority(Stream, Flags, Priority); });
}

CUresult cuStreamDestroy(CUstream Stream) {
  return inContext([&] { return cudaStreamDestroy(Stream); });
}

CUresult cuStreamQuery(CUstream Stream) {
  return inContext([&] { return cudaStreamQuery(Stream); });
}

CUresult cuStreamSynchronize(CUstream Stream) {
  return inContext([&] { return cudaStreamSynchronize(Stream); });
}

CUresult cuStreamWaitEvent(CUstream Stream, CUevent Event, unsigned Flags) {
  return inContext([&] { return cudaStreamWaitEvent(Stream, Event, Flags); });
}

CUresult cuStreamAddCallback(CUstream Stream, CUstreamCallback Callback, void *UserData,
                             unsigned Flags) {
  return inContext([&] {
    std::shared_ptr<unwarp::Stream> Target;
    UNWARP_TRY(require(Callback && !Flags));
    UNWARP_TRY(enterRunningStream(Stream, Target));
    auto Call = [=](const WorkSite &Site) {
      Callback(Stream, toResult(Site.Owner.Fault), UserData);
    };
    return submit(*Target, Task{Call, Task::Callback});
  });
}

CUresult cuStreamGetFlags(CUstream Stream, unsigned *Flags) {
  return inContext([&] { return cudaStreamGetFlags(Stream, Flags); });
}

CUresult cuStreamGetPriority(CUstream Stream, int *Priority) {
  return inContext([&] { return cudaStreamGetPriority(Stream, Priority); });
}

CUresult cuStreamGetCtx(CUstream Stream, CUcontext *Context) {
  return inContext([&] {
    std::shared_ptr<unwarp::Stream> Target;
    UNWARP_TRY(enterStream(Stream, Target));
    return answer(Context, toHandle(&Target->Owner));
  });
}

CUresult cuLaunchHostFunc(CUstream Stream, CUhostFn Function, void *UserData) {
  return inContext([&] { return cudaLaunchHostFunc(Stream, Function, UserData); });
}

CUresult cuEventCreate(CUevent *Event, unsigned Flags) {
  return inContext([&] { return cudaEventCreateWithFlags(Event, Flags); });
}

CUresult cuEventDestroy(CUevent Event) {
  return inContext([&] { return cudaEventDestroy(Event); });
}

CUresult cuEventRecord(CUevent Event, CUstream Stream) {
  return inContext([&] { return cudaEventRecord(Event, Stream); });
}

CUresult cuEventQuery(CUevent Event) {
  return inContext([&] { return cudaEventQuery(Event); });
}

CUresult cuEventSynchronize(CUevent Event) {
  return inContext([&] { return cudaEventSynchronize(Event); });
}

CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent End) {
  return inContext([&] { return cudaEventElapsedTime(Milliseconds, Start, End); });
}

CUresult cuStreamBeginCapture(CUstream Stream, CUstreamCaptureMode Mode) {
  return inContext(
      [&] { return cudaStreamBeginCapture(Stream, static_cast<cudaStreamCaptureMode>(Mode)); });
}

CUresult cuStreamEndCapture(CUstream Stream, CUgraph *Graph) {
  return inContext([&] { return cudaStreamEndCapture(Stream, Graph); });
}

CUresult cuStreamIsCapturing(CUstream Stream, CUstreamCaptureStatus *Status) {
  return inContext([&] {
    cudaStreamCaptureStatus Found = cudaStreamCaptureStatusNone;
    UNWARP_TRY(cudaStreamIsCapturing(Stream, &Found));
    return answer(Status, Found);
  });
}

CUresult cuGraphInstantiate(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags) {
  return inContext([&] { return cudaGraphInstantiate(Exec, Graph, Flags); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *Exec, CUgraph Graph, unsigned long long Flags) {
  return cuGraphInstantiate(Exec, Graph, Flags);
}

CUresult cuGraphLaunch(CUgraphExec Exec, CUstream Stream) {
  return inContext([&] { return cudaGraphLaunch(Exec, Stream); });
}

CUresult cuGraphExecDestroy(CUgraphExec Exec) {
  return afterInit([&] { return cudaGraphExecDestroy(Exec); });
}

CUresult cuGraphDestroy(CUgraph Graph) {
  return afterInit([&] { return cudaGraphDestroy(Graph); });
}
