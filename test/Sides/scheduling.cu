// On fibers, warps keep in lock-step through volatile accesses, and loops that wait let others run.
// RUN: %unwarp -Ofc=max --lowering=fibers -Xcompiler -Wall,-Werror %s -o %t && timeout 60 %t | FileCheck %s
// RUN: %unwarp --translate --lowering=fibers %s -o %t.cpp && FileCheck %s --check-prefix TEXT < %t.cpp
// clang-format off
template <class T> __device__ void scan(volatile T *cells, int lane) {
  for (int step = 1; step < 32; step *= 2)
    if (lane >= step) cells[lane] += cells[lane - step];
}

__global__ void lockStep() {
  __shared__ int cells[32];
  volatile int *view = cells;
  const int lane = threadIdx.x;
  view[lane] = 1;
  scan(view, lane);
  // The lanes that skip a statement must not run ahead of those that take it.
  if (lane < 16) view[lane] = view[31 - lane];
  int step = 0;
  do view[lane] = view[(lane + 1) % 32]; while (++step < 2);
  if (lane == 31) printf("%d %d\n", view[0], view[29]);
}

__device__ int flags[3];
__global__ void waits() {
  if (threadIdx.x == 0) {
    while (const int missing = 1 - flags[0]) __threadfence();
    for (;;) { if (flags[1]) break; __threadfence(); }
    do __threadfence(); while (!flags[2]);
    printf("released\n");
  } else if (threadIdx.x == 32) {
    flags[0] = flags[1] = flags[2] = 1;
  }
}

// Neither loop waits, so launches of this kernel stay on the calling thread.
__global__ void counts(int *bins, int n) {
  for (int i = 0; i < n; ++i) bins[1] = atomicAdd(bins, 1);
  while (n-- > 0) atomicAdd(bins, 1);
}
// TEXT: .Name = "waits", {{.*}} .MayWait = true
// TEXT: .Name = "counts",
// TEXT-NOT: MayWait

int main() {
  lockStep<<<1, 32>>>(); // CHECK: 30 32
  waits<<<1, 64>>>();    // CHECK: released
  return cudaDeviceSynchronize();
}
