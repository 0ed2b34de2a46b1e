// A verdict names what takes time, at its line and by the name that the user wrote.
// RUN: %unwarp -fsyntax-only -march=x86-64-v3 -Minfo=all %s 2>&1 | FileCheck %s --implicit-check-not=unwarp::
#include <cassert>
#include <cstdio>

// CHECK: 'lookUp' optimized: 1 of 1 loops vectorizable; slowed by gather (line [[@LINE+2]]){{$}}
__global__ void lookUp(float *out, const float *table, const int *index) {
  out[threadIdx.x] = table[index[threadIdx.x]];
}

// CHECK: 'pairs' optimized: {{.*}} vectorizable{{$}}
__global__ void pairs(float *out, const float *in) {
  assert(in[threadIdx.x] >= 0);
  out[threadIdx.x] = in[threadIdx.x ^ 1] + in[threadIdx.x / 2 + 64];
}

// CHECK: 'tally' optimized: runs in scalar loops, 0 of 1 loops vectorizable;
// CHECK-SAME: slowed by scalar-loop (lines [[@LINE+3]], [[@LINE+4]]), contended-atomic (line [[@LINE+3]])
// CHECK: costs.cu:[[@LINE+3]]:3: note: scalar loop: {{.*}} is called one lane at a time
__global__ void tally(int *best) {
  atomicMax(best + threadIdx.x, 1);
  printf("%u\n", threadIdx.x);
}

void launch() { pairs<<<1, 64>>>(nullptr, nullptr); }
