// RUN: rm -rf %t && mkdir -p "%t/my include" %t/kept && cd %t && cp %s a.cu
// RUN: echo '#define ANSWER 42' > "my include/answer.h"
// RUN: export NVCC_APPEND_FLAGS='"-Imy include" -DGREETING=\"hello,world\" -arch=sm_70 -Ofc=max'

// The translation is the same every time, and builds without the user's flags.
// RUN: %unwarp --translate -Xcompiler -march=native a.cu -o a.cpp
// RUN: %unwarp -c -Xcompiler -march=native a.cu --keep --keep-dir kept -MMD -MP && cmp a.cpp kept/a.cu.cpp
// RUN: unset NVCC_APPEND_FLAGS
// RUN: c++ $(%unwarp --cflags) -Wall -Werror a.cpp $(%unwarp --libs) -o by_hand
// RUN: ./by_hand | FileCheck %s
// CHECK: hello,world 42 700

// RUN: FileCheck %s --check-prefix=RULE --input-file=a.d --implicit-check-not=cstdio
// RULE:      a.o : a.cu \
// RULE-NEXT:   my\ include/answer.h{{$}}
// RULE:      {{^}}my\ include/answer.h:

// RUN: %unwarp -M a.cu "-Imy include" -DGREETING=0 -MT target | FileCheck %s --check-prefix=ALL
// ALL: target : a.cu
// ALL: cstdio

// RUN: %unwarp -E a.cu "-Imy include" -DGREETING=0 | grep -F 'printf("%%s %%d %%d\n", 0, 42,'

// RUN: %unwarp -dlink a.o -o link.o && %unwarp -r a.o link.o -o both.o
// RUN: %unwarp -ccbin gcc both.o -run | FileCheck %s

#include "answer.h"
#include <cstdio>

__global__ void greet() {
#ifndef __CUDA_ARCH__
  const int arch = 0;
#else
  const int arch = __CUDA_ARCH__;
#endif
  printf("%s %d %d\n", GREETING, ANSWER, arch);
}

int main() {
  greet<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
