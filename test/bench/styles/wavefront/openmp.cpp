#include "problem.h"

constexpr int SIDE = 128, COUNT = N / SIDE;

int main() {
  Problem p;
  int* d = p.result.data();
  const int *a = p.a.data(), *b = p.b.data();
  double seconds = bench::best_seconds([&] {
    for (int wave = 0; wave < 2 * COUNT - 1; ++wave) {
#pragma omp parallel for
      for (int tile = std::max(0, wave - COUNT + 1); tile <= std::min(wave, COUNT - 1); ++tile) {
        for (int y = tile * SIDE; y < (tile + 1) * SIDE; ++y) {
          const int* above = d + y * WIDTH;
          int* row = d + (y + 1) * WIDTH;
          const int first = (wave - tile) * SIDE;
          for (int x = first, left = row[first]; x < first + SIDE; ++x)
            row[x + 1] = left = std::min(std::min(above[x] + (a[y] != b[x]), above[x + 1] + 1), left + 1);
        }
      }
    }
  });
  bench::report(seconds, p.result);
}
