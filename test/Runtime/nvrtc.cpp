// NVRTC's options, names and failures.
// RUN: %unwarp %s -o %t -lnvrtc -lnvJitLink -lcuda && %t | FileCheck %s
// RUN: not env UNWARP_COMPILER=%t.absent %t | FileCheck --check-prefix=ABSENT %s

#include "Inputs/expect.h"

#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <string>
#include <vector>

static const char *const Source = R"(
#include "../deep/pair.h"
typedef unsigned long long uint64_t;
namespace space { __constant__ int Base = 100; }
int plain(int Value) { return Value + space::Base; }
template <class T> __global__ void sum(T *Out) { *Out = plain(SUM(FIRST, 2)) + sizeof(uint64_t); }
)";

static nvrtcResult compile(nvrtcProgram Program, std::vector<const char *> Options) {
  nvrtcResult Status = nvrtcCompileProgram(Program, Options.size(), Options.data());
  size_t Size;
  nvrtcGetProgramLogSize(Program, &Size);
  std::string Log(Size, 0);
  nvrtcGetProgramLog(Program, Log.data());
  printf("log: %s\n", Log.c_str());
  return Status;
}

static void addSource(nvJitLinkHandle Link, const char *Text) {
  nvrtcProgram Program;
  size_t Size;
  OK(nvrtcCreateProgram(&Program, Text, nullptr, 0, nullptr, nullptr));
  OK(compile(Program, {"-dlto", "-rdc=true", "-Ofc=max"}));
  nvrtcGetLTOIRSize(Program, &Size);
  std::string Object(Size, 0);
  nvrtcGetLTOIR(Program, Object.data());
  OK(nvJitLinkAddData(Link, NVJITLINK_INPUT_LTOIR, Object.data(), Size, "part"));
}

static CUfunction linkTwoParts() {
  nvJitLinkHandle Link;
  size_t Size;
  OK(nvJitLinkCreate(&Link, 0, nullptr));
  addSource(Link, "extern __device__ int twice(int);"
                  "extern \"C\" __global__ void apply(int *Out) { *Out = twice(*Out); }");
  EXPECT(nvJitLinkComplete(Link), NVJITLINK_ERROR_INTERNAL);
  EXPECT(nvJitLinkAddData(Link, NVJITLINK_INPUT_PTX, ".version", 8, "foreign"),
         NVJITLINK_ERROR_UNRECOGNIZED_INPUT);
  addSource(Link, "__device__ int twice(int Value) { return 2 * Value; }");
  OK(nvJitLinkComplete(Link));
  nvJitLinkGetLinkedCubinSize(Link, &Size);
  std::string Image(Size, 0);
  nvJitLinkGetLinkedCubin(Link, Image.data());
  OK(nvJitLinkDestroy(&Link));
  CUmodule Module = nullptr;
  CUfunction Kernel = nullptr;
  OK(cuModuleLoadData(&Module, Image.data()));
  OK(cuModuleGetFunction(&Kernel, Module, "apply"));
  return Kernel;
}

int main() {
  nvrtcProgram Program;
  const char *Header = "#define SUM(a, b) (ADD(a, b))", *HeaderName = "../deep/pair.h", *Name;
  OK(nvrtcCreateProgram(&Program, Source, "a \"quoted\" name", 1, &Header, &HeaderName));
  OK(nvrtcAddNameExpression(Program, "sum<int>"));
  OK(nvrtcAddNameExpression(Program, "&space::Base"));
  EXPECT(nvrtcGetLoweredName(Program, "sum<int>", &Name),
         NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  // CHECK: log: nvrtc: error: unrecognized option -o=elsewhere found
  EXPECT(compile(Program, {"-o=elsewhere"}), NVRTC_ERROR_INVALID_OPTION);
  // ABSENT: nvrtc: error: cannot run '{{.*}}.absent'
  // CHECK: a "quoted" name:6:{{.*}}error: {{.*}}FIRST
  EXPECT(compile(Program, {}), NVRTC_ERROR_COMPILATION);
  if (compile(Program, {"-D FIRST=30", "--define-macro=ADD(a,b)=a+b", "-default-device",
                        "--gpu-architecture=sm_75", "--restrict", "-Ofc=max"}))
    return 1;
  EXPECT(nvrtcGetLoweredName(Program, "other", &Name), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);

  size_t Size;
  nvrtcGetCUBINSize(Program, &Size);
  std::string Image(Size, 0);
  nvrtcGetCUBIN(Program, Image.data());
  CUcontext Context;
  CUmodule Module;
  CUfunction Kernel;
  CUdeviceptr Out, Base;
  void *Arguments[] = {&Out};
  int Result = 0;
  cuInit(0);
  cuCtxCreate(&Context, 0, 0);
  cuMemAlloc(&Out, 4);
  OK(cuModuleLoadData(&Module, Image.data()));
  OK(nvrtcGetLoweredName(Program, "&space::Base", &Name));
  OK(cuModuleGetGlobal(&Base, nullptr, Module, Name));
  OK(cuMemsetD32(Base, 500, 1));
  OK(nvrtcGetLoweredName(Program, "sum<int>", &Name));
  OK(cuModuleGetFunction(&Kernel, Module, Name));
  OK(cuLaunchKernel(Kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, Arguments, nullptr));
  OK(cuLaunchKernel(linkTwoParts(), 1, 1, 1, 1, 1, 1, 0, nullptr, Arguments, nullptr));
  cuMemcpyDtoH(&Result, Out, 4);
  EXPECT(Result, 1080);
  OK(nvrtcDestroyProgram(&Program));
  return finish();
}
