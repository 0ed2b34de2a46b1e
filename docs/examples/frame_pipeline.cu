// Sends large frames through pinned memory and two streams. While one frame is copied and filtered,
// the host checks the frame before it and fills the next.
//
//     frame_pipeline [megabytes in a frame = 1200] [frames = 4]
#include <cstdint>
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

__host__ __device__ uint8_t brighten(uint8_t pixel) { return pixel + (255 - pixel) / 4; }

__global__ void filter(uint8_t *pixels, size_t count) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count)
    pixels[i] = brighten(pixels[i]);
}

static uint8_t source(int frame, size_t i) { return uint8_t(i * 7 + (i >> 16) + frame); }

// One frame in flight: a stream, with a buffer on each side.
class Slot {
public:
  explicit Slot(size_t bytes) : bytes(bytes) {
    check(cudaStreamCreate(&stream));
    check(cudaMallocHost(&host, bytes));
    check(cudaMalloc(&device, bytes));
  }
  Slot(const Slot &) = delete;
  ~Slot() {
    cudaFree(device);
    cudaFreeHost(host);
    cudaStreamDestroy(stream);
  }

  void start(int frame) {
    uint8_t *pixels = host;
    for (size_t i = 0, count = bytes; i < count; ++i)
      pixels[i] = source(frame, i);
    check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream));
    filter<<<(bytes + 255) / 256, 256, 0, stream>>>(device, bytes);
    check(cudaGetLastError());
    check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream));
  }

  // Returns how many pixels are wrong.
  size_t finish(int frame) const {
    check(cudaStreamSynchronize(stream));
    size_t wrong = 0;
    for (size_t i = 0; i < bytes; ++i)
      wrong += host[i] != brighten(source(frame, i));
    return wrong;
  }

private:
  size_t bytes;
  cudaStream_t stream;
  uint8_t *host, *device;
};

int main(int argc, char **argv) {
  int megabytes = argc > 1 ? std::atoi(argv[1]) : 1200;
  int frames = argc > 2 ? std::atoi(argv[2]) : 4;
  if (megabytes < 1 || frames < 1) {
    std::fprintf(stderr, "usage: %s [megabytes in a frame] [frames]\n", argv[0]);
    return 2;
  }

  size_t bytes = megabytes * size_t(1000000), wrong = 0;
  Slot slots[2] = {Slot(bytes), Slot(bytes)};
  for (int frame = 0; frame < frames + 2; ++frame) {
    Slot &slot = slots[frame % 2];
    if (frame >= 2)
      wrong += slot.finish(frame - 2);
    if (frame < frames)
      slot.start(frame);
  }
  std::printf("%d frames of %d MB: %s\n", frames, megabytes, wrong ? "WRONG" : "correct");
  return wrong != 0;
}
