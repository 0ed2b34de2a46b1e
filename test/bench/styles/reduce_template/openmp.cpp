#include "problem.h"

int main() {
  Problem p;
  const unsigned* values = p.values.data();
  double seconds = bench::best_seconds([&] {
    unsigned sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < N; ++i) sum += values[i] * values[i];
    p.result[0] = sum;
  });
  bench::report(seconds, p.result);
}
