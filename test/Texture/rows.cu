// A row of lanes fetches the same bits as each thread by itself.
// RUN: %unwarp -Werror=unoptimized %s -o %t && %t | FileCheck %s
// RUN: %if qemu-x86_64 %{ %unwarp -march=x86-64-v2 -Ofc=max %s -o %t && qemu-x86_64 -cpu Nehalem %t | FileCheck %s %}
// CHECK: 240 textures, 0 differ
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int Threads = 44, Count = 12 * Threads;

template <class T> __global__ void fetch(T *out, cudaTextureObject_t texture, bool layered, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The first threads read the centres of texels.
  float x = (i < 88 ? i % 9 - 0.5f : i * 37 % 101 * 0.109375f - 2) * scale;
  float y = (i < 176 ? i % 7 + 0.5f : i * 53 % 97 * 0.09375f - 2) * scale, z = (i % 23 * 0.265625f - 1) * scale;
  // The last ones all fetch, and keep away from the edges.
  const bool inside = i >= 10 * Threads;
  if (inside)
    x = (0.5f + i * 7 % 17 * 0.25f) * scale, y = (0.5f + i % 13 * 0.3125f) * scale;
  if (inside || i * i % 5 != 1)
    out[i] = layered ? tex2DLayered<T>(texture, x, y, i % 5 - 1) : tex3D<T>(texture, x, y, z);
}

int textures, differing;

template <class Stored, class T> void compare(cudaTextureReadMode mode, int filters) {
  std::vector<unsigned> words(7 * 5 * 3 * 4);
  for (unsigned i = 0; i < words.size(); ++i)
    words[i] = (i * 2654435761u & 0x87ffffff) | 0x38000000;
  // As floats, a negative zero, and infinities that must not spoil the texels beside them.
  words[0] = 0x80000000;
  words[5] = words[17] = words[7 * 5 + 22] = 0x7f800000;
  T *out;
  cudaMallocManaged(&out, 2 * Count * sizeof(T));
  for (int layered = 0; layered < 2; ++layered) {
    cudaResourceDesc resource{};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>();
    cudaMemcpy3DParms copy{};
    copy.extent = make_cudaExtent(7, 5, 3);
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, layered ? cudaArrayLayered : 0);
    copy.srcPtr = make_cudaPitchedPtr(words.data(), 7 * sizeof(Stored), 7, 5);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    resource.res.array.array = copy.dstArray;
    for (int choice = 0; choice < 8 * filters; ++choice) {
      cudaTextureDesc settings{};
      for (int axis = 0; axis < 3; ++axis)
        settings.addressMode[axis] = cudaTextureAddressMode((choice + axis / 2 * (1 + choice / 4)) % 4);
      settings.borderColor[0] = choice % 3 == 0 ? 0 : 0.5f;
      settings.normalizedCoords = choice / 4 % 2;
      settings.filterMode = cudaTextureFilterMode(choice / 8);
      settings.readMode = mode;
      cudaTextureObject_t texture;
      textures += cudaCreateTextureObject(&texture, &resource, &settings, nullptr) == cudaSuccess;
      cudaMemset(out, 0, 2 * Count * sizeof(T));
      const float scale = settings.normalizedCoords ? 0.2f : 1;
      volatile int alone = 1;
      fetch<<<Count / Threads, Threads>>>(out, texture, layered, scale);
      fetch<<<Count, alone>>>(out + Count, texture, layered, scale);
      differing += cudaDeviceSynchronize() != cudaSuccess || memcmp(out, out + Count, Count * sizeof(T)) != 0;
    }
  }
}

int main() {
  compare<float, float>(cudaReadModeElementType, 2);
  compare<float4, float4>(cudaReadModeElementType, 2);
  compare<unsigned char, float>(cudaReadModeNormalizedFloat, 2);
  compare<uchar4, float4>(cudaReadModeNormalizedFloat, 2);
  compare<short, float>(cudaReadModeNormalizedFloat, 2);
  compare<unsigned short, float>(cudaReadModeNormalizedFloat, 2);
  compare<char, int>(cudaReadModeElementType, 1);
  compare<ushort, int>(cudaReadModeElementType, 1);
  compare<int, int>(cudaReadModeElementType, 1);
  printf("%d textures, %d differ\n", textures, differing);
}
