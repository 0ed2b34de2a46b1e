// The C++ files of a program use the libraries' headers at the program's own standard.
// RUN: c++ -std=c++11 -Wall -Wextra -Werror -I %src/runtime/include %s $(%unwarp --libs) -o %t && %t | FileCheck %s
// RUN: c++ -std=c++14 -Wall -Wextra -Werror -I %src/runtime/include -fsyntax-only %s
// RUN: %if clang++-22 %{ clang++-22 -std=c++11 -Wall -Werror -I %src/runtime/include -fsyntax-only %s %}
// RUN: headers=$(printf -- "-include %%s.h " cuda cuda_runtime cublas_v2 cufft curand cusparse)
// RUN: c++ -std=c++98 -Wall -Wextra -Werror -I %src/runtime/include -fsyntax-only -x c++ /dev/null $headers
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <cufftXt.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <stdio.h>

int main() {
  // CHECK: 0.5, 1.17549e-38
  printf("%g, %g\n", __half2float(__float2half(0.5f)), CUDART_TWO_TO_M126_F);
}
