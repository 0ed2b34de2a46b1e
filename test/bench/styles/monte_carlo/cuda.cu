#include "../upload.h"
#include "problem.h"

__global__ void count_hits(int* hits, int points) {
  const int stream = blockIdx.x * blockDim.x + threadIdx.x;
  Random random(stream);
  int count = 0;
  for (int point = 0; point < points; ++point) {
    const float u = random.uniform(), v = random.uniform();
    if (u * u + v * v < 1.0f) ++count;
  }
  hits[stream] = count;
}

int main() {
  Problem p;
  int* hits = upload(p.result);
  double seconds = bench::best_seconds([&] {
    count_hits<<<STREAMS / 128, 128>>>(hits, POINTS);
    CHECK(cudaDeviceSynchronize());
  });
  download_and_report(seconds, p.result, hits);
}
