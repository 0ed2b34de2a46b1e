// The texture unit's sRGB curve, alone and filtered, and what filtering makes of subnormal floats.
#include <cstdio>
#include <cstring>

template <class T> __global__ void walk(cudaTextureObject_t texture, float step, T *out) {
  out[blockIdx.x] = tex2D<T>(texture, 0.5f + step * blockIdx.x, 0.5f);
}

template <class Read, class T, int N> static Read *sample(T (&texels)[N], cudaTextureDesc settings, int count, float step) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {};
  cudaTextureObject_t texture;
  Read *out;
  cudaMallocManaged(&out, count * sizeof *out);
  cudaMallocArray(&resource.res.array.array, &format, N, 1);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, sizeof texels, sizeof texels, 1, cudaMemcpyHostToDevice);
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  walk<<<count, 1>>>(texture, step, out);
  cudaDeviceSynchronize();
  return out;
}

static unsigned mix(unsigned hash, float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof bits);
  return hash * 31 + bits;
}

int main() {
  uchar4 colours[256];
  for (int i = 0; i < 256; ++i) colours[i] = make_uchar4(i, i, i * 37, i);
  cudaTextureDesc settings = {};
  settings.readMode = cudaReadModeNormalizedFloat;
  settings.sRGB = 1;
  unsigned hash = 0;
  float4 *read = sample<float4>(colours, settings, 256, 1);
  for (int i = 0; i < 256; ++i) hash = mix(hash, read[i].x);
  printf("sRGB, nearest: %08x\n", hash);
  settings.filterMode = cudaFilterModeLinear;
  read = sample<float4>(colours, settings, 2000, 31.f / 256);
  hash = 0;
  for (int i = 0; i < 2000; ++i) hash = mix(mix(hash, read[i].x), read[i].z);
  printf("sRGB, filtered: %08x\n", hash);

  float tiny[8] = {0x1p-130f, 0x1p-128f, 0x1p-126f, 0, -0x1p-140f, 0x1p-120f, -0.f, -0.f};
  settings = {};
  float *values = sample<float>(tiny, settings, 12, 0.5f);
  printf("nearest:");
  for (int i = 0; i < 12; ++i) printf(" %a", values[i]);
  settings.filterMode = cudaFilterModeLinear;
  values = sample<float>(tiny, settings, 12, 0.5f);
  printf("\nfiltered:");
  for (int i = 0; i < 12; ++i)
    if (i != 8) printf(" %a", values[i]);
  printf("\n");
}
