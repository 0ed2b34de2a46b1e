#include "problem.h"

constexpr int STRIP = 64;

int main() {
  Problem p;
  double seconds = bench::best_seconds([&] {
#pragma omp parallel for
    for (int first = 0; first < STREAMS; first += STRIP) {
      unsigned x[STRIP], y[STRIP], z[STRIP], w[STRIP];
      int hits[STRIP] = {};
      for (int i = 0; i < STRIP; ++i) {
        const Random seeded(first + i);
        x[i] = seeded.x, y[i] = seeded.y, z[i] = seeded.z, w[i] = seeded.w;
      }
      for (int point = 0; point < POINTS; ++point) {
        for (int i = 0; i < STRIP; ++i) {
          Random random(0);
          random.x = x[i], random.y = y[i], random.z = z[i], random.w = w[i];
          const float u = random.uniform(), v = random.uniform();
          hits[i] += u * u + v * v < 1.0f;
          x[i] = random.x, y[i] = random.y, z[i] = random.z, w[i] = random.w;
        }
      }
      std::copy_n(hits, STRIP, &p.result[first]);
    }
  });
  bench::report(seconds, p.result);
}
