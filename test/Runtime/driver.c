// The driver API from C: contexts, virtual memory, and modules good and bad.
// RUN: %unwarp -ptx %S/Inputs/module.cu -o %t.ptx
// RUN: %unwarp %s -o %t -lcuda && %t %t.ptx 2>&1 | FileCheck %s
// A module may lack the checksum, and may call the runtime by its plain names.
// RUN: %unwarp -c -Xcompiler -fPIC %S/Inputs/module.cu -o %t.o
// RUN: cc -shared %t.o -L%build/lib/unwarp/lib64 -lunwarp -o %t.so -fPIC -x c - \
// RUN:   <<< 'int cudaFree(void *); int release(void) { return cudaFree(0); }'
// RUN: (echo '// unwarp module 1' && base64 %t.so && echo '// end') > %t.plain.ptx
// RUN: %t %t.plain.ptx once

#include "Inputs/expect.h"

#include <cuda.h>
#include <cudaProfiler.h>
#include <string.h>

static char Image[1 << 20];

static void launchAdvance(CUmodule Module, CUdeviceptr Values) {
  CUfunction Kernel;
  void *Arguments[] = {&Values};
  OK(cuModuleGetFunction(&Kernel, Module, "advance"));
  OK(cuProfilerStart());
  OK(cuLaunchKernel(Kernel, 1, 1, 1, 1, 1, 1, 0, NULL, Arguments, NULL));
  OK(cuProfilerStop());
}

static int readInt(CUdeviceptr Address) {
  int Value = -1;
  OK(cuMemcpyDtoH(&Value, Address, sizeof Value));
  return Value;
}

// Two mappings of one piece of memory lie side by side.
static void virtualMemory(CUmodule Module) {
  CUmemAllocationProp Properties;
  CUmemAccessDesc Access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle Memory;
  CUdeviceptr Range;
  size_t Size;
  memset(&Properties, 0, sizeof Properties);
  Properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  Properties.location = Access.location;
  OK(cuMemGetAllocationGranularity(&Size, &Properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  EXPECT(cuMemCreate(&Memory, Size + 1, &Properties, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemCreate(&Memory, Size, &Properties, 0));
  OK(cuMemAddressReserve(&Range, 2 * Size, 0, 0, 0));
  OK(cuMemMap(Range, Size, 0, Memory, 0));
  EXPECT(cuMemMap(Range, Size, 0, Memory, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemMap(Range + Size, Size, 0, Memory, 0));
  OK(cuMemRelease(Memory));
  OK(cuMemSetAccess(Range, 2 * Size, &Access, 1));
  OK(cuMemsetD32(Range, 40, Size / 2));
  launchAdvance(Module, Range);
  EXPECT(readInt(Range + Size), 43);
  EXPECT(cuMemAddressFree(Range, 2 * Size), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemUnmap(Range, 2 * Size));
  OK(cuMemAddressFree(Range, 2 * Size));
}

// Each load starts afresh, also where an unloaded module was.
static void reloading(void) {
  CUdeviceptr Value;
  CUlinkState Link;
  void *Linked;
  size_t Bytes;
  OK(cuMemAlloc(&Value, 4));
  OK(cuMemsetD32(Value, 0, 1));
  OK(cuLinkCreate(0, NULL, NULL, &Link));
  OK(cuLinkAddData(Link, CU_JIT_INPUT_PTX, Image, strlen(Image) + 1, "", 0, NULL, NULL));
  OK(cuLinkComplete(Link, &Linked, &Bytes));
  for (int I = 0; I < 3; ++I) {
    CUmodule Module;
    OK(cuModuleLoadData(&Module, Linked));
    launchAdvance(Module, Value);
    OK(cuModuleUnload(Module));
  }
  EXPECT(readInt(Value), 9);
  OK(cuLinkDestroy(Link));
}

static void badImages(void) {
  CUmodule Module;
  char Log[200] = "";
  CUjit_option Options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *Values[] = {Log, (void *)sizeof Log};
  // CHECK: unwarp: this module is NVIDIA PTX, {{.*}} rebuild it from its source with 'unwarp -ptx'
  EXPECT(cuModuleLoadDataEx(&Module, ".version 8.0\n.target sm_80\n", 2, Options, Values),
         CUDA_ERROR_INVALID_PTX);
  EXPECT(strstr(Log, "rebuild") != NULL, 1);
  // CHECK-NEXT: unwarp: this module is a cubin, {{.*}} rebuild it
  EXPECT(cuModuleLoadData(&Module, "\177ELF"), CUDA_ERROR_NO_BINARY_FOR_GPU);
  // CHECK-NEXT: unwarp: a later version of unwarp wrote this module
  EXPECT(cuModuleLoadData(&Module, "// unwarp module 12\n"), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  // CHECK-NEXT: unwarp: this module is damaged
  Image[1500] = Image[1500] == 'A' ? 'B' : 'A';
  EXPECT(cuModuleLoadData(&Module, Image), CUDA_ERROR_INVALID_IMAGE);
  // CHECK-NEXT: unwarp: this module is damaged
  strcpy(Image + 2000, "\n// end\n");
  EXPECT(cuModuleLoadData(&Module, Image), CUDA_ERROR_INVALID_IMAGE);
  // CHECK-NEXT: unwarp: this module is cut short
  Image[1000] = 0;
  EXPECT(cuModuleLoadData(&Module, Image), CUDA_ERROR_INVALID_IMAGE);
}

int main(int Count, char **Arguments) {
  CUcontext Outer, Inner;
  CUmodule Module;
  CUdeviceptr Owned;
  FILE *File = fopen(Arguments[1], "r");
  EXPECT(fread(Image, 1, sizeof Image - 1, File) > 2000, 1);
  OK(cuInit(0));
  OK(cuCtxCreate(&Outer, NULL, 0, 0));
  OK(cuModuleLoadData(&Module, Image));
  virtualMemory(Module);
  if (Count > 2)
    return finish();
  reloading();
  badImages();

  // A context takes its memory with it.
  OK(cuCtxCreate(&Inner, 0, 0));
  OK(cuMemAlloc(&Owned, 4));
  OK(cuCtxDestroy(Inner));
  EXPECT(cuMemFree(Owned), CUDA_ERROR_INVALID_VALUE);
  OK(cuCtxDestroy(Outer));
  EXPECT(cuCtxPopCurrent(&Outer), CUDA_ERROR_INVALID_CONTEXT);

  // A stream brings its own context.
  CUstream Alone;
  OK(cuDevicePrimaryCtxRetain(&Outer, 0));
  OK(cuCtxPushCurrent(Outer));
  OK(cuStreamCreate(&Alone, 0));
  OK(cuCtxPopCurrent(&Outer));
  OK(cuMemAllocAsync(&Owned, 4, Alone));
  OK(cuMemsetD8Async(Owned, 0, 4, Alone));
  OK(cuStreamSynchronize(Alone));
  EXPECT(cuStreamSynchronize(0), CUDA_ERROR_INVALID_CONTEXT);
  return finish();
}
