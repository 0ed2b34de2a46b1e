// Advice on ranges, pointer attributes, batches, pools, stream values and entry points, right and wrong.
// flags: -lcuda
#include <cstdio>
#include <cuda.h>
#define SHOW(call) printf("%s -> %d\n", #call, int(call))

__global__ void set(char, int *p, short value) { *p = value; }

static void range(const char *label, const char *start, size_t bytes) {
  printf("%s:", label);
  for (int which = 1; which <= 8; ++which) {
    int answers[2] = {-9, -9};
    int status = cudaMemRangeGetAttribute(answers, which == 3 ? 8 : 4, cudaMemRangeAttribute(which), start, bytes);
    status ? printf(" error %d", status) : which == 3 ? printf(" (%d %d)", answers[0], answers[1]) : printf(" %d", answers[0]);
  }
  printf("\n");
}

static void pointer(const char *label, const void *address) {
  printf("%s:", label);
  for (int which : {1, 2, 3, 4, 6, 7, 8, 9, 11, 12, 13, 14, 16, 17}) {
    auto attribute = CUpointer_attribute(which);
    long long one = 0, among = 0;
    void *place = &among;
    int status = cuPointerGetAttribute(&one, attribute, CUdeviceptr(address));
    int together = cuPointerGetAttributes(1, &attribute, &place, CUdeviceptr(address));
    bool opaque = which == 1 || which == 3 || which == 4 || which == 7 || which == 11 || which == 17;
    printf(" %d:%d,%d=%d", which, status, together, opaque ? among != 0 : int(among));
  }
  printf("\n");
}

static void lookUp(const char *name, int version) {
  void *found = &found;
  CUdriverProcAddressQueryResult outcome;
  int status = cuGetProcAddress(name, &found, version, 0, &outcome);
  printf("%s of %d: %d, outcome %d, found %d\n", name, version, status, status ? -1 : outcome, found != nullptr);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  lookUp("cuInit", 2000);
  char *managed;
  int *device, *pinned, *pooled, plain = 5, number;
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreateWithPriority(&other, cudaStreamNonBlocking, -1);
  cudaMallocManaged(&managed, 4 << 16);
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64);
  cudaMallocAsync(&pooled, 64, stream);
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
  range("new", managed, 4 << 16);
  cudaMemAdvise(managed, 2 << 16, cudaMemAdviseSetReadMostly, gpu);
  cudaMemAdvise(managed, 1 << 16, cudaMemAdviseSetPreferredLocation, cpu);
  cudaMemAdvise(managed + (1 << 16), 1 << 16, cudaMemAdviseSetPreferredLocation, gpu);
  cudaMemAdvise(managed, 2 << 16, cudaMemAdviseSetAccessedBy, gpu);
  cudaMemAdvise(managed, 1 << 16, cudaMemAdviseSetAccessedBy, cpu);
  cudaMemPrefetchAsync(managed, 2 << 16, gpu, 0, stream);
  cudaMemPrefetchAsync(managed, 1 << 16, cpu, 0, stream);
  cudaMemAdvise(managed + (3 << 16) + 8, 8, cudaMemAdviseSetReadMostly, gpu);
  cudaStreamSynchronize(stream);
  range("first", managed, 1 << 16);
  range("second", managed + (1 << 16), 1 << 16);
  range("both", managed, 2 << 16);
  range("all", managed, 4 << 16);
  range("same page", managed + (3 << 16) + 64, 8);
  range("device", (char *)device, 4);
  SHOW(cudaMemRangeGetAttribute(&plain, 8, cudaMemRangeAttributeReadMostly, managed, 4));

  pointer("device", device + 1);
  pointer("pinned", pinned);
  pointer("managed", managed);
  pointer("pooled", pooled);
  pointer("plain", &plain);
  SHOW(cuPointerSetAttribute(&(number = 1), CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, CUdeviceptr(device)));
  SHOW(cuPointerSetAttribute(&number, CU_POINTER_ATTRIBUTE_IS_MANAGED, CUdeviceptr(device)));

  void *to[] = {device};
  const void *from[] = {&plain};
  size_t bytes = 4, start = 0, offset;
  cudaMemcpyAttributes how = {};
  SHOW(cudaMemcpyBatchAsync(to, from, &bytes, 1, &how, &start, 1, stream));
  how.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  SHOW(cudaMemcpyBatchAsync(to, from, &bytes, 1, &how, &start, 1, nullptr));
  SHOW(cudaMemcpyBatchAsync(to, from, &bytes, 0, &how, &start, 1, stream));
  SHOW(cudaMemcpyBatchAsync(to, from, &bytes, 1, &how, &start, 1, stream));
  cudaMemcpy3DBatchOp box = {};
  box.src.type = box.dst.type = cudaMemcpyOperandTypePointer;
  box.src.op.ptr.ptr = device;
  box.dst.op.ptr = {pinned, 8};
  box.extent = {4, 2, 1};
  box.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  SHOW(cuStreamWriteValue32(stream, CUdeviceptr(device + 1), 6, 0));
  SHOW(cudaMemcpy3DBatchAsync(1, &box, 0, stream));
  cudaStreamSynchronize(stream);
  printf("rows %d %d\n", pinned[0], pinned[2]);

  SHOW(cuStreamWaitValue32(stream, CUdeviceptr(pinned), 7, CU_STREAM_WAIT_VALUE_GEQ));
  SHOW(cudaStreamQuery(stream));
  SHOW(cuStreamWriteValue32(other, CUdeviceptr(pinned), 9, 0));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cuStreamWriteValue64(stream, CUdeviceptr(device + 1), 9, 0));
  SHOW(cuStreamWriteValue32(stream, CUdeviceptr(&plain), 9, 0));
  SHOW(cudaStreamCopyAttributes(stream, other));
  SHOW((cudaStreamGetPriority(stream, &number), number));

  SHOW(cudaFuncGetParamInfo((void *)set, 2, &offset, &bytes));
  printf("at %zu, %zu bytes\n", offset, bytes);
  SHOW(cudaFuncGetParamInfo((void *)set, 3, &offset, &bytes));
  cudaKernel_t kernel;
  CUfunction function;
  CUmodule module;
  char letter = 0;
  short value = 3;
  void *arguments[] = {&letter, &pinned, &value};
  SHOW(cudaGetKernel(&kernel, (void *)set));
  SHOW(cuKernelGetFunction(&function, kernel));
  SHOW(cudaLaunchKernel((void *)kernel, 1, 1, arguments, 0, stream));
  SHOW(cuLaunchKernel(CUfunction(kernel), 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  SHOW(cuFuncGetModule(&module, function));
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaLaunchAttribute attribute = {cudaLaunchAttributeID(77)};
  cudaLaunchConfig_t config = {1, 1, 0, stream, &attribute, 1};
  SHOW(cudaLaunchKernelExC(&config, (void *)set, arguments));
  attribute.id = cudaLaunchAttributeLaunchCompletionEvent;
  attribute.val.launchCompletionEvent = {event, 0};
  SHOW(cudaLaunchKernelExC(&config, (void *)set, arguments));
  SHOW(cudaEventSynchronize(event));

  cudaMemPool_t pool, same;
  cudaDeviceGetDefaultMemPool(&same, 0);
  SHOW(cudaMemGetDefaultMemPool(&pool, &gpu, cudaMemAllocationTypePinned));
  SHOW(pool == same);
  cudaPointerAttributes where;
  for (auto type : {cudaMemAllocationTypePinned, cudaMemAllocationTypeManaged}) {
    SHOW(cudaMemGetMemPool(&pool, &cpu, type));
    SHOW(cudaMallocFromPoolAsync(&pooled, 64, pool, stream));
    SHOW((cudaPointerGetAttributes(&where, pooled), where.type));
    SHOW(cudaFreeAsync(pooled, stream));
  }
  cudaArray_t array, plane;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArrayMemoryRequirements needs;
  cudaMallocArray(&array, &format, 16, 16);
  SHOW(cudaArrayGetPlane(&plane, array, 0));
  SHOW(cudaArrayGetMemoryRequirements(&needs, array, 0));

  lookUp("cuMemAlloc", 13000);
  lookUp("cuMemAlloc_v2", 13000);
  lookUp("cuLaunchKernelEx", 11000);
  lookUp("cuNothing", 13000);
  lookUp("cuInit", 99000);

  // Pools and what they hold outlive a reset.
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, gpu};
  cudaMemPoolCreate(&pool, &properties);
  cudaDeviceSetMemPool(0, pool);
  cudaMallocAsync(&pooled, 64, stream);
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&device, 64, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, stream);
  CUmemAllocationProp physical = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAccessDesc access = {physical.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle handle, retained;
  CUdeviceptr mapped;
  unsigned long long granted = 9;
  cuMemCreate(&handle, 2 << 20, &physical, 0);
  cuMemAddressReserve(&mapped, 2 << 20, 0, 0, 0);
  cuMemMap(mapped, 2 << 20, 0, handle, 0);
  SHOW((cuMemGetAccess(&granted, &access.location, mapped), granted));
  cuMemSetAccess(mapped, 2 << 20, &access, 1);
  SHOW((cuMemGetAccess(&granted, &access.location, mapped), granted));
  SHOW(cuMemRetainAllocationHandle(&retained, (char *)mapped + 8));
  SHOW(retained == handle);
  SHOW(cuMemRelease(handle));
  SHOW(cuMemRelease(retained));
  cudaDeviceReset();
  SHOW(cudaMemset(pooled, 0, 64));
  SHOW(cudaMemset((void *)mapped, 0, 64));
  SHOW((cudaDeviceGetMemPool(&same, 0), same == pool));
  SHOW((cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes), bytes));
  SHOW(cudaFree(pooled));
  SHOW(cudaMemPoolDestroy(pool));
}
