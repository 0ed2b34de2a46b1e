// What graphs accept and refuse: updates, changed nodes, memory, children, conditions and owned objects.
#include <atomic>
#include <cstdio>
#include <unistd.h>
#define SHOW(call) printf("%s -> %d\n", #call, int(call))

__global__ void add(int *p, int n) { atomicAdd(p, n); }
__global__ void other(int *p, int n) { atomicAdd(p, 2 * n); }
__global__ void meet(volatile int *mine, volatile int *theirs) { *mine = 1; while (!*theirs); }

static cudaStream_t stream;
static int *data, *pinned, plain[64];
static cudaGraphNode_t node;

template <class Body> static cudaGraph_t record(Body body) {
  cudaGraph_t graph;
  size_t one = 1;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  body();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphGetNodes(graph, &node, &one);
  return graph;
}
static cudaGraph_t empty() { return record([] {}); }
static cudaGraphExec_t instance(cudaGraph_t graph) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, graph, 0);
  return exec;
}
static void update(const char *label, cudaGraph_t before, cudaGraph_t after) {
  cudaGraphExecUpdateResultInfo info;
  int status = cudaGraphExecUpdate(instance(before), after, &info);
  printf("%s: %d, result %d, nodes %d %d\n", label, status, info.result, !!info.errorNode, !!info.errorFromNode);
}
#define UPDATE(before, after) update(#before " to " #after, before, after)

static cudaGraph_t fill(int width, int rows, int pitch = 512) {
  return record([=] { cudaMemset2DAsync(data, pitch, 0, width, rows, stream); });
}
static cudaGraph_t copy(int *to, int *from, int width = 16, int rows = 1) {
  return record([=] {
    rows == 1 ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, stream)
              : cudaMemcpy2DAsync(to, 64, from, 64, width, rows, cudaMemcpyDefault, stream);
  });
}
static cudaGraph_t launches(void (*kernel)(int *, int), int count = 1) {
  return record([=] { for (int i = 0; i < count; ++i) kernel<<<1, 1, 0, stream>>>(data, 1); });
}
static cudaGraph_t allocating(int bytes) {
  return record([=] { void *p; cudaMallocAsync(&p, bytes, stream); cudaFreeAsync(p, stream); });
}
static cudaGraph_t nesting(cudaGraph_t child) {
  cudaGraph_t graph = empty();
  cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child);
  return graph;
}
// Three kernels, with edges given as pairs of digits.
static cudaGraph_t shaped(const char *edges) {
  cudaGraph_t graph = empty();
  cudaGraphNode_t nodes[3];
  int one = 1;
  void *arguments[] = {&data, &one};
  cudaKernelNodeParams launch = {(void *)add, 1, 1, 0, arguments};
  for (auto &each : nodes) cudaGraphAddKernelNode(&each, graph, nullptr, 0, &launch);
  for (; *edges; edges += 2) cudaGraphAddDependencies(graph, &nodes[edges[0] - '0'], &nodes[edges[1] - '0'], nullptr, 1);
  return graph;
}
static cudaGraphNodeParams condition(cudaGraph_t graph) {
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&params.conditional.handle, graph);
  params.conditional.size = 1;
  return params;
}
static std::atomic<int> destroyed;
static int settled() { return usleep(50000), destroyed; }

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaStreamCreate(&stream);
  cudaMalloc(&data, 8192);
  cudaMallocHost(&pinned, 4096);
  UPDATE(fill(64, 1), fill(128, 1));
  UPDATE(fill(64, 1), fill(64, 2));
  UPDATE(fill(64, 2), fill(128, 2));
  UPDATE(fill(64, 2), fill(64, 2, 1024));
  UPDATE(copy(data, data + 256), copy(data, data + 256, 32));
  UPDATE(copy(data, data + 256), copy(pinned, data));
  UPDATE(copy(data, pinned), copy(data, plain));
  UPDATE(copy(data, plain), copy(data, pinned));
  UPDATE(copy(data, pinned, 16, 2), copy(data + 256, pinned, 16, 2));
  UPDATE(copy(data, pinned, 16, 2), copy(data, pinned, 16, 3));
  UPDATE(copy(data, pinned), copy(data, pinned, 16, 2));
  UPDATE(launches(add), launches(other));
  UPDATE(launches(add), launches(add, 2));
  UPDATE(launches(add), fill(64, 1));
  UPDATE(allocating(64), allocating(64));
  UPDATE(allocating(64), allocating(128));
  UPDATE(nesting(launches(add)), nesting(launches(other)));
  UPDATE(nesting(launches(add)), nesting(launches(add, 2)));
  UPDATE(shaped("0112"), shaped("2110"));
  UPDATE(shaped("0112"), shaped("0102"));
  UPDATE(shaped("0212"), shaped("1202"));
  UPDATE(shaped("011202"), shaped("010212"));
  UPDATE(shaped("01"), shaped("12"));
  UPDATE(shaped("01"), shaped(""));

  cudaGraph_t graph, clone;
  cudaGraphExec_t exec, second;
  cudaGraphNode_t added;
  exec = instance(copy(data, data + 256));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, node, data, pinned, 16, cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, node, data, data + 256, 0, cudaMemcpyDefault));
  exec = instance(copy(data, pinned, 16, 2));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, node, data, pinned, 16, cudaMemcpyDefault));
  cudaMemsetParams rows = {data, 512, 0, 1, 64, 4};
  exec = instance(fill(64, 2));
  SHOW(cudaGraphExecMemsetNodeSetParams(exec, node, &rows));
  exec = instance(fill(64, 4));
  rows.value = 1;
  SHOW(cudaGraphExecMemsetNodeSetParams(exec, node, &rows));
  SHOW(cudaGraphAddMemcpyNode1D(&added, empty(), nullptr, 0, data, pinned, 0, cudaMemcpyDefault));
  rows.width = 0;
  SHOW(cudaGraphAddMemsetNode(&added, empty(), nullptr, 0, &rows));
  exec = instance(nesting(launches(add)));
  added = node;
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, added, launches(other)));
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, added, launches(add, 2)));
  SHOW(cudaGraphChildGraphNodeGetGraph(added, &graph));
  SHOW(cudaGraphInstantiate(&second, graph, 0));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphInstantiate(&exec, shaped("011220"), 0));
  SHOW(cudaGraphInstantiate(&exec, launches(add), cudaGraphInstantiateFlagUpload));

  graph = allocating(64);
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphExecDestroy(exec));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphAddEmptyNode(&added, graph, nullptr, 0));
  cudaGraphNodeParams moved = {cudaGraphNodeTypeGraph};
  moved.graph = {allocating(64), cudaGraphChildGraphOwnershipMove};
  graph = empty();
  SHOW(cudaGraphAddNode(&added, graph, nullptr, nullptr, 0, &moved));
  SHOW(cudaGraphDestroy(moved.graph.graph));
  SHOW(cudaGraphClone(&clone, graph));
  void *block;
  graph = record([&] { cudaMallocAsync(&block, 64, stream); });
  SHOW(cudaGraphAddMemFreeNode(&added, graph, nullptr, 0, block));
  graph = record([&] { cudaMallocAsync(&block, 64, stream); });
  exec = instance(graph);
  cudaGraph_t freeing = empty();
  SHOW(cudaGraphAddMemFreeNode(&added, freeing, nullptr, 0, block));
  SHOW(cudaGraphAddMemFreeNode(&added, freeing, nullptr, 0, block));
  SHOW(cudaGraphAddMemFreeNode(&added, empty(), nullptr, 0, block));
  SHOW(cudaGraphClone(&clone, freeing));
  second = instance(freeing);
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaStreamSynchronize(stream));

  graph = empty();
  cudaGraphNodeParams test = condition(graph), again = test;
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphAddNode(&added, empty(), nullptr, nullptr, 0, &again));
  graph = empty();
  again = test = condition(graph);
  SHOW(cudaGraphAddNode(&added, graph, nullptr, nullptr, 0, &test));
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &again));
  SHOW(cudaGraphAddChildGraphNode(&node, empty(), nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphInstantiate(&second, graph, 0));
  cudaHostNodeParams call = {[](void *) {}};
  SHOW(cudaGraphAddHostNode(&node, test.conditional.phGraph_out[0], nullptr, 0, &call));
  SHOW(cudaGraphExecDestroy(exec));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphDestroyNode(added));

  cudaUserObject_t object;
  auto destroy = [](void *) { ++destroyed; };
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 2, cudaUserObjectNoDestructorSync));
  graph = launches(add);
  SHOW(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  SHOW(cudaGraphReleaseUserObject(graph, object));
  cudaGraphClone(&clone, graph);
  cudaGraphDestroy(graph);
  SHOW(settled());
  exec = instance(clone);
  cudaGraphDestroy(clone);
  SHOW(settled());
  cudaGraphExecDestroy(exec);
  SHOW(settled());

  graph = launches(add);
  cudaKernelNodeAttrValue value = {};
  value.priority = -1;
  SHOW(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value));
  value = {};
  SHOW(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
  SHOW(value.priority);
  SHOW(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeSynchronizationPolicy, &value));

  // Branches run side by side.
  alarm(10);
  cudaMemset(data, 0, 8);
  graph = empty();
  for (int i = 0; i < 2; ++i) {
    int *mine = data + i, *theirs = data + 1 - i;
    void *arguments[] = {&mine, &theirs};
    cudaKernelNodeParams launch = {(void *)meet, 1, 1, 0, arguments};
    cudaGraphAddKernelNode(&added, graph, nullptr, 0, &launch);
  }
  SHOW(cudaGraphLaunch(instance(graph), stream));
  SHOW(cudaStreamSynchronize(stream));
}
