// PTX is found wherever device code stands, and the host's assembly is left alone.
// RUN: %unwarp -Ofc=max --extended-lambda -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
#include <cstdio>

int renamed() asm("other_name");
int renamed() { return 1; }

__host__ __device__ int twice(int X) {
#ifdef __CUDA_ARCH__
  asm("shl.b32 %0, %0, 1;" : "+r"(X));
#else
  asm("addl %0, %0" : "+r"(X));
#endif
  return X;
}

struct Counter {
  int Value;
  __device__ Counter() : Value{2} { asm volatile("" : "+r"(Value)); }
  __device__ void bump();
};
__device__ void Counter::bump() {
  if (Value > 0)
    __asm__ __volatile__("add.s32 %0, %0, %1;" : "+r"(Value) : "n"(-7));
  else
    asm("trap;");
}

template <class Function> __global__ void kernel(Function Square, int *Cells) {
  Counter Count;
  Count.bump();
  int *Next = Cells;
  // Each operand is evaluated once.
  asm("{ .reg .pred p; setp.lt.s32 p, %0, 5; @p add.s32 %0, %0, 40; }" : "+r"(*Next++));
  printf("%d %d %g %d %d\n", twice(4), Count.Value, Square(1.5f), Cells[0], int(Next - Cells));
  asm("exit;");
  printf("not reached\n");
}

int main() {
  int *Cells;
  cudaMallocManaged(&Cells, 8);
  Cells[0] = 2;
  const auto Square = [] __device__(float X) {
    asm("{ .reg .f32 t; mul.f32 t, %0, %0; mov.f32 %0, t; }" : "+f"(X));
    return X;
  };
  // CHECK: 8 -5 2.25 42 1
  kernel<<<1, 1>>>(Square, Cells);
  cudaDeviceSynchronize();
  int Negated = 3;
  asm("negl %0" : "+r"(Negated));
  // CHECK-NEXT: host 1 10 -3
  printf("host %d %d %d\n", renamed(), twice(5), Negated);
}
