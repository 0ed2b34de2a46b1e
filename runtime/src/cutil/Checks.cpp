// What cutil's checking macros call.

#include "cutil/Truth.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>

using namespace unwarp;

namespace {

[[noreturn]] void stopProgram(const char *File, int Line, const char *What, const char *Cause) {
  std::fprintf(stderr, "%s:%d: %s: %s\n", File, Line, What, Cause);
  std::exit(EXIT_FAILURE);
}

} // namespace

CUTBoolean cutCheckCondition(int Holds, const char *File, int Line) {
  if (!Holds)
    std::fprintf(stderr, "%s:%d: a condition does not hold\n", File, Line);
  return truth(Holds);
}

void unwarpCheckRuntime(int Status, const char *What, const char *File, int Line) {
  if (Status)
    stopProgram(File, Line, What, cudaGetErrorString(static_cast<cudaError_t>(Status)));
}

void unwarpCheckDriver(int Status, const char *What, const char *File, int Line) {
  const char *Cause = nullptr;
  cuGetErrorString(static_cast<CUresult>(Status), &Cause);
  if (Status)
    stopProgram(File, Line, What, Cause ? Cause : "failed");
}

void unwarpCheckTrue(int Holds, const char *What, const char *File, int Line) {
  if (!Holds)
    stopProgram(File, Line, What, "failed");
}
