// The _rn intrinsics round on their own under Clang too, while plain operators still fuse.
// REQUIRES: cpu-fma, clang++-22
// RUN: %unwarp -ccbin clang++-22 %s -o %t && %t | grep -x "0 0 1"
#include <cstdio>

__global__ void residue(float A, float B, float C, float Sum) {
  printf("%d %d %d\n", __fadd_rn(__fmul_rn(A, A), Sum) != 0, __fmul_rn(B, B) + Sum != 0,
         C * C + Sum != 0);
}

int main(int Count, char **) {
  const float Root = Count + 0x1p-13f;
  residue<<<1, 1>>>(Root, Root, Root, -1 - 0x1p-12f);
  cudaDeviceSynchronize();
}
