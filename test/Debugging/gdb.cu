// REQUIRES: gdb, ptrace
// RUN: %unwarp -G %s -o %t
// RUN: gdb -nx -batch -iex 'set debuginfod enabled off' \
// RUN:   -ex "break gdb.cu:$(grep -n 'STOP$' %s | cut -d: -f1) if threadIdx.x == 5 && blockIdx.x == 1" \
// RUN:   -ex run -ex 'print threadIdx' -ex 'print blockDim.x' -ex 'print mine' -ex 'print other' \
// RUN:   -ex 'print tile[2]' -ex 'print scale' -ex backtrace -ex next -ex 'print threadIdx.x' \
// RUN:   -ex continue %t | FileCheck %s
#include <cstdio>

__global__ void reverse(int *out, int scale) {
  __shared__ int tile[8];
  int mine = blockIdx.x * 100 + threadIdx.x;
  tile[threadIdx.x] = mine;
  __syncthreads();
  int other = tile[7 - threadIdx.x];
  // CHECK: Breakpoint 1, {{.*}}reverse{{.*}}gdb.cu:[[#@LINE+1]]
  out[blockIdx.x * 8 + threadIdx.x] = other * scale; // STOP
}
// CHECK: $1 = {x = 5, y = 0, z = 0}
// CHECK-NEXT: $2 = 8
// CHECK-NEXT: $3 = 105
// CHECK-NEXT: $4 = 102
// CHECK-NEXT: $5 = 102
// CHECK-NEXT: $6 = 3
// CHECK-NEXT: #0 {{.*}}reverse
// CHECK: $7 = 5
// CHECK: result 306

int main() {
  int *out;
  cudaMallocManaged(&out, 16 * sizeof(int));
  reverse<<<2, 8>>>(out, 3);
  cudaDeviceSynchronize();
  printf("result %d\n", out[13]);
}
