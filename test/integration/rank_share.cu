// A rank among many starts no more workers than its share of the machine, unless it is told to.

// RUN: %unwarp %s -o %t
// RUN: export OMPI_COMM_WORLD_LOCAL_SIZE=100000
// RUN: %t | grep -x "threads: 1"
// RUN: OMP_NUM_THREADS=3 %t | grep -x "threads: 3"

#include <cstdio>
#include <cstdlib>
#include <dirent.h>

__global__ void churn(unsigned *values) {
  unsigned &value = values[blockIdx.x];
  for (int round = 0; round < 100000; ++round)
    value = value * 2654435761u + round;
}

int main() {
  unsigned *values;
  cudaMalloc(&values, 64 * sizeof *values);
  churn<<<64, 1>>>(values);
  cudaDeviceSynchronize();

  dirent **entries;
  const int dotEntries = 2;
  printf("threads: %d\n", scandir("/proc/self/task", &entries, nullptr, nullptr) - dotEntries);
}
