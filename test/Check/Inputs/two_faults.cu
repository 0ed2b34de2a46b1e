#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

template <class T> __global__ void overrun(T *data) { data[1] = 0; }
__global__ void race(int *data) { *data = threadIdx.x; }

void faults() {
  int *data;
  cudaMalloc(&data, 4);
  overrun<<<1, 1>>>(data);
  race<<<1, 2>>>(data);
}

int main(int count, char **arguments) {
  int status = 0;
  if (count == 1) {
    faults();
  } else if (arguments[1][0] == 'e') {
    return cudaSetDevice(99) != cudaSuccess ? 3 : 0;
  } else if (fork() == 0) {
    faults();
    _exit(0);
  }
  wait(&status);
  printf("done, child %d\n", WEXITSTATUS(status));
}
