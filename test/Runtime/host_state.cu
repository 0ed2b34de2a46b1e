// The host's floating-point settings, a system that refuses threads, the device's heap, surfaces'
// faults and a forked child.
// RUN: %unwarp %s -o %t -Xcompiler -fopenmp,-frounding-math -lcublas -lcufft
// RUN: env OMP_NUM_THREADS=3 %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %t no-threads 2>&1 | FileCheck %s --check-prefix=NO-THREADS

#include "Inputs/expect.h"

#include <cfenv>
#include <cublas_v2.h>
#include <cufft.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <unistd.h>

static bool RefuseThreads;

extern "C" int pthread_create(pthread_t *Thread, const pthread_attr_t *How, void *(*Run)(void *),
                              void *Value) noexcept {
  auto *Real = reinterpret_cast<decltype(pthread_create) *>(dlsym(RTLD_NEXT, "pthread_create"));
  return RefuseThreads ? EAGAIN : Real(Thread, How, Run, Value);
}

constexpr int Side = 512, Count = Side * Side;

struct Nudge {
  __device__ void operator()(float &Value) const { Value += 1e-9F * Value; }
};
__global__ void nudge(float *Values) { Nudge()(Values[blockIdx.x * Side + threadIdx.x]); }
__global__ void divide(float *Values) { Values[0] /= Values[1]; }

static float *filled(float Value) {
  float *Values;
  OK(cudaMallocManaged(&Values, 2 * Count * sizeof(float)));
  std::fill_n(Values, 2 * Count, Value);
  return Values;
}

static void transformOnes(float *Values) {
  cufftHandle Plan;
  EXPECT(cufftPlan1d(&Plan, 37, CUFFT_R2C, 1), CUFFT_SUCCESS);
  EXPECT(cufftExecR2C(Plan, Values, reinterpret_cast<cufftComplex *>(Values + 64)), CUFFT_SUCCESS);
  OK(cudaDeviceSynchronize());
}

static void floatSettings() {
  float *Ones = filled(1), *Tiny = filled(1e-20F), *Wanted = filled(1), *Got = filled(1), One = 1;
  cublasHandle_t Blas;
  cublasCreate(&Blas);
  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO | FE_UNDERFLOW);
  nudge<<<Side, Side>>>(Ones);
  thrust::for_each(thrust::device, Ones, Ones + Count, Nudge());
  cublasSgemm(Blas, CUBLAS_OP_N, CUBLAS_OP_N, Side, Side, Side, &One, Tiny, Side, Tiny, Side, &One,
              Ones, Side);
  transformOnes(Got);
  Tiny[1] = 0;
  divide<<<1, 1>>>(Tiny);
  OK(cudaDeviceSynchronize());
  EXPECT(fetestexcept(FE_DIVBYZERO | FE_UNDERFLOW), 0);
  // The program's threads have what they would have inherited from it.
#pragma omp parallel
  EXPECT(fegetround() == FE_UPWARD && fegetexcept() == (FE_DIVBYZERO | FE_UNDERFLOW), true);

  fesetenv(FE_DFL_ENV);
  EXPECT(std::count(Ones, Ones + Count, 1.0F), Count);
  transformOnes(Wanted);
  EXPECT(std::equal(Got, Got + 128, Wanted), true);
}

struct Base {
  __device__ virtual ~Base() {}
};
struct alignas(64) Padding {
  __device__ virtual void use() {}
  char Bytes[3 << 20];
};
struct Large : Padding, Base {};

__global__ void useHeap(int *Results) {
  for (int Round = 0; Round < 4; ++Round) {
    Base *First = new Large;
    char *Second = new char[3 << 20];
    void *Third = malloc(3 << 20), *Fourth = nullptr;
    Results[0] += First && Second && !Third && !new Large;
    Results[0] += cudaMalloc(&Fourth, 3 << 20) == cudaErrorMemoryAllocation;
    delete First;
    delete[] Second;
    Results[0] += (Third = malloc(7 << 20)) != nullptr;
    free(Third);
  }
}

static void heap() {
  int *Results = reinterpret_cast<int *>(filled(0));
  useHeap<<<1, 1>>>(Results);
  OK(cudaDeviceSynchronize());
  EXPECT(Results[0], 12);
  size_t Limit = 0;
  OK(cudaDeviceReset());
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 5000001));
  OK(cudaDeviceGetLimit(&Limit, cudaLimitMallocHeapSize));
  EXPECT(Limit, 5046272);
}

__global__ void readSurface(cudaSurfaceObject_t Surface, int X, cudaSurfaceBoundaryMode Mode) {
  printf("reading %d\n", X);
  printf("read %g\n", surf1Dread<float>(Surface, X, Mode));
}

static cudaError_t readAt(int X, cudaSurfaceBoundaryMode Mode) {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<float>();
  cudaResourceDesc Resource = {};
  cudaSurfaceObject_t Surface;
  OK(cudaDeviceReset());
  OK(cudaMallocArray(&Resource.res.array.array, &Format, 8, 0, cudaArraySurfaceLoadStore));
  OK(cudaCreateSurfaceObject(&Surface, &Resource));
  readSurface<<<1, 1>>>(Surface, X, Mode);
  return cudaFree(nullptr);
}

__global__ void greet() { printf("greetings\n"); }

static void forkedChild() {
  OK(cudaDeviceReset());
  greet<<<1, 1>>>();
  if (!fork()) {
    EXPECT(cudaDeviceSynchronize(), cudaErrorInitializationError);
    EXPECT(cudaDeviceReset(), cudaErrorInitializationError);
    exit(finish());
  }
  int Status = -1;
  wait(&Status);
  EXPECT(Status, 0);
}

static int withoutThreads() {
  RefuseThreads = true;
  float *Values = filled(1);
  nudge<<<Side, Side>>>(Values);
  OK(cudaDeviceSynchronize());
  cudaStream_t Stream;
  OK(cudaStreamCreate(&Stream));
  // NO-THREADS: unwarp: cannot start a thread for a stream
  cudaLaunchHostFunc(Stream, [](void *) {}, nullptr);
  EXPECT(cudaDeviceSynchronize(), cudaErrorLaunchOutOfResources);

  RefuseThreads = false;
  OK(cudaDeviceReset());
  OK(cudaLaunchHostFunc(nullptr, [](void *) {}, nullptr));
  OK(cudaDeviceSynchronize());
  return finish();
}

int main(int Arguments, char **) {
  if (Arguments > 1)
    return withoutThreads();
  floatSettings();
  heap();
  // CHECK: error: in kernel 'readSurface'{{.*}} access at byte 32, row 0, slice 0 is outside its surface
  // CHECK-NEXT: reading 32
  EXPECT(readAt(32, cudaBoundaryModeTrap), cudaErrorIllegalAddress);
  // CHECK-NEXT: access at byte 2, row 0, slice 0 of a surface is misaligned
  // CHECK-NEXT: reading 2
  EXPECT(readAt(2, cudaBoundaryModeZero), cudaErrorMisalignedAddress);
  // CHECK-NEXT: greetings
  // CHECK-NOT: greetings
  forkedChild();
  return finish();
}
