// Programs on which a plausible lowering goes wrong.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t
// RUN: %if clang++-22 %{ %unwarp -ccbin clang++-22 %s -o %t && %t %}
#include "Inputs/expect.h"

#pragma pack(push, 1)
struct Point { int x, y, z; };
struct Facet { Point normal, corner; short flags; };
#pragma pack(pop)
__global__ void packed(int *out, const Facet *facets) { out[threadIdx.x] = facets[threadIdx.x].corner.y; }

// Under `omp simd`, compilers would move both loads ahead of both stores.
__global__ void inPlace(int2 *out, const int2 *in) {
  out[threadIdx.x].x = 100;
  out[threadIdx.x].y = in[threadIdx.x].x + in[threadIdx.x].y;
}

// The last statement looks like a step, but reads a vote.
__global__ void compact(int *out, const int *in, int rounds) {
  int kept = 0;
  for (int round = 0; round < rounds; ++round) {
    int value = in[round * 32 + threadIdx.x];
    if (value >= 96)
      break;
    unsigned odd = __ballot_sync(~0u, value & 1);
    if (value & 1)
      out[kept + __popc(odd & ((1u << threadIdx.x) - 1))] = value;
    kept += __popc(odd);
  }
}

// A thread that has found its value must not load from the next entry.
__global__ void stopsInTime(int *out, int **entries) {
  int i = 0;
  for (bool found = false; *entries[i] >= 0 && !found;) {
    ++out[threadIdx.x];
    if (*entries[i] == 1)
      found = true;
    else
      ++i;
  }
}

struct Hit { bool hit, front; };
__global__ void unsetFlag(int *out, const int *in) {
  Hit result;
  result.hit = in[threadIdx.x] > 50;
  if (result.hit)
    result.front = in[threadIdx.x] & 1;
  __syncthreads();
  out[threadIdx.x] = !result.hit || result.front;
}

// The pointer gets a copy for each row, which still points into shared memory.
__global__ void walks(int *out, const int *in, int count) {
  __shared__ int cells[64];
  int t = threadIdx.y * 16 + threadIdx.x, *cursor = cells + in[3];
  cells[t] = -1;
  __syncthreads();
  if (in[t] == 20)
    for (int k = 0; k < count; ++k) {
      *cursor++ = t + k;
      out[k * 64 + t] = cells[3 + k] + in[k * 64 + t];
    }
}

// Each value has two ways back to threadIdx, and `M.E` must not be named M_E.
struct Material { unsigned E; };
#define TWICE(text) text text
__host__ __device__ unsigned mix(unsigned a, unsigned b) {
  TWICE(TWICE(TWICE(TWICE(TWICE(a += b; b += a;)))))
  return a & 255;
}
__global__ void mixes(int *out, Material M) { out[threadIdx.x] = mix(threadIdx.x, M.E); }

// Loads of whole words must see the bytes that were stored before them.
__global__ void channels(uchar4 *pixels) {
  uchar4 &own = pixels[threadIdx.x];
  own.x += 1;
  own.y = own.z + 1;
  own.z = own.x + 1;
  own.w = own.y + 1;
}

// Clang would move the load past the store.
template <class T> __global__ void take(T *out, T *from, const int *wanted) {
  T taken = out[threadIdx.x];
  if (wanted[threadIdx.x] % 2 != 0) {
    taken = from[threadIdx.x];
    from[threadIdx.x] = 0;
  }
  out[threadIdx.x] = taken;
}

template <class T> static void checkTake() {
  T *out = array<T>(64, -1);
  take<<<1, 64>>>(out, array<T>(64, 2), array(64, 1));
  expect("take", out, 64, [](int i) { return i % 2 ? 2 * i : -i; });
}

// The two arms differ only in which register they store.
__global__ void alikeArms(int *out, const int *in) {
  int kept = in[threadIdx.x] + 100;
  if (threadIdx.x % 2 != 0) {
    if (in[threadIdx.x] > 3) {
      kept = in[threadIdx.x + 1];
      out[threadIdx.x] = kept * kept;
    }
  } else if (in[threadIdx.x] > 5) {
    const int other = in[threadIdx.x + 1];
    out[threadIdx.x] = other * kept;
  }
}

// A warp's number is the same in all its lanes, whatever the shape of the block.
__global__ void eitherWarp(int *out, int chosen) {
  const int rank = threadIdx.y * blockDim.x + threadIdx.x;
  if (rank / 32 == chosen)
    out[rank] = __ballot_sync(~0u, rank % 32 < 2);
  else
    out[rank] = __ballot_sync(~0u, rank % 32 < 3);
}

int main() {
  checkTake<short>();
  checkTake<float>();
  checkTake<double>();
  int *in = array(512, 1), *out = array(512);
  Facet *facets = (Facet *)array(512);
  for (int i = 0; i < 32; ++i)
    facets[i].corner.y = i;
  packed<<<1, 32>>>(out, facets);
  expect("packed", out, 32, [](int i) { return i; });
  out = array(128, 1);
  inPlace<<<1, 64>>>((int2 *)out, (int2 *)out);
  expect("inPlace", out, 128, [](int i) { return i % 2 ? 100 + i : 100; });
  compact<<<1, 32>>>(out, in, 5);
  expect("compact", out, 48, [](int i) { return 2 * i + 1; });
  int **entries = (int **)array<long>(3);
  entries[0] = in, entries[1] = in + 1;
  stopsInTime<<<1, 32>>>(out = array(512), entries);
  expect("stopsInTime", out, 32, [](int) { return 2; });
  unsetFlag<<<1, 64>>>(out, in);
  expect("unsetFlag", out, 64, [](int i) { return i <= 50 || i % 2; });
  walks<<<1, dim3(16, 4)>>>(out = array(512), in, 5);
  expect("walks", out, 320, [](int i) { return i % 64 == 20 ? 20 + i / 64 + i : 0; });
  alikeArms<<<1, 32>>>(out = array(512), in);
  expect("alikeArms", out, 32, [](int i) { return i < 5 ? 0 : (i + 1) * (i % 2 ? i + 1 : i + 100); });
  eitherWarp<<<1, dim3(in[32], in[3])>>>(out, 1);
  expect("eitherWarp", out, 96, [](int i) { return i / 32 == 1 ? 3 : 7; });
  channels<<<1, 128>>>((uchar4 *)(out = array(512, 1)));
  expect("channels", out, 128, [](int i) { return (i + 1) | 1 << 8 | (i + 2) << 16 | 2 << 24; });
  mixes<<<1, 256>>>(out, {7});
  expect("mixes", out, 256, [](int i) { return mix(i, 7); });
}
