// 16 host threads make 100,000 launches, copies and frees in every kind of stream.

#include "expect.h"

#include <atomic>
#include <malloc.h>
#include <thread>
#include <vector>

constexpr int Threads = 16, Rounds = 700, Count = 64;

// The sanitizers replace malloc, and keep their own count.
extern "C" __attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes();

__global__ void add(int *Values, int Amount) { Values[blockIdx.x * 16 + threadIdx.x] += Amount; }

static std::atomic<int> Wrong, Callbacks;

static void check(cudaError_t Status) { Wrong += Status != cudaSuccess; }

// Nine calls that put work on a stream or free memory.
static void oneRound(int Round, cudaStream_t Stream, cudaStream_t Other, cudaEvent_t Event,
                     int *Pinned) {
  int Host[Count] = {Round}, *Device;
  size_t Bytes = sizeof Host << Round % 7;
  check(Round % 2 ? cudaMalloc(&Device, Bytes) : cudaMallocAsync(&Device, Bytes, Stream));
  check(cudaMemsetAsync(Device, 0, Bytes, Stream));
  check(cudaMemcpyAsync(Device, Host, sizeof Host, cudaMemcpyHostToDevice, Stream));
  add<<<Count / 16, 16, 0, Stream>>>(Device, 1);
  add<<<Count / 16, 16, 0, Stream>>>(Device, 20);
  check(cudaEventRecord(Event, Stream));
  check(cudaStreamWaitEvent(Other, Event));
  add<<<Count / 16, 16, 0, Other>>>(Device, 300);
  add<<<Count / 16, 16, 0, Other>>>(Device, 4000);
  check(cudaMemcpyAsync(Pinned, Device, sizeof Host, cudaMemcpyDeviceToHost, Other));
  check(cudaLaunchHostFunc(Other, [](void *) { ++Callbacks; }, nullptr));
  check(Round % 4 == 1 ? cudaFree(Device) : cudaFreeAsync(Device, Other));
  check(cudaStreamSynchronize(Other));
  Wrong += Pinned[0] != Round + 4321 || Pinned[Count - 1] != 4321;
}

static void replay(cudaStream_t Stream, int *Pinned) {
  cudaGraph_t Graph;
  cudaGraphExec_t Exec;
  *Pinned = 0;
  check(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeThreadLocal));
  append<<<1, 1, 0, Stream>>>(Pinned, 7);
  check(cudaStreamEndCapture(Stream, &Graph));
  check(cudaGraphInstantiate(&Exec, Graph));
  check(cudaGraphDestroy(Graph));
  for (int I = 0; I < 2; ++I)
    check(cudaGraphLaunch(Exec, Stream));
  check(cudaGraphExecDestroy(Exec));
  check(cudaStreamSynchronize(Stream));
  Wrong += *Pinned != 77;
}

static void work(int Thread, int Times) {
  cudaStream_t Own, Other;
  cudaEvent_t Event;
  int *Pinned;
  check(cudaStreamCreate(&Own));
  check(cudaStreamCreateWithPriority(&Other, cudaStreamNonBlocking, -(Thread % 3)));
  check(cudaEventCreate(&Event));
  check(cudaMallocHost(&Pinned, Count * sizeof(int)));
  cudaStream_t Kinds[] = {nullptr, cudaStreamPerThread, Own};
  for (int Round = 0; Round < Times; ++Round)
    oneRound(Round, Kinds[(Thread + Round / 50) % 3], Other, Event, Pinned);
  replay(Other, Pinned);
  check(cudaStreamDestroy(Own));
  check(cudaStreamDestroy(Other));
  check(cudaEventDestroy(Event));
  check(cudaFreeHost(Pinned));
  check(cudaGetLastError());
}

// Returns how much is allocated afterwards.
static size_t runAll(int Times) {
  std::vector<std::thread> Team;
  for (int Thread = 0; Thread < Threads; ++Thread)
    Team.emplace_back(work, Thread, Times);
  for (std::thread &Member : Team)
    Member.join();
  OK(cudaDeviceSynchronize());
  return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                 : mallinfo2().uordblks;
}

int main() {
  size_t FreeBefore, FreeAfter, Total;
  cudaMemGetInfo(&FreeBefore, &Total);
  size_t Before = runAll(Rounds / 10), After = runAll(Rounds);
  cudaMemGetInfo(&FreeAfter, &Total);
  EXPECT(Wrong, 0);
  EXPECT(Callbacks, Threads * (Rounds + Rounds / 10));
  EXPECT(FreeAfter, FreeBefore);
  // Three bytes lost in each call would show.
  EXPECT(After < Before + 256 * 1024, true);
  return finish();
}
