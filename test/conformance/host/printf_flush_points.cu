// Which calls bring out the text of a kernel that has finished, and what printf makes of its formats.
#include <cstdio>
#include <cuda_runtime.h>
#include <unistd.h>

__global__ void speak(volatile int *done) {
  printf("kernel, ");
  __threadfence_system();
  *done = 1;
}
__global__ void nothing() {}
__global__ void formats(int *results, const char *none) {
  results[0] = printf("plain 100%%\n");
  results[1] = printf(none);
  results[2] = printf("%s|%p\n", none, none);
  results[3] = printf("%d\n", 1, 2, 3);
  results[4] = printf("%e %g %a %#x %o %+i %5s|\n", 1e10, 1e-5, 0.5, 255, 8, 3, "ab");
}

static volatile int *done;
static cudaStream_t stream, other;

template <class Call> static void after(const char *label, Call call) {
  *done = 0;
  speak<<<1, 1, 0, stream>>>(done);
  while (!*done) usleep(100);
  usleep(5000);
  call();
  printf("host, ");
  cudaDeviceSynchronize();
  printf("%s\n", label);
}
#define AFTER(...) after(#__VA_ARGS__, [&] { __VA_ARGS__; })

int main() {
  int *device, *pinned, *managed, *spare, *results, host = 0;
  cudaEvent_t event, earlier;
  cudaMallocHost((int **)&done, 4);
  cudaMallocHost(&pinned, 8);
  cudaMalloc(&device, 8);
  cudaMalloc(&spare, 8);
  cudaMallocManaged(&managed, 8);
  cudaStreamCreate(&stream);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&earlier);
  nothing<<<1, 1>>>();
  cudaEventRecord(earlier);
  cudaDeviceSynchronize();

  AFTER();
  AFTER(nothing<<<1, 1, 0, stream>>>());
  AFTER(nothing<<<1, 1>>>());
  AFTER(cudaGetLastError());
  AFTER(cudaStreamSynchronize(stream));
  AFTER(cudaStreamSynchronize(other));
  AFTER(cudaStreamSynchronize(0));
  AFTER(cudaStreamQuery(stream));
  AFTER(cudaEventRecord(event, stream));
  AFTER(cudaEventRecord(event, stream); cudaEventSynchronize(event));
  AFTER(cudaEventRecord(event, stream); while (cudaEventQuery(event)));
  AFTER(cudaEventSynchronize(earlier));
  AFTER(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost));
  AFTER(cudaMemcpy(pinned, device, 4, cudaMemcpyDeviceToHost));
  AFTER(cudaMemcpy(device, &host, 4, cudaMemcpyHostToDevice));
  AFTER(cudaMemcpy(device, pinned, 4, cudaMemcpyHostToDevice));
  AFTER(cudaMemcpy(device, device + 1, 4, cudaMemcpyDeviceToDevice));
  AFTER(cudaMemcpy(&host, managed, 4, cudaMemcpyDefault));
  AFTER(cudaMemcpyAsync(&host, device, 4, cudaMemcpyDeviceToHost, stream));
  AFTER(cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream));
  AFTER(cudaMemcpyAsync(device, &host, 4, cudaMemcpyHostToDevice, stream));
  AFTER(cudaMemset(device, 0, 4));
  AFTER(cudaMemset(pinned, 0, 4));
  AFTER(cudaFree(spare));
  AFTER(cudaMalloc(&spare, 8));
  AFTER(cudaFree(nullptr));
  AFTER(cudaFree(managed));
  AFTER(cudaFreeHost(pinned));
  AFTER(cudaStreamDestroy(other));
  AFTER(cudaLaunchHostFunc(stream, [](void *) { printf("function, "); *done = 2; }, nullptr); while (*done != 2));
  AFTER(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) { printf("callback, "); *done = 2; }, nullptr, 0); while (*done != 2));

  cudaMallocManaged(&results, 5 * sizeof(int));
  formats<<<1, 1>>>(results, nullptr);
  cudaDeviceSynchronize();
  for (int i = 0; i < 5; ++i) printf("%d%c", results[i], i < 4 ? ' ' : '\n');

  speak<<<1, 1>>>(done);
  cudaDeviceReset();
  printf("after the reset\n");
}
