// The corners of memory, streams, events and launches.
// RUN: %unwarp -Ofc=max -rdc=true %s -o %t && %t 2> %t.errors

#include "Inputs/expect.h"

#include <cassert>
#include <cstdint>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

__device__ int Table[4] = {1, 2, 3, 4};
__device__ char Large[1 << 20];

__global__ void require(bool Holds) { assert(Holds); }

__global__ void countDown(int *Launches, int Left) {
  ++*Launches;
  if (Left)
    countDown<<<1, 1, 0, cudaStreamTailLaunch>>>(Launches, Left - 1);
}

__global__ void useDeviceRuntime(int *Digits, int *Copy, int *Error) {
  cudaStream_t Stream;
  cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking);
  append<<<1, 1, 0, Stream>>>(Digits, 1);
  append<<<1, 1, 0, Stream>>>(Digits, 2);
  cudaMemcpyAsync(Copy, Digits, sizeof(int), cudaMemcpyDeviceToDevice, Stream);
  cudaStreamDestroy(Stream);
  append<<<1, 2000>>>(Digits, 3);
  *Error = cudaGetLastError() != cudaSuccess;
}

static void copyDirections() {
  int Host[2] = {1, 2}, *Device = zeroed<int>(2), *Pinned;
  cudaMallocHost(&Pinned, 8);
  EXPECT(cudaMemcpy(Host, Host + 1, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Host, Host + 1, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Host, Device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Device, Host, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Device, Host, 4, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Host, Device, 4, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
  OK(cudaMemcpy(Device, Device + 1, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(Device, Device + 1, 4, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy(Device, Host, 4, cudaMemcpyHostToHost));
  OK(cudaMemcpy(Pinned, Device, 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(Device, Pinned, 4, cudaMemcpyDeviceToDevice));
  EXPECT(cudaMemcpy(Device, Host, 9, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(Host, Device + 1, 5, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT(cudaMemset(Device, 0, 9), cudaErrorInvalidValue);
  EXPECT(cudaMemset(Host, 0, 4), cudaErrorInvalidValue);
  OK(cudaMemset(Pinned, 0, 8));
  EXPECT(cudaMemset2D(Device, 2, 0, 4, 2), cudaErrorInvalidValue);
  EXPECT(cudaMemset2D(Device, SIZE_MAX / 2, 0, 4, 3), cudaErrorInvalidValue);
  EXPECT(cudaFree(Pinned), cudaErrorInvalidValue);
  EXPECT(cudaHostRegister(Pinned, 8, 0), cudaErrorInvalidValue);
  EXPECT(cudaMemPrefetchAsync(Device, 8, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0),
         cudaErrorInvalidValue);
  EXPECT(cudaMemcpyToSymbol((const void *)nullptr, Host, 4), cudaErrorInvalidSymbol);
  EXPECT(cudaMemcpyToSymbol((const void *)8, Host, 4), cudaErrorInvalidSymbol);
  EXPECT(cudaMemcpyToSymbol(Table[1], Host, 4), cudaErrorInvalidSymbol);
  void *Managed = Host;
  OK(cudaMallocManaged(&Managed, 0));
  EXPECT(Managed, nullptr);
  cudaGetLastError();
}

// Large transfers are cut into pieces for the cores, which must not show.
static void largeTransfers() {
  const size_t Row = 3001, Rows = 1500;
  std::vector<unsigned char> In(Row * Rows), Out(In.size());
  for (size_t I = 0; I < In.size(); ++I)
    In[I] = I % 251;
  unsigned char *Device;
  size_t Pitch;
  OK(cudaMallocPitch(&Device, &Pitch, Row, Rows));
  OK(cudaMemcpy2D(Device, Pitch, In.data(), Row, Row, Rows, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(Device + 7, Pitch, 255, Row - 9, Rows - 1));
  OK(cudaMemcpy2D(Out.data(), Row, Device, Pitch, Row, Rows, cudaMemcpyDeviceToHost));
  size_t Wrong = 0;
  for (size_t I = 0; I < In.size(); ++I)
    Wrong += Out[I] != (I % Row >= 7 && I % Row < Row - 2 && I / Row < Rows - 1 ? 255 : In[I]);
  EXPECT(Wrong, 0);
  // A single row needs no pitch.
  OK(cudaMemcpy2D(Device, Pitch, In.data() + 5, 0, Row, 1, cudaMemcpyHostToDevice));
  EXPECT(fetch(Device + 9), 14);
  OK(cudaFree(Device));
}

static void allocations() {
  size_t Before, After, Total;
  char *Blocks[300];
  OK(cudaMemGetInfo(&Before, &Total));
  EXPECT(cudaMalloc(&Blocks[0], Total + (1 << 20)), cudaErrorMemoryAllocation);
  cudaGetLastError();
  // Blocks of all sizes, some freed and made anew, must be aligned and keep apart.
  auto SizeOf = [](int I) { return size_t(1 + I * I * I % 977) << (I % 14); };
  for (int Step : {1, 3})
    for (int I = 0; I < 300; I += Step) {
      if (Step > 1)
        OK(cudaFree(Blocks[I]));
      OK(cudaMalloc(&Blocks[I], SizeOf(I)));
      EXPECT((size_t)Blocks[I] % 256, 0);
      cudaMemset(Blocks[I], I, 1);
      cudaMemset(Blocks[I] + SizeOf(I) - 1, I, 1);
    }
  for (int I = 0; I < 300; ++I) {
    EXPECT(fetch(Blocks[I]), char(I));
    EXPECT(fetch(Blocks[I] + SizeOf(I) - 1), char(I));
    OK(cudaFree(Blocks[I]));
  }
  OK(cudaMemGetInfo(&After, &Total));
  EXPECT(After, Before);

  // Only the pages that are touched take memory. Other tests may take theirs meanwhile.
  const size_t Huge = (size_t(4) << 30) + 4096;
  if (After > 3 * Huge) {
    OK(cudaMalloc(&Blocks[0], Huge));
    OK(cudaMemset2D(Blocks[0], Huge / 4, 9, 8, 4));
    OK(cudaMemcpy(Blocks[0] + Huge - 8, Blocks[0] + Huge / 4 * 3, 8, cudaMemcpyDeviceToDevice));
    EXPECT(fetch(Blocks[0] + Huge - 1), 9);
    OK(cudaFree(Blocks[0]));
  }
}

static void pools() {
  cudaStream_t Stream;
  cudaMemPool_t Pool;
  Gate Held;
  void *First, *Second;
  unsigned long long Bytes;
  cudaStreamCreate(&Stream);
  cudaDeviceGetDefaultMemPool(&Pool, 0);
  // A stream gets its own freed block back, though the free has yet to happen.
  OK(cudaMallocAsync(&First, 8 << 20, Stream));
  Held.hold(Stream);
  OK(cudaFreeAsync(First, Stream));
  OK(cudaMallocAsync(&Second, 8 << 20, Stream));
  EXPECT(Second, First);
  OK(cudaFreeAsync(Second, Stream));
  Held.Open = true;
  OK(cudaStreamSynchronize(Stream));
  cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrReservedMemCurrent, &Bytes);
  EXPECT(Bytes, 0);
  cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrUsedMemHigh, &Bytes);
  EXPECT(Bytes, 8 << 20);
  Bytes = ~0ULL;
  cudaMemPoolSetAttribute(Pool, cudaMemPoolAttrReleaseThreshold, &Bytes);
  OK(cudaMallocAsync(&First, 8 << 20, Stream));
  OK(cudaFreeAsync(First, Stream));
  OK(cudaStreamSynchronize(Stream));
  cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrReservedMemCurrent, &Bytes);
  EXPECT(Bytes >= 8 << 20, true);
  OK(cudaMemPoolTrimTo(Pool, 0));
  cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrReservedMemCurrent, &Bytes);
  EXPECT(Bytes, 0);

  // What a pool keeps makes way when memory runs out.
  OK(cudaMallocAsync(&First, 8 << 20, Stream));
  OK(cudaFree(First));
  EXPECT(cudaMalloc(&First, size_t(1) << 50), cudaErrorMemoryAllocation);
  cudaGetLastError();
  cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrReservedMemCurrent, &Bytes);
  EXPECT(Bytes, 0);
}

static void streams() {
  int *Digits = zeroed<int>(2);
  cudaStream_t Blocking, Many[40];
  cudaEvent_t Event;
  Gate Held;
  cudaStreamCreate(&Blocking);
  cudaEventCreate(&Event);
  append<<<1, 1>>>(Digits + 1, 0);
  cudaDeviceSynchronize();

  // Calls that move nothing to or from the host return while the default stream is held up.
  Held.hold(nullptr);
  OK(cudaMemset(Digits, 0, 4));
  OK(cudaMemcpy(Digits + 1, Digits, 4, cudaMemcpyDeviceToDevice));
  EXPECT(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT(cudaStreamQuery(Blocking), cudaErrorNotReady);
  Held.Open = true;
  OK(cudaDeviceSynchronize());
  Held.hold(Blocking);
  EXPECT(cudaStreamQuery(nullptr), cudaErrorNotReady);

  // A chain of events through more streams than there are cores.
  cudaEventRecord(Event, Blocking);
  for (int I = 0; I < 40; ++I) {
    cudaStreamCreateWithPriority(&Many[I], cudaStreamNonBlocking, -(I % 3));
    cudaStreamWaitEvent(Many[I], Event);
    if (I % 5 == 0)
      append<<<1, 1, 0, Many[I]>>>(Digits, I / 5 + 1);
    cudaEventRecord(Event, Many[I]);
    OK(cudaStreamDestroy(Many[I]));
  }
  EXPECT(cudaEventQuery(Event), cudaErrorNotReady);
  Held.Open = true;
  OK(cudaEventSynchronize(Event));
  EXPECT(fetch(Digits), 12345678);

  EXPECT(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventRecord(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventCreateWithFlags(&Event, cudaEventInterprocess), cudaErrorInvalidValue);
  EXPECT(cudaDeviceSetLimit(cudaLimit(99), 1), cudaErrorInvalidValue);
  EXPECT(cudaDeviceEnablePeerAccess(0, 0), cudaErrorInvalidDevice);
  // A GPU's runtime may crash or hang on these.
  EXPECT(cudaStreamSynchronize(Many[0]), cudaErrorInvalidResourceHandle);
  EXPECT(cudaStreamDestroy(Many[0]), cudaErrorInvalidResourceHandle);
  append<<<1, 1, 0, Many[0]>>>(Digits, 0);
  EXPECT(cudaGetLastError(), cudaErrorInvalidResourceHandle);
  cudaError_t InCallback = cudaSuccess;
  cudaLaunchHostFunc(
      Blocking, [](void *Status) { *(cudaError_t *)Status = cudaDeviceSynchronize(); },
      &InCallback);
  OK(cudaStreamSynchronize(Blocking));
  EXPECT(InCallback, cudaErrorNotPermitted);
  cudaGetLastError();
}

static void launches() {
  int *Values = zeroed<int>(4), Digit = 7, PerProcessor, Processors;
  void *Arguments[] = {&Values, &Digit};
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&PerProcessor, append, 1024, 0);
  cudaDeviceGetAttribute(&Processors, cudaDevAttrMultiProcessorCount, 0);
  EXPECT(cudaLaunchCooperativeKernel(append, PerProcessor * Processors + 1, 1024, Arguments),
         cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();

  useDeviceRuntime<<<1, 1>>>(Values, Values + 1, Values + 2);
  countDown<<<1, 1>>>(Values + 3, 20000);
  OK(cudaDeviceSynchronize());
  OK(cudaGetLastError());
  EXPECT(fetch(Values + 1), 12);
  EXPECT(fetch(Values + 2), true);
  EXPECT(fetch(Values + 3), 20001);
}

static void faultAndReset() {
  cudaStream_t Stream;
  cudaError_t Told = cudaSuccess;
  char One = 1;
  Gate Held;
  cudaStreamCreate(&Stream);
  cudaMemcpyToSymbol(Large, &One, 1, sizeof Large - 1);
  require<<<1, 1>>>(true);
  Held.hold(Stream);
  require<<<1, 1, 0, Stream>>>(false);
  cudaStreamAddCallback(
      Stream, [](cudaStream_t, cudaError_t Status, void *To) { *(cudaError_t *)To = Status; },
      &Told, 0);
  OK(cudaGetLastError());
  Held.Open = true;
  EXPECT(cudaStreamSynchronize(Stream), cudaErrorAssert);
  EXPECT(cudaGetLastError(), cudaErrorAssert);
  EXPECT(cudaGetLastError(), cudaSuccess);
  EXPECT(cudaStreamCreate(&Stream), cudaErrorAssert);
  OK(cudaDeviceReset());
  EXPECT(Told, cudaErrorAssert);
  EXPECT(cudaGetLastError(), cudaSuccess);
  OK(cudaMemcpyFromSymbol(&One, Large, 1, sizeof Large - 1));
  EXPECT(One, 0);
}

// Nothing from before a reset can harm what comes after it.
static void leftOverFromReset() {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<float>();
  cudaStream_t Stream;
  cudaArray_t Array;
  void *Successor;
  OK(cudaMallocArray(&Array, &Format, 64));
  OK(cudaStreamCreate(&Stream));
  OK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&Successor, 64 * sizeof(float)));
  EXPECT(cudaFreeArray(Array), cudaErrorInvalidValue);
  OK(cudaFree(Successor));
  cudaGetLastError();
}

// As on a GPU, the child of a process that has used the device cannot.
static void afterFork() {
  int *Digits = zeroed<int>(), Status = -1;
  if (!fork()) {
    cudaDeviceReset();
    append<<<1, 1>>>(Digits, 1);
    _exit(cudaGetLastError() != cudaErrorInitializationError);
  }
  wait(&Status);
  EXPECT(Status, 0);
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  copyDirections();
  largeTransfers();
  allocations();
  pools();
  streams();
  launches();
  faultAndReset();
  leftOverFromReset();
  afterFork();
  return finish();
}
