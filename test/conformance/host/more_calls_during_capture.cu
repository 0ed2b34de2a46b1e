// What a global capture on another stream refuses, and what the captured stream itself refuses.
// flags: -lcuda
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

__global__ void nothing() {}
__device__ int symbol;
static cudaStream_t captured, other;

template <class Call> static void attempt(const char *label, Call call) {
  cudaGraph_t graph;
  size_t nodes = 0;
  cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
  nothing<<<1, 1, 0, captured>>>();
  int status = call();
  int ended = cudaStreamEndCapture(captured, &graph);
  if (!ended) cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("%s: %d, end %d, %zu nodes\n", label, status, ended, nodes);
  cudaGetLastError();
  cudaDeviceSynchronize();
}
#define ATTEMPT(...) attempt(#__VA_ARGS__, [&] { return int(__VA_ARGS__); })

int main() {
  cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaStream_t spare;
  cudaEvent_t event, fresh;
  int *device, *managed, *pinned, *pooled, number, host = 0;
  unsigned flags;
  unsigned long long id;
  size_t size, bytes = 4, start = 0;
  void *block, *page = aligned_alloc(4096, 4096);
  cudaEventCreate(&event);
  cudaEventCreate(&fresh);
  cudaMalloc(&device, 512);
  cudaMallocManaged(&managed, 4);
  cudaMallocHost(&pinned, 4);
  cudaMallocAsync(&pooled, 4, other);
  cudaHostRegister(page, 4096, 0);
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&array, &format, 16, 16, cudaArraySurfaceLoadStore);
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  cudaMemPool_t pool, made;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  cudaMemLocation here = properties.location;
  cudaGraph_t graph, clone;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  cudaGraphExecUpdateResultInfo info;
  cudaKernelNodeParams launch = {(void *)nothing, 1, 1};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaStreamAttrValue value = {};
  cudaFuncAttributes attributes;
  cudaPointerAttributes pointer;
  cudaMemcpyAttributes order = {cudaMemcpySrcAccessOrderStream};
  cudaGetSymbolAddress(&block, symbol);
  cudaDeviceSynchronize();

  ATTEMPT(cudaStreamSynchronize(0));
  ATTEMPT(cudaStreamQuery(0));
  ATTEMPT(cudaStreamSynchronize(cudaStreamPerThread));
  ATTEMPT(cudaStreamCreate(&spare));
  ATTEMPT(cudaStreamDestroy(spare));
  ATTEMPT(cudaEventRecord(event, other));
  ATTEMPT(cudaStreamWaitEvent(other, event));
  ATTEMPT(cudaEventQuery(fresh));
  ATTEMPT(cudaEventSynchronize(fresh));
  ATTEMPT(cudaStreamWaitEvent(captured, fresh));
  ATTEMPT(cudaEventDestroy(fresh));
  ATTEMPT(cudaLaunchHostFunc(other, [](void *) {}, nullptr));
  ATTEMPT(cudaStreamAddCallback(other, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
  ATTEMPT(cudaStreamAddCallback(captured, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
  ATTEMPT(cudaStreamGetFlags(captured, &flags));
  ATTEMPT(cudaStreamGetDevice(captured, &number));
  ATTEMPT(cudaStreamGetId(other, &id));
  ATTEMPT(cudaStreamGetAttribute(captured, cudaStreamAttributeAccessPolicyWindow, &value));
  ATTEMPT(cudaStreamSetAttribute(captured, cudaStreamAttributeAccessPolicyWindow, &value));
  ATTEMPT(cudaStreamCopyAttributes(captured, other));
  ATTEMPT(cudaMemcpyAsync(&host, device, 4, cudaMemcpyDeviceToHost, other));
  ATTEMPT(cudaMemcpyToSymbol(symbol, &host, 4));
  ATTEMPT(cudaMemcpyAsync(&host, &number, 4, cudaMemcpyHostToHost, captured));
  ATTEMPT(cudaMemcpyAsync(device, device + 1, 0, cudaMemcpyDefault, captured));
  ATTEMPT(cudaMemsetAsync(device, 0, 0, captured));
  ATTEMPT(cudaMemcpyPeerAsync(device, 0, device + 1, 0, 4, captured));
  ATTEMPT(cudaMemcpyBatchAsync((void **)&device, (const void **)&pinned, &bytes, 1, &order, &start, 1, captured));
  ATTEMPT(cuStreamWriteValue32(captured, CUdeviceptr(device), 1, 0));
  ATTEMPT(cudaMemPrefetchAsync(managed, 4, here, 0, other));
  ATTEMPT(cudaStreamAttachMemAsync(other, managed));
  ATTEMPT(cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, here));
  ATTEMPT(cudaPointerGetAttributes(&pointer, device));
  ATTEMPT(cudaMalloc(&block, 0));
  ATTEMPT(cudaMallocManaged(&block, 4));
  ATTEMPT(cudaMallocHost(&block, 4));
  ATTEMPT(cudaFreeHost(nullptr));
  ATTEMPT(cudaHostUnregister(page));
  ATTEMPT(cudaFreeAsync(pooled, captured));
  ATTEMPT(cudaFreeAsync(pooled, other));
  ATTEMPT(cudaMemPoolCreate(&made, &properties));
  ATTEMPT(cudaMemPoolTrimTo(pool, 0));
  ATTEMPT(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  ATTEMPT(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  ATTEMPT(cudaDeviceSetMemPool(0, pool));
  ATTEMPT(cudaDestroyTextureObject(texture));
  ATTEMPT(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  ATTEMPT(cudaCreateSurfaceObject(&surface, &resource));
  ATTEMPT(cudaFreeArray(array));
  ATTEMPT(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  ATTEMPT(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 64));
  ATTEMPT(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  ATTEMPT(cudaCtxResetPersistingL2Cache());
  ATTEMPT(cudaSetDevice(0));
  ATTEMPT(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  ATTEMPT(cudaFuncGetAttributes(&attributes, nothing));
  ATTEMPT(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
  ATTEMPT(cudaGraphClone(&clone, graph));
  ATTEMPT(cudaGraphLaunch(exec, other));
  ATTEMPT(cudaGraphUpload(exec, other));
  ATTEMPT(cudaGraphExecUpdate(exec, graph, &info));
  ATTEMPT(cudaGraphExecKernelNodeSetParams(exec, node, &launch));
  ATTEMPT(cudaDeviceGraphMemTrim(0));
  ATTEMPT(cudaGraphExecDestroy(exec));
  ATTEMPT(cudaGraphDestroy(graph));
  auto recorded = [&] {
    cudaStreamCaptureStatus status;
    cudaStreamGetCaptureInfo(captured, &status, nullptr, &graph);
    return graph;
  };
  ATTEMPT(cudaGraphClone(&clone, recorded()));
  ATTEMPT(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  fflush(stdout);
  ATTEMPT(cudaGraphDestroy(recorded()));
}
