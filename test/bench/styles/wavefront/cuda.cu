#include "../upload.h"
#include "problem.h"

// A block fills one tile, an anti-diagonal at a time.
__global__ void fill(int* d, const int* a, const int* b, int wave, int first_tile) {
  __shared__ int tile[TILE + 1][TILE + 1];
  const int t = threadIdx.x;
  const int top = (first_tile + blockIdx.x) * TILE, left = wave * TILE - top;
  int* corner = d + top * WIDTH + left;
  if (t == 0) tile[0][0] = corner[0];
  tile[0][t + 1] = corner[t + 1];
  tile[t + 1][0] = corner[(t + 1) * WIDTH];
  __syncthreads();
  for (int diagonal = 0; diagonal < 2 * TILE - 1; ++diagonal) {
    const int y = diagonal - t;
    if (y >= 0 && y < TILE)
      tile[y + 1][t + 1] = min(tile[y][t] + (a[top + y] != b[left + t]),
                               min(tile[y][t + 1], tile[y + 1][t]) + 1);
    __syncthreads();
  }
  for (int y = 1; y <= TILE; ++y) corner[y * WIDTH + t + 1] = tile[y][t + 1];
}

int main() {
  Problem p;
  int *a = upload(p.a), *b = upload(p.b), *d = upload(p.result);
  double seconds = bench::best_seconds([&] {
    for (int wave = 0; wave < 2 * TILES - 1; ++wave) {
      const int first = std::max(0, wave - TILES + 1);
      fill<<<std::min(wave, TILES - 1) - first + 1, TILE>>>(d, a, b, wave, first);
    }
    CHECK(cudaDeviceSynchronize());
  });
  download_and_report(seconds, p.result, d);
}
