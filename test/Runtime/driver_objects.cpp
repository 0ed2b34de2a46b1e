// Libraries, the driver's graphs, older versions of calls, features of newer devices, and NVML.
// RUN: %unwarp -ptx %S/Inputs/module.cu -o %t.ptx
// RUN: %unwarp %s -o %t -lcuda -lnvidia-ml && %t %t.ptx

#include "Inputs/expect.h"

#include <cstring>
#include <cudaTypedefs.h>
#include <cuda_runtime.h>
#include <nvml.h>

// The sizes in CUDA 13.0.
static_assert(sizeof(cudaDeviceProp) == 1008 && sizeof(cudaFuncAttributes) == 144);
static_assert(sizeof(cudaResourceDesc) == 144 && sizeof(cudaPointerAttributes) == 88);
static_assert(sizeof(cudaGraphNodeParams) == 256 && sizeof(CUgraphNodeParams) == 256);
static_assert(sizeof(cudaLaunchAttribute) == 72 && sizeof(CUlaunchAttribute) == 72);

static CUcontext Context;
static CUdeviceptr Value;
static void *Arguments[] = {&Value};

static int read(CUdeviceptr From) {
  int Read = -1;
  OK(cuMemcpyDtoH(&Read, From, sizeof Read));
  return Read;
}

static CUkernel checkLibrary(CUlibrary Library) {
  CUkernel Kernel, Listed;
  EXPECT(cuLibraryGetKernel(&Kernel, Library, "absent"), CUDA_ERROR_NOT_FOUND);
  OK(cuLibraryGetKernel(&Kernel, Library, "advance"));
  unsigned Count;
  OK(cuLibraryGetKernelCount(&Count, Library));
  EXPECT(Count, 1);
  OK(cuLibraryEnumerateKernels(&Listed, 1, Library));
  EXPECT(Listed, Kernel);
  CUlibrary Owner;
  OK(cuKernelGetLibrary(&Owner, Kernel));
  EXPECT(Owner, Library);
  const char *Name;
  OK(cuKernelGetName(&Name, Kernel));
  OK(strcmp(Name, "advance"));
  size_t Offset, Bytes;
  OK(cuKernelGetParamInfo(Kernel, 0, &Offset, &Bytes));
  EXPECT(Offset + Bytes, 8);
  EXPECT(cuKernelGetParamInfo(Kernel, 1, &Offset, &Bytes), CUDA_ERROR_INVALID_VALUE);

  OK(cuMemsetD32(Value, 0, 1));
  OK(cuLaunchKernel(CUfunction(Kernel), 1, 1, 1, 1, 1, 1, 0, nullptr, Arguments, nullptr));
  OK(cudaLaunchKernel((const void *)Kernel, 1, 1, Arguments));
  EXPECT(read(Value), 3 + 4);
  CUdeviceptr Step;
  OK(cuLibraryGetGlobal(&Step, &Bytes, Library, "Step"));
  EXPECT(read(Step), 5);
  return Kernel;
}

static void checkGraph(CUkernel Kernel) {
  CUgraph Graph;
  CUgraphNode Fill, Run, Copy;
  OK(cuGraphCreate(&Graph, 0));
  CUDA_MEMSET_NODE_PARAMS Filling = {Value, 0, 100, 4, 1, 1};
  OK(cuGraphAddMemsetNode(&Fill, Graph, nullptr, 0, &Filling, Context));
  CUDA_KERNEL_NODE_PARAMS Running = {nullptr, 1, 1, 1, 1, 1, 1, 0, Arguments, nullptr, Kernel};
  OK(cuGraphAddKernelNode(&Run, Graph, &Fill, 1, &Running));
  int Result = 0;
  CUDA_MEMCPY3D Copying = {};
  Copying.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  Copying.srcDevice = Value;
  Copying.dstMemoryType = CU_MEMORYTYPE_HOST;
  Copying.dstHost = &Result;
  Copying.WidthInBytes = sizeof Result;
  Copying.Height = Copying.Depth = 1;
  OK(cuGraphAddMemcpyNode(&Copy, Graph, &Run, 1, &Copying, Context));
  OK(cuGraphMemcpyNodeGetParams(Copy, &Copying));
  EXPECT(Copying.WidthInBytes, sizeof Result);
  OK(cuGraphKernelNodeGetParams(Run, &Running));
  EXPECT(*static_cast<CUdeviceptr *>(Running.kernelParams[0]), Value);

  CUgraphExec Exec;
  OK(cuGraphInstantiate(&Exec, Graph, 0));
  OK(cuGraphLaunch(Exec, nullptr));
  OK(cuCtxSynchronize());
  EXPECT(Result, 105);
  Filling.value = 200;
  OK(cuGraphExecMemsetNodeSetParams(Exec, Fill, &Filling, Context));
  OK(cuGraphLaunch(Exec, nullptr));
  OK(cuCtxSynchronize());
  EXPECT(Result, 206);

  // A lookup gives the signature of the version that it asks for.
  PFN_cuGraphGetEdges_v10000 GetEdges;
  OK(cuGetProcAddress("cuGraphGetEdges", (void **)&GetEdges, 11000, 0, nullptr));
  size_t Count = 0;
  OK(GetEdges(Graph, nullptr, nullptr, &Count));
  EXPECT(Count, 2);
  OK(cuGraphExecDestroy(Exec));
  OK(cuGraphDestroy(Graph));
}

static void checkContextEvents() {
  CUstream Waiting;
  CUevent All;
  OK(cuStreamCreate(&Waiting, CU_STREAM_NON_BLOCKING));
  OK(cuEventCreate(&All, CU_EVENT_DISABLE_TIMING));
  OK(cuStreamWaitValue32(Waiting, Value, 999, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuCtxRecordEvent(Context, All));
  EXPECT(cuEventQuery(All), CUDA_ERROR_NOT_READY);
  OK(cuStreamWriteValue32(nullptr, Value, 999, 0));
  OK(cuCtxWaitEvent(Context, All));
  OK(cuStreamSynchronize(nullptr));
  OK(cuEventQuery(All));
}

static void checkManagement() {
  nvmlDevice_t Device;
  EXPECT(nvmlDeviceGetHandleByIndex(0, &Device), NVML_ERROR_UNINITIALIZED);
  OK(nvmlInit());
  EXPECT(nvmlDeviceGetHandleByIndex(99, &Device), NVML_ERROR_INVALID_ARGUMENT);
  char Text[256], Name[256];
  OK(cuDeviceGetPCIBusId(Text, sizeof Text, 0));
  OK(nvmlDeviceGetHandleByPciBusId(Text, &Device));
  OK(nvmlDeviceGetName(Device, Text, sizeof Text));
  OK(cuDeviceGetName(Name, sizeof Name, 0));
  OK(strcmp(Text, Name));
  EXPECT(nvmlDeviceGetName(Device, Text, 2), NVML_ERROR_INSUFFICIENT_SIZE);
  unsigned Power;
  EXPECT(nvmlDeviceGetPowerUsage(Device, &Power), NVML_ERROR_NOT_SUPPORTED);
  OK(nvmlShutdown());
}

int main(int, char **Words) {
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&Context, 0));
  OK(cuCtxSetCurrent(Context));
  OK(cuMemAlloc(&Value, sizeof(int)));
  CUlibrary Library;
  OK(cuLibraryLoadFromFile(&Library, Words[1], nullptr, nullptr, 0, nullptr, nullptr, 0));
  checkGraph(checkLibrary(Library));
  OK(cuLibraryUnload(Library));
  EXPECT(cuLibraryUnload(Library) != CUDA_SUCCESS, true);
  checkContextEvents();
  CUtensorMap Map;
  EXPECT(cuTensorMapReplaceAddress(&Map, nullptr), CUDA_ERROR_NOT_SUPPORTED);
  checkManagement();
  return finish();
}
