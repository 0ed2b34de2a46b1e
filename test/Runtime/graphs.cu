// The rules of capture, and the nodes that conformance leaves out. nvcc builds this too, and it
// passes on a GPU.
// RUN: %unwarp -Ofc=max %s -o %t && %t %t.dot && FileCheck %s < %t.dot

// CHECK: digraph
// CHECK: label="_Z{{.*}}appendPii"
// CHECK: ->

#include "Inputs/expect.h"

#include <thread>

static cudaStream_t Main, Side;
static cudaEvent_t Fork;

__global__ void countTo(cudaGraphConditionalHandle Handle, int *Count, int Limit) {
  cudaGraphSetConditional(Handle, ++*Count < Limit);
}

__global__ void choose(cudaGraphConditionalHandle Handle, const int *Value) {
  cudaGraphSetConditional(Handle, *Value % 3);
}

static void begin(cudaStreamCaptureMode Mode = cudaStreamCaptureModeGlobal) {
  OK(cudaStreamBeginCapture(Main, Mode));
}

static cudaError_t discard() {
  cudaGraph_t Graph = nullptr;
  cudaError_t Status = cudaStreamEndCapture(Main, &Graph);
  if (Graph)
    cudaGraphDestroy(Graph);
  return Status;
}

static cudaGraphExec_t instantiate(cudaGraph_t Graph, unsigned Flags = 0) {
  cudaGraphExec_t Exec = nullptr;
  OK(cudaGraphInstantiate(&Exec, Graph, Flags));
  return Exec;
}

static void captureRules() {
  int *Digits = zeroed<int>(), Host = 0;
  void *Memory;
  begin();
  EXPECT(cudaStreamBeginCapture(Main, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
  OK(discard());

  begin();
  EXPECT(cudaMalloc(&Memory, 4), cudaErrorStreamCaptureUnsupported);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);
  begin(cudaStreamCaptureModeRelaxed);
  OK(cudaMalloc(&Memory, 4));
  OK(discard());
  begin(cudaStreamCaptureModeThreadLocal);
  std::thread([&] { OK(cudaMalloc(&Memory, 4)); }).join();
  OK(discard());

  begin();
  EXPECT(cudaMemcpy(&Host, Digits, 4, cudaMemcpyDeviceToHost), cudaErrorStreamCaptureImplicit);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);
  begin();
  EXPECT(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);

  begin();
  cudaEventRecord(Fork, Main);
  cudaStreamWaitEvent(Side, Fork);
  append<<<1, 1, 0, Side>>>(Digits, 1);
  EXPECT(discard(), cudaErrorStreamCaptureUnjoined);
  EXPECT(cudaEventQuery(Fork), cudaErrorInvalidValue);
  EXPECT(cudaStreamWaitEvent(Side, Fork), cudaErrorInvalidValue);

  begin();
  cudaEventRecord(Fork, Main);
  EXPECT(cudaEventQuery(Fork), cudaErrorCapturedEvent);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);

  cudaEventRecord(Fork, Side);
  cudaStreamSynchronize(Side);
  begin();
  EXPECT(cudaStreamWaitEvent(Main, Fork), cudaErrorStreamCaptureIsolation);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);

  begin();
  append<<<1, 2000, 0, Main>>>(Digits, 1);
  EXPECT(discard(), cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();
  EXPECT(fetch(Digits), 0);
}

static void editing(const char *DotPath) {
  int *Digits = zeroed<int>();
  cudaGraph_t Graph;
  begin();
  for (int Digit = 1; Digit <= 3; ++Digit)
    append<<<1, 1, 0, Main>>>(Digits, Digit);
  OK(cudaStreamEndCapture(Main, &Graph));
  OK(cudaGraphDebugDotPrint(Graph, DotPath, 0));

  cudaGraphNode_t Nodes[4];
  size_t Count = 4;
  OK(cudaGraphGetNodes(Graph, Nodes, &Count));
  EXPECT(Count, 3);
  EXPECT(Nodes[3], nullptr);
  cudaKernelNodeParams Params;
  OK(cudaGraphKernelNodeGetParams(Nodes[1], &Params));
  EXPECT(*(int *)Params.kernelParams[1], 2);
  cudaGraphExec_t Exec = instantiate(Graph), Cyclic;
  OK(cudaGraphNodeSetEnabled(Exec, Nodes[1], 0));
  OK(cudaGraphLaunch(Exec, Main));
  OK(cudaGraphLaunch(Exec, Side));
  OK(cudaGraphExecDestroy(Exec));
  EXPECT(fetch(Digits), 1313);

  EXPECT(cudaGraphAddDependencies(Graph, &Nodes[0], &Nodes[1], nullptr, 1), cudaErrorInvalidValue);
  OK(cudaGraphAddDependencies(Graph, &Nodes[2], &Nodes[0], nullptr, 1));
  EXPECT(cudaGraphInstantiate(&Cyclic, Graph, 0), cudaErrorInvalidValue);
  OK(cudaGraphDestroyNode(Nodes[1]));
  OK(cudaGraphGetEdges(Graph, nullptr, nullptr, nullptr, &Count));
  EXPECT(Count, 1);
  OK(cudaGraphLaunch(instantiate(Graph), nullptr));
  EXPECT(fetch(Digits), 131331);
  cudaGetLastError();
}

static void memoryAndEvents() {
  int *Result = zeroed<int>(), *Scratch, *Kept;
  cudaEvent_t Done;
  cudaGraph_t Graph;
  cudaEventCreate(&Done);
  begin();
  OK(cudaMallocAsync(&Scratch, 4, Main));
  OK(cudaMallocAsync(&Kept, 4, Main));
  cudaMemsetAsync(Scratch, 0, 4, Main);
  append<<<1, 1, 0, Main>>>(Scratch, 5);
  cudaMemcpyAsync(Kept, Scratch, 4, cudaMemcpyDeviceToDevice, Main);
  OK(cudaFreeAsync(Scratch, Main));
  OK(cudaEventRecordWithFlags(Done, Main, cudaEventRecordExternal));
  OK(cudaStreamEndCapture(Main, &Graph));
  cudaGraphExec_t Exec = instantiate(Graph);
  OK(cudaGraphDestroy(Graph));

  OK(cudaGraphLaunch(Exec, Main));
  EXPECT(cudaGraphLaunch(Exec, Main), cudaErrorInvalidValue);
  OK(cudaFreeAsync(Kept, Main));
  Gate Held;
  Held.hold(Main);
  OK(cudaGraphLaunch(Exec, Main));
  OK(cudaGraphExecDestroy(Exec));
  EXPECT(cudaEventQuery(Done), cudaErrorNotReady);
  cudaStreamWaitEvent(Side, Done);
  OK(cudaMemcpyAsync(Result, Kept, 4, cudaMemcpyDeviceToDevice, Side));
  Held.Open = true;
  EXPECT(fetch(Result), 5);
  OK(cudaFree(Kept));
  cudaGetLastError();
}

static cudaGraph_t *addConditional(cudaGraph_t Graph, cudaGraphNode_t &Last,
                                   cudaGraphConditionalHandle Handle,
                                   cudaGraphConditionalNodeType Type, unsigned Bodies) {
  cudaGraphNodeParams Params = {cudaGraphNodeTypeConditional};
  Params.conditional.handle = Handle;
  Params.conditional.type = Type;
  Params.conditional.size = Bodies;
  cudaGraphNode_t Before = Last;
  OK(cudaGraphAddNode(&Last, Graph, &Before, nullptr, Before != nullptr, &Params));
  return Params.conditional.phGraph_out;
}

template <class Launcher> static void captureInto(cudaGraph_t Body, Launcher Launch) {
  OK(cudaStreamBeginCaptureToGraph(Main, Body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  Launch();
  OK(cudaStreamEndCapture(Main, &Body));
}

static void conditionals() {
  int *Count = zeroed<int>(), *Digits = zeroed<int>();
  cudaGraph_t Graph;
  cudaGraphNode_t Last = nullptr;
  cudaGraphConditionalHandle Again, Choice;
  cudaGraphCreate(&Graph, 0);
  OK(cudaGraphConditionalHandleCreate(&Again, Graph, 1, cudaGraphCondAssignDefault));
  OK(cudaGraphConditionalHandleCreate(&Choice, Graph));
  captureInto(*addConditional(Graph, Last, Again, cudaGraphCondTypeWhile, 1), [&] {
    countTo<<<1, 1, 0, Main>>>(Again, Count, 10);
    choose<<<1, 1, 0, Main>>>(Choice, Count);
  });
  cudaGraph_t *Cases = addConditional(Graph, Last, Choice, cudaGraphCondTypeSwitch, 2);
  for (int I = 0; I < 2; ++I)
    captureInto(Cases[I], [&] { append<<<1, 1, 0, Main>>>(Digits, I + 1); });
  cudaGraphExec_t Exec = instantiate(Graph);
  for (int I = 0; I < 3; ++I)
    OK(cudaGraphLaunch(Exec, Main));
  EXPECT(fetch(Count), 12);
  EXPECT(fetch(Digits), 21);
}

int main(int, char **Arguments) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaStreamCreate(&Main);
  cudaStreamCreate(&Side);
  cudaEventCreate(&Fork);
  captureRules();
  editing(Arguments[1]);
  memoryAndEvents();
  conditionals();
  return finish();
}
