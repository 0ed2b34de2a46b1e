// Interprocess events order two processes' streams; small neighbouring allocations are shared apart; misuse is refused.
// flags: -lcuda
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATUS(call) printf("%d %s\n", (int)(call), #call), fflush(stdout), cudaGetLastError()

struct Handles {
    cudaIpcMemHandle_t first, second, inner;
    cudaIpcEventHandle_t event;
};

static int fetch(const int *device) {
    int value = -1;
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static void slowly_fill(int *device, int byte, cudaEvent_t done) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaLaunchHostFunc(stream, [](void *) { usleep(200000); }, nullptr);
    cudaMemsetAsync(device, byte, 4, stream);
    cudaEventRecord(done, stream);
}

static int child(int in, int out) {
    Handles handles;
    if (read(in, &handles, sizeof handles) != sizeof handles) return 2;
    const unsigned lazy = cudaIpcMemLazyEnablePeerAccess;
    int *first, *second, *again, *inner;
    cudaEvent_t event;
    char turn = 0;
    STATUS(cudaIpcOpenMemHandle((void **)&first, handles.first, 2));
    STATUS(cudaIpcOpenMemHandle((void **)&first, cudaIpcMemHandle_t{}, lazy));
    STATUS(cudaIpcOpenEventHandle(&event, cudaIpcEventHandle_t{}));
    STATUS(cudaIpcOpenMemHandle((void **)&first, handles.first, lazy));
    STATUS(cudaIpcOpenMemHandle((void **)&second, handles.second, lazy));
    STATUS(cudaIpcOpenMemHandle((void **)&again, handles.first, lazy));
    STATUS(cudaIpcOpenMemHandle((void **)&inner, handles.inner, lazy));
    STATUS(again == first);
    STATUS(inner == second);
    STATUS(fetch(first));
    STATUS(fetch(second));
    cudaPointerAttributes attributes;
    STATUS((cudaPointerGetAttributes(&attributes, second + 1), attributes.type));
    STATUS(cudaIpcGetMemHandle(&handles.inner, first));
    STATUS(cudaIpcCloseMemHandle(again));
    STATUS(fetch(first));
    STATUS(cudaIpcOpenEventHandle(&event, handles.event));
    STATUS(cudaEventQuery(event));
    if (write(out, &turn, 1) != 1 || read(in, &turn, 1) != 1) return 3;
    STATUS(cudaStreamWaitEvent(0, event, 0));
    STATUS(fetch(first));
    slowly_fill(second, 4, event);
    if (write(out, &turn, 1) != 1 || read(in, &turn, 1) != 1) return 4;
    STATUS(cudaEventDestroy(event));
    STATUS(cuIpcCloseMemHandle((CUdeviceptr)first));
    STATUS(cudaIpcCloseMemHandle(first));
    return 0;
}

int main() {
    int down[2], up[2], result;
    if (pipe(down) || pipe(up)) return 1;
    if (fork() == 0) return close(down[1]), close(up[0]), child(down[0], up[1]);
    close(down[0]), close(up[1]);
    int *first, *second, *managed, *pinned, *pooled, *opened;
    cudaMalloc(&first, 100), cudaMalloc(&second, 100), cudaMallocManaged(&managed, 100), cudaMallocHost(&pinned, 100);
    cudaMallocAsync(&pooled, 100, 0);
    cudaMemset(first, 1, 100), cudaMemset(second, 2, 100), cudaDeviceSynchronize();
    cudaEvent_t event, local;
    cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming), cudaEventCreate(&local);
    Handles handles = {};
    char turn = 0;
    STATUS(cudaIpcGetMemHandle(&handles.first, &result));
    STATUS(cudaIpcGetMemHandle(&handles.first, managed));
    STATUS(cudaIpcGetMemHandle(&handles.first, pinned));
    STATUS(cudaIpcGetMemHandle(&handles.first, pooled));
    STATUS(cudaIpcGetEventHandle(&handles.event, local));
    STATUS(cudaIpcGetMemHandle(&handles.first, first));
    STATUS(cuIpcGetMemHandle((CUipcMemHandle *)&handles.second, (CUdeviceptr)second));
    STATUS(cudaIpcGetMemHandle(&handles.inner, second + 4));
    STATUS(cudaIpcGetEventHandle(&handles.event, event));
    STATUS(cudaIpcOpenMemHandle((void **)&opened, handles.first, cudaIpcMemLazyEnablePeerAccess));
    STATUS(cudaIpcOpenEventHandle(&local, handles.event));
    STATUS(cudaIpcCloseMemHandle(managed));
    if (write(down[1], &handles, sizeof handles) != sizeof handles || read(up[0], &turn, 1) != 1) return 1;
    slowly_fill(first, 3, event);
    if (write(down[1], &turn, 1) != 1 || read(up[0], &turn, 1) != 1) return 1;
    STATUS(cudaEventSynchronize(event));
    STATUS(fetch(second));
    if (write(down[1], &turn, 1) != 1) return 1;
    wait(&result);
    STATUS(result);
    STATUS(cudaFree(first));
    STATUS(fetch(second));
    return 0;
}
