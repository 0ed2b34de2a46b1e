// Heat diffusion on a grid whose rows are shared among MPI ranks. After each step, neighbours swap
// their edge rows straight from device memory.
//
//   unwarp -ccbin mpicxx halo_exchange.cu -o halo_exchange
//   mpirun -n 4 ./halo_exchange
#include <cstdio>
#include <mpi.h>
#include <utility>

constexpr int Size = 128;
constexpr int Steps = 50;

// A rank's slab has `rows` rows of its own, between a halo row above and one below.
__global__ void heatTheMiddle(float *slab, int firstRow) {
  int x = threadIdx.x, y = firstRow + blockIdx.x;
  bool hot = abs(x - Size / 2) < Size / 4 && abs(y - Size / 2) < Size / 4;
  slab[(blockIdx.x + 1) * Size + x] = hot ? 100 : 0;
}

__global__ void diffuse(const float *from, float *to) {
  int x = threadIdx.x, i = (blockIdx.x + 1) * Size + x;
  if (x > 0 && x < Size - 1)
    to[i] = 0.25f * (from[i - 1] + from[i + 1] + from[i - Size] + from[i + Size]);
}

// Integer sums do not depend on their order, so any number of ranks gives the same one.
__global__ void checksum(const float *slab, int firstRow, unsigned long long *sum) {
  unsigned long long weight = firstRow + blockIdx.x + 1;
  atomicAdd(sum, weight * __float_as_uint(slab[(blockIdx.x + 1) * Size + threadIdx.x]));
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

template <class T> static T *allocateZeroed(size_t count) {
  T *memory;
  check(cudaMalloc(&memory, count * sizeof(T)));
  check(cudaMemset(memory, 0, count * sizeof(T)));
  return memory;
}

static void shiftRow(const float *row, int to, float *halo, int from) {
  MPI_Sendrecv(row, Size, MPI_FLOAT, to, 0, halo, Size, MPI_FLOAT, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  int firstRow = Size * rank / ranks;
  int rows = Size * (rank + 1) / ranks - firstRow;

  float *slab = allocateZeroed<float>((rows + 2) * Size);
  float *next = allocateZeroed<float>((rows + 2) * Size);
  heatTheMiddle<<<rows, Size>>>(slab, firstRow);
  for (int step = 0; step < Steps; ++step) {
    check(cudaDeviceSynchronize());
    shiftRow(slab + Size, above, slab + (rows + 1) * Size, below);
    shiftRow(slab + rows * Size, below, slab, above);
    diffuse<<<rows, Size>>>(slab, next);
    std::swap(slab, next);
  }

  auto *sum = allocateZeroed<unsigned long long>(1);
  checksum<<<rows, Size>>>(slab, firstRow, sum);
  check(cudaDeviceSynchronize());
  unsigned long long total = 0;
  MPI_Reduce(sum, &total, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("checksum after %d steps: %llu\n", Steps, total);

  check(cudaFree(slab));
  check(cudaFree(next));
  check(cudaFree(sum));
  MPI_Finalize();
}
