// C = A B, with a tile of C in each thread's registers.
#pragma once

#include "bench.h"

constexpr int N = 1024;

struct Problem {
  bench::Array<float> a = bench::uniform(N * N, 1, -1, 1), b = bench::uniform(N * N, 2, -1, 1);
  bench::Array<float> result = bench::Array<float>(N * N);
};
