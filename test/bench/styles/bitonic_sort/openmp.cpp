#include "problem.h"

// A CPU would not use a network.
int main() {
  Problem p;
  double seconds = bench::best_seconds([&] {
#pragma omp parallel for
    for (int run = 0; run < RUNS; ++run) {
      int* first = &p.result[run * RUN];
      std::copy_n(&p.keys[run * RUN], RUN, first);
      std::sort(first, first + RUN);
    }
  });
  bench::report(seconds, p.result);
}
