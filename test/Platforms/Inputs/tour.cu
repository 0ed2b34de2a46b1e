// A little of all that depends on the host compiler or the processor.
#include <cfenv>
#include <cstdio>

struct Pair { float a, b; };
struct Large { long v[5]; };
struct Odd { signed char c[3]; };

// Calling conventions pass each of these in another way.
__global__ void arguments(Pair p, Large l, Odd o, bool b, char c, long *out) {
  *out = long(p.a + p.b) + l.v[4] + o.c[2] + b + (c == char(200));
}

__global__ void reduce(const float *__restrict__ in, float *sum) {
  __shared__ float tile[64];
  tile[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  float value = sqrtf(tile[63 - threadIdx.x]);
  for (int step = 16; step; step /= 2)
    value += __shfl_xor_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, value);
}

__global__ void arithmetic(const float *in, int *out) {
  out[0] = int(in[0] * 1e30f);
  out[1] = in[0] + 0x1p-30f == in[0];
  out[2] = 0x1p-126f / in[0] != 0;
  out[3] = make_char2(-int(in[0]), 0).x;
  out[4] = __fadd_rn(__fmul_rn(in[1], in[1]), -in[2]) == 0;
}

// Each block waits for the one before it, and reads 16 bytes that must not be torn.
__global__ void relay(ulonglong2 *slots) {
  unsigned long long x = 0, y = 0;
  while (blockIdx.x && !x)
    asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(x), "=l"(y) : "l"(slots + blockIdx.x - 1));
  asm volatile("st.volatile.v2.u64 [%0], {%1, %2};" ::"l"(slots + blockIdx.x), "l"(x + 1), "l"(y + 2));
}

template <class T> T *zeros(int count) {
  T *made;
  cudaMallocManaged(&made, count * sizeof(T));
  memset(made, 0, count * sizeof(T));
  return made;
}

int main() {
  long *total = zeros<long>(1);
  float *in = zeros<float>(256), *sum = zeros<float>(1), *few = zeros<float>(3);
  int *out = zeros<int>(5);
  ulonglong2 *slots = zeros<ulonglong2>(8);
  for (int i = 0; i < 256; ++i)
    in[i] = float(i * i);
  few[0] = 4, few[1] = 1 + 0x1p-12f, few[2] = 1 + 0x1p-11f;

  fesetround(FE_UPWARD);
  arguments<<<1, 1>>>({1, 2}, {{0, 0, 0, 0, 40}}, {{0, 0, -5}}, true, char(200), total);
  reduce<<<4, 64>>>(in, sum);
  arithmetic<<<1, 1>>>(few, out);
  relay<<<8, 1>>>(slots);
  const cudaError_t launched = cudaGetLastError();
  cudaDeviceSynchronize();
  volatile float tiny = 0x1p-126f;
  printf("%s: %ld %g, %d %d %d %d %d, %llu %llu, host %d %d\n", cudaGetErrorName(launched), *total, *sum, out[0],
         out[1], out[2], out[3], out[4], slots[7].x, slots[7].y, fegetround() == FE_UPWARD, tiny / 4 != 0);
}
