// Constant arguments are read where the launch has put them, at their types' own alignment.
// RUN: %unwarp --check %s -o %t && %t

__device__ unsigned sum(uint3 parts) { return parts.x + parts.y + parts.z; }

__global__ void many(unsigned *out, const uint3 a, const uint3 b, const uint3 c, const uint3 d, const uint3 e) {
  *out = sum(a) + sum(b) + sum(c) + sum(d) + sum(e) + d.z + e.z;
}

int main() {
  unsigned *out;
  cudaMallocManaged(&out, sizeof *out);
  struct alignas(8) {
    uint3 first{1, 2, 3}, second{1, 2, 3};
  } both;
  void *arguments[] = {&out, &both.first, &both.second, &both.first, &both.second, &both.first};
  cudaLaunchKernel((void *)many, 1, 1, arguments);
  return cudaDeviceSynchronize() || *out != 36;
}
