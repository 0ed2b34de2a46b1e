// The table of edit distances between two strings.
#pragma once

#include "bench.h"

constexpr int N = 4096, WIDTH = N + 1, TILE = 32, TILES = N / TILE;

struct Problem {
  bench::Array<int> a = bench::integers(N, 1, 0, 3), b = bench::integers(N, 2, 0, 3);
  bench::Array<int> result = bench::Array<int>(WIDTH * WIDTH);

  Problem() {
    for (int i = 0; i < WIDTH; ++i) result[i] = result[i * WIDTH] = i;
  }
};
