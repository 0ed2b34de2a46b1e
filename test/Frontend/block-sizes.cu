// Block sizes are guessed from launch sites, through variables, fields, parameters and pointers.
// RUN: %unwarp --translate -Minfo=all %s -o %t.cpp 2>&1 | grep -E 'remark|note' | FileCheck %s
// clang-format off
template <int> __global__ void k(int *out) { out[threadIdx.y * blockDim.x + threadIdx.x] = 1; }

int global = 48;
void launch(void (*kernel)(int *), int threads) { kernel<<<1, threads * 2>>>(nullptr); }

struct Made {
  Made(const dim3 &block) : block(block) {}
  dim3 block;
};
struct Listed {
  int blocks, threads;
};
template <class Kernel> void wrapped(Kernel kernel, const Made &shape) { kernel<<<1, shape.block>>>(nullptr); }
void listed(void (*kernel)(int *), Listed shape) { wrapped(kernel, dim3(shape.threads)); }

int main(int argc, char **) {
  k<1><<<1, global>>>(nullptr);
  // CHECK: kernel 'k<1>'
  // CHECK: blocks of 48
  dim3 block;
  block.x = 24;
  block.y = 3;
  k<2><<<1, block>>>(nullptr);
  // CHECK: kernel 'k<2>'
  // CHECK: blocks of 24 x 3
  launch(k<3>, min(argc, 40));
  // CHECK: kernel 'k<3>'
  // CHECK: blocks of 80

  // Kernels that share a wrapper keep their own sizes.
  const Made first = {dim3(16, 4)};
  wrapped(k<4>, first);
  // CHECK: kernel 'k<4>'
  // CHECK: blocks of 16 x 4
  listed(k<5>, {1, 96});
  // CHECK: kernel 'k<5>'
  // CHECK: blocks of 96
  listed(k<6>, {2, 160});
  // CHECK: kernel 'k<6>'
  // CHECK: blocks of 160
  cudaLaunchCooperativeKernel((void *)k<7>, 1, 192, nullptr);
  // CHECK: kernel 'k<7>'
  // CHECK: blocks of 192
}
