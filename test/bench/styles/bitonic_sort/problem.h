// Sorts each run of keys with a sorting network.
#pragma once

#include "bench.h"

constexpr int RUN = 512, RUNS = 4000;

struct Problem {
  bench::Array<int> keys = bench::integers(RUN * RUNS, 1, 0, 1 << 30);
  bench::Array<int> result = bench::Array<int>(RUN * RUNS);
};
