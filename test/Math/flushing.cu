// Under --use_fast_math, every way flushes constants and results, and leaves nothing of that to the
// next kernel.
// RUN: %unwarp --use_fast_math -Ofc=mid %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: %unwarp --use_fast_math --lowering=fibers %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: %unwarp --use_fast_math --translate %s -o - | FileCheck %s --check-prefix=TEXT
// Only the first kernel leaves flushing to the CPU.
// TEXT: lanes::flushing<
// TEXT: namespace unwarp_doubles
// TEXT-NOT: lanes::flushing<
#include <cstdio>

__global__ void floats(float *Out, float Tiny, float Huge, float Subnormal) {
  float Small = 1e-30f;
  __syncthreads();
  Out[0] = Small * 1e-10f;
  Out[1] = Tiny * 0.5;
  Out[2] = Huge / (2 * Huge);
  Out[3] = nextafterf(0, Tiny);
  Out[4] = __tanhf(Subnormal);
  Out[5] = tanhf(Subnormal);
}

__global__ void doubles(double *Out, double Tiny) {
  __syncthreads();
  *Out = Tiny / 4;
}

int main() {
  float *Floats;
  double *Double;
  cudaMallocManaged(&Floats, 6 * sizeof(float));
  cudaMallocManaged(&Double, sizeof(double));
  floats<<<1, 64>>>(Floats, 0x1p-126f, 0x1p126f, 0x1p-130f);
  doubles<<<1, 64>>>(Double, 0x1p-1022);
  cudaDeviceSynchronize();
  // CHECK: 0x0p+0 0x0p+0 0x0p+0 0x1p-126 0x0.4p-1022
  printf("%a %a %a %a %a\n", Floats[0], Floats[1], Floats[2], Floats[3], *Double);
  // CHECK-NEXT: 0x1p-130 0x1p-130
  printf("%a %a\n", Floats[4], Floats[5]);
}
