// What --dump-ir prints reads back as the same tree, after every pass.
// RUN: %unwarp -fsyntax-only %s --dump-ir=all 2> %t.uir
// RUN: %opt %t.uir > %t.again
// RUN: diff <(sed 's| *//.*||; /^$/d' %t.uir) <(sed 's| *//.*||; /^$/d' %t.again)
// RUN: FileCheck %s < %t.uir
// CHECK: // After import:
// CHECK-NEXT: kernel "mixed" phase=thread
// CHECK: // After relax-shared:
// CHECK: atomic.add.in_block
// CHECK: // After schedule:
// CHECK-NEXT: kernel "mixed" phase=block

// RUN: %unwarp -fsyntax-only %s --dump-ir=schedule --disable-pass=relax-shared --time-passes 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WITHOUT --implicit-check-not=in_block --implicit-check-not=relax-shared
// WITHOUT: // After schedule:
// WITHOUT: Time in each pass
// WITHOUT: {{ }}simplify

// RUN: not %unwarp -fsyntax-only %s --disable-pass=schedule 2>&1 | FileCheck %s --check-prefix=REQUIRED
// REQUIRED: error: the pass 'schedule' is not optional
// RUN: not %unwarp -fsyntax-only %s --dump-ir=nothing 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no pass 'nothing'

__device__ float scale;

__global__ void mixed(float4 *points, int n, int *counts) {
  __shared__ int count;
  constexpr short table[] = {-1, 34, 92};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = i; k < n; k += 64)
    points[k].y = fminf(sinf(points[k].x) * scale + 1e-40f, INFINITY) - table[k % 3] * 0.1;
  atomicAdd(&count, __shfl_xor_sync(~0u, i, 1));
  if (__syncthreads_or(i == n))
    printf("\"%d\"\\\n", *(volatile int *)counts >> 3);
}

void launch(float4 *points, int *counts) { mixed<<<4, 64>>>(points, 100, counts); }
