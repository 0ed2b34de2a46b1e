// Old CUDA beyond the conformance cases, and files that differ in their default stream.
// RUN: %unwarp -Ofc=max -Xcompiler -Wall,-Werror %s %S/Inputs/per_thread.c -lcutil_x86_64 -o %t
// RUN: %t %t.data && not %t %t.data --fail 2>&1 | FileCheck %s

#include "Inputs/expect.h"

#include <cutil_inline.h>
#include <cutil_math.h>

extern "C" unsigned long long perThreadId();

__global__ void vectors(float3 Up, int *Result) {
  float3 Side = cross(normalize(make_float3(make_int2(4, 0).x, 0, 0)), Up);
  Side *= 2;
  int3 Whole = make_int3(clamp(lerp(-Side, Side + 8, 0.75f), 0.0f, 8.5f));
  *Result = dot(max(Whole, make_int3(7)), make_int3(100, 10, 1));
}

static void files(const char *Path) {
  float Numbers[] = {1.5f, -2, 0.25f}, *Read = nullptr;
  unsigned Count, Columns, Rows;
  cutilCheckError(cutWriteFilef(Path, Numbers, 3, 0.5f));
  cutilCheckError(cutReadFilef(Path, &Read, &Count));
  EXPECT(Count, 3);
  EXPECT(cutComparef(Numbers, Read, 3), CUTTrue);
  Read[0] += 0.01f;
  EXPECT(cutCompareL2fe(Numbers, Read, 3, 0.01f), CUTTrue);
  EXPECT(cutCompareL2fe(Numbers, Read, 3, 0.001f), CUTFalse);
  cutFree(Read);

  unsigned char Colors[] = {10, 32, 35, 0, 255, 1, 2, 0}, *Loaded = nullptr;
  cutilCheckError(cutSavePPM4ub(Path, Colors, 2, 1));
  cutilCheckError(cutLoadPPM4ub(Path, &Loaded, &Columns, &Rows));
  EXPECT(10 * Columns + Rows, 21);
  EXPECT(cutCompareub(Colors, Loaded, 8), CUTTrue);
  EXPECT(cutLoadPGMub(Path, &Loaded, &Columns, &Rows), CUTFalse);
}

int main(int Count, char **Words) {
  CUT_DEVICE_INIT();
  cutilSafeCall(cudaSetDevice(cutGetMaxGflopsDeviceId()));
  if (cutCheckCmdLineFlag(Count, (const char **)Words, "fail"))
    // CHECK: old.cu:[[@LINE+1]]: cudaSetDevice(7): invalid device ordinal
    cutilSafeCall(cudaSetDevice(7));
  files(Words[1]);

  int *Digits = zeroed<int>();
  OK(cudaConfigureCall(1, 1));
  OK(cudaSetupArgument(Digits, 0));
  OK(cudaSetupArgument(7, sizeof Digits));
  OK(cudaLaunch(append));
  EXPECT(cudaLaunch(append), cudaErrorMissingConfiguration);
  EXPECT(fetch(Digits), 7);
  vectors<<<1, 1>>>(make_float3(0, 3, 0), Digits);
  EXPECT(fetch(Digits), 778);

  unsigned long long Null, Legacy, PerThread;
  cudaStreamGetId(nullptr, &Null);
  cudaStreamGetId(cudaStreamLegacy, &Legacy);
  cudaStreamGetId(cudaStreamPerThread, &PerThread);
  EXPECT(Null, Legacy);
  EXPECT(perThreadId(), PerThread);
  EXPECT(PerThread != Legacy, true);
  return finish();
}
