// Block sizes are guessed from launch sites, through variables, fields, parameters and pointers.
// RUN: %unwarp --translate -Minfo=all %s -o %t.cpp 2>&1 | grep -E 'remark|note' | FileCheck %s
// clang-format off
template <int> __global__ void k(int *out) { out[threadIdx.y * blockDim.x + threadIdx.x] = 1; }

int global = 48;
void launch(void (*kernel)(int *), int threads) { kernel<<<1, threads * 2>>>(nullptr); }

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
}
