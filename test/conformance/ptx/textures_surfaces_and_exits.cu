// PTX's texture and surface instructions on objects, and exit from a function that a kernel calls.
#include <cstdio>

#define FETCH(text)                                                                                \
  {                                                                                                \
    float4 t;                                                                                      \
    asm(text : "=f"(t.x), "=f"(t.y), "=f"(t.z), "=f"(t.w) : "l"(image), "f"(x), "f"(y), "r"(2), "r"(1)); \
    printf("%g %g %g %g\n", t.x, t.y, t.z, t.w);                                                   \
  }

__global__ void sample(cudaTextureObject_t line, cudaTextureObject_t image, cudaSurfaceObject_t surface, float x, float y) {
  int4 v;
  asm("tex.1d.v4.s32.s32 {%0, %1, %2, %3}, [%4, {%5}];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(line), "r"(3));
  printf("%d %d\n", v.x, v.y);
  FETCH("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];")
  FETCH("tex.level.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%6, %5}], 0.0;")
  FETCH("tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%7, %8}];")
  FETCH("tld4.g.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];")
  asm volatile("{ .reg .b32 a, b; suld.b.2d.v2.b32.clamp {a, b}, [%2, {%3, 9}]; sust.b.2d.v2.b32.trap [%2, {0, 0}], {b, a};"
               "membar.gl; suld.b.2d.b32.zero {%0}, [%2, {0, 0}]; suld.b.2d.b32.zero {%1}, [%2, {0, -1}]; }"
               : "=f"(x), "=f"(y) : "l"(surface), "r"(16) : "memory");
  printf("%g %g\n", x, y);
}

__device__ void leaveIf(bool leaves) {
  if (leaves)
    asm volatile("exit;");
}

__global__ void some(int *out) {
  leaveIf(threadIdx.x % 3 == 0);
  const int left = __syncthreads_count(1);
  leaveIf(threadIdx.x == 1);
  out[threadIdx.x] = left;
}

int main() {
  int *numbers;
  cudaMallocManaged(&numbers, 64 * sizeof(int));
  float texels[64];
  for (int i = 0; i < 64; i++)
    numbers[i] = -i, texels[i] = i;
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaMallocArray(&array, &format, 4, 4, cudaArraySurfaceLoadStore | cudaArrayTextureGather);
  cudaMemcpy2DToArray(array, 0, 0, texels, 64, 64, 4, cudaMemcpyHostToDevice);

  cudaResourceDesc linear = {cudaResourceTypeLinear}, planar = {cudaResourceTypeArray};
  linear.res.linear = {numbers, cudaCreateChannelDesc<int2>(), 64 * sizeof(int)};
  planar.res.array.array = array;
  cudaTextureDesc plain = {};
  cudaTextureObject_t line, image;
  cudaSurfaceObject_t surface;
  cudaCreateTextureObject(&line, &linear, &plain, nullptr);
  cudaCreateTextureObject(&image, &planar, &plain, nullptr);
  cudaCreateSurfaceObject(&surface, &planar);
  sample<<<1, 1>>>(line, image, surface, 1.25f, 2.5f);
  some<<<1, 6>>>(numbers);
  const cudaError_t status = cudaDeviceSynchronize();
  printf("%s %d %d %d %d\n", cudaGetErrorName(status), numbers[0], numbers[1], numbers[2], numbers[3]);
}
